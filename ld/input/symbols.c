// Symbol resolution. Objects are entered one at a time, in the order that they join the link, since
// which archive members are needed depends on everything before them.
#include "ld/input/symbols.h"

#include "ld/reports/reports.h"

Symbol *intern_hashed_symbol(Link *link, const char *name, HashedName hashed) {
  SymbolTable *symbols = &link->symbols;
  uint32_t known = symbol_count(link);
  uint32_t number =
      name_table_intern_hashed(&symbols->names, (Text){name, hashed.key_length}, hashed.hash);
  if (number < known)
    return symbol_numbered(link, number);
  if (number % SYMBOLS_PER_BLOCK == 0)
    vector_push(&symbols->blocks, pages_allocate(SYMBOLS_PER_BLOCK * sizeof(Symbol)));
  Symbol *symbol = symbol_numbered(link, number);
  symbol->name = name;
  symbol->name_length = hashed.length;
  symbol->has_version = hashed.key_length > hashed.length;
  return symbol;
}

Symbol *intern_symbol(Link *link, const char *name) {
  return intern_hashed_symbol(link, name, hash_symbol_name(name));
}

Symbol *find_symbol(const Link *link, const char *name) {
  HashedName hashed = hash_symbol_name(name);
  uint32_t number =
      name_table_find_hashed(&link->symbols.names, (Text){name, hashed.key_length}, hashed.hash);
  return number == NO_NAME ? NULL : symbol_numbered(link, number);
}

const char *symbol_version_name(const Symbol *symbol) {
  const char *at = symbol->name + symbol->name_length;
  return !symbol->has_version ? NULL : at[1] == '@' ? at + 2 : at + 1;
}

void want_symbol(Link *link, Symbol *symbol) {
  if (!symbol->is_wanted && symbol->state == SYMBOL_UNDEFINED)
    vector_push(&link->symbols.wanted, symbol);
  symbol->is_wanted = true;
}

Symbol *request_symbol(Link *link, const char *name) {
  Symbol *symbol = intern_symbol(link, name);
  symbol->is_in_object = symbol->is_required = true;
  want_symbol(link, symbol);
  return symbol;
}

// ---- References ----

// Under --wrap=NAME, NAME means __wrap_NAME, and __real_NAME means NAME.
static Symbol *unwrap(Link *link, Symbol *symbol) {
  const char *name = text_to_string(symbol_name(symbol));
  Symbol *real = string_starts_with(name, "__real_") ? find_symbol(link, name + 7) : NULL;
  return real && real->is_wrapped ? real : intern_symbol(link, format_string("__wrap_%s", name));
}

static void add_reference(Link *link, Symbol *symbol, InputFile *file, uint32_t index,
                          bool is_weak) {
  if (symbol->state == SYMBOL_UNDEFINED && !symbol->is_required) {
    symbol->file = file;
    symbol->index = index;
    symbol->type = ELF64_ST_TYPE(file->elf_symbols.items[index].st_info);
  }
  if (!is_weak) {
    symbol->is_required = true;
    want_symbol(link, symbol);
  }
}

// ---- Definitions ----

// A stronger definition replaces a weaker one. Of two that are equal, the first stays.
typedef enum { STRENGTH_NONE, STRENGTH_WEAK, STRENGTH_COMMON, STRENGTH_STRONG } Strength;

static Strength strength_of(SymbolState state, unsigned binding) {
  if (state == SYMBOL_DEFINED)
    return binding == STB_WEAK ? STRENGTH_WEAK : STRENGTH_STRONG;
  return state == SYMBOL_COMMON ? STRENGTH_COMMON : STRENGTH_NONE;
}

static void take_definition(Symbol *symbol, InputFile *file, uint32_t index, SymbolState state) {
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  symbol->state = state;
  symbol->file = file;
  symbol->index = index;
  symbol->name = elf_symbol_name(&file->elf_symbols, index);
  symbol->has_version = symbol->name[symbol->name_length] == '@';
  symbol->value = entry->st_value;
  symbol->size = entry->st_size;
  symbol->type = ELF64_ST_TYPE(entry->st_info);
  symbol->binding = ELF64_ST_BIND(entry->st_info);
}

// .symver leaves "name" and "name@@VERSION" at one place, and headers repeat absolute constants.
static bool is_same_definition(const Symbol *symbol, const InputFile *file,
                               const ElfSymbol *entry) {
  const ElfSymbol *first = &symbol->file->elf_symbols.items[symbol->index];
  return first->st_shndx == entry->st_shndx && first->st_value == entry->st_value &&
         (symbol->file == file || entry->st_shndx == SHN_ABS);
}

static void add_equal_definition(Link *link, Symbol *symbol, InputFile *file, uint32_t index) {
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  if (symbol->state == SYMBOL_COMMON) {
    uint64_t alignment = MAX(symbol->value, entry->st_value);
    if (entry->st_size > symbol->size)
      take_definition(symbol, file, index, SYMBOL_COMMON);
    symbol->value = alignment;
  } else if (is_same_definition(symbol, file, entry)) {
    if (!symbol->has_version && symbol->file == file)
      take_definition(symbol, file, index, SYMBOL_DEFINED);
  } else if (symbol->binding == STB_GLOBAL && !link->options.allow_duplicates) {
    vector_push(&link->duplicates, (Duplicate){symbol, file, index});
  }
}

static void note_common(Link *link, const Symbol *symbol, InputFile *file) {
  if (text_equal(symbol_name(symbol), TEXT("__gnu_lto_slim")))
    refuse_bytecode(file);
  if (link->options.warn_common && symbol->state >= SYMBOL_COMMON)
    warn(link, "%s: warning: common symbol `%s' is also defined in %s", file_name(file),
         display_name(link, symbol), file_name(symbol->file));
}

static void add_definition(Link *link, Symbol *symbol, InputFile *file, uint32_t index) {
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  SymbolState state = elf_symbol_is_common(entry) ? SYMBOL_COMMON : SYMBOL_DEFINED;
  if (UNLIKELY(state == SYMBOL_COMMON || symbol->state == SYMBOL_COMMON)) {
    note_common(link, symbol, file);
    file->has_commons = true;
  }
  Strength old = strength_of(symbol->state, symbol->binding);
  Strength new = strength_of(state, ELF64_ST_BIND(entry->st_info));
  if (new > old)
    take_definition(symbol, file, index, state);
  else if (new == old &&new != STRENGTH_WEAK)
    add_equal_definition(link, symbol, file, index);
}

// The most restrictive visibility that any object gives a symbol applies.
static void restrict_visibility(Symbol *symbol, unsigned visibility) {
  if (visibility != STV_DEFAULT && (!symbol->visibility || visibility < symbol->visibility))
    symbol->visibility = visibility;
}

static void add_symbol(Link *link, InputFile *file, uint32_t index) {
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  Symbol *symbol = file->symbols[index];
  bool is_reference = entry->st_shndx == SHN_UNDEF;
  if (UNLIKELY(symbol->is_traced))
    report("%s: %s %s", file_name(file), is_reference ? "reference to" : "definition of",
           symbol->name);
  if (UNLIKELY(symbol->is_wrapped) && is_reference)
    symbol = file->symbols[index] = unwrap(link, symbol);
  symbol->is_in_object = true;
  restrict_visibility(symbol, ELF64_ST_VISIBILITY(entry->st_other));

  if (is_reference)
    add_reference(link, symbol, file, index, ELF64_ST_BIND(entry->st_info) == STB_WEAK);
  else if (file->section_at[elf_symbol_section(&file->elf_symbols, index)] == &dropped_section)
    add_reference(link, symbol, file, index, false);
  else
    add_definition(link, symbol, file, index);
}

// ---- COMDAT groups ----

GroupWords group_words(const InputFile *file, uint32_t group) {
  Text bytes = elf_section_bytes(&file->elf, &file->elf.sections[group]);
  return (GroupWords){(const ElfWord *)bytes.bytes, bytes.length / sizeof(ElfWord)};
}

// A group is named by a symbol, nearly always a global one that it defines. So groups are recorded
// in the symbol table, where that name has just been looked up.
Symbol *group_signature(Link *link, const InputFile *file, uint32_t group) {
  uint32_t index = file->elf.sections[group].sh_info;
  if (index >= file->elf_symbols.first_global)
    return file->symbols[index];
  return intern_symbol(link, local_symbol_name(file, index));
}

// Each object that uses an inline function or a template has a copy, and the first one is kept.
static void choose_groups(Link *link, InputFile *file) {
  vector_each (group, &file->groups) {
    GroupWords members = group_words(file, *group);
    if (!(members.words[0] & GRP_COMDAT))
      continue;
    Symbol *signature = group_signature(link, file, *group);
    if (!signature->group_owner)
      signature->group_owner = file->number;
    if (signature->group_owner == file->number)
      continue;
    file->section_at[*group] = &dropped_section;
    for (size_t i = 1; i < members.count; i++)
      file->section_at[members.words[i]] = &dropped_section;
  }
}

void add_object(Link *link, InputFile *file) {
  if (file->error)
    fatal("%s: %s", file_name(file), file->error);
  if (link->options.trace_files)
    print_line("%s", file_name(file));
  file->number = link->objects.count;
  vector_push(&link->objects, file);
  link->object_bytes += file->elf.contents.length;

  const ElfSymbols *symbols = &file->elf_symbols;
  const HashedName *names = file->global_names.items;
  for (uint32_t i = 0; i < file->global_names.count; i++) {
    if (i + PREFETCH_DISTANCE < file->global_names.count)
      name_table_prefetch(&link->symbols.names, names[i + PREFETCH_DISTANCE].hash);
    uint32_t index = symbols->first_global + i;
    file->symbols[index] = intern_hashed_symbol(link, elf_symbol_name(symbols, index), names[i]);
  }
  vector_free(&file->global_names);
  choose_groups(link, file);
  for (uint32_t index = symbols->first_global; index < symbols->count; index++)
    add_symbol(link, file, index);
}
