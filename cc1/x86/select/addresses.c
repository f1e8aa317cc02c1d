// Matches sums of values against x86's addresses: base + index * scale + offset, near a symbol.
//
// Each term of a sum is tried as a part of the address, and takes one of the two registers if it
// fits nowhere else. A `Sum` is plain data, so a try that fails is undone by putting the old one
// back.
#include "cc1/x86/select/selector.h"

// The small code model promises that a symbol plus this much is still within reach.
enum { FARTHEST_FROM_SYMBOL = 16 * MIB, DEEPEST_SUM = 4 };

// An address whose registers are still IR values, since asking for a register commits to it.
typedef struct {
  Value symbol; // An IR_SLOT, IR_GLOBAL or IR_THREAD_LOCAL.
  Value base, index;
  uint8_t scale_log2;
  int64_t offset;
  unsigned folded; // Instructions covered.
} Sum;

typedef struct {
  Selector *selector;
  IrType type;
  bool is_for_access; // Rather than for a lea.
} Matcher;

static bool is_valid(const Matcher *matcher, const Sum *sum) {
  if (!fits_int32(sum->offset + MIB) || !fits_int32(sum->offset)) // Leaves room for a slot's place.
    return false;
  Opcode symbol = look(matcher->selector, sum->symbol)->opcode;
  if (symbol == IR_SLOT)
    return !sum->base || !sum->index;
  if (symbol != IR_GLOBAL)
    return true;
  // A kernel may start at the lowest address that 32 bits can name.
  int64_t least = code_options.code_model == MODEL_KERNEL ? 0 : -FARTHEST_FROM_SYMBOL;
  return sum->offset >= least && sum->offset <= FARTHEST_FROM_SYMBOL &&
         (code_options.pic == PIC_NONE || (!sum->base && !sum->index));
}

static bool add_register(const Matcher *matcher, Sum *sum, Value value) {
  if (sum->base && sum->index)
    return false;
  *(sum->base ? &sum->index : &sum->base) = value;
  return is_valid(matcher, sum);
}

static bool is_in_same_loop(const Selector *selector, const Instruction *instruction) {
  if (!selector->loops)
    return instruction->block == selector->block;
  return loop_of(selector->loops, instruction->block) == loop_of(selector->loops, selector->block);
}

// Folding a value keeps its operands alive instead of it, which pays only if it then goes away.
static bool is_worth_folding(const Matcher *matcher, Value value) {
  const Selector *selector = matcher->selector;
  const Instruction *instruction = look(selector, value);
  const ValueFacts *facts = &selector->facts[value];
  bool has_one_register = !look(selector, instruction->operands[0])->block ||
                          !look(selector, instruction->operands[1])->block;
  if (!is_in_same_loop(selector, instruction))
    return false;
  if (facts->uses == 1 || (matcher->is_for_access && instruction->opcode == IR_SHIFT_LEFT))
    return true;
  if (!matcher->is_for_access || facts->is_used_as_data)
    return false;
  return has_one_register || facts->uses == 2 || !facts->is_used_elsewhere;
}

static bool add_term(const Matcher *matcher, Sum *sum, Value value, int depth);

static bool add_scaled(const Matcher *matcher, Sum *sum, Value value, int64_t scale_log2) {
  if (sum->index || scale_log2 < 1 || scale_log2 > 3)
    return false;
  const Instruction *inner = look(matcher->selector, value);
  int64_t addend;
  if (inner->opcode == IR_ADD && is_immediate(matcher->selector, inner->operands[1], &addend) &&
      is_worth_folding(matcher, value)) {
    sum->offset += addend * (1 << scale_log2);
    value = inner->operands[0];
  }
  sum->index = value;
  sum->scale_log2 = scale_log2;
  return is_valid(matcher, sum);
}

static bool add_symbol(const Matcher *matcher, Sum *sum, Value value, bool is_reachable) {
  if (sum->symbol || !is_reachable)
    return false;
  sum->symbol = value;
  return is_valid(matcher, sum);
}

static bool add_parts(const Matcher *matcher, Sum *sum, Value value, int depth) {
  const Instruction *instruction = look(matcher->selector, value);
  const Value *operands = instruction->operands;
  int64_t constant;
  switch (instruction->opcode) {
  case IR_CONSTANT:
    sum->offset += fits_int32(instruction->integer) ? instruction->integer : 0;
    return fits_int32(instruction->integer) && is_valid(matcher, sum);
  case IR_SLOT:
    return add_symbol(matcher, sum, value, true);
  case IR_GLOBAL:
    return add_symbol(matcher, sum, value, is_reached_directly(instruction->global));
  case IR_THREAD_LOCAL:
    return add_symbol(matcher, sum, value,
                      matcher->is_for_access &&
                          tls_model_of(instruction->global) == TLS_LOCAL_EXEC);
  case IR_ADD:
  case IR_OFFSET: {
    if (depth == DEEPEST_SUM ||
        ((depth || matcher->is_for_access) && !is_worth_folding(matcher, value)))
      return false;
    Sum before = *sum;
    sum->folded++;
    if (add_term(matcher, sum, operands[0], depth + 1) &&
        add_term(matcher, sum, operands[1], depth + 1))
      return true;
    *sum = before;
    sum->folded++;
    return add_term(matcher, sum, operands[1], depth + 1) &&
           add_term(matcher, sum, operands[0], depth + 1);
  }
  case IR_SHIFT_LEFT:
    sum->folded++;
    return is_immediate(matcher->selector, operands[1], &constant) &&
           is_worth_folding(matcher, value) && add_scaled(matcher, sum, operands[0], constant);
  case IR_MULTIPLY:
    sum->folded++;
    return is_immediate(matcher->selector, operands[1], &constant) && is_power_of_two(constant) &&
           is_worth_folding(matcher, value) &&
           add_scaled(matcher, sum, operands[0], floor_log2(constant));
  default:
    return false;
  }
}

static bool add_term(const Matcher *matcher, Sum *sum, Value value, int depth) {
  Sum before = *sum;
  if (add_parts(matcher, sum, value, depth))
    return true;
  *sum = before;
  return add_register(matcher, sum, value);
}

static Address realize(Selector *selector, Sum sum) {
  Address address = {{.scale_log2 = sum.scale_log2, .offset = (int32_t)sum.offset}};
  const Instruction *symbol = look(selector, sum.symbol);
  if (symbol->opcode == IR_SLOT) {
    address.place.kind = PLACE_SLOT;
    address.place.number = symbol->index;
    sum.index |= sum.base; // The frame's register will be the base.
    sum.base = 0;
  } else if (sum.symbol) {
    address.place.kind = symbol->opcode == IR_GLOBAL ? PLACE_GLOBAL : PLACE_TLS_DIRECT;
    address.place.global = symbol->global;
  }
  address.base = sum.base ? use(selector, sum.base) : 0;
  address.index = sum.index ? use(selector, sum.index) : 0;
  return address;
}

Address match_address(Selector *selector, Value pointer, int32_t offset) {
  const Instruction *instruction = look(selector, pointer);
  if (instruction->opcode == IR_SLOT)
    return (Address){{PLACE_SLOT, .offset = offset, .number = instruction->index}};
  Matcher matcher = {selector, IR_POINTER, true};
  Sum sum = {.offset = offset};
  if (add_term(&matcher, &sum, pointer, 0))
    return realize(selector, sum);
  // The offset is so large that the later parts of a wide access would be out of reach.
  Address far = realize(selector, (Sum){.base = pointer, .offset = offset});
  return (Address){.base = use_address(selector, far)};
}

Address address_of_access(Selector *selector, const Instruction *access) {
  return match_address(selector, access->operands[0], access->access.offset);
}

bool select_as_lea(Selector *selector, Value value) {
  Matcher matcher = {selector, register_type(look(selector, value)->type), false};
  Sum sum = {0};
  if (!add_parts(&matcher, &sum, value, 0) || (sum.folded < 2 && !sum.symbol))
    return false;
  Register result = define(selector, value);
  Address address = realize(selector, sum);
  emit_with_memory(selector, M_LEA, matcher.type, result, FIRST, address);
  if (!address.base && !address.index)
    selector->machine->virtuals.items[result].recipe = selector->machine->code.count - 1;
  return true;
}
