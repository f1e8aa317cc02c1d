// Operands in Intel syntax, such as `QWORD PTR fs:table[rax+rbx*8-4]`.
//
// An operand is a sum. Brackets also add, so registers and numbers may stand in any order.
#include "as/diagnostics.h"
#include "as/scan.h"
#include "as/x86/instruction.h"

typedef struct {
  Instruction *instruction;
  Operand *operand;
  ExpressionContext context;
  bool has_brackets, has_offset;
  unsigned depth;
} Parser;

enum { DEEPEST_BRACKETS = 100 };

static const struct {
  char name[8];
  uint8_t size;
} sizes[] = {
    {"qword", 8},    {"dword", 4},    {"byte", 1},   {"word", 2},  {"xmmword", 16},
    {"ymmword", 32}, {"zmmword", 64}, {"tbyte", 10}, {"fword", 6}, {"mmword", 8},
    {"oword", 16},   {"near", 0},     {"far", 0},
};

// DWORD PTR, OFFSET, FLAT: and the like. Returns whether there was one.
static bool parse_keyword(Parser *parser) {
  const char *start = cursor;
  Text word = scan_word();
  for (size_t i = 0; word.length >= 3 && i < COUNT_OF(sizes); i++) {
    if (!is_word(word, sizes[i].name))
      continue;
    if (!accept_word("ptr")) {
      if (!accept_word("bcst"))
        break;
      parser->instruction->broadcast = BROADCAST_ANY;
      parser->instruction->may_need_evex = true;
    }
    parser->operand->size = parser->operand->size ?: sizes[i].size;
    parser->operand->is_far |= is_word(word, "far");
    return true;
  }
  if (is_word(word, "offset"))
    return parser->has_offset = true;
  if (is_word(word, "short") || (is_word(word, "flat") && accept(':')))
    return true;
  cursor = start;
  return false;
}

static void add_register(Parser *parser, Register reg, Value scale, bool is_scaled) {
  Operand *operand = parser->operand;
  bool can_be_base = !is_scaled && !is_vector_class(reg.class) &&
                     (reg.class != CLASS_POINTER || reg.number < POINTER_RIZ);
  if (can_be_base && !operand->base.class) {
    operand->base = reg;
    return;
  }
  if (operand->index.class)
    reject("too many registers in an address");
  operand->index = reg;
  operand->scale_log2 = scale_logarithm(scale);
  // The stack pointer cannot be an index, but the sum is the same the other way round.
  if (can_be_base && is_general_class(reg.class) && reg.number == GPR_SP)
    SWAP(operand->base, operand->index);
}

static void parse_sum(Parser *parser);

static void parse_brackets(Parser *parser, char close) {
  if (++parser->depth > DEEPEST_BRACKETS)
    reject("brackets are nested more than %d deep", DEEPEST_BRACKETS);
  parser->has_brackets = true;
  parse_sum(parser);
  if (!accept(close))
    reject("missing '%c'", close);
  parser->depth--;
}

static void parse_term(Parser *parser, Operator sign) {
  Register reg = parse_register();
  while (reg.class ? reg.class == CLASS_SEGMENT && accept(':') : parse_keyword(parser)) {
    parser->operand->segment = reg.class ? reg : parser->operand->segment;
    reg = parse_register();
  }
  if (!reg.class && sign == OPERATOR_ADD &&
      (peek() == '[' || (*cursor == '(' && is_register_at(cursor + 1)))) {
    parse_brackets(parser, *cursor++ == '[' ? ']' : ')');
    return;
  }
  Value value = reg.class ? constant(1) : parse_operators(&parser->context, BINDS_BITWISE);
  bool is_scaled = accept('*');
  if (is_scaled && reg.class)
    value = parse_operators(&parser->context, BINDS_PRODUCT);
  else if (is_scaled)
    reg = parse_register();
  if (!reg.class)
    parser->operand->value = combine(sign, parser->operand->value, value);
  else if (sign == OPERATOR_ADD && parser->depth)
    add_register(parser, reg, value, is_scaled);
  else
    reject("invalid use of register");
}

static void parse_sum(Parser *parser) {
  parse_term(parser, OPERATOR_ADD);
  for (;;) {
    if (accept('+') || peek() == '[')
      parse_term(parser, OPERATOR_ADD);
    else if (accept('-'))
      parse_term(parser, OPERATOR_SUBTRACT);
    else
      return;
  }
}

static bool takes_target(const Instruction *instruction) {
  const Form *first = &forms[candidates[instruction->entry->first].form];
  return first->operand_count && form_operand(first, 0)->slot == SLOT_RELATIVE;
}

void parse_intel_operand(Instruction *instruction, Operand *operand) {
  const char *start = cursor;
  Register reg = parse_register();
  if (reg.class && peek() != ':') {
    *operand = (Operand){reg.class, reg.number, .is_indirect = takes_target(instruction)};
    return;
  }
  cursor = start;
  Parser parser = {instruction, operand,
                   .context = {.allows_specifier = true, .is_intel_operand = true}};
  parse_sum(&parser);
  operand->specifier = parser.context.specifier;
  bool is_marked = parser.has_brackets || operand->segment.class;
  if (takes_target(instruction)) {
    bool is_selector = accept(':'); // jmp selector:offset
    if (is_selector && instruction->operand_count < MOST_OPERANDS) {
      operand->class = CLASS_IMMEDIATE;
      instruction->operands[instruction->operand_count++] =
          (Operand){.class = CLASS_IMMEDIATE, .value = parse_expression()};
      return;
    }
    operand->is_indirect = is_marked || operand->size;
    operand->class =
        peek() == ',' || instruction->operand_count > 1 ? CLASS_IMMEDIATE : CLASS_MEMORY;
    return;
  }
  // A symbol alone is the memory at it.
  bool is_address = operand->value.plus && !operand->value.minus &&
                    symbol_at(operand->value.plus)->kind != SYMBOL_FORMULA;
  bool is_memory = !is_bare_address(operand) || (!parser.has_offset && (is_marked || is_address));
  operand->class = is_memory ? CLASS_MEMORY : CLASS_IMMEDIATE;
}
