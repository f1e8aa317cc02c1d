// as: turns assembly language into an ELF object.
#include "as/conditionals.h"
#include "as/contents.h"
#include "as/diagnostics.h"
#include "as/directives.h"
#include "as/frames.h"
#include "as/layout.h"
#include "as/lines.h"
#include "as/listing.h"
#include "as/macro_text.h"
#include "as/object.h"
#include "as/options.h"
#include "as/statements.h"
#include "as/values.h"
#include "as/x86/syntax.h"
#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/pages.h"
#include "common/base/paths.h"
#include "common/base/stream.h"
#include "common/make_rules.h"

#include <errno.h>
#include <stdlib.h>

static void refuse_to_overwrite_inputs(void) {
  vector_each (path, &options.inputs)
    if (is_same_file(*path, options.output))
      fatal("The input '%s' and output '%s' files are the same", *path, options.output);
}

// --defsym NAME=VALUE
static void define_symbols(void) {
  vector_each (definition, &options.definitions) {
    const char *equals = strchr(*definition, '=');
    char *end = NULL;
    int64_t value = equals ? (int64_t)strtoull(equals + 1, &end, 0) : 0;
    if (!equals || equals == *definition || *end)
      fatal("bad defsym; format is --defsym name=value, with a number as the value");
    SymbolId id = symbol_named(text_between(*definition, equals));
    assign_symbol(id, constant(value));
    symbol_at(id)->can_be_redefined = true;
  }
}

static void start_assembly(size_t source_size) {
  start_symbols(source_size);
  start_sections();
  define_symbols();
  start_lines();
  alternate_macros = options.alternate_macros;
  syntax.is_intel = options.intel_syntax;
  syntax.has_naked_registers = options.naked_registers;
}

static void assemble_inputs(void) {
  vector_each (path, &options.inputs) {
    bool is_piped = string_equal(*path, "-");
    const char *name = is_piped ? "{standard input}" : *path;
    Text contents;
    if (!open_stream(*path, &contents)) {
      report_error("can't open %s for reading: %s", name, strerror(errno));
      stop_if_source_errors();
    }
    if (is_piped && (options.listing.is_wanted || options.inputs.count > 1))
      read_rest(&contents);
    if (path == options.inputs.items)
      start_assembly(contents.length);
    if (!is_piped)
      vector_push(&files_read, *path);
    list_file(name, contents);
    assemble_file(name, contents);
  }
  wait_for_writer(); // `.end` may have cut the text short.
}

static void add_stack_note(void) {
  if (options.stack == STACK_UNSPECIFIED)
    return;
  Section *note = enter_own_section(".note.GNU-stack", SHT_PROGBITS, 0);
  note->flags = options.stack == STACK_EXECUTABLE ? SHF_EXECINSTR : 0;
}

static void write_dependencies(void) {
  Output output = output_open(options.dependency_file, OUTPUT_DATA);
  put_string(&output.buffer, quote_for_make(options.output));
  put_char(&output.buffer, ':');
  vector_each (path, &files_read) {
    put_char(&output.buffer, ' ');
    put_string(&output.buffer, quote_for_make(*path));
  }
  put_char(&output.buffer, '\n');
  output_close(&output);
}

int main(int argc, char **argv) {
  program_name = "as";
  pages_start_small(512 * KIB);
  parse_options(argc, argv);
  refuse_to_overwrite_inputs();

  assemble_inputs();
  check_conditionals_closed();
  check_frames_closed();
  add_stack_note();
  lay_out_sections();

  // These tables hold distances in the code, so they are made only now.
  write_debug_sections();
  write_frames();

  phase = PHASE_FINAL;
  settle_formulas();
  define_versioned_symbols();
  build_contents();
  gather_groups();
  if (options.listing.is_wanted)
    print_listing();
  stop_if_source_errors();

  write_object();
  if (options.dependency_file)
    write_dependencies();
  exit_program(0);
}
