// Opening an object, and checking the indexes that later passes follow without looking.
#include "ld/input/object.h"

#include "ld/input/groups.h"
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"

static const char *check_symbols(const InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  if (symbols->count && !symbols->first_global)
    return elf_error_text(ELF_BAD_SYMBOLS);
  for (uint32_t i = 0; i < symbols->count; i++)
    if (elf_symbol_section(symbols, i) >= file->elf.section_count)
      return "a symbol is in a section that does not exist";
  return NULL;
}

static void hash_global_names(InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  file->globals = NEW_ARRAY(Mention, global_count(file));
  for (uint32_t i = symbols->first_global; i < symbols->count; i++)
    file->globals[i - symbols->first_global].hashed = hash_symbol_name(elf_symbol_name(symbols, i));
}

static const char *read_object(InputFile *file, Text contents) {
  if (is_llvm_bitcode(contents))
    return bytecode_advice;
  ElfError error = elf_open(&file->elf, contents);
  if (!error)
    error = elf_read_symbols(&file->elf, SHT_SYMTAB, &file->elf_symbols);
  if (error)
    return elf_error_text(error);
  if (file->elf.header->e_type != ET_REL)
    return "not a relocatable object";
  prefetch_range(file->elf_symbols.items, file->elf_symbols.count * sizeof(ElfSymbol));
  prefetch_range(file->elf_symbols.names.bytes, file->elf_symbols.names.length);
  const char *problem = check_symbols(file);
  if (problem || (problem = find_groups(file)))
    return problem;
  file->section_at = NEW_ARRAY(InputSection *, file->elf.section_count);
  hash_global_names(file);
  return NULL;
}

InputFile *open_object(FoundFile found, Text member) {
  InputFile *file = NEW(InputFile);
  file->path = found.path;
  file->is_mapped = found.is_mapped;
  file->member = member;
  file->error = read_object(file, found.contents);
  return file;
}
