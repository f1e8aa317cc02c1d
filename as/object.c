// Writes the ELF object, with its parts in GNU's order: groups, sections, symbols, relocations,
// section names and section headers.
#include "as/object.h"

#include "as/diagnostics.h"
#include "as/options.h"
#include "as/symbol_table.h"
#include "common/base/message.h"
#include "common/base/names.h"
#include "common/base/output.h"
#include "libelf-lite/writer.h"

#include <unistd.h>

typedef struct {
  SymbolId signature;
  bool is_comdat;
  SectionVector members;
} Group;

static Vector(Group) groups;

// A section as the file has it.
typedef struct {
  Elf64_Shdr header; // sh_name holds a handle until the names are finished.
  const void *contents;
} Part;

typedef struct {
  Vector(Part) parts;
  StringTable names;
  SymbolTable symbols;
  uint32_t symbols_index;
  IndexVector file_order, relocation_parts;
} Object;

void gather_groups(void) {
  NameTable names = {0};
  vector_each (section, &sections) {
    if (!(*section)->key.group.length)
      continue;
    uint32_t number = name_table_intern(&names, (*section)->key.group);
    vector_resize(&groups, names.names.count);
    groups.items[number].is_comdat |= (*section)->is_comdat;
    vector_push(&groups.items[number].members, *section);
  }
  for (uint32_t i = 0; i < groups.count; i++) {
    SymbolId signature = find_symbol(names.names.items[i]);
    if (!signature) { // It is then defined in the group's own section.
      signature = new_unlisted_symbol(names.names.items[i], SYMBOL_GROUP, STT_NOTYPE);
      symbol_at(signature)->offset = i + 1;
    }
    keep_symbol(signature);
    groups.items[i].signature = signature;
  }
}

static uint32_t add_part(Object *object, Text name, Elf64_Shdr header, const void *contents) {
  header.sh_name = string_table_add(&object->names, name);
  vector_push(&object->parts, (Part){header, contents});
  return object->parts.count - 1;
}

static void number_sections(Object *object) {
  uint32_t index = 1 + groups.count;
  vector_each (section, &sections) {
    if ((*section)->is_absolute)
      continue;
    (*section)->header_index = index;
    index += 1 + ((*section)->relocations.count != 0);
  }
  object->symbols_index = index;
}

static uint32_t linked_section_index(const Section *section) {
  Text name = section->key.linked_to;
  const Symbol *symbol = symbol_at(find_symbol(name));
  if (symbol->kind == SYMBOL_LABEL)
    return section_of_fragment(symbol->fragment)->header_index;
  if (name.length && !text_equal(name, TEXT("0")))
    error_at((SourceLine){0}, "undefined linked-to symbol `%.*s' on section `%.*s'",
             TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(section->key.name));
  return 0;
}

static void compress_part(Part *part) {
  enum { SMALLEST_COMPRESSED = 32 };
  if (part->header.sh_size < SMALLEST_COMPRESSED || part->header.sh_flags & SHF_ALLOC ||
      part->header.sh_type == SHT_NOBITS)
    return;
  Buffer packed = {0};
  compress_section(&packed, (Text){part->contents, part->header.sh_size}, part->header.sh_addralign,
                   options.compression);
  if (packed.length >= part->header.sh_size)
    return;
  part->contents = packed.bytes;
  part->header.sh_size = packed.length;
  part->header.sh_flags |= SHF_COMPRESSED;
  part->header.sh_addralign = _Alignof(Elf64_Chdr);
}

static void add_relocations(Object *object, const Section *section, uint64_t group_flag) {
  vector_each (relocation, &section->relocations) {
    uint64_t index = object->symbols.indexes[ELF64_R_SYM(relocation->r_info)];
    relocation->r_info = ELF64_R_INFO(index, ELF64_R_TYPE(relocation->r_info));
  }
  vector_push(&object->relocation_parts, section->header_index + 1);
  Text own = section->key.name;
  char *name = allocate(strlen(".rela") + own.length + 1);
  add_part(object, text_between(name, mempcpy(stpcpy(name, ".rela"), own.bytes, own.length)),
           (Elf64_Shdr){.sh_type = SHT_RELA,
                        .sh_flags = SHF_INFO_LINK | group_flag,
                        .sh_size = section->relocations.count * sizeof(Elf64_Rela),
                        .sh_link = object->symbols_index,
                        .sh_info = section->header_index,
                        .sh_addralign = 8,
                        .sh_entsize = sizeof(Elf64_Rela)},
           section->relocations.items);
}

static void add_section(Object *object, const Section *section) {
  uint64_t group_flag = section->key.group.length ? SHF_GROUP : 0;
  add_part(
      object, section->key.name,
      (Elf64_Shdr){.sh_type = section->type,
                   .sh_flags = section->flags | group_flag,
                   .sh_size = section->size,
                   .sh_link = section->flags & SHF_LINK_ORDER ? linked_section_index(section) : 0,
                   .sh_addralign = section->alignment,
                   .sh_entsize = section->entry_size},
      section->contents);
  if (options.compression && text_starts_with(section->key.name, TEXT(".debug_")))
    compress_part(&vector_last(&object->parts));
  object->symbols.uses_gnu_extensions |= (section->flags & SHF_GNU_RETAIN) != 0;
  vector_push(&object->file_order, section->header_index);
  if (section->relocations.count)
    add_relocations(object, section, group_flag);
}

static Part group_part(Object *object, const Group *group) {
  IndexVector words = {0};
  vector_push(&words, group->is_comdat ? GRP_COMDAT : 0);
  vector_each (member, &group->members) {
    vector_push(&words, (*member)->header_index);
    if ((*member)->relocations.count)
      vector_push(&words, (*member)->header_index + 1);
  }
  return (Part){{.sh_name = string_table_add(&object->names, TEXT(".group")),
                 .sh_type = SHT_GROUP,
                 .sh_size = words.count * sizeof(uint32_t),
                 .sh_link = object->symbols_index,
                 .sh_info = object->symbols.indexes[group->signature],
                 .sh_addralign = 4,
                 .sh_entsize = 4},
                words.items};
}

static uint32_t add_string_table(Object *object, Text name, StringTable *table) {
  uint32_t index =
      add_part(object, name, (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1}, NULL);
  if (table == &object->names) // It has just got its own name, the last.
    string_table_finish(table);
  char *contents = allocate(table->size);
  string_table_write(table, contents);
  object->parts.items[index].header.sh_size = table->size;
  object->parts.items[index].contents = contents;
  return index;
}

static void add_symbol_table(Object *object) {
  SymbolTable *table = &object->symbols;
  uint32_t count = table->entries.count;
  bool has_large_indexes = object->symbols_index + 2 >= SHN_LORESERVE;
  add_part(object, TEXT(".symtab"),
           (Elf64_Shdr){.sh_type = SHT_SYMTAB,
                        .sh_size = count * sizeof(Elf64_Sym),
                        .sh_link = object->symbols_index + 1 + has_large_indexes,
                        .sh_info = table->first_global,
                        .sh_addralign = 8,
                        .sh_entsize = sizeof(Elf64_Sym)},
           table->entries.items);
  if (has_large_indexes)
    add_part(object, TEXT(".symtab_shndx"),
             (Elf64_Shdr){.sh_type = SHT_SYMTAB_SHNDX,
                          .sh_size = count * sizeof(uint32_t),
                          .sh_link = object->symbols_index,
                          .sh_addralign = 4,
                          .sh_entsize = 4},
             table->large_section_indexes.items);
  add_string_table(object, TEXT(".strtab"), &table->names);
  for (uint32_t i = object->symbols_index; i < object->parts.count; i++)
    vector_push(&object->file_order, i);
}

static void add_parts(Object *object) {
  bool has_symbols = object->symbols.order.count;
  for (uint32_t i = 0; i < sections.count && !has_symbols; i++)
    has_symbols = sections.items[i]->relocations.count;
  size_t most_parts = object->symbols_index + 4; // The symbols, their indexes, and two of names.
  vector_reserve(&object->parts, most_parts);
  vector_reserve(&object->names.strings, most_parts + 3);
  add_part(object, TEXT(""), (Elf64_Shdr){0}, NULL);
  if (has_symbols) {
    string_table_add(&object->names, TEXT(".symtab"));
    string_table_add(&object->names, TEXT(".strtab"));
  }
  string_table_add(&object->names, TEXT(".shstrtab"));
  vector_resize(&object->parts, 1 + groups.count);
  for (uint32_t i = 0; i < groups.count; i++)
    vector_push(&object->file_order, 1 + i);
  vector_each (section, &sections)
    if (!(*section)->is_absolute)
      add_section(object, *section);
  for (uint32_t i = 0; i < groups.count; i++)
    object->parts.items[1 + i] = group_part(object, &groups.items[i]);
  if (has_symbols)
    add_symbol_table(object);
  vector_each (index, &object->relocation_parts)
    vector_push(&object->file_order, *index);
  vector_push(&object->file_order, add_string_table(object, TEXT(".shstrtab"), &object->names));
}

// Returns where the section headers go.
static uint64_t assign_offsets(Object *object) {
  uint64_t offset = sizeof(Elf64_Ehdr);
  vector_each (index, &object->file_order) {
    Elf64_Shdr *header = &object->parts.items[*index].header;
    offset = header->sh_offset = align_up(offset, header->sh_addralign);
    offset += header->sh_type == SHT_NOBITS ? 0 : header->sh_size;
  }
  return align_up(offset, 8);
}

// Small parts are gathered, so that a small object takes one write; large ones are not copied.
static void write_part(Output *output, const void *contents, size_t size) {
  if (size >= 32 * KIB) {
    output_write(output, contents, size);
    return;
  }
  put_short_text(&output->buffer, (Text){contents, size});
  output_flush_if_large(output);
}

static void write_file(Object *object) {
  Elf64_Ehdr header = elf_new_header(ET_REL);
  header.e_ident[EI_OSABI] = object->symbols.uses_gnu_extensions ? ELFOSABI_GNU : ELFOSABI_NONE;
  elf_set_section_table(&header, &object->parts.items[0].header, assign_offsets(object),
                        object->parts.count, object->parts.count - 1);
  Output output = output_open(options.output, OUTPUT_DATA);
  write_part(&output, &header, sizeof header);
  uint64_t offset = sizeof header;
  vector_each (index, &object->file_order) {
    const Part *part = &object->parts.items[*index];
    uint64_t size = part->header.sh_type == SHT_NOBITS ? 0 : part->header.sh_size;
    put_repeated(&output.buffer, 0, part->header.sh_offset - offset);
    write_part(&output, part->contents, size);
    offset = part->header.sh_offset + size;
  }
  put_repeated(&output.buffer, 0, header.e_shoff - offset);
  vector_each (part, &object->parts) {
    part->header.sh_name = string_table_offset(&object->names, part->header.sh_name);
    write_part(&output, &part->header, sizeof part->header);
  }
  output_close(&output);
}

void write_object(void) {
  if (string_equal(options.output, "-") && isatty(STDOUT_FILENO))
    fatal("will not write an object to a terminal; redirect the output, or name a file with -o");
  Object object = {0};
  number_sections(&object);
  choose_symbols(&object.symbols);
  describe_symbols(&object.symbols);
  add_parts(&object);
  stop_if_source_errors();
  write_file(&object);
}
