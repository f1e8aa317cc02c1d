// What is in the files that the stages make.
#include "driver/summary.h"

#include "common/base/input.h"
#include "common/base/names.h"
#include "common/base/paths.h"
#include "common/c/characters.h"
#include "libelf-lite/reader.h"

Text read_result(const char *path) {
  Text contents;
  return is_ordinary_file(path) && read_file(path, &contents) ? contents : TEXT("");
}

bool take_line(Text *text, Text *line) {
  const char *newline = memchr(text->bytes, '\n', text->length);
  *line = newline ? text_between(text->bytes, newline) : *text;
  *text = text_after(*text, line->length + (newline != NULL));
  return newline || line->length;
}

size_t count_lines(Text text) {
  size_t count = 0;
  for (Text line; take_line(&text, &line);)
    count++;
  return count;
}

ItemList list_headers(Text preprocessed) {
  ItemList headers = {0};
  NameTable seen = {0};
  int depth = 0;
  bool in_main_file = false;
  for (Text line; take_line(&preprocessed, &line);) {
    const char *open = memchr(line.bytes, '"', line.length);
    const char *close = memrchr(line.bytes, '"', line.length);
    if (!text_starts_with(line, TEXT("# ")) || open == close)
      continue;
    int flag = close[1] == ' ' ? close[2] : 0;
    depth += (flag == '1') - (flag == '2');
    in_main_file = depth ? in_main_file : line.bytes[2] != '0';
    Text name = text_between(open + 1, close);
    if (flag == '1' && name_table_intern(&seen, name) == headers.count)
      vector_push(&headers, (Item){text_to_string(name), depth == 1 && in_main_file});
  }
  return headers;
}

ItemList list_functions(Text assembly) {
  ItemList functions = {0};
  for (Text line; take_line(&assembly, &line);) {
    bool is_indented = line.length && is_blank(line.bytes[0]);
    while (line.length && is_blank(line.bytes[0]))
      line = text_after(line, 1);
    if (text_starts_with(line, TEXT(".type")) && text_ends_with(line, TEXT("@function"))) {
      const char *name = line.bytes + strlen(".type");
      name += strspn(name, " \t");
      vector_push(&functions, (Item){text_to_string((Text){name, strcspn(name, ",\n")}), 0});
    } else if (is_indented && functions.count && line.length && is_name_start(line.bytes[0])) {
      vector_last(&functions).amount++;
    }
  }
  return functions;
}

ItemList list_sections(Text elf) {
  ItemList sections = {0};
  ElfFile file;
  if (elf_open(&file, elf) != ELF_OK)
    return sections;
  for (const ElfSection *section = file.sections; section < file.sections + file.section_count;
       section++)
    if ((section->sh_flags & SHF_ALLOC) && section->sh_size)
      vector_push(&sections, (Item){elf_section_name(&file, section), section->sh_size});
  return sections;
}

ItemList list_symbols(Text elf, bool defined) {
  ItemList list = {0};
  ElfFile file;
  ElfSymbols symbols;
  if (elf_open(&file, elf) != ELF_OK || elf_read_symbols(&file, SHT_SYMTAB, &symbols) != ELF_OK)
    return list;
  for (uint32_t i = MAX(symbols.first_global, 1U); i < symbols.count; i++)
    if ((symbols.items[i].st_shndx != SHN_UNDEF) == defined)
      vector_push(&list, (Item){elf_symbol_name(&symbols, i), symbols.items[i].st_size});
  return list;
}
