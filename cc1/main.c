// cc1: compiles preprocessed C to x86-64 assembly.
#include "cc1/code_options.h"
#include "cc1/diagnostics.h"
#include "cc1/lower/lower.h"
#include "cc1/options.h"
#include "cc1/unit.h"
#include "common/base/message.h"
#include "common/base/pages.h"
#include "common/base/threads.h"

int main(int argc, char **argv) {
  program_name = "cc1";
  Files files = parse_options(argc, argv);
  if (code_options.level) // At -O0 the faults would be too large a share of the time.
    pages_start_small(3 * MIB);
  start_diagnostics();
  allow_deep_recursion();
  open_source(files.input);

  if (files.only_checks) {
    parse_translation_unit(NULL);
  } else {
    start_unit(files.output);
    parse_translation_unit(&lowering); // Each function is compiled as soon as it has been parsed.
    finish_unit();
  }
  finish_diagnostics();
  stop_if_errors();
  exit_program(0);
}
