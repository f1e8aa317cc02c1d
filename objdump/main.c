// objdump shows what is in each file: the parts that were asked for, always in the same order.
#include "common/inspect/debug_file.h"
#include "common/inspect/files.h"
#include "common/inspect/json.h"
#include "objdump/names.h"
#include "objdump/options.h"
#include "objdump/section_filter.h"
#include "objdump/source.h"

static void put_title(const char *before, const char *name, const char *after) {
  if (command.json)
    return;
  put_string(&listing.buffer, before);
  put_visible(&listing.buffer, name);
  put_string(&listing.buffer, after);
}

// A stripped file's symbols may be in a debugging file, whose sections are numbered as its own are.
static void add_separate_symbols(Dump *dump) {
  Object *debugging = find_debugging_file(dump->object);
  SymbolList symbols;
  if (!debugging || read_symbols(debugging, SHT_SYMTAB, &symbols))
    return;
  vector_each (symbol, &symbols) {
    const Section *own = object_section(dump->object, symbol->section->index);
    if (own && string_equal(own->name, symbol->section->name))
      symbol->section = own;
    symbol->is_from_other_file = true;
    vector_push_in(dump->object->arena, &dump->symbols, *symbol);
  }
}

static ElfError read_what_is_needed(Dump *dump) {
  Object *object = dump->object;
  ElfError error = ELF_OK;
  if (command.symbols || command.code || command.listing.shows_relocations) {
    error = read_symbols(object, SHT_SYMTAB, &dump->symbols);
    if (command.follows_links)
      add_separate_symbols(dump);
  }
  bool needs_dynamic = command.dynamic_symbols || command.listing.shows_dynamic_relocations;
  if (needs_dynamic && !elf_find_section_of_type(&object->elf, SHT_DYNSYM))
    complain_and_fail("%s: not a dynamic object", object->name);
  else if (!error && (needs_dynamic || command.code))
    error = read_symbols(object, SHT_DYNSYM, &dump->dynamic_symbols);
  if (command.line_numbers || command.source)
    dump->sources = new_source_map(object);
  return error;
}

static void put_json_instruction(const Dump *dump, Buffer *out,
                                 const ListedInstruction *instruction) {
  json_begin(out, "instruction", dump ? dump->object : NULL);
  json_string(out, "section", dump ? instruction->section->name : NULL);
  json_string(out, "symbol", instruction->label);
  json_address(out, "address", instruction->address);
  json_bytes(out, "bytes", instruction->bytes);
  json_text(out, "text", instruction->text);
  if (dump && dump->sources) {
    SourcePosition position = source_position(dump->sources, instruction->section,
                                              instruction->address - command.listing.address_shift);
    json_string(out, "source", position.line ? position.path : NULL);
    json_number(out, "line", position.line);
  }
  json_end(out);
}

static void print_tables(const Dump *dump) {
  if (command.symbols)
    print_symbol_table(dump, false);
  if (command.dynamic_symbols)
    print_symbol_table(dump, true);
  if (command.code && !command.json) // Then the relocations go among the instructions.
    return;
  if (command.listing.shows_relocations)
    print_relocations(dump);
  if (!command.listing.shows_dynamic_relocations)
    return;
  if (!elf_find_section_of_type(&dump->object->elf, SHT_DYNSYM)) {
    complain("%s: invalid operation", dump->object->name);
    exit_program(1);
  }
  print_dynamic_relocations(dump);
}

static void dump_object(Object *object) {
  put_title("\n", object->name, ":     file format " OBJECT_FORMAT "\n");
  if (command.archive_header)
    print_archive_header(object);
  if (command.file_header)
    print_file_header(object);
  if (command.private_headers)
    print_private_headers(object);
  put_title("", "", "\n");
  Dump dump = {object};
  ElfError error = read_what_is_needed(&dump);
  if (error)
    complain_and_fail("%s: %s", object->name, elf_error_text(error));
  if (command.section_headers)
    print_section_headers(object);
  print_tables(&dump);
  if (command.contents)
    print_all_contents(object);
  if (command.code) {
    start_source_listing();
    disassemble_object(&dump, &command.listing);
  }
}

static void dump_archive(const char *path, const Archive *archive) {
  (void)archive;
  put_title("In archive ", path, ":\n");
}

static bool dump_raw_binary(const char *path) {
  static BinaryFile file;
  if (!load_input(path, &file))
    return false;
  Text contents = file.contents;
  put_title("\n", path, ":     file format binary\n\n");
  if (!is_chosen_section(".data"))
    return true;
  if (command.contents)
    print_contents(NULL, ".data", command.listing.address_shift, 0, contents);
  if (command.code)
    disassemble_binary(contents, &command.listing);
  return true;
}

int main(int argc, char **argv) {
  parse_options(argc, argv);
  if (command.json)
    command.listing.instead_of_text = put_json_instruction;
  else if ((command.line_numbers || command.source) && !command.is_raw_binary)
    command.listing.before_line = put_source_lines;
  for (char **path = command.paths; *path; path++)
    error_count += command.is_raw_binary
                       ? !dump_raw_binary(*path)
                       : visit_file(*path, &(Visitor){dump_archive, dump_object}) != INPUT_FINE;
  check_chosen_sections();
  finish_listing(error_count != 0);
}
