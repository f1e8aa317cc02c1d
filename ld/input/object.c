// Opening an object, and checking the indexes that later passes follow without looking.
#include "ld/input/object.h"

#include "ld/input/groups.h"
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"
#include "libelf-lite/writer.h"

#include <ctype.h>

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

Text wrap_raw_data(const char *path, Text contents) {
  enum { DATA = 1, SYMBOLS, STRINGS, SECTION_COUNT };
  struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_COUNT];
    Elf64_Sym symbols[4];
  } head = {.header = elf_new_header(ET_REL)};

  char *stem = format_string("_binary_%s_", path);
  for (char *next = stem; *next; next++)
    *next = isalnum((unsigned char)*next) ? *next : '_';
  Buffer strings = {0};
  put_bytes(&strings, "\0.data", sizeof "\0.data");
  static const char *const endings[] = {"start", "end", "size"};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    head.symbols[i + 1] = (Elf64_Sym){.st_name = strings.length,
                                      .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                                      .st_shndx = i == 2 ? SHN_ABS : DATA,
                                      .st_value = i ? contents.length : 0};
    put_format(&strings, "%s%s%c", stem, endings[i], '\0');
  }

  elf_set_section_table(&head.header, head.sections, sizeof head.header, SECTION_COUNT, STRINGS);
  head.sections[SYMBOLS] = (Elf64_Shdr){.sh_type = SHT_SYMTAB,
                                        .sh_offset = sizeof head - sizeof head.symbols,
                                        .sh_size = sizeof head.symbols,
                                        .sh_link = STRINGS,
                                        .sh_info = 1,
                                        .sh_entsize = sizeof(Elf64_Sym)};
  head.sections[STRINGS] =
      (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_offset = sizeof head, .sh_size = strings.length};
  head.sections[DATA] = (Elf64_Shdr){.sh_name = 1,
                                     .sh_type = SHT_PROGBITS,
                                     .sh_flags = SHF_ALLOC | SHF_WRITE,
                                     .sh_offset = sizeof head + strings.length,
                                     .sh_size = contents.length};
  Buffer object = {0};
  put_bytes(&object, &head, sizeof head);
  put_text(&object, buffer_text(&strings));
  put_text(&object, contents);
  return buffer_text(&object);
}
