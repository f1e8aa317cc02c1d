// ld: joins objects and libraries into an executable, a shared library or a larger object.
#include "ld/link.h"

int main(int argc, char **argv) {
  program_name = "ld";
  Link link = {.options = parse_options(argc, argv)};

  // Which files take part, and what each name means.
  create_tables(&link);
  load_inputs(&link);
  read_sections(&link); // Also matches each to a rule of the script, while it is in cache.
  define_linker_symbols(&link);
  choose_exports(&link);

  // Which bytes go into which output section.
  collect_garbage(&link);
  fold_identical_code(&link);
  gather_sections(&link);
  merge_constants(&link);
  compact_frames(&link);

  // What else the code needs in order to run.
  scan_relocations(&link);
  report_symbol_problems(&link);
  stop_if_errors(); // Only now, so that one run reports every undefined symbol.
  size_tables(&link);

  // Where everything goes.
  place_orphans(&link);
  assign_addresses(&link);
  fill_tables(&link);
  build_symbol_table(&link);
  write_reports(&link); // Even after an error: a map shows why a region overflowed.
  stop_if_errors();

  compress_debugging_data(&link);
  write_output(&link); // Relocates each section while it is still in cache.
  release_inputs(&link);
  exit_program(0);
}
