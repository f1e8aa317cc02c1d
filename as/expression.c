// Parsing expressions.
#include "as/expression.h"

#include "as/diagnostics.h"
#include "as/scan.h"
#include "as/x86/syntax.h"
#include "common/base/threads.h"

enum { DEEP_NESTING = 1000, DEEPEST_NESTING = 100000, MOST_DEFERRED_USES = 1000000 };

static const Specifier specifiers[] = {
    {"plt", R_X86_64_PLT32, 0, false},
    {"gotpcrel", R_X86_64_GOTPCREL, R_X86_64_GOTPCREL64, true},
    {"got", R_X86_64_GOT32, R_X86_64_GOT64, true},
    {"gotoff", 0, R_X86_64_GOTOFF64, true},
    {"gotplt", 0, R_X86_64_GOTPLT64, true},
    {"pltoff", 0, R_X86_64_PLTOFF64, true},
    {"size", R_X86_64_SIZE32, R_X86_64_SIZE64, false},
    {"tlsgd", R_X86_64_TLSGD, 0, true},
    {"tlsld", R_X86_64_TLSLD, 0, true},
    {"gottpoff", R_X86_64_GOTTPOFF, 0, true},
    {"tpoff", R_X86_64_TPOFF32, R_X86_64_TPOFF64, true},
    {"dtpoff", R_X86_64_DTPOFF32, R_X86_64_DTPOFF64, true},
    {"tlsdesc", R_X86_64_GOTPC32_TLSDESC, 0, true},
    {"tlscall", R_X86_64_TLSDESC_CALL, 0, true},
};

uint8_t specifier_type(const Specifier *specifier, unsigned size) {
  uint8_t type = size == 8 ? specifier->type64 : size == 4 ? specifier->type32 : 0;
  if (!type)
    reject("@%s cannot be used in a field of %u byte%s", specifier->name, size,
           size == 1 ? "" : "s");
  return type;
}

static void take_specifier(ExpressionContext *context) {
  cursor++;
  Text name = scan_word();
  for (const Specifier *row = specifiers; row < specifiers + COUNT_OF(specifiers); row++) {
    if (is_word(name, row->name)) {
      context->specifier = row;
      statement_is_repeatable = false;
      if (row->needs_got)
        symbol_named(TEXT(GOT_SYMBOL_NAME));
      return;
    }
  }
  reject("unknown relocation specifier `@%.*s'", TEXT_ARGUMENTS(name));
}

static inline void parse_specifier(ExpressionContext *context) {
  if (UNLIKELY(*cursor == '@') && context->allows_specifier && !context->specifier)
    take_specifier(context);
}

static inline unsigned digit_value(char character) {
  unsigned letter = (uint8_t)(character | 0x20) - 'a';
  return is_digit(character) ? (unsigned)(character - '0') : letter < 6 ? letter + 10 : 16;
}

static inline unsigned parse_radix(void) {
  if (cursor[0] != '0')
    return 10;
  unsigned radix = (cursor[1] | 0x20) == 'x' ? 16 : 8;
  if ((cursor[1] | 0x20) == 'b' && digit_value(cursor[2]) < 2)
    radix = 2;
  cursor += radix == 8 ? 0 : 2;
  return radix;
}

Uint128 parse_wide_number(void) {
  peek();
  Uint128 number = 0;
  for (unsigned radix = parse_radix(), digit; (digit = digit_value(*cursor)) < radix; cursor++)
    if (__builtin_mul_overflow(number, radix, &number) ||
        __builtin_add_overflow(number, digit, &number))
      reject("a number is wider than 128 bits");
  return number;
}

static inline Value reference_to(SymbolId id) {
  symbol_at(id)->is_mentioned = true;
  return (Value){.plus = id};
}

// What may follow digits: b or f for a numeric label, or C's suffixes.
static Value parse_number_suffix(uint64_t number) {
  if ((*cursor == 'b' || *cursor == 'f') && !is_name_character(cursor[1])) {
    statement_is_repeatable = false;
    SymbolId id = numeric_label(number, *cursor++ == 'f');
    const Symbol *label = symbol_at(id);
    return label->kind == SYMBOL_CONSTANT ? constant(label->offset) : reference_to(id);
  }
  cursor += lower_case(*cursor) == 'u';
  while (lower_case(*cursor) == 'l')
    cursor++;
  return constant((int64_t)number);
}

static inline Value parse_number(void) {
  enum { ALWAYS_FITS = 18 }; // Characters, in any radix.
  const char *start = cursor;
  unsigned radix = parse_radix();
  const char *next = cursor;
  uint64_t number = 0;
  for (unsigned digit; (digit = digit_value(*next)) < radix; next++)
    number = number * radix + digit;
  if (UNLIKELY(next - start > ALWAYS_FITS)) {
    cursor = start;
    if (parse_wide_number() >> 64)
      reject("`%.*s' does not fit in 64 bits", (int)(next - start), start);
  }
  cursor = next;
  return is_name_character(*next) ? parse_number_suffix(number) : constant((int64_t)number);
}

static Value parse_deferred(ExpressionContext *context, Text text) {
  static unsigned uses; // Since the outermost began. Each name may use others twice over.
  uses = context->deferred_depth++ ? uses + 1 : 0;
  if (uses > MOST_DEFERRED_USES)
    give_up("a name defined by .eqv expands to more than %d others", MOST_DEFERRED_USES);
  const char *resume = cursor;
  cursor = text.bytes;
  Value value = parse_expression_in(context);
  cursor = resume;
  context->deferred_depth--;
  return value;
}

Value symbol_in_expression(ExpressionContext *context, Text name) {
  statement_is_repeatable = false;
  if (!context->is_intel_operand)
    parse_specifier(context); // First, because GNU's symbol table then has the GOT first.
  if (name.length == 1 && (name.bytes[0] == '.' || (name.bytes[0] == '$' && syntax.is_intel)))
    return current_location();
  if (context->is_intel_operand && cursor == name.bytes + name.length && is_register_at(name.bytes))
    reject("invalid use of register");
  SymbolId first_new = all_symbols.count, id = symbol_named(name);
  if (context->is_intel_operand || (name.bytes == context->address_start && id < first_new))
    fix_table_position(id);
  const Symbol *symbol = symbol_at(id);
  if (UNLIKELY(symbol->is_deferred))
    return parse_deferred(context, symbol_details(id)->deferred_text);
  if (symbol->kind == SYMBOL_CONSTANT && !context->specifier)
    return constant(symbol->offset);
  if (UNLIKELY(symbol->kind > SYMBOL_LABEL)) {
    if (symbol->kind == SYMBOL_REGISTER)
      reject("register value used as expression");
    Value value = reduce((Value){.plus = id});
    if (is_constant(value) && !context->specifier)
      return value;
  }
  return reference_to(id);
}

static Value parse_unary(ExpressionContext *context);

static Value parse_enclosed(ExpressionContext *context, char close) {
  Value value = parse_expression_in(context);
  if (!accept(close))
    reject("missing '%c'", close);
  return value;
}

static Value parse_punctuated(ExpressionContext *context) {
  char first = *cursor++;
  switch (first) {
  case '(':
    return parse_enclosed(context, ')');
  case '[':
    return parse_enclosed(context, ']');
  case '+':
    return parse_unary(context);
  case '-':
    return combine(OPERATOR_SUBTRACT, constant(0), parse_unary(context));
  case '~':
    return combine(OPERATOR_XOR, parse_unary(context), constant(-1));
  case '!':
    return combine(OPERATOR_SUBTRACT, constant(0),
                   combine(OPERATOR_EQUAL, parse_unary(context), constant(0)));
  case '"':
    cursor--;
    return symbol_in_expression(context, parse_name());
  case '\'':
    if (*cursor && *cursor != '\n') {
      uint8_t character = parse_character();
      cursor += *cursor == '\'';
      return constant(character);
    }
  }
  cursor--;
  reject(is_statement_end(first) || first == ',' ? "missing expression" : "bad expression");
}

static Value parse_unary(ExpressionContext *context) {
  char first = peek();
  if (++context->depth == DEEP_NESTING)
    allow_deep_recursion();
  if (context->depth > DEEPEST_NESTING)
    give_up("an expression is nested more than %d deep", DEEPEST_NESTING);
  Value value;
  if (is_digit(first))
    value = parse_number();
  else if (!is_name_start(first))
    value = parse_punctuated(context);
  else if (syntax.is_intel && accept_word("not"))
    value = combine(OPERATOR_XOR, parse_unary(context), constant(-1));
  else
    value = symbol_in_expression(context, scan_word());
  context->depth--;
  parse_specifier(context);
  return value;
}

typedef struct {
  char spelling[4];
  Operator operation : 8;
  Precedence precedence : 8;
} OperatorRow;

// A longer spelling stands before any that it starts with.
static const OperatorRow operators[] = {
    {"-", OPERATOR_SUBTRACT, BINDS_SUM},
    {"+", OPERATOR_ADD, BINDS_SUM},
    {"*", OPERATOR_MULTIPLY, BINDS_PRODUCT},
    {"/", OPERATOR_DIVIDE, BINDS_PRODUCT},
    {"%", OPERATOR_REMAINDER, BINDS_PRODUCT},
    {"<<", OPERATOR_SHIFT_LEFT, BINDS_PRODUCT},
    {">>", OPERATOR_SHIFT_RIGHT, BINDS_PRODUCT},
    {"||", OPERATOR_LOGICAL_OR, BINDS_LOGICAL_OR},
    {"&&", OPERATOR_LOGICAL_AND, BINDS_LOGICAL_AND},
    {"==", OPERATOR_EQUAL, BINDS_COMPARISON},
    {"!=", OPERATOR_NOT_EQUAL, BINDS_COMPARISON},
    {"<>", OPERATOR_NOT_EQUAL, BINDS_COMPARISON},
    {"<=", OPERATOR_LESS_OR_EQUAL, BINDS_COMPARISON},
    {">=", OPERATOR_GREATER_OR_EQUAL, BINDS_COMPARISON},
    {"<", OPERATOR_LESS, BINDS_COMPARISON},
    {">", OPERATOR_GREATER, BINDS_COMPARISON},
    {"|", OPERATOR_OR, BINDS_BITWISE},
    {"&", OPERATOR_AND, BINDS_BITWISE},
    {"^", OPERATOR_XOR, BINDS_BITWISE},
    {"!!", OPERATOR_XOR, BINDS_BITWISE},
    {"!", OPERATOR_OR_NOT, BINDS_BITWISE},
};

static const OperatorRow intel_operators[] = {
    {"mod", OPERATOR_REMAINDER, BINDS_PRODUCT},
    {"shl", OPERATOR_SHIFT_LEFT, BINDS_PRODUCT},
    {"shr", OPERATOR_SHIFT_RIGHT, BINDS_PRODUCT},
    {"and", OPERATOR_AND, BINDS_BITWISE},
    {"or", OPERATOR_OR, BINDS_BITWISE},
    {"xor", OPERATOR_XOR, BINDS_BITWISE},
    {"eq", OPERATOR_EQUAL, BINDS_COMPARISON},
    {"ne", OPERATOR_NOT_EQUAL, BINDS_COMPARISON},
    {"lt", OPERATOR_LESS, BINDS_COMPARISON},
    {"le", OPERATOR_LESS_OR_EQUAL, BINDS_COMPARISON},
    {"gt", OPERATOR_GREATER, BINDS_COMPARISON},
    {"ge", OPERATOR_GREATER_OR_EQUAL, BINDS_COMPARISON},
};

static const OperatorRow *find_operator(const ExpressionContext *context, char first) {
  if (is_name_character(first)) {
    Text word = text_between(cursor, after_name(cursor));
    for (size_t i = 0; syntax.is_intel && i < COUNT_OF(intel_operators); i++)
      if (is_word(word, intel_operators[i].spelling))
        return &intel_operators[i];
    return NULL;
  }
  if (context->is_intel_operand && first == '*' && is_register_at(cursor + 1))
    return NULL;
  for (const OperatorRow *row = operators; row < operators + COUNT_OF(operators); row++)
    if (row->spelling[0] == first && (!row->spelling[1] || row->spelling[1] == cursor[1]))
      return row;
  return NULL;
}

// The operator at the cursor, or null.
static inline const OperatorRow *peek_operator(const ExpressionContext *context) {
  char first = peek();
  return ends_expression(first) ? NULL : find_operator(context, first);
}

Value parse_operators(ExpressionContext *context, Precedence weakest) {
  Value left = parse_unary(context);
  for (const OperatorRow *row; (row = peek_operator(context)) && row->precedence >= weakest;) {
    cursor += !row->spelling[1] ? 1 : !row->spelling[2] ? 2 : 3;
    left = combine(row->operation, left, parse_operators(context, row->precedence + 1));
  }
  return left;
}

Value parse_expression(void) {
  return parse_expression_in(&(ExpressionContext){0});
}

int64_t parse_absolute(void) {
  Value value = parse_expression();
  if (!is_constant(value) && !is_constant(value = reduce(value)))
    reject("bad or irreducible absolute expression");
  return value.addend;
}

int64_t parse_optional_absolute(int64_t otherwise) {
  if (!accept(',') || peek() == ',' || at_statement_end())
    return otherwise;
  return parse_absolute();
}
