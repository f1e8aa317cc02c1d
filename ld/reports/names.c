// What messages call files, symbols and places, and the ways of printing them.
#include "common/base/output.h"
#include "common/dwarf/lines.h"
#include "common/inspect/demangle.h"
#include "ld/reports/reports.h"

#include <inttypes.h>

static const char *finish_string(Buffer *buffer) {
  const char *string = text_to_string(buffer_text(buffer));
  buffer_free(buffer);
  return string;
}

void put_file_name(Buffer *out, const InputFile *file) {
  put_string(out, file ? file->path : "the command line");
  if (file && file->member.length) {
    put_char(out, '(');
    put_text(out, file->member);
    put_char(out, ')');
  }
}

const char *file_name(const InputFile *file) {
  Buffer name = {0};
  put_file_name(&name, file);
  return finish_string(&name);
}

const char *section_title(const InputSection *section) {
  return format_string("%s:(%s)", file_name(section->file), section->name);
}

const char *local_symbol_name(const InputFile *file, uint32_t index) {
  const ElfSymbols *symbols = &file->elf_symbols;
  if (ELF64_ST_TYPE(symbols->items[index].st_info) != STT_SECTION)
    return elf_symbol_name(symbols, index);
  return elf_section_name(&file->elf, &file->elf.sections[elf_symbol_section(symbols, index)]);
}

const char *demangled(const char *name) {
  Buffer readable = {0};
  return put_demangled(&readable, name) ? finish_string(&readable) : NULL;
}

static const char *display_string(const Link *link, const char *name) {
  const char *readable = link->options.demangle ? demangled(name) : NULL;
  return readable ? readable : name;
}

void put_display_name(Buffer *out, const Link *link, const Symbol *symbol) {
  const char *version = symbol->name + symbol->name_length;
  const char *name = *version ? text_to_string(symbol_name(symbol)) : symbol->name;
  if (!link->options.demangle || !put_demangled(out, name))
    put_string(out, name);
  if (symbol->has_version)
    put_string(out, version);
}

const char *display_name(const Link *link, const Symbol *symbol) {
  Buffer name = {0};
  put_display_name(&name, link, symbol);
  return finish_string(&name);
}

// ---- Places ----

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

// ---- Printing ----

#define FORMAT_ARGUMENTS(buffer, format)        \
  do {                                          \
    va_list arguments;                          \
    va_start(arguments, format);                \
    put_format_list(buffer, format, arguments); \
    va_end(arguments);                          \
  } while (0)

void print_line(const char *format, ...) {
  Output output = output_open("-", OUTPUT_DATA);
  FORMAT_ARGUMENTS(&output.buffer, format);
  put_char(&output.buffer, '\n');
  output_close(&output);
}

void warn(const Link *link, const char *format, ...) {
  if (link->options.no_warnings)
    return;
  Buffer message = {0};
  FORMAT_ARGUMENTS(&message, format);
  report("%.*s", TEXT_ARGUMENTS(buffer_text(&message)));
  error_count += link->options.fatal_warnings;
  buffer_free(&message);
}

void report_at(const Link *link, Severity severity, const char *format, ...) {
  Buffer message = {0};
  FORMAT_ARGUMENTS(&message, format);
  if (severity == SEVERITY_ERROR)
    report_error("error: %.*s", TEXT_ARGUMENTS(buffer_text(&message)));
  else if (severity == SEVERITY_WARNING)
    warn(link, "warning: %.*s", TEXT_ARGUMENTS(buffer_text(&message)));
  buffer_free(&message);
}
