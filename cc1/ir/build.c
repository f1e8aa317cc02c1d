// The builder: adds instructions at one place in a function.
#include "cc1/ir/build.h"

#include "cc1/ir/fold.h"

#include <stdlib.h>

Builder builder_before(IrFunction *function, Value value) {
  const Instruction *instruction = instruction_at(function, value);
  return (Builder){function, instruction->block, value, instruction->position, instruction->scope};
}

void start_block(Builder *builder, BlockId block) {
  if (builder->block)
    build_jump(builder, block);
  place_block_after(builder->function, block, builder->function->last_block);
  builder->block = block;
}

static Value add_here(Builder *builder, Instruction *instruction) {
  if (UNLIKELY(!builder->block))
    start_block(builder, new_ir_block(builder->function));
  instruction->position = builder->position;
  instruction->scope = builder->scope;
  Value value = add_instruction(builder->function, instruction);
  link_instruction(builder->function, value, builder->block, builder->before);
  return value;
}

Value build_instruction(Builder *builder, Instruction instruction) {
  return add_here(builder, &instruction);
}

static IrType type_of(const Builder *builder, Value value) {
  return type_of_value(builder->function, value);
}

// ---- Arithmetic ----

static Value add_or_fold(Builder *builder, Instruction *instruction) {
  if (opcode_of(builder->function, instruction->operands[0]) == IR_CONSTANT) {
    instruction->operand_count = opcode_table[instruction->opcode].operand_count;
    Value folded = fold_instruction(builder->function, instruction);
    if (folded)
      return folded;
  }
  return add_here(builder, instruction);
}

Value build_unary(Builder *builder, Opcode opcode, Value operand) {
  return add_or_fold(builder,
                     &(Instruction){opcode, type_of(builder, operand), .operands = {operand}});
}

bool is_identity(Opcode opcode, int64_t right) {
  switch (opcode) {
  case IR_ADD:
  case IR_SUBTRACT:
  case IR_OFFSET:
  case IR_OR:
  case IR_XOR:
  case IR_SHIFT_LEFT ... IR_ROTATE_RIGHT:
    return right == 0;
  case IR_MULTIPLY:
  case IR_SDIVIDE:
  case IR_UDIVIDE:
    return right == 1;
  default:
    return opcode == IR_AND && right == -1;
  }
}

Value build_flagged(Builder *builder, Opcode opcode, unsigned flags, Value left, Value right) {
  IrFunction *function = builder->function;
  if (opcode_of(function, left) == IR_CONSTANT && opcode_table[opcode].traits & TRAIT_COMMUTES)
    SWAP(left, right);
  int64_t integer;
  if (is_integer_value(function, right, &integer) && is_identity(opcode, integer))
    return left;
  bool is_test = is_overflow_test_opcode(opcode);
  IrType type = is_test ? IR_I32 : opcode == IR_PAIR ? IR_I128 : type_of(builder, left);
  return add_or_fold(builder,
                     &(Instruction){opcode, type, .flags = flags, .operands = {left, right}});
}

Value build_binary(Builder *builder, Opcode opcode, Value left, Value right) {
  return build_flagged(builder, opcode, 0, left, right);
}

Value build_with_integer(Builder *builder, Opcode opcode, Value left, int64_t right) {
  bool is_count = opcode >= IR_SHIFT_LEFT && opcode <= IR_ROTATE_RIGHT;
  IrType type = is_count ? IR_I32 : type_of(builder, left);
  Value constant = integer_value(builder->function, ir_element(type), right);
  return build_binary(builder, opcode, left, build_conversion(builder, IR_SPLAT, type, constant));
}

Value build_offset(Builder *builder, Value pointer, int64_t offset) {
  return offset ? build_with_integer(builder, IR_OFFSET, pointer, offset) : pointer;
}

Value build_compare(Builder *builder, Condition condition, Value left, Value right) {
  if (opcode_of(builder->function, left) == IR_CONSTANT) {
    SWAP(left, right);
    condition = swap_condition(condition);
  }
  Condition outcomes = condition & ~IF_UNSIGNED;
  if (is_equality_condition(outcomes))
    condition = outcomes;
  IrType type = type_of(builder, left);
  return add_or_fold(builder,
                     &(Instruction){IR_COMPARE, ir_is_vector(type) ? ir_as_integer(type) : IR_I32,
                                    .condition = condition, .operands = {left, right}});
}

Value build_select(Builder *builder, Value condition, Value if_true, Value if_false) {
  int64_t known;
  if (is_integer_value(builder->function, condition, &known))
    return known ? if_true : if_false;
  return add_here(builder, &(Instruction){IR_SELECT, type_of(builder, if_true),
                                          .operands = {condition, if_true, if_false}});
}

Value build_conversion(Builder *builder, Opcode opcode, IrType type, Value operand) {
  if (type == type_of(builder, operand) && opcode != IR_IS_CONSTANT)
    return operand;
  return add_or_fold(builder, &(Instruction){opcode, type, .operands = {operand}});
}

Value build_resize(Builder *builder, IrType type, Value operand, bool is_signed) {
  Opcode extension = is_signed ? IR_SIGN_EXTEND : IR_ZERO_EXTEND;
  bool narrows = ir_size(type) < ir_size(type_of(builder, operand));
  return build_conversion(builder, narrows ? IR_TRUNCATE : extension, type, operand);
}

Value build_extract(Builder *builder, Value vector, unsigned lane) {
  return add_or_fold(builder, &(Instruction){IR_EXTRACT, ir_element(type_of(builder, vector)),
                                             .operands = {vector}, .index = lane});
}

Value build_insert(Builder *builder, Value vector, Value scalar, unsigned lane) {
  return add_or_fold(builder, &(Instruction){IR_INSERT, type_of(builder, vector),
                                             .operands = {vector, scalar}, .index = lane});
}

Value build_shuffle(Builder *builder, Value first, Value second, const uint8_t *lanes) {
  IrType type = type_of(builder, first);
  uint8_t bytes[LARGEST_VECTOR] = {0};
  for (unsigned lane = 0; lane < ir_lanes(type); lane++)
    bytes[lane * ir_size(ir_element(type))] = lanes[lane] % (2 * ir_lanes(type));
  Value mask = bytes_value(builder->function, ir_as_integer(type), bytes);
  return add_or_fold(builder, &(Instruction){IR_SHUFFLE, type, .operands = {first, second, mask}});
}

// ---- Memory ----

Value build_address_of(Builder *builder, Global *global) {
  if (!global->is_thread_local)
    return global_value(builder->function, global);
  return add_here(builder, &(Instruction){IR_THREAD_LOCAL, IR_POINTER, .global = global});
}

static Value add_access(Builder *builder, Instruction *instruction, Access access) {
  instruction->flags = access.is_volatile ? FLAG_VOLATILE : 0;
  instruction->order = access.order;
  instruction->align_log2 = access.align_log2;
  instruction->access.offset = access.offset;
  instruction->access.tag = access.tag;
  return add_here(builder, instruction);
}

Value build_load(Builder *builder, IrType type, Value address, Access access) {
  return add_access(builder, &(Instruction){IR_LOAD, type, .operands = {address}}, access);
}

void build_store(Builder *builder, Value address, Value value, Access access) {
  add_access(builder, &(Instruction){IR_STORE, .operands = {address, value}}, access);
}

static Access whole_bytes(Access access) {
  return (Access){.align_log2 = access.align_log2, .is_volatile = access.is_volatile};
}

void build_copy(Builder *builder, Value to, Value from, Value size, Access access) {
  add_access(builder, &(Instruction){IR_COPY_BYTES, .operands = {to, from, size}},
             whole_bytes(access));
}

void build_fill(Builder *builder, Value to, Value byte, Value size, Access access) {
  add_access(builder, &(Instruction){IR_FILL_BYTES, .operands = {to, byte, size}},
             whole_bytes(access));
}

Value build_atomic(Builder *builder, Opcode opcode, Value address, Value operand, Value desired) {
  return add_here(builder,
                  &(Instruction){opcode, type_of(builder, operand), .order = ORDER_SEQUENTIAL,
                                 .operands = {address, operand, desired}});
}

void build_fence(Builder *builder, MemoryOrder order) {
  add_here(builder, &(Instruction){IR_FENCE, .order = order});
}

Value build_alloca(Builder *builder, Value size, unsigned align_log2) {
  return add_here(
      builder, &(Instruction){IR_ALLOCA, IR_POINTER, .align_log2 = align_log2, .operands = {size}});
}

Value build_query(Builder *builder, Opcode opcode) {
  return add_here(builder,
                  &(Instruction){opcode, .type = opcode == IR_VARARGS_COUNT ? IR_I32 : IR_POINTER});
}

void build_restore_stack(Builder *builder, Value saved) {
  add_here(builder, &(Instruction){IR_RESTORE_STACK, .operands = {saved}});
}

Value build_object_size(Builder *builder, Value pointer, unsigned kind) {
  return add_here(builder,
                  &(Instruction){IR_OBJECT_SIZE, IR_I64, .operands = {pointer}, .index = kind});
}

// ---- Calls ----

Value build_parameter(Builder *builder, uint32_t index, unsigned flags) {
  IrType type = builder->function->signature->parameters[index].type;
  return add_here(builder, &(Instruction){IR_PARAMETER, type, .flags = flags, .index = index});
}

Value build_call(Builder *builder, const Signature *signature, Value callee, const Value *arguments,
                 unsigned flags) {
  IrFunction *function = builder->function;
  IrType type = signature->result_count ? signature->results[0].type : IR_VOID;
  Value call =
      add_here(builder, &(Instruction){IR_CALL, type, .flags = flags, .signature = signature});

  // The list is last in the pool, so it can simply be lengthened.
  set_operand_list(function, call, &callee, 1);
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    vector_push_in(function->arena, &function->operand_pool, arguments[i]);
  Instruction *instruction = instruction_at(function, call);
  instruction->list.capacity = instruction->list.count += signature->parameter_count;

  const Global *global = callee_of(function, instruction);
  if (global && !global->is_noreturn)
    instruction->effects = global->is_const  ? EFFECTS_NONE
                           : global->is_pure ? EFFECTS_READS
                                             : EFFECTS_ANY;
  if (global && global->returns_twice)
    instruction->flags |= FLAG_RETURNS_TWICE;
  function->calls_returns_twice |= (instruction->flags & FLAG_RETURNS_TWICE) != 0;
  function->calls_always_inline |= global && global->is_always_inline;
  return call;
}

Value build_asm(Builder *builder, const AsmStatement *statement, IrType first_result,
                const Value *operands, uint32_t count) {
  Value value = add_here(builder, &(Instruction){IR_ASM, first_result, .assembly = statement});
  set_operand_list(builder->function, value, operands, count);
  return value;
}

Value build_result(Builder *builder, IrType type, Value producer, uint32_t index) {
  if (index == 0)
    return producer;
  return add_here(builder, &(Instruction){IR_RESULT, type, .operands = {producer}, .index = index});
}

Value build_runtime_call(Builder *builder, const char *name, IrType result, const Value *arguments,
                         unsigned count) {
  enum { MOST_ARGUMENTS = 6 };
  IrType types[MOST_ARGUMENTS] = {0};
  Value pieces[2 * MOST_ARGUMENTS], *piece = pieces;
  for (unsigned i = 0; i < count; i++) {
    types[i] = type_of(builder, arguments[i]);
    if (types[i] != IR_I128) {
      *piece++ = arguments[i];
      continue;
    }
    Value high = build_with_integer(builder, IR_USHIFT_RIGHT, arguments[i], 64);
    *piece++ = build_resize(builder, IR_I64, arguments[i], false);
    *piece++ = build_resize(builder, IR_I64, high, false);
  }
  Value callee = global_value(builder->function, runtime_function(name));
  Value call = build_call(builder, scalar_signature(result, types, count), callee, pieces, 0);
  if (result != IR_I128)
    return call;
  return build_binary(builder, IR_PAIR, call, build_result(builder, IR_I64, call, 1));
}

// ---- Terminators ----

// Returns the block that it ended.
static BlockId end_block(Builder *builder, Instruction *terminator) {
  add_here(builder, terminator);
  BlockId block = builder->block;
  builder->block = 0;
  return block;
}

void build_jump(Builder *builder, BlockId target) {
  if (builder->block)
    add_edge(builder->function, end_block(builder, &(Instruction){.opcode = IR_JUMP}), target);
}

void build_branch(Builder *builder, Value condition, BlockId if_true, BlockId if_false,
                  Expectation expectation) {
  int64_t known;
  if (is_integer_value(builder->function, condition, &known) || if_true == if_false) {
    build_jump(builder, known ? if_true : if_false);
    return;
  }
  Instruction branch = {IR_BRANCH, .expectation = expectation, .operands = {condition}};
  BlockId block = end_block(builder, &branch);
  add_edge(builder->function, block, if_true);
  add_edge(builder->function, block, if_false);
}

static int compare_cases(const void *a, const void *b) {
  int64_t left = ((const SwitchCase *)a)->least, right = ((const SwitchCase *)b)->least;
  return (left > right) - (left < right);
}

// A range of unsigned values may wrap around in the signed order, and then it becomes two.
static SwitchCases *sorted_cases(IrType type, const CaseTarget *targets, uint32_t count) {
  SwitchCases *cases = allocate(sizeof *cases + (count + 1) * sizeof(SwitchCase));

  for (const CaseTarget *target = targets; target < targets + count; target++) {
    SwitchCase *added = &cases->items[cases->count++];
    *added = (SwitchCase){target->least, target->greatest, target->target};
    if (target->least > target->greatest) {
      added->greatest = ir_greatest(type);
      cases->items[cases->count++] = (SwitchCase){ir_least(type), target->greatest, target->target};
    }
  }
  qsort(cases->items, cases->count, sizeof(SwitchCase), compare_cases);
  return cases;
}

// Turns each case's block into its index among the successors, and joins neighbours.
static void add_case_edges(IrFunction *function, BlockId block, SwitchCases *cases) {
  BlockId lowest = successor_of(function, block, 0), highest = lowest;
  for (uint32_t i = 0; i < cases->count; i++) {
    lowest = MIN(lowest, cases->items[i].successor);
    highest = MAX(highest, cases->items[i].successor);
  }
  uint32_t *index_plus_one = ARENA_ARRAY(function->arena, uint32_t, highest - lowest + 1);
  index_plus_one[successor_of(function, block, 0) - lowest] = 1;

  SwitchCase *end = cases->items;
  for (const SwitchCase *item = cases->items; item < cases->items + cases->count; item++) {
    uint32_t *known = &index_plus_one[item->successor - lowest];
    if (!*known) {
      add_edge(function, block, item->successor);
      *known = block_at(function, block)->successors.count;
    }
    if (end > cases->items && end[-1].successor == *known - 1 &&
        end[-1].greatest == item->least - 1)
      end[-1].greatest = item->greatest;
    else if (*known > 1)
      *end++ = (SwitchCase){item->least, item->greatest, *known - 1};
  }
  cases->count = end - cases->items;
}

void build_switch(Builder *builder, Value value, const CaseTarget *cases, uint32_t count,
                  BlockId otherwise) {
  SwitchCases *sorted = sorted_cases(type_of(builder, value), cases, count);
  int64_t known;
  if (is_integer_value(builder->function, value, &known)) {
    BlockId target = switch_successor(sorted, known); // Here still a block.
    build_jump(builder, target ? target : otherwise);
    return;
  }
  BlockId block =
      end_block(builder, &(Instruction){IR_SWITCH, .operands = {value}, .cases = sorted});
  add_edge(builder->function, block, otherwise);
  add_case_edges(builder->function, block, sorted);
}

void build_indirect_jump(Builder *builder, Value address, const BlockId *targets, uint32_t count) {
  BlockId block = end_block(builder, &(Instruction){IR_INDIRECT_JUMP, .operands = {address}});
  for (uint32_t i = 0; i < count; i++)
    add_edge(builder->function, block, targets[i]);
}

void build_return(Builder *builder, const Value *results) {
  IrFunction *function = builder->function;
  BlockId block = end_block(builder, &(Instruction){.opcode = IR_RETURN});
  set_operand_list(function, block_at(function, block)->last, results,
                   function->signature->result_count);
}

void build_stop(Builder *builder, Opcode opcode) {
  if (builder->block)
    end_block(builder, &(Instruction){.opcode = opcode});
}
