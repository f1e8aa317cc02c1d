// Dresses any file up as an object, so that the rest of the link need not know.
#include "ld/input/raw_data.h"

#include "common/base/buffer.h"
#include "libelf-lite/writer.h"

#include <ctype.h>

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
