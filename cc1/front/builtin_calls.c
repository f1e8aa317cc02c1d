// Checks calls of builtins: the general ones here, and the others by handing them on.
#include "cc1/code_options.h"
#include "cc1/front/builtins.h"
#include "cc1/front/machine.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/x86/intrinsics/intrinsics.h"

Expr *refuse_builtin(const BuiltinCall *call, const char *format) {
  error_at(call->position, format, call->builtin->name);
  return new_error(call->position);
}

bool check_builtin_count(const BuiltinCall *call, uint32_t wanted) {
  if (call->count != wanted)
    refuse_builtin(call, call->count < wanted ? "too few arguments to function '%s'"
                                              : "too many arguments to function '%s'");
  return call->count == wanted;
}

// ---- Folding ----

static unsigned count_ones(uint64_t bits) {
  return __builtin_popcountll(bits);
}

static unsigned count_bits(BuiltinVariant variant, const Expr *value) {
  unsigned width = value->type->width;
  uint64_t mask = UINT64_MAX >> (64 - width), bits = value->constant.bits & mask;
  if (variant == VARIANT_SIGN_COPIES && is_negative_constant(value))
    bits ^= mask;
  unsigned leading = bits ? width - 1 - floor_log2(bits) : width;
  unsigned trailing = count_ones(~bits & (bits - 1) & mask);
  switch (variant) {
  case VARIANT_LEADING_ZEROS:
    return leading;
  case VARIANT_SIGN_COPIES:
    return leading - 1;
  case VARIANT_TRAILING_ZEROS:
    return trailing;
  case VARIANT_FIRST_ONE:
    return bits ? trailing + 1 : 0;
  default:
    return variant == VARIANT_PARITY ? count_ones(bits) % 2 : count_ones(bits);
  }
}

static Uint128 swap_bytes(const Expr *value) {
  Uint128 swapped = 0;
  for (unsigned byte = 0; byte < value->type->size; byte++)
    swapped = swapped << 8 | (uint8_t)(value->constant.bits >> 8 * byte);
  return swapped;
}

// Null if the exact result is too wide to tell.
static Expr *fold_overflow_test(const Expr *call, Expr *const *arguments) {
  const Expr *a = arguments[0], *b = arguments[1];
  const Type *type = call->arguments[2]->type;
  if (a->type->size > 8 || b->type->size > 8 || type->size > 8)
    return NULL;
  Int128 x = (Int128)a->constant.bits, y = (Int128)b->constant.bits, exact;
  BuiltinVariant variant = call->builtin->variant;
  bool is_huge = variant == VARIANT_MULTIPLY && __builtin_mul_overflow(x, y, &exact);
  if (variant != VARIANT_MULTIPLY)
    exact = variant == VARIANT_ADD ? x + y : x - y;
  return new_integer(call->type, is_huge || (Int128)wrap_to(type, exact) != exact, call->position);
}

Expr *fold_builtin(const Expr *call, Expr *const *arguments) {
  if (call->builtin->action == BUILTIN_EXPECT)
    return arguments[0];
  for (uint32_t index = 0; index < call->argument_count; index++)
    if (arguments[index]->kind != EXPR_CONSTANT)
      return NULL;
  switch (call->builtin->action) {
  case BUILTIN_COUNT_BITS:
    return new_integer(call->type, count_bits(call->builtin->variant, arguments[0]),
                       call->position);
  case BUILTIN_SWAP_BYTES:
    return new_integer(call->type, swap_bytes(arguments[0]), call->position);
  case BUILTIN_OVERFLOW_TEST:
    return fold_overflow_test(call, arguments);
  case BUILTIN_INFINITY ... BUILTIN_MATH:
    return fold_math_builtin(call, arguments);
  default:
    return NULL;
  }
}

Expr *new_builtin(const BuiltinCall *call, Type *type, bool has_effects) {
  Expr *expr = new_expr(EXPR_BUILTIN, type, call->position);
  expr->builtin = call->builtin;
  expr->arguments = call->arguments;
  expr->argument_count = call->count;
  expr->has_effects = has_effects;
  for (uint32_t index = 0; index < call->count; index++)
    expr->has_effects |= call->arguments[index]->has_effects;
  Expr *value = expr->has_effects ? NULL : fold_builtin(expr, call->arguments);
  return value && value->kind == EXPR_CONSTANT ? value : expr;
}

// ---- Questions about an expression ----

// The numbers are GCC's, which <tgmath.h> and its like rely on.
static Expr *classify_type(const BuiltinCall *call) {
  enum { INTEGER = 1, POINTER = 5, REAL = 8, COMPLEX = 9, STRUCT = 12, UNION = 13, OTHER = -1 };
  if (!check_builtin_count(call, 1))
    return new_error(call->position);
  const Type *type = call->arguments[0]->type;
  int class = is_integer(type)            ? INTEGER
              : is_floating(type)         ? REAL
              : is_complex(type)          ? COMPLEX
              : is_scalar(type)           ? POINTER
              : type->kind == TYPE_STRUCT ? STRUCT
              : type->kind == TYPE_UNION  ? UNION
                                          : OTHER;
  return new_integer(BASIC_TYPE(INT), class, call->position);
}

static Expr *ask_if_constant(BuiltinCall *call) {
  if (!check_builtin_count(call, 1))
    return new_error(call->position);
  Expr *operand = call->arguments[0];
  const Expr *value = fold_fully(operand, code_options.level ? FOLD_INITIALIZER : FOLD_STRICTLY);
  bool is_string =
      value->kind == EXPR_LINK_CONSTANT && value->target->kind == EXPR_STRING && !value->addend;
  bool may_become_one =
      code_options.level && context.function && !operand->has_effects && is_real(operand->type);
  if (is_constant(value) || is_string || !may_become_one)
    return new_integer(BASIC_TYPE(INT), is_constant(value) || is_string, call->position);
  return new_builtin(call, BASIC_TYPE(INT), false);
}

// ---- Vectors ----

static Expr *check_shuffle(BuiltinCall *call) {
  if (call->count != 2 && !check_builtin_count(call, 3))
    return new_error(call->position);
  Type *type = call->arguments[0]->type, *mask = call->arguments[call->count - 1]->type;
  if (!is_vector(mask) || !is_integer(mask->base))
    return refuse_builtin(call, "'%s' last argument must be an integer vector");
  if (!is_vector(type) || !are_compatible_unqualified(type, call->arguments[call->count - 2]->type))
    return refuse_builtin(call, "'%s' arguments must be vectors of the same type");
  if (type->length != mask->length || type->size != mask->size)
    return refuse_builtin(call, "'%s' argument vectors and mask must have the same shape");
  return new_builtin(call, type->unqualified, false);
}

static Expr *check_shuffle_vector(BuiltinCall *call) {
  if (call->count < 3 || !is_power_of_two(call->count - 2))
    return refuse_builtin(call,
                          "'%s' must specify a result with a power of two number of elements");
  Type *first = call->arguments[0]->type, *second = call->arguments[1]->type;
  if (!is_vector(first) || !is_vector(second) ||
      !are_compatible_unqualified(first->base, second->base))
    return refuse_builtin(call, "'%s' argument vectors must have the same element type");
  for (uint32_t index = 2; index < call->count; index++) {
    const Expr *lane = call->arguments[index] =
        fold_fully(call->arguments[index], FOLD_INITIALIZER);
    if (!is_integer_constant(lane) || lane->constant.bits + 1 > first->length + second->length)
      return refuse_builtin(call, "invalid element index to '%s'");
  }
  return new_builtin(call, vector_of(first->base, call->count - 2), false);
}

// ---- The rest ----

static Expr *evaluate_from(const BuiltinCall *call, uint32_t first, Expr *result) {
  for (uint32_t index = call->count; index-- > first;)
    if (call->arguments[index]->has_effects)
      result = new_sequence(call->arguments[index], result);
  return result;
}

static Expr *yield_first(const BuiltinCall *call) {
  if (!call->count && !check_builtin_count(call, 1))
    return new_error(call->position);
  Expr *value = call->arguments[0];
  value = to_rvalue(call->type ? convert(value, call->type) : value);
  if (call->builtin->variant == VARIANT_FENCED) {
    BuiltinCall fence = {builtin_named("__builtin_ia32_lfence"), .position = call->position};
    Expr *shared = new_shared(value);
    value = new_let(shared, new_sequence(new_builtin(&fence, BASIC_TYPE(VOID), true), shared));
  }
  return evaluate_from(call, 1, value);
}

static Expr *check_va_start(BuiltinCall *call) {
  if (!context.function || !context.function->body->type->is_variadic)
    return refuse_builtin(call, "'va_start' used in function with fixed arguments%.0s");
  if (language.dialect.standard < STANDARD_C23 && !check_builtin_count(call, 2))
    return new_error(call->position);
  call->count = 1;
  return new_builtin(call, call->type, true);
}

// The arguments from `first` on must be constants.
static Expr *check_constants(BuiltinCall *call, uint32_t first) {
  for (uint32_t index = first; index < call->count; index++) {
    call->arguments[index] = fold_fully(call->arguments[index], FOLD_INITIALIZER);
    if (!is_integer_constant(call->arguments[index]))
      return refuse_builtin(call, "invalid argument to '%s': it must be a constant");
  }
  return new_builtin(call, call->type, true);
}

static Expr *check_alloca(BuiltinCall *call) {
  for (Guard *guard = context.guard; guard && !guard->keeps_stack; guard = guard->outer)
    guard->keeps_stack = true;
  return check_constants(call, 1);
}

static bool is_plain_integer(const Type *type) {
  return is_integer(type) && !is_boolean(type) && type->kind != TYPE_ENUM;
}

static Expr *check_overflow(BuiltinCall *call) {
  if (!check_builtin_count(call, 3))
    return new_error(call->position);
  Expr **arguments = call->arguments;
  if (!is_integer(arguments[0]->type) || !is_integer(arguments[1]->type))
    return refuse_builtin(call, "argument in call to function '%s' does not have integral type");
  const Type *last = arguments[2]->type;
  if (call->builtin->action == BUILTIN_OVERFLOW) {
    if (!is_pointer(last) || !is_plain_integer(last->base) ||
        last->base->qualifiers & QUALIFIER_CONST)
      return refuse_builtin(call, "argument 3 in call to function '%s' does not have pointer to "
                                  "integral type");
    return new_builtin(call, BASIC_TYPE(BOOL), true);
  }
  if (!is_integer(last))
    return refuse_builtin(call, "argument 3 in call to function '%s' does not have integral type");
  const Expr *model = strip_implicit(arguments[2]);
  Type *type = is_bit_field(model)
                   ? bit_int_type(model->member->bit_width, model->type->is_unsigned)
                   : arguments[2]->type;
  Expr *effects = arguments[2]->has_effects ? arguments[2] : NULL;
  arguments[2] = new_integer(type, 0, call->position);
  return new_sequence(effects, new_builtin(call, BASIC_TYPE(BOOL), false));
}

// The caller's buffer has five words, too few for every register that must be restored, so its
// first word points at a real jmp_buf in the frame.
static Expr *make_jump(const BuiltinCall *call) {
  enum { JMP_BUF_WORDS = 25 };
  Position position = call->position;
  Type *pointer = pointer_to(BASIC_TYPE(VOID));
  Expr *state = make_dereference(convert(call->arguments[0], pointer_to(pointer)), position);
  if (call->builtin->action == BUILTIN_LONGJMP)
    return call_library("_longjmp", "void(void *, int)", (Expr *[]){state, call->arguments[1]}, 2,
                        position);
  Declaration *room = new_hidden_variable(array_of(SIZE_TYPE, JMP_BUF_WORDS), position, false);
  state = make_assignment(state, new_reference(room, position), position);
  return call_library("_setjmp", "int(void *)", &state, 1, position);
}

static Expr *describe_source(const BuiltinCall *call) {
  Location location = locate(call->position);
  if (call->builtin->action == BUILTIN_SOURCE_LINE)
    return new_integer(call->type, location.line, call->position);
  Text text = call->builtin->action == BUILTIN_SOURCE_FILE ? text_of(location.file->name)
              : context.function ? context.function->body->declaration->name->text
                                 : TEXT("");
  return convert(to_value(new_string(text, call->position)), call->type);
}

static Expr *make_general_builtin(BuiltinCall *call) {
  switch (call->builtin->action) {
  case BUILTIN_TGMATH:
    return choose_tgmath(call);
  case BUILTIN_CLASSIFY_TYPE:
    return classify_type(call);
  case BUILTIN_CONSTANT_P:
    return ask_if_constant(call);
  case BUILTIN_OBJECT_SIZE:
  case BUILTIN_DYNAMIC_OBJECT_SIZE:
    return ask_object_size(call);
  case BUILTIN_SHUFFLE:
    return check_shuffle(call);
  case BUILTIN_SHUFFLE_VECTOR:
    return check_shuffle_vector(call);
  case BUILTIN_FIRST_ARGUMENT:
    return yield_first(call);
  case BUILTIN_NOTHING:
    return evaluate_from(call, 0,
                         convert(new_integer(BASIC_TYPE(INT), 0, call->position), call->type));
  case BUILTIN_CLEAR_PADDING:
    if (call->count != 1 || !is_pointer(call->arguments[0]->type) ||
        !call->arguments[0]->type->base->is_complete ||
        call->arguments[0]->type->base->has_variable_size)
      return refuse_builtin(call, "'%s' takes one pointer to an object of known size");
    return new_builtin(call, BASIC_TYPE(VOID), true);
  case BUILTIN_VA_START:
    return check_va_start(call);
  case BUILTIN_FRAME_ADDRESS ... BUILTIN_RETURN_ADDRESS:
    return check_constants(call, 0);
  case BUILTIN_PREFETCH:
    return check_constants(call, 1);
  case BUILTIN_ALLOCA:
    return check_alloca(call);
  case BUILTIN_SETJMP ... BUILTIN_LONGJMP:
    return make_jump(call);
  case BUILTIN_SOURCE_LINE ... BUILTIN_FUNCTION_NAME:
    return describe_source(call);
  case BUILTIN_OVERFLOW ... BUILTIN_OVERFLOW_TEST:
    return check_overflow(call);
  case BUILTIN_EXPECT:
  case BUILTIN_COUNT_BITS ... BUILTIN_SWAP_BYTES:
    return new_builtin(call, call->type, false);
  case BUILTIN_INTRINSIC:
    return new_builtin(call, call->type, intrinsic_has_effects(call->builtin->intrinsic));
  default:
    return new_builtin(call, call->type, true);
  }
}

// A declaration with no prototype may have let the arguments through in other types.
static bool match_signature(BuiltinCall *call, const Type *function) {
  if (call->count < function->parameter_count ||
      (call->count > function->parameter_count && !function->is_variadic))
    return false;
  call->arguments = arena_copy(&tree_arena, call->arguments, call->count * sizeof(Expr *));
  for (uint32_t index = 0; index < function->parameter_count; index++) {
    Type *type = function->parameters[index].type, *given = call->arguments[index]->type;
    if (is_pointer(type) != is_pointer(given) || is_integer(type) != is_integer(given) ||
        is_scalar(type) != is_scalar(given))
      return false;
    call->arguments[index] = convert(call->arguments[index], type);
  }
  return true;
}

Expr *make_builtin_call(const Builtin *builtin, Expr *callee, Expr **arguments, uint32_t count,
                        Position position) {
  BuiltinCall call = {builtin, arguments, count, position};
  BuiltinAction action = builtin->action;
  if (*builtin->signature) {
    call.plain = make_plain_call(callee, arguments, count, position);
    call.type = call.plain->type;
    if (is_error(call.type) || action == BUILTIN_CALL ||
        !match_signature(&call, builtin_type(builtin)))
      return call.plain;
  }
  for (uint32_t index = 0; !call.plain && index < count; index++)
    if (is_error((arguments[index] = to_value(arguments[index]))->type))
      return arguments[index];
  return action >= BUILTIN_MEMCPY ? make_library_builtin(&call)
         : action >= BUILTIN_ATOMIC_LOAD
             ? make_atomic_builtin(&call, named_function(callee)->name->text)
         : action >= BUILTIN_INFINITY ? make_math_builtin(&call)
         : action >= BUILTIN_CPU_INIT ? make_cpu_builtin(&call)
                                      : make_general_builtin(&call);
}
