// Reads __attribute__((...)) and C23's [[...]] into lists.
#include "cc1/front/parser.h"
#include "common/c/words.h"

typedef struct {
  const char *name;
  AttributeAction action : 8;
  uint8_t fewest_arguments, most_arguments;
  bool is_standard;
} AttributeRow;

static const AttributeRow rows[] = {
#define ATTRIBUTE(name, action, fewest, most, standard) \
  {#name, ATTRIBUTE_##action, fewest, most, (standard) != 0},
#include "common/c/attributes.def"
#undef ATTRIBUTE
};

// GCC gives these a meaning that a program would go wrong without.
static const char *const refused[] = {
    "ms_abi",
    "interrupt",
    "no_caller_saved_registers",
    "scalar_storage_order",
    "zero_call_used_regs",
    "patchable_function_entry",
    "indirect_branch",
    "function_return",
    "noinit",
    "persistent",
};

static const AttributeRow *find_row(Name *name) {
  Text bare = without_underscores(name->text);
  if (text_equal(bare, TEXT("_Noreturn")) || text_equal(bare, TEXT("volatile")))
    bare = TEXT("noreturn");
  for (size_t index = 0; !name->attribute_plus_one && index < COUNT_OF(rows); index++)
    if (rows[index].name[0] == bare.bytes[0] && text_equal(text_of(rows[index].name), bare))
      name->attribute_plus_one = index + 1;
  return name->attribute_plus_one ? &rows[name->attribute_plus_one - 1] : NULL;
}

static void report_unknown(const Name *name, Position position) {
  Text bare = without_underscores(name->text);
  for (size_t index = 0; index < COUNT_OF(refused); index++) {
    if (text_equal(text_of(refused[index]), bare)) {
      unsupported_at(position, "the '%s' attribute", refused[index]);
      return;
    }
  }
  warning_at(WARN_ATTRIBUTES, position, "'%.*s' attribute directive ignored", TEXT_ARGUMENTS(bare));
}

static void skip_arguments(void) {
  if (accept(TOKEN_LEFT_PAREN))
    skip_to_closing_parenthesis();
}

static void parse_attribute_arguments(Attribute *attribute) {
  Vector(Expr *) arguments = {0};
  advance();
  if ((attribute->action == ATTRIBUTE_MODE || attribute->action == ATTRIBUTE_FORMAT) &&
      token.kind == TOKEN_IDENTIFIER) {
    attribute->word = intern_name(without_underscores(expect_identifier()->text));
    accept(TOKEN_COMMA);
  }
  if (token.kind != TOKEN_RIGHT_PAREN)
    do
      vector_push_in(&tree_arena, &arguments, parse_assignment());
    while (accept(TOKEN_COMMA));
  expect(TOKEN_RIGHT_PAREN);
  attribute->arguments = arguments.items;
  attribute->argument_count = arguments.count;
}

// name ["(" arguments ")"], where the name may be a keyword.
Attribute *parse_one_attribute(void) {
  if (token.kind < TOKEN_IDENTIFIER)
    return NULL;
  Name *name = token.name;
  const AttributeRow *row =
      name->attribute_plus_one ? &rows[name->attribute_plus_one - 1] : find_row(name);
  Position position = advance();
  if (!row)
    report_unknown(name, position);
  // With arguments, `malloc` only names the matching deallocator, and promises nothing.
  if (!row || row->action == ATTRIBUTE_HINT ||
      (row->action == ATTRIBUTE_MALLOC && token.kind == TOKEN_LEFT_PAREN &&
       peek()->kind != TOKEN_RIGHT_PAREN)) {
    skip_arguments();
    return NULL;
  }
  Attribute *attribute = NEW_NODE(Attribute);
  *attribute = (Attribute){NULL, row->name, row->action, position};
  if (token.kind == TOKEN_LEFT_PAREN)
    parse_attribute_arguments(attribute);
  uint32_t count = attribute->argument_count + (attribute->word != NULL);
  if (count >= row->fewest_arguments && count <= row->most_arguments)
    return attribute;
  error_at(position, "wrong number of arguments specified for '%s' attribute", row->name);
  return NULL;
}

// Puts the attribute, if there is one, at `*link`, and returns the link after it.
static Attribute **insert(Attribute **link, Attribute *attribute) {
  if (!attribute)
    return link;
  attribute->next = *link;
  *link = attribute;
  return &attribute->next;
}

// {"__attribute__" "(" "(" [attribute] {"," [attribute]} ")" ")"}
Attribute *parse_gnu_attributes(Attribute *list) {
  Attribute **link = &list;
  while (accept(TOKEN_ATTRIBUTE)) {
    expect(TOKEN_LEFT_PAREN);
    expect(TOKEN_LEFT_PAREN);
    do
      link = insert(link, parse_one_attribute());
    while (accept(TOKEN_COMMA));
    expect(TOKEN_RIGHT_PAREN);
    expect(TOKEN_RIGHT_PAREN);
  }
  return list;
}

bool at_standard_attributes(void) {
  return token.kind == TOKEN_LEFT_BRACKET && peek()->kind == TOKEN_LEFT_BRACKET;
}

// C23 6.7.12.1: [prefix "::"] name ["(" arguments ")"]
static Attribute *parse_standard_attribute(void) {
  if (token.kind < TOKEN_IDENTIFIER)
    return NULL;
  const char *prefix = "";
  if (peek()->kind == TOKEN_SCOPE || peek()->kind == TOKEN_COLON) {
    Text vendor = without_underscores(token.name->text);
    advance();
    if (!accept(TOKEN_SCOPE)) { // Older dialects scan it as two colons.
      advance();
      expect(TOKEN_COLON);
    }
    if (token.kind < TOKEN_IDENTIFIER)
      syntax_error("identifier");
    if (text_equal(vendor, TEXT("gnu")))
      return parse_one_attribute();
    prefix = format_string("%.*s::", TEXT_ARGUMENTS(vendor));
  }
  const AttributeRow *row = *prefix ? NULL : find_row(token.name);
  if (row && (row->is_standard || row->action == ATTRIBUTE_NORETURN))
    return parse_one_attribute();
  Text bare = without_underscores(token.name->text);
  if (!text_equal(bare, TEXT("unsequenced")) && !text_equal(bare, TEXT("reproducible")))
    warning_at(WARN_ATTRIBUTES, token.position, "'%s%.*s' %sattribute%s ignored", prefix,
               TEXT_ARGUMENTS(bare), *prefix ? "scoped " : "", *prefix ? " directive" : "");
  advance();
  skip_arguments();
  return NULL;
}

// C23 6.7.12.1: {"[" "[" [attribute] {"," [attribute]} "]" "]"}
Attribute *parse_standard_attributes(Attribute *list) {
  Attribute **link = &list;
  while (at_standard_attributes()) {
    require_standard(STANDARD_C23, advance(), "'[[]]' attributes");
    advance();
    do
      link = insert(link, parse_standard_attribute());
    while (accept(TOKEN_COMMA));
    expect(TOKEN_RIGHT_BRACKET);
    expect(TOKEN_RIGHT_BRACKET);
  }
  return list;
}

Attribute *join_attributes(Attribute *front, Attribute *back) {
  for (Attribute **link = &back; front; front = front->next)
    link = insert(link, arena_copy(&tree_arena, front, sizeof *front));
  return back;
}

AttributeSet attribute_set(const Attribute *list) {
  AttributeSet set = 0;
  for (; list; list = list->next)
    set |= (AttributeSet)1 << list->action;
  return set;
}
