// Where in the source a place in an object is: its function, and its file and line.
#include "common/dwarf/lines.h"
#include "ld/reports/reports.h"

#include <inttypes.h>

// What is known of the last object that a message was about. Messages come object by object.
static struct {
  const InputFile *file;
  SortVector functions; // By section and offset.
  const char *source_name;
  DwarfLines *lines;
} known;

static uint64_t place_key(uint32_t section, uint64_t offset) {
  return (uint64_t)section << 32 | MIN(offset, UINT32_MAX);
}

static void get_to_know(const InputFile *file) {
  if (known.file == file)
    return;
  known.file = file;
  known.functions.count = 0;
  known.source_name = NULL;
  const ElfSymbols *symbols = &file->elf_symbols;
  for (uint32_t i = 1; i < symbols->count; i++) {
    unsigned type = ELF64_ST_TYPE(symbols->items[i].st_info);
    uint32_t section = elf_symbol_section(symbols, i);
    if (type == STT_FILE && !known.source_name)
      known.source_name = elf_symbol_name(symbols, i);
    if (section && (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
        (file->elf.sections[section].sh_flags & SHF_EXECINSTR))
      vector_push(&known.functions, (SortEntry){place_key(section, symbols->items[i].st_value), i});
  }
  sort_vector(&known.functions);
  known.lines = dwarf_read_lines(&file->elf, &permanent_arena);
}

static const char *display_string(const Link *link, const char *name) {
  const char *readable = link->options.demangle ? demangled(name) : NULL;
  return readable ? readable : name;
}

const char *function_at(const Link *link, const InputSection *section, uint64_t offset) {
  get_to_know(section->file);
  uint32_t count = count_keys_up_to(known.functions.items, known.functions.count,
                                    place_key(section->index, offset));
  if (!count || known.functions.items[count - 1].key >> 32 != section->index)
    return NULL;
  return display_string(
      link, elf_symbol_name(&section->file->elf_symbols, known.functions.items[count - 1].value));
}

const char *source_place(const InputSection *section, uint64_t offset) {
  get_to_know(section->file);
  SourceLine line;
  if (dwarf_find_line(known.lines, section->index, offset, &line) && line.line)
    return format_string("%s:%" PRIu32, line.path, line.line);
  bool names_source = known.source_name && (section->flags & SHF_EXECINSTR);
  return format_string("%s%s(%s+0x%" PRIx64 ")", names_source ? known.source_name : "",
                       names_source ? ":" : "", section->name, offset);
}
