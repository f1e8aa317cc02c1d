// What the parts of the lowering share.
#pragma once

#include "cc1/diagnostics.h"
#include "cc1/front/machine.h"
#include "cc1/ir/build.h"
#include "cc1/x86/abi.h"

// The value of an expression. A scalar, or a vector that fits a register, is one IR value; a
// complex number is two. Anything else stays in memory, and `value` is its address.
typedef struct Operand {
  Value value;
  union {
    Value imaginary;
    struct {
      uint8_t align_log2;
      bool is_volatile;
    };
  };
} Operand;

// Where an object is.
typedef struct {
  Value address;
  Access access;
  bool may_be_punned; // It is inside a union or a may_alias type.
  Type *type;
  const Member *bit_field;
} Place;

// The function being lowered.
typedef struct {
  const FunctionBody *body;
  bool wraps, has_strict_aliasing;
  Passing result;
  Value result_address; // The caller's, if the result goes in memory.
  Guard *guard;
  uint32_t guards_left; // By all the ways out of all scopes so far.
  BlockId dispatch;     // Where every `goto *` goes, once there is one.
  Value dispatch_slot;
  const Expr *marked_member;          // The one whose address is to be an IR_MEMBER.
  Value cleanup_list, outer_cleanups; // See unwinding.c.
} Lowered;

extern Builder builder;
extern Lowered lowered;

// ---- Small helpers ----

static inline void at(const Expr *expr) {
  builder.position = expr->position ? expr->position : builder.position;
}

static inline BlockId new_block(void) {
  return new_ir_block(builder.function);
}

// A jump that the source does not spell out has no position, so that no debugger stops at it.
static inline void go_on_to(BlockId target) {
  builder.position = 0;
  build_jump(&builder, target);
}

// Starts a block, which the current one falls into.
static inline void go_on_in(BlockId block) {
  Position position = builder.position;
  go_on_to(block);
  start_block(&builder, block);
  builder.position = position;
}

static inline Value number(IrType type, int64_t integer) {
  return integer_value(builder.function, type, integer);
}

static inline IrType type_of(Value value) {
  return type_of_value(builder.function, value);
}

// The type of the one IR value that holds the C type; IR_VOID if one does not.
static inline IrType ir_type_of(const Type *type) {
  if (LIKELY(is_scalar(type)))
    return is_complex(type) ? IR_VOID : scalar_ir_type(type);
  return is_vector(type) ? vector_ir_type(type, builder.function->features) : IR_VOID;
}

static inline bool stays_in_memory(const Type *type) {
  return !is_scalar(type) && !is_void(type) && !ir_type_of(type);
}

// ---- globals.c and static_data.c ----

Global *global_for(Declaration *declaration);
Global *global_for_string(const Expr *string);
Global *global_for_label(Label *label);

// A read-only copy of an automatic object's constant bytes.
Global *global_for_image(const Initializer *initializer, uint32_t alignment);

void define_variable(Declaration *variable);
void update_global(Declaration *declaration);

// ---- places.c ----

// Of any expression: a value that is no lvalue is put in a temporary.
Place lower_place(Expr *expr);

// Gives an automatic variable its slot, unless it has one.
void allocate_variable(Declaration *variable);

Place place_of_variable(Declaration *variable);
Place place_at(Value address, Type *type);
Place new_temporary(Type *type);

// Part of an object, as another type that may alias anything.
Place place_within(Place whole, uint64_t offset, Type *type);

// Where the operand is, after storing it in a temporary if it is not in memory.
Place place_of_operand(Operand operand, Type *type);

// Also lowers what is known of the alignment.
void move_by(Place *place, int64_t offset);

Value address_of(const Place *place);

// ---- accesses.c ----

Operand load(const Place *place);

// Returns what the place then holds, which differs from the operand for a bit-field.
Operand store(const Place *place, Operand operand);

// A copy that later stores cannot change.
Operand snapshot(Operand operand, Type *type);

// The same bytes as another type of that size.
Operand reinterpret(Operand operand, Type *from, Type *to);

// These touch exactly `size` bytes, as an unsigned integer.
Value load_bytes(const Place *place, unsigned size, IrType type);
void store_bytes(const Place *place, unsigned size, Value value);

// ---- objects.c and padding.c ----

void initialize(Declaration *variable);
void fill_variable(Declaration *variable, uint8_t byte);
void fill_with_zeros(Place whole, uint64_t offset, uint64_t size);

// Like an assignment, to an object that the expression cannot see. The store is at `position`.
void lower_into(const Place *place, Expr *value, Position position);

void clear_padding(Place place);

// ---- expressions.c ----

Operand lower(Expr *expr);

static inline Value lower_scalar(Expr *expr) {
  return lower(expr).value;
}

void lower_effects(Expr *expr);
void bind_shared(Expr *shared, Operand operand);

// ---- conditions.c ----

// The first test is at the builder's position, and each later one at the && or || before it.
void lower_branch(Expr *condition, BlockId if_true, BlockId if_false, Expectation expectation);
Operand lower_conditional(Expr *expr, bool wants_value);

// ---- arithmetic.c, complex.c and vectors.c ----

// On scalars, or on IR vectors with elements of `type`. `right` is 0 for a unary operator.
Value compute_scalar(ExprKind kind, const Type *type, Value left, Value right);
Value convert_scalar(Value value, const Type *from, const Type *to);

// The low (0) or high (1) eight bytes of an IR_I128.
Value eightbyte_of(Value wide, unsigned half);

// An index times the size of an element.
Value scale_index(Value index, uint64_t size);

// Extends the low `width` bits of an integer over the rest.
Value extend_bits(Value value, unsigned width, bool is_unsigned);

// Gives a _BitInt's spare bits their proper values. Other types need nothing.
static inline Value normalize(Value value, const Type *type) {
  return type->kind == TYPE_BIT_INT ? extend_bits(value, type->width, type->is_unsigned) : value;
}

// An IR_I32 that is 1 if the scalar or complex number is not zero.
Value test_nonzero(Operand operand, const Type *type);

// For the operators from EXPR_NEGATE to EXPR_NOT_EQUAL, with the operands already lowered.
Operand compute_complex(const Expr *expr, Operand x, Operand y);
Operand compute_vector(const Expr *expr, Operand left, Operand right);

Operand convert_complex(Operand operand, Type *from, Type *to);
Operand convert_vector(Operand operand, Type *from, Type *to);
Operand splat(Value scalar, Type *type);
Operand lower_shuffle(const Expr *call);

// ---- calls.c and varargs.c ----

typedef struct {
  Type *type;
  Operand operand;
  Passing passing;
} CallArgument;

// `destination`, if there is one, is where a result in memory should go.
Operand lower_call(Expr *expr, const Place *destination);

// Calls a routine of libgcc or libatomic.
Operand call_runtime(const char *name, Type *result, CallArgument *arguments, uint32_t count);

// Classifies the arguments, of which the first `named` have parameters, and the result.
const Signature *make_signature(Type *result, CallArgument *arguments, uint32_t count,
                                uint32_t named, bool is_variadic, FeatureSet features);

// Between a value that travels in registers and its pieces.
void split_into_pieces(Operand operand, Type *type, const Passing *passing, Value *pieces);
Operand join_pieces(const Value *pieces, Type *type, const Passing *passing);
void store_pieces(const Place *whole, const Value *pieces, const Passing *passing);

void lower_va_start(Value list);
Operand lower_va_arg(Expr *expr);

// ---- builtins.c, intrinsics.c, overflow.c and atomics.c ----

Operand lower_builtin(Expr *call);
Operand lower_intrinsic(Expr *call);

// These take the values of the arguments.
Value expand_overflow(const Expr *call, const Value *values);
Value expand_atomic_builtin(const Expr *call, const Value *values);

// For objects of _Atomic type.
Operand load_atomically(const Place *place);
void store_atomically(const Place *place, Operand operand);
Operand update_atomically(const Place *place, Expr *update);

// ---- statements.c, functions.c and asm.c ----

void lower_statement(Stmt *stmt);
Operand lower_statement_expression(Expr *expr);

// Runs the cleanups between here and the scope of `target`.
void leave_guards(const Guard *target);
void jump_to_label(Label *label);
void finish_computed_gotos(void);

// `value` may be null.
void lower_return(Expr *value);
void lower_function(const FunctionBody *body);

void lower_asm(const Stmt *stmt);

void read_named_register(Declaration *variable);

// ---- waiting.c ----

// Lowers the function now, or at the end of the file, or never.
void take_function(const FunctionBody *body);
void lower_waiting_functions(void);

// ---- unwinding.c ----

// Where a variable's scope starts, and just before its cleanup is called.
void list_cleanup(Guard *guard);
void unlist_cleanup(const Guard *guard);

// For a place that can be reached without passing the declarations in scope.
void relist_cleanups(void);

// ---- positions.c ----

// Makes the operation that yields `value` part of what is at `position`.
void move_operation_to(Expr *value, Position position);

// Of the assignment at `position`, to `variable` or, if that is null, to some other place. It may
// move the operation, so call it before lowering the value.
Position position_of_store(Expr *value, const Declaration *variable, Position position);

// The ?: that the value is a conversion of, or is; otherwise null. GCC converts in the arms.
const Expr *choice_behind(const Expr *value);

// Of a `return`, or a loop's test.
Position position_of_result(const Expr *value);

// Of the jump back to the top of a loop that has no test.
Position position_of_repetition(const Stmt *body);

Position first_position_in(BlockId block);
bool declares_variable(const Stmt *block);

// ---- debug_records.c ----

void record_function(const FunctionBody *body);

// Makes the builder's scope that of the block, if it needs one. The caller puts the old one back.
void record_scope(const Stmt *block);

// Call it once a variable has its place, and the lengths in a type theirs.
void record_declaration(const Declaration *declaration);
void record_parameters(const FunctionBody *body, const CallArgument *arguments);

// Sets the builder's position. In optimised code, also marks a place for a debugger to stop.
void start_statement_at(Position position);

// ---- instructions.c ----

// `constraints` has each operand's letters, the result's first, with commas between. For "m", the
// argument is the address. One that is volatile and has no operands is a barrier to all of memory.
Value emit_instruction(const char *text, const char *constraints, IrType result,
                       const Value *arguments, uint32_t count, bool is_volatile);

void force_saving_of_registers(void);
