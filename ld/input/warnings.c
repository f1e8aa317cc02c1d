// The warnings that inputs carry in .gnu.warning sections, as libc does for gets.
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"

static const char warning_prefix[] = ".gnu.warning.";

static void mark_if_defined_by(Link *link, const InputFile *file, const char *section_name) {
  Symbol *symbol = string_starts_with(section_name, warning_prefix)
                       ? find_symbol(link, section_name + strlen(warning_prefix))
                       : NULL;
  if (symbol && symbol->file == file && symbol->state != SYMBOL_UNDEFINED)
    symbol->has_warning = true;
}

void mark_warned_symbols(Link *link) {
  if (link->options.relocatable)
    return;
  vector_each (file, &link->objects) {
    vector_each (section, &(*file)->warning_sections) {
      mark_if_defined_by(link, *file, (*section)->name);
      if (string_equal((*section)->name, ".gnu.warning") && (*section)->bytes)
        warn(link, "%s: warning: %.*s", file_name(*file), (int)(*section)->size, (*section)->bytes);
    }
  }
  vector_each (file, &link->libraries)
    for (uint32_t i = 1; i < (*file)->elf.section_count; i++)
      mark_if_defined_by(link, *file, elf_section_name(&(*file)->elf, &(*file)->elf.sections[i]));
}

Text warning_text(const Symbol *symbol) {
  const ElfFile *elf = &symbol->file->elf;
  const char *name = format_string("%s%.*s", warning_prefix, TEXT_ARGUMENTS(symbol_name(symbol)));
  const ElfSection *section = elf_find_section(elf, name);
  return section ? elf_section_bytes(elf, section) : TEXT("");
}
