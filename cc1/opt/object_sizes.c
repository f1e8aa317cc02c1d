// __builtin_object_size: how many bytes lie between a pointer and the end of what it points into.
//
// _FORTIFY_SOURCE's checks rest on it. glibc asks inside inline wrappers of strcpy and its like, so
// the answer comes from following the pointer back once they are inlined.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"

// The values that may be looked at for one answer. A pointer that goes round a loop uses them up.
enum { MOST_STEPS = 64, UNKNOWN = -1 };

// The values whose product is the size of the block that a call or an alloca gives. Returns how
// many.
static int find_factors(IrFunction *function, Value pointer, Value factors[2]) {
  const Instruction *origin = instruction_at(function, pointer);
  if (origin->opcode == IR_ALLOCA) {
    factors[0] = origin->operands[0];
    return 1;
  }
  const Global *callee = origin->opcode == IR_CALL ? callee_of(function, origin) : NULL;
  int count = 0;
  for (; callee && count < 2 && callee->size_arguments[count]; count++) {
    if (callee->size_arguments[count] >= origin->list.count)
      return 0;
    factors[count] =
        resolve(function, operands_of(function, origin)[callee->size_arguments[count]]);
    if (!ir_is_integer(type_of_value(function, factors[count])))
      return 0;
  }
  return count;
}

// The size of what a pointer starts at, if that is a constant.
static int64_t fixed_size(IrFunction *function, Value pointer) {
  const Instruction *origin = instruction_at(function, pointer);
  if (origin->opcode == IR_SLOT)
    return (int64_t)slot_at(function, pointer)->size;
  if (origin->opcode == IR_GLOBAL)
    return origin->global->size ? (int64_t)origin->global->size : UNKNOWN;
  Value factors[2];
  int count = find_factors(function, pointer, factors);
  int64_t size = 1, factor;
  for (int i = 0; i < count; i++)
    if (!is_integer_value(function, factors[i], &factor) || factor < 0 ||
        __builtin_mul_overflow(size, factor, &size))
      return UNKNOWN;
  return count ? size : UNKNOWN;
}

static int64_t room_after(int64_t size, int64_t offset) {
  return size == UNKNOWN ? UNKNOWN : offset < 0 ? 0 : MAX(size - offset, 0);
}

// The room in the whole object is an upper bound for a member's too, but no lower bound.
static bool can_be_answered(unsigned kind) {
  return !(kind & SIZE_OF_MEMBER && kind & SIZE_AT_LEAST);
}

Value known_object_size(IrFunction *function, const Instruction *question) {
  MemoryRange place = place_of(function, question->operands[0]);
  int64_t room = room_after(fixed_size(function, place.base), place.offset);
  return room != UNKNOWN && can_be_answered(question->index) ? integer_value(function, IR_I64, room)
                                                             : 0;
}

// ---- A constant that holds on every path ----

typedef struct {
  IrFunction *function;
  bool wants_least;
  int steps;
} Search;

// `is_astray` says that the pointer has also moved by an amount that is not known.
static int64_t bound_room(Search *search, Value pointer, int64_t offset, bool is_astray) {
  IrFunction *function = search->function;
  MemoryRange place = range_at(function, pointer, offset, 0, (AliasTag){0});
  const Instruction *origin = instruction_at(function, place.base);
  const Value *operands = operands_of(function, origin);
  if (++search->steps > MOST_STEPS)
    return UNKNOWN;
  if (origin->opcode == IR_OFFSET)
    return search->wants_least ? UNKNOWN : bound_room(search, operands[0], 0, true);
  if (origin->opcode != IR_PHI && origin->opcode != IR_SELECT)
    return room_after(fixed_size(function, place.base), is_astray ? 0 : place.offset);
  int64_t bound = UNKNOWN;
  for (uint32_t i = origin->opcode == IR_SELECT; i < count_operands(origin); i++) {
    int64_t room = bound_room(search, operands[i], place.offset, is_astray);
    if (room == UNKNOWN)
      return UNKNOWN;
    bound = bound == UNKNOWN ? room : search->wants_least ? MIN(bound, room) : MAX(bound, room);
  }
  return bound;
}

// ---- An answer that is worked out at run time ----

// The pointer that this one is an offset from.
static Value start_of(IrFunction *function, Value pointer) {
  for (int step = 0; step < MOST_STEPS; step++) {
    pointer = resolve(function, pointer);
    if (opcode_of(function, pointer) != IR_OFFSET)
      break;
    pointer = instruction_at(function, pointer)->operands[0];
  }
  return resolve(function, pointer);
}

static Value build_size(Builder *builder, Value start) {
  int64_t fixed = fixed_size(builder->function, start);
  if (fixed != UNKNOWN)
    return integer_value(builder->function, IR_I64, fixed);
  Value factors[2], size = 0;
  for (int i = find_factors(builder->function, start, factors); i--;) {
    Value factor = build_resize(builder, IR_I64, factors[i], false);
    size = size ? build_binary(builder, IR_MULTIPLY, size, factor) : factor;
  }
  return size;
}

// A pointer before the start looks far beyond the end, and so has no room either.
static Value build_room(Builder *builder, Value pointer, Value start, Value size) {
  if (pointer == start)
    return size;
  Value offset = build_binary(builder, IR_SUBTRACT, pointer, start);
  return build_binary(builder, IR_SUBTRACT, size, build_binary(builder, IR_UMINIMUM, offset, size));
}

Value last_object_size(IrFunction *function, Value question) {
  unsigned kind = instruction_at(function, question)->index;
  Value pointer = resolve(function, instruction_at(function, question)->operands[0]);
  if (!can_be_answered(kind))
    return integer_value(function, IR_I64, 0);
  Builder builder = builder_before(function, question);
  Value start = start_of(function, pointer);
  Value size = kind & SIZE_AT_RUN_TIME ? build_size(&builder, start) : 0;
  if (size)
    return build_room(&builder, pointer, start, size);
  Search search = {function, kind & SIZE_AT_LEAST};
  int64_t bound = bound_room(&search, pointer, 0, false);
  return integer_value(function, IR_I64, search.wants_least ? MAX(bound, 0) : bound);
}

// ---- Members ----

// Returns 0 unless the pointer is into a marked member.
static Value size_in_member(IrFunction *function, Value question) {
  Instruction asked = *instruction_at(function, question);
  Value start = start_of(function, asked.operands[0]);
  if (!(asked.index & SIZE_OF_MEMBER) || opcode_of(function, start) != IR_MEMBER)
    return 0;
  Value size = instruction_at(function, start)->operands[1];
  MemoryRange place = place_of(function, asked.operands[0]);
  Builder builder = builder_before(function, question);
  if (place.base == start && place.offset < 0) // It has stepped back to what holds the member.
    return 0;
  if (place.base == start)
    return integer_value(function, IR_I64,
                         room_after(instruction_at(function, size)->integer, place.offset));
  if (asked.index & SIZE_AT_RUN_TIME)
    return build_room(&builder, resolve(function, asked.operands[0]), start, size);
  return asked.index & SIZE_AT_LEAST ? 0 : size;
}

bool measure_members(IrFunction *function) {
  if (!function->has_opcode[IR_MEMBER])
    return false;
  for (Value value = 1; value < function->instructions.count; value++) {
    Value size = opcode_of(function, value) == IR_OBJECT_SIZE ? size_in_member(function, value) : 0;
    if (size)
      replace_value(function, value, size);
  }
  for (Value value = 1; value < function->instructions.count; value++)
    if (opcode_of(function, value) == IR_MEMBER)
      replace_value(function, value, instruction_at(function, value)->operands[0]);
  resolve_all_operands(function);
  return true;
}
