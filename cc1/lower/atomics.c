// Atomic operations. Up to eight bytes they are instructions; larger ones call libatomic, as GCC's
// do, so that the two compilers' code agrees on how an object is locked.
#include "cc1/front/builtins.h"
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"

// The values of __ATOMIC_RELAXED and __ATOMIC_SEQ_CST.
enum { C_RELAXED = 0, C_SEQUENTIAL = 5 };

// An atomic object as an integer.
typedef struct {
  Value address;
  IrType type;
  MemoryOrder order;
  bool is_legacy; // __sync builtins never use libatomic.
} Cell;

static Value sequential(void) {
  return number(IR_I32, C_SEQUENTIAL);
}

static Access access_to(Cell cell) {
  return (Access){.align_log2 = floor_log2(ir_size(cell.type)), .order = cell.order};
}

// ---- On integers ----

static Value compare_exchange_inline(Value address, Value expected, Value desired) {
#define IN(hard) \
  { .type = IR_I64, .registers = REGISTER_BIT(hard) }
  static AsmOperand operands[] = {
      {.type = IR_I64, .is_output = true, .registers = REGISTER_BIT(RAX)},
      {.type = IR_I64, .is_output = true, .registers = REGISTER_BIT(RDX)},
      {.type = IR_I128, .is_output = true, .is_memory = true},
      IN(RAX),
      IN(RDX),
      IN(RBX),
      IN(RCX),
  };
#undef IN
  static const char text[] = "lock cmpxchg16b\t%2";
  static const AsmStatement statement = {{text, sizeof text - 1},
                                         .is_volatile = true,
                                         .clobbers_memory = true,
                                         .operands = operands,
                                         .operand_count = COUNT_OF(operands)};
  Value inputs[5] = {address};
  for (unsigned index = 0; index < 4; index++)
    inputs[1 + index] = eightbyte_of(index < 2 ? expected : desired, index % 2);
  Value low = build_asm(&builder, &statement, IR_I64, inputs, COUNT_OF(inputs));
  return build_binary(&builder, IR_PAIR, low, build_result(&builder, IR_I64, low, 1));
}

// Returns what was there, which equals `expected` if the exchange was made.
static Value compare_exchange(Cell cell, Value expected, Value desired) {
  if (cell.type != IR_I128)
    return build_atomic(&builder, IR_COMPARE_EXCHANGE, cell.address, expected, desired);
  if (cell.is_legacy && has_feature(builder.function->features, FEATURE_CX16))
    return compare_exchange_inline(cell.address, expected, desired);
  if (cell.is_legacy)
    return build_runtime_call(&builder, "__sync_val_compare_and_swap_16", IR_I128,
                              (Value[]){cell.address, expected, desired}, 3);
  Place seen = place_of_operand((Operand){.value = expected}, BASIC_TYPE(INT128));
  build_runtime_call(&builder, "__atomic_compare_exchange_16", IR_VOID,
                     (Value[]){cell.address, seen.address, desired, sequential(), sequential()}, 5);
  return load(&seen).value;
}

static Value load_cell(Cell cell) {
  if (cell.type != IR_I128)
    return build_load(&builder, cell.type, cell.address, access_to(cell));
  if (cell.is_legacy) // Only a first guess for a loop, so it may be torn.
    return build_load(&builder, cell.type, cell.address, (Access){.is_volatile = true});
  return build_runtime_call(&builder, "__atomic_load_16", IR_I128,
                            (Value[]){cell.address, sequential()}, 2);
}

// Stores what `change` makes of the old value, trying again if another thread came between.
static Value change_in_loop(Cell cell, Value change(Value old_value, const void *),
                            const void *context) {
  Value guess = new_slot(builder.function, ir_size(cell.type), access_to(cell).align_log2);
  Access own = {.align_log2 = access_to(cell).align_log2};
  BlockId again = new_block(), done = new_block();
  build_store(&builder, guess, load_cell(cell), own);
  go_on_in(again);
  Value expected = build_load(&builder, cell.type, guess, own);
  Value seen = compare_exchange(cell, expected, change(expected, context));
  build_store(&builder, guess, seen, own);
  build_branch(&builder, build_compare(&builder, IF_EQUAL, seen, expected), done, again,
               EXPECT_TRUE);
  go_on_in(done);
  return expected;
}

typedef struct {
  BuiltinVariant operation; // VARIANT_NONE replaces the value.
  Value operand;
} Change;

static Value apply_change(Value old_value, const void *context) {
  static const Opcode opcodes[] = {
      [VARIANT_ADD] = IR_ADD, [VARIANT_SUBTRACT] = IR_SUBTRACT, [VARIANT_AND] = IR_AND,
      [VARIANT_OR] = IR_OR,   [VARIANT_XOR] = IR_XOR,           [VARIANT_NAND] = IR_AND};
  const Change *change = context;
  if (change->operation == VARIANT_NONE)
    return change->operand;
  Value value = build_binary(&builder, opcodes[change->operation], old_value, change->operand);
  return change->operation == VARIANT_NAND ? build_unary(&builder, IR_NOT, value) : value;
}

// Returns the old value.
static Value change_cell(Cell cell, Change change) {
  if (cell.type == IR_I128 || change.operation > VARIANT_SUBTRACT)
    return change_in_loop(cell, apply_change, &change);
  Value operand = change.operation == VARIANT_SUBTRACT
                      ? build_unary(&builder, IR_NEGATE, change.operand)
                      : change.operand;
  return build_atomic(&builder, change.operation ? IR_ATOMIC_ADD : IR_ATOMIC_EXCHANGE, cell.address,
                      operand, 0);
}

static void store_cell(Cell cell, Value value) {
  if (cell.type == IR_I128)
    change_cell(cell, (Change){VARIANT_NONE, value});
  else
    build_store(&builder, cell.address, value, access_to(cell));
}

// ---- The builtins ----

static MemoryOrder order_of(const Expr *call) {
  enum { ORDER_BITS = 0xffff }; // The rest are hints for lock elision.
  const Expr *order = call->argument_count ? call->arguments[call->argument_count - 1] : NULL;
  if (call->builtin->action == BUILTIN_SYNC_RELEASE)
    return ORDER_ACQUIRE_RELEASE;
  if (!order || !is_integer_constant(order) ||
      (order->constant.bits & ORDER_BITS) >= C_SEQUENTIAL ||
      (call->builtin->action >= BUILTIN_SYNC_FETCH_UPDATE &&
       call->builtin->action <= BUILTIN_SYNC_EXCHANGE))
    return ORDER_SEQUENTIAL;
  return order->constant.bits == C_RELAXED ? ORDER_RELAXED : ORDER_ACQUIRE_RELEASE;
}

static Value to_boolean(Value test) {
  return build_resize(&builder, IR_I8, test, false);
}

// The expected value is written only on failure: on success another thread may already own it.
static Value exchange_if_expected(Cell cell, Value expected_address, Value desired) {
  Value expected = build_load(&builder, cell.type, expected_address, (Access){0});
  Value seen = compare_exchange(cell, expected, desired);
  Value succeeded = build_compare(&builder, IF_EQUAL, seen, expected);
  BlockId failed = new_block(), done = new_block();
  build_branch(&builder, succeeded, done, failed, EXPECT_NOTHING);
  go_on_in(failed);
  build_store(&builder, expected_address, seen, (Access){0});
  go_on_in(done);
  return to_boolean(succeeded);
}

static Value expand_on_cell(const Expr *call, Cell cell, const Value *values) {
  Change change = {call->builtin->variant >= VARIANT_BY_ADDRESS ? VARIANT_NONE
                                                                : call->builtin->variant,
                   values[1]};
  Value old_value;
  switch (call->builtin->action) {
  case BUILTIN_ATOMIC_LOAD:
    return load_cell(cell);
  case BUILTIN_ATOMIC_STORE:
    store_cell(cell, values[1]);
    return 0;
  case BUILTIN_SYNC_RELEASE:
  case BUILTIN_ATOMIC_CLEAR:
    store_cell(cell, number(cell.type, 0));
    return 0;
  case BUILTIN_ATOMIC_TEST_AND_SET:
    old_value = change_cell(cell, (Change){VARIANT_NONE, number(IR_I8, 1)});
    return to_boolean(build_compare(&builder, IF_NOT_EQUAL, old_value, number(IR_I8, 0)));
  case BUILTIN_ATOMIC_COMPARE_EXCHANGE:
    return exchange_if_expected(cell, values[1], values[2]);
  case BUILTIN_SYNC_COMPARE_SWAP:
    old_value = compare_exchange(cell, values[1], values[2]);
    return call->builtin->variant
               ? old_value
               : to_boolean(build_compare(&builder, IF_EQUAL, old_value, values[1]));
  case BUILTIN_ATOMIC_UPDATE_FETCH:
  case BUILTIN_SYNC_UPDATE_FETCH:
    return apply_change(change_cell(cell, change), &change);
  default:
    return change_cell(cell, change);
  }
}

Value expand_atomic_builtin(const Expr *call, const Value *values) {
  BuiltinAction action = call->builtin->action;
  if (action >= BUILTIN_THREAD_FENCE) {
    build_fence(&builder, action == BUILTIN_THREAD_FENCE ? order_of(call) : ORDER_NONE);
    return 0;
  }
  Cell cell = {values[0], ir_integer_of_size(call->arguments[0]->type->base->size), order_of(call),
               .is_legacy = action >= BUILTIN_SYNC_FETCH_UPDATE};
  return expand_on_cell(call, cell, values);
}

// ---- Objects of _Atomic type ----

// Null if the object is of a size that only libatomic's general routines handle.
static Type *bits_type(const Place *place) {
  return integer_of_size(place->type->size, true);
}

static Cell cell_of(const Place *place) {
  return (Cell){address_of(place), scalar_ir_type(bits_type(place)), ORDER_SEQUENTIAL};
}

// NAME(size, object, one [, other], order [, order])
static Value call_general(const char *name, const Place *place, const Place *one,
                          const Place *other) {
  Value arguments[6] = {number(IR_I64, (int64_t)place->type->size), address_of(place),
                        address_of(one)};
  arguments[3] = other ? address_of(other) : sequential();
  arguments[4] = arguments[5] = sequential();
  return build_runtime_call(&builder, name, other ? IR_I32 : IR_VOID, arguments, other ? 6 : 4);
}

Operand load_atomically(const Place *place) {
  Type *type = place->type->unqualified;
  if (bits_type(place))
    return reinterpret((Operand){.value = load_cell(cell_of(place))}, bits_type(place), type);
  Place copy = new_temporary(type);
  call_general("__atomic_load", place, &copy, NULL);
  return load(&copy);
}

void store_atomically(const Place *place, Operand operand) {
  Type *type = place->type->unqualified;
  if (bits_type(place)) {
    Value bits = reinterpret(operand, type, bits_type(place)).value;
    store_cell(cell_of(place), bits);
    return;
  }
  Place source = place_of_operand(operand, type);
  call_general("__atomic_store", place, &source, NULL);
}

static void update_by_libatomic(const Place *place, Expr *update) {
  Place expected = new_temporary(update->type);
  BlockId again = new_block(), done = new_block();
  call_general("__atomic_load", place, &expected, NULL);
  go_on_in(again);
  bind_shared(update->third, load(&expected));
  Place desired = place_of_operand(lower(update->right), update->type);
  Value succeeded = call_general("__atomic_compare_exchange", place, &expected, &desired);
  build_branch(&builder, to_boolean(succeeded), done, again, EXPECT_TRUE);
  go_on_in(done);
}

static void bind_old_bits(const Expr *update, Value bits) {
  bind_shared(update->third, reinterpret((Operand){.value = bits},
                                         integer_of_size(update->type->size, true), update->type));
}

static Value compute_update(Value old_bits, const void *context) {
  const Expr *update = context;
  bind_old_bits(update, old_bits);
  return reinterpret(lower(update->right), update->type, integer_of_size(update->type->size, true))
      .value;
}

Operand update_atomically(const Place *place, Expr *update) {
  const Expr *operation = strip_implicit(update->right);
  bool is_sum = (operation->kind == EXPR_ADD || operation->kind == EXPR_SUBTRACT) &&
                is_integer(operation->type) && update->type->width == 8 * update->type->size;
  if (!bits_type(place)) {
    update_by_libatomic(place, update);
  } else if (is_sum) {
    Cell cell = cell_of(place);
    Value amount = build_resize(&builder, cell.type, lower_scalar(operation->right), true);
    bind_old_bits(update, change_cell(cell, (Change){operation->kind == EXPR_ADD ? VARIANT_ADD
                                                                                 : VARIANT_SUBTRACT,
                                                     amount}));
  } else {
    change_in_loop(cell_of(place), compute_update, update);
  }
  // The operand was computed beforehand, so the new value can be worked out once more. It wraps.
  bool wraps = lowered.wraps;
  lowered.wraps = true;
  Operand result = lower(update->kind == EXPR_POST_UPDATE ? update->third : update->right);
  lowered.wraps = wraps;
  return result;
}
