// Symbols that stand for others, through the attributes alias, weakref and ifunc.
//
// The target is named by its symbol, which an asm label can make differ from its name in C, and it
// may be defined later. So aliases wait for the end of the file.
#include "cc1/front/parser.h"
#include "common/base/names.h"

typedef Vector(Declaration *) DeclarationVector;

static DeclarationVector aliases, renamed;

// The declarations in `renamed`, by their symbols.
static NameTable symbols;
static DeclarationVector owners;

void remember_alias(Declaration *alias) {
  if (!alias->is_defined)
    vector_push(&aliases, alias);
  alias->is_defined = true;
}

void rename_symbol(Declaration *declaration, const char *symbol) {
  if (declaration->linkage && !details_of(declaration)->assembler_name)
    vector_push_in(&permanent_arena, &renamed, declaration);
  edit_details(declaration)->assembler_name = symbol;
}

// Several names may share a symbol, and then the one that defines it counts.
static void index_renamed(void) {
  vector_each (each, &renamed) {
    uint32_t number = name_table_intern(&symbols, assembler_name_of(*each));
    if (number == owners.count)
      vector_push(&owners, *each);
    else if ((*each)->is_defined)
      owners.items[number] = *each;
  }
}

static Declaration *find_by_symbol(Text symbol) {
  Declaration *named = intern_name(symbol)->linked;
  if (named && details_of(named)->assembler_name)
    named = NULL;
  uint32_t number = owners.count ? name_table_find(&symbols, symbol) : NO_NAME;
  return number == NO_NAME || (named && named->is_defined) ? named : owners.items[number];
}

static void define_alias(Declaration *alias) {
  const char *symbol = details_of(alias)->alias_target;
  Declaration *target = edit_details(alias)->alias_declaration = find_by_symbol(text_of(symbol));
  if (target) {
    mark_used(target);
    parse_needed_since(0);
  }
  if (!(target && target->is_defined) && !has_attribute(alias, ATTRIBUTE_WEAKREF))
    error_at(alias->position, "'%s' aliased to undefined symbol '%s'", spell_name(alias->name),
             symbol);
  alias->is_resolved_alias = true;
  emit_update(alias);
}

void define_aliases(void) {
  if (aliases.count)
    index_renamed();
  vector_each (alias, &aliases)
    define_alias(*alias);
}
