// Keeps one copy of each COMDAT group, and of each section in the older .gnu.linkonce form.
#include "ld/input/groups.h"

#include "ld/input/symbols.h"
#include "ld/reports/reports.h"

GroupWords group_words(const InputFile *file, uint32_t group) {
  Text bytes = elf_section_bytes(&file->elf, &file->elf.sections[group]);
  return (GroupWords){(const ElfWord *)bytes.bytes, bytes.length / sizeof(ElfWord)};
}

// ---- Finding them ----

static bool is_valid_group(const InputFile *file, uint32_t group) {
  GroupWords members = group_words(file, group);
  for (size_t i = 1; i < members.count; i++)
    if (!members.words[i] || members.words[i] >= file->elf.section_count)
      return false;
  return members.count && file->elf.sections[group].sh_info < file->elf_symbols.count;
}

static bool is_linkonce(const InputFile *file, const ElfSection *header) {
  return (header->sh_type == SHT_PROGBITS || header->sh_type == SHT_NOBITS) &&
         !(header->sh_flags & SHF_GROUP) &&
         string_starts_with(elf_section_name(&file->elf, header), ".gnu.linkonce.");
}

const char *find_groups(InputFile *file) {
  const ElfSection *headers = file->elf.sections;
  uint32_t count = 0;
  for (uint32_t i = 1; i < file->elf.section_count; i++)
    count += headers[i].sh_type == SHT_GROUP;
  vector_reserve_in(&permanent_arena, &file->groups, count);
  for (uint32_t i = 1; i < file->elf.section_count; i++) {
    if (headers[i].sh_type == SHT_GROUP)
      file->groups.items[file->groups.count++] = i;
    else if (is_linkonce(file, &headers[i]))
      vector_push(&file->linkonce_sections, i);
  }
  vector_each (group, &file->groups)
    if (!is_valid_group(file, *group))
      return "invalid section group";
  return NULL;
}

// ---- Choosing among them ----

// A group is named by a symbol, nearly always a global one that it defines. So groups are recorded
// in the symbol table, where that name has just been looked up.
static Symbol *group_signature(Link *link, const InputFile *file, uint32_t group) {
  uint32_t index = file->elf.sections[group].sh_info;
  if (index >= file->elf_symbols.first_global)
    return global_symbol(file, index);
  return intern_symbol(link, local_symbol_name(file, index));
}

// Such a section goes by its own name, but code goes by its function's, as a group of it would.
static Symbol *linkonce_signature(Link *link, const InputFile *file, uint32_t index) {
  static const char code_prefix[] = ".gnu.linkonce.t.";
  const char *name = elf_section_name(&file->elf, &file->elf.sections[index]);
  return intern_symbol(link,
                       name + (string_starts_with(name, code_prefix) ? strlen(code_prefix) : 0));
}

// Returns false if another object has claimed it.
static bool claim(Symbol *signature, const InputFile *file) {
  if (!signature->group_owner)
    signature->group_owner = file->number;
  return signature->group_owner == file->number;
}

void choose_groups(Link *link, InputFile *file) {
  vector_each (group, &file->groups) {
    GroupWords members = group_words(file, *group);
    if (!(members.words[0] & GRP_COMDAT) || claim(group_signature(link, file, *group), file))
      continue;
    file->section_at[*group] = &dropped_section;
    for (size_t i = 1; i < members.count; i++)
      file->section_at[members.words[i]] = &dropped_section;
  }
  vector_each (index, &file->linkonce_sections)
    if (!claim(linkonce_signature(link, file, *index), file))
      file->section_at[*index] = &dropped_section;
}

void separate_repeated_groups(InputFile *file) {
  uint32_t kept = 0;
  vector_each (group, &file->groups) {
    if (!file->section_at[*group])
      file->groups.items[kept++] = *group;
    else if (file->has_repeated_debug_group)
      vector_push(&file->repeated_groups, *group);
    file->section_at[*group] = &dropped_section;
  }
  file->groups.count = kept;
}

// ---- Repeated groups of debugging data ----

static bool has_repeated_groups(const Link *link) {
  vector_each (file, &link->objects)
    if ((*file)->repeated_groups.count)
      return true;
  return false;
}

static void redirect_members(InputFile *file, uint32_t group, const InputFile *owner,
                             uint32_t kept_group) {
  if (kept_group >= owner->elf.section_count ||
      owner->elf.sections[kept_group].sh_type != SHT_GROUP)
    return;
  GroupWords own = group_words(file, group), kept = group_words(owner, kept_group);
  for (size_t i = 1; i < MIN(own.count, kept.count); i++)
    if (!(file->elf.sections[own.words[i]].sh_flags & SHF_ALLOC))
      file->section_at[own.words[i]] = owner->section_at[kept.words[i]];
}

// gcc -g3 puts each header's macros in a group, and refers to it by section rather than by name.
// So references to a dropped copy must go to the one that was kept.
void redirect_repeated_groups(Link *link) {
  if (!has_repeated_groups(link))
    return;
  NameTable signatures = {0};
  IndexVector kept_groups = {0};
  vector_each (file, &link->objects) {
    vector_each (group, &(*file)->groups)
      if (name_table_intern(&signatures, symbol_name(group_signature(link, *file, *group))) ==
          kept_groups.count)
        vector_push(&kept_groups, *group);
    vector_each (group, &(*file)->repeated_groups) {
      const Symbol *signature = group_signature(link, *file, *group);
      uint32_t number = name_table_find(&signatures, symbol_name(signature));
      if (number != NO_NAME) // Otherwise a .gnu.linkonce section took its place.
        redirect_members(*file, *group, link->objects.items[signature->group_owner],
                         kept_groups.items[number]);
    }
  }
}
