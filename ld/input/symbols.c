// Symbol resolution. Objects are entered one at a time, in the order that they join the link, since
// which archive members are needed depends on everything before them.
#include "ld/input/symbols.h"

#include "ld/input/groups.h"
#include "ld/reports/reports.h"

static Symbol *intern_hashed_symbol(Link *link, const char *name, HashedName hashed) {
  SymbolTable *symbols = &link->symbols;
  uint32_t known = symbol_count(link);
  uint32_t number =
      name_table_intern_hashed(&symbols->names, (Text){name, hashed.length}, hashed.hash);
  if (number < known)
    return symbol_numbered(link, number);
  if (number % SYMBOLS_PER_BLOCK == 0)
    vector_push(&symbols->blocks, pages_allocate(SYMBOLS_PER_BLOCK * sizeof(Symbol)));
  Symbol *symbol = symbol_numbered(link, number);
  symbol->name = name;
  symbol->name_length = hashed.has_at_sign ? strcspn(name, "@") : hashed.length;
  symbol->has_version = hashed.length > symbol->name_length;
  return symbol;
}

void intern_mentions(Link *link, Mention *mentions, const char *const *names, uint32_t count) {
  uint32_t hashes[NAMES_PER_BATCH], likely[NAMES_PER_BATCH];
  for (uint32_t i = 0; i < count; i++) {
    hashes[i] = mentions[i].hashed.hash;
    prefetch_name(names[i]);
  }
  for (uint32_t i = prefetch_batch(&link->symbols.names, hashes, count, likely); i--;)
    prefetch_range(symbol_numbered(link, likely[i]), sizeof(Symbol));
  for (uint32_t i = 0; i < count; i++)
    mentions[i].symbol = intern_hashed_symbol(link, names[i], mentions[i].hashed);
}

Symbol *intern_symbol(Link *link, const char *name) {
  return intern_hashed_symbol(link, name, hash_symbol_name(name));
}

Symbol *find_symbol(const Link *link, const char *name) {
  HashedName hashed = hash_symbol_name(name);
  uint32_t number =
      name_table_find_hashed(&link->symbols.names, (Text){name, hashed.length}, hashed.hash);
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
  Symbol *real =
      string_starts_with(name, "__real_") ? find_symbol(link, name + strlen("__real_")) : NULL;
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
  Strength offered = strength_of(state, ELF64_ST_BIND(entry->st_info));
  if (offered > old)
    take_definition(symbol, file, index, state);
  else if (offered == old && offered != STRENGTH_WEAK)
    add_equal_definition(link, symbol, file, index);
}

// The most restrictive visibility that any object gives a symbol applies.
static void restrict_visibility(Symbol *symbol, unsigned visibility) {
  if (visibility != STV_DEFAULT && (!symbol->visibility || visibility < symbol->visibility))
    symbol->visibility = visibility;
}

static void add_symbol(Link *link, InputFile *file, uint32_t index) {
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  Mention *mention = &file->globals[index - file->elf_symbols.first_global];
  Symbol *symbol = mention->symbol;
  bool is_reference = entry->st_shndx == SHN_UNDEF;
  if (UNLIKELY(symbol->is_traced))
    report("%s: %s %s", file_name(file), is_reference ? "reference to" : "definition of",
           symbol->name);
  if (UNLIKELY(symbol->is_wrapped) && is_reference)
    symbol = mention->symbol = unwrap(link, symbol);
  symbol->is_in_object = true;
  restrict_visibility(symbol, ELF64_ST_VISIBILITY(entry->st_other));

  if (is_reference)
    add_reference(link, symbol, file, index, ELF64_ST_BIND(entry->st_info) == STB_WEAK);
  else if (file->section_at[elf_symbol_section(&file->elf_symbols, index)] == &dropped_section)
    add_reference(link, symbol, file, index, false);
  else
    add_definition(link, symbol, file, index);
}

// ---- Objects ----

static void intern_globals(Link *link, InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  for (uint32_t start = 0; start < global_count(file); start += NAMES_PER_BATCH) {
    const char *names[NAMES_PER_BATCH];
    uint32_t count = MIN(global_count(file) - start, NAMES_PER_BATCH);
    for (uint32_t i = 0; i < count; i++)
      names[i] = elf_symbol_name(symbols, symbols->first_global + start + i);
    intern_mentions(link, file->globals + start, names, count);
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

  intern_globals(link, file);
  choose_groups(link, file);
  for (uint32_t index = file->elf_symbols.first_global; index < file->elf_symbols.count; index++)
    add_symbol(link, file, index);
}
