// Makes a record for each section of each object, and points symbols at them.
#include "ld/input/sections.h"

#include "ld/input/groups.h"
#include "ld/reports/reports.h"
#include "ld/sections/frames.h"
#include "ld/sections/match.h"

enum { SHT_LLVM_ADDRESS_SIGNIFICANCE = 0x6fff4c03, LARGEST_ALIGNMENT_LOG2 = 32 };
static const uint64_t largest_section = (uint64_t)1 << 47; // All of a process's address space.

static OutputSection nowhere;
InputSection dropped_section = {.output = &nowhere, .name = "*discarded*"};

// Tables that only describe other sections are read where they are needed.
static bool holds_contents(const ElfSection *header) {
  switch (header->sh_type) {
  case SHT_NULL:
  case SHT_SYMTAB:
  case SHT_SYMTAB_SHNDX:
  case SHT_RELA:
  case SHT_REL:
  case SHT_GROUP:
  case SHT_LLVM_ADDRESS_SIGNIFICANCE:
    return false;
  default:
    return header->sh_type != SHT_STRTAB || (header->sh_flags & SHF_ALLOC);
  }
}

static void set_alignment(const InputFile *file, InputSection *section, uint64_t alignment) {
  alignment = MAX(alignment, 1);
  if (!is_power_of_two(alignment) || floor_log2(alignment) > LARGEST_ALIGNMENT_LOG2)
    fatal("%s: section %s has an invalid alignment", file_name(file), section->name);
  section->alignment_log2 = MAX(section->alignment_log2, floor_log2(alignment));
}

static void check_stored(const InputSection *section, const char *problem) {
  if (problem)
    fatal("%s: section %s: %s", file_name(section->file), section->name, problem);
}

static StoredSection stored_form(const InputSection *section) {
  const ElfFile *elf = &section->file->elf;
  StoredSection stored;
  check_stored(section, read_stored_section(elf, &elf->sections[section->index], &stored));
  return stored;
}

void expand_section(const InputSection *section, char *to) {
  StoredSection stored = stored_form(section);
  check_stored(section, decompress_section(&stored, to));
}

// Unless the link must read its bytes, it is expanded only as it is written.
static void read_compressed(InputSection *section) {
  StoredSection stored = stored_form(section);
  if (string_starts_with(section->name, ".zdebug"))
    section->name = format_string(".%s", section->name + 2);
  if (!stored.format)
    return;
  if (stored.size > largest_section)
    check_stored(section, "it is larger than any address space");
  section->size = stored.size;
  section->flags &= ~SHF_COMPRESSED;
  section->alignment_log2 = 0;
  set_alignment(section->file, section, stored.alignment);
  if (!(section->flags & (SHF_ALLOC | SHF_WRITE | SHF_MERGE))) {
    section->kind = SECTION_COMPRESSED;
    return;
  }
  char *bytes = allocate(stored.size);
  expand_section(section, bytes);
  section->bytes = bytes;
}

// Sections that speak to the linker, or that options leave out. Returns whether this is one.
static bool is_consumed(const Link *link, InputFile *file, InputSection *section) {
  const Options *options = &link->options;
  const char *name = section->name;
  if (section->type == SHT_NOTE && string_equal(name, ".note.gnu.property")) {
    file->properties = (Text){section->bytes, section->size};
    return true;
  }
  if (section->type == SHT_NOTE && string_equal(name, ".note.gnu.build-id"))
    return options->build_id;
  if (section->flags & SHF_ALLOC)
    return (section->flags & SHF_EXCLUDE) && !options->relocatable;
  if (string_equal(name, ".note.GNU-stack")) {
    file->wants_executable_stack = section->flags & SHF_EXECINSTR;
    return true;
  }
  if (options->stripping &&
      (string_starts_with(name, ".debug") || string_starts_with(name, ".zdebug") ||
       string_starts_with(name, ".stab")))
    return true;
  if (options->relocatable)
    return false;
  if (string_starts_with(name, ".gnu.warning")) {
    vector_push(&file->warning_sections, section);
    return true;
  }
  return (section->flags & SHF_EXCLUDE) || string_starts_with(name, ".note.GNU-") ||
         string_equal(name, ".gnu_debuglink");
}

static InputSection *add_section(InputFile *file, const char *name, uint32_t type, uint64_t flags) {
  InputSection *section = &file->sections.items[file->sections.count++];
  section->output = &nowhere;
  section->is_live = true;
  section->file = file;
  section->name = name;
  section->type = type;
  section->flags = flags;
  return section;
}

static void read_section(const Link *link, InputFile *file, uint32_t index) {
  const ElfSection *header = &file->elf.sections[index];
  InputSection *section =
      add_section(file, elf_section_name(&file->elf, header), header->sh_type, header->sh_flags);
  file->section_at[index] = section;
  section->index = index;
  section->size = header->sh_size;
  if (header->sh_type != SHT_NOBITS)
    section->bytes = elf_section_bytes(&file->elf, header).bytes;
  else if (section->size > largest_section)
    fatal("%s: section %s is larger than any address space", file_name(file), section->name);
  set_alignment(file, section, header->sh_addralign);
  if (is_consumed(link, file, section))
    section->is_live = false;
  else if ((section->flags & SHF_COMPRESSED) ||
           (!(section->flags & SHF_ALLOC) && string_starts_with(section->name, ".zdebug")))
    read_compressed(section);

  if ((section->flags & SHF_MERGE) && header->sh_entsize && section->size && section->bytes &&
      section->size % header->sh_entsize == 0 && section->size <= UINT32_MAX &&
      !(section->flags & SHF_WRITE) && !link->options.relocatable)
    section->kind = SECTION_MERGEABLE;
  else if ((section->flags & SHF_ALLOC) && !(section->flags & SHF_EXECINSTR) && section->bytes &&
           string_equal(section->name, ".eh_frame"))
    section->kind = SECTION_FRAMES;
}

static void attach_relocations(InputFile *file, const ElfSection *header) {
  if (header->sh_type == SHT_REL)
    fatal("%s: relocations without addends (SHT_REL) are not used on x86-64", file_name(file));
  ElfRelocations relocations = elf_relocations(&file->elf, header);
  if (header->sh_info >= file->elf.section_count || relocations.count > UINT32_MAX)
    fatal("%s: invalid relocation section", file_name(file));
  InputSection *section = file->section_at[header->sh_info];
  if (section == &dropped_section || !relocations.count)
    return;
  if (!section->bytes || !file->elf_symbols.count)
    fatal("%s: invalid relocations for section %s", file_name(file), section->name);
  section->relocations = relocations.items;
  section->relocation_count = relocations.count;
  if (section->kind == SECTION_MERGEABLE) // Equal bytes no longer mean equal values.
    section->kind = SECTION_PLAIN;
}

// ---- Symbols ----

static const struct {
  const char *name;
  uint32_t flags;
} common_kinds[] = {{"COMMON", 0}, {".tcommon", SHF_TLS}, {"LARGE_COMMON", SHF_X86_64_LARGE}};

static void allocate_common(InputFile *file, Symbol *symbol, InputSection **commons) {
  bool is_large_data = file->elf_symbols.items[symbol->index].st_shndx != SHN_COMMON;
  size_t kind = symbol->type == STT_TLS ? 1 : is_large_data ? 2 : 0;
  if (!commons[kind])
    commons[kind] = add_section(file, common_kinds[kind].name, SHT_NOBITS,
                                SHF_ALLOC | SHF_WRITE | common_kinds[kind].flags);
  InputSection *section = symbol->section = commons[kind];
  set_alignment(file, section, symbol->value);
  symbol->value = align_up(section->size, MAX(symbol->value, 1));
  section->size = symbol->value + symbol->size;
  if (symbol->size > largest_section || section->size > largest_section)
    fatal("%s: common symbol `%s' is larger than any address space", file_name(file), symbol->name);
  symbol->state = SYMBOL_DEFINED;
  if (symbol->type == STT_COMMON)
    symbol->type = STT_OBJECT;
}

static void place_symbols(const Link *link, InputFile *file) {
  InputSection *commons[COUNT_OF(common_kinds)] = {0};
  const ElfSymbols *symbols = &file->elf_symbols;
  for (uint32_t i = symbols->first_global; i < symbols->count; i++) {
    uint32_t index = elf_symbol_section(symbols, i);
    if (symbols->items[i].st_shndx == SHN_UNDEF ||
        (index && file->section_at[index] == &dropped_section))
      continue;
    Symbol *symbol = global_symbol(file, i);
    if (symbol->file != file || symbol->index != i)
      continue;
    if (index)
      symbol->section = file->section_at[index];
    else if (symbol->state != SYMBOL_COMMON)
      symbol->is_absolute = true;
    else if (!link->options.relocatable || link->options.allocate_commons)
      allocate_common(file, symbol, commons);
  }
}

// ---- The pass ----

// Returns how many sections are left. Groups are seen to separately.
static uint32_t drop_sections_without_contents(InputFile *file) {
  uint32_t kept = 0;
  file->section_at[0] = &dropped_section;
  for (uint32_t i = 1; i < file->elf.section_count; i++) {
    const ElfSection *header = &file->elf.sections[i];
    if (file->section_at[i]) {
      file->has_repeated_debug_group |=
          header->sh_type == SHT_PROGBITS && !(header->sh_flags & SHF_ALLOC);
    } else if (holds_contents(header)) {
      kept++;
      __builtin_prefetch(elf_section_name(&file->elf, header));
    } else if (header->sh_type != SHT_GROUP) {
      file->section_at[i] = &dropped_section;
    }
  }
  return kept;
}

static void read_object_sections(Link *link, InputFile *file) {
  const ElfSection *headers = file->elf.sections;
  uint32_t count = file->elf.section_count;
  if (!count)
    return;
  prefetch_range(headers, count * sizeof *headers);
  for (uint32_t i = 0; i < global_count(file); i++)
    __builtin_prefetch(&file->globals[i].symbol->file);
  uint32_t kept = drop_sections_without_contents(file);
  file->sections.items =
      NEW_ARRAY(InputSection, kept + (file->has_commons ? COUNT_OF(common_kinds) : 0));
  separate_repeated_groups(file);

  for (uint32_t i = 1; i < count; i++)
    if (!file->section_at[i])
      read_section(link, file, i);
  for (uint32_t i = 1; i < count; i++)
    if (headers[i].sh_type == SHT_RELA || headers[i].sh_type == SHT_REL)
      attach_relocations(file, &headers[i]);
  place_symbols(link, file);
}

// Three steps in one visit, while the object's tables are in cache.
static void study_object(Link *link, InputFile *file) {
  read_object_sections(link, file);
  match_sections(link, file);
  split_frames(link, file);
}

void read_sections(Link *link) {
  index_patterns(link);
  for_each_object(link, study_object);
  redirect_repeated_groups(link);
}
