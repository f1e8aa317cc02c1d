// What messages call files, sections and symbols.
#include "common/inspect/demangle.h"
#include "ld/reports/reports.h"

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
