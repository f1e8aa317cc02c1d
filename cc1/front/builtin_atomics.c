// The __atomic and __sync builtins. Each becomes an operation on an integer or a pointer, or else a
// call of libatomic's routine for objects of any size.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

// After the object's address, each letter stands for an argument: a Value, the Expected value's
// address, or an Integer such as a memory order. Those of __sync may be followed by anything.
static const char *const argument_shapes[] = {
    [BUILTIN_ATOMIC_LOAD] = "I",          [BUILTIN_ATOMIC_STORE] = "VI",
    [BUILTIN_ATOMIC_EXCHANGE] = "VI",     [BUILTIN_ATOMIC_COMPARE_EXCHANGE] = "EVIII",
    [BUILTIN_ATOMIC_FETCH_UPDATE] = "VI", [BUILTIN_ATOMIC_UPDATE_FETCH] = "VI",
    [BUILTIN_SYNC_FETCH_UPDATE] = "V",    [BUILTIN_SYNC_UPDATE_FETCH] = "V",
    [BUILTIN_SYNC_COMPARE_SWAP] = "VV",   [BUILTIN_SYNC_EXCHANGE] = "V",
    [BUILTIN_SYNC_RELEASE] = "",
};

static Type *result_type(const Builtin *builtin, Type *object) {
  BuiltinAction action = builtin->action;
  if (action == BUILTIN_ATOMIC_STORE || action == BUILTIN_SYNC_RELEASE)
    return BASIC_TYPE(VOID);
  bool tells_success =
      action == BUILTIN_ATOMIC_COMPARE_EXCHANGE ||
      (action == BUILTIN_SYNC_COMPARE_SWAP && builtin->variant != VARIANT_OLD_VALUE);
  return tells_success ? BASIC_TYPE(BOOL) : object;
}

static Expr *make_operation(BuiltinCall *call) {
  BuiltinAction action = call->builtin->action;
  const char *shape = argument_shapes[action];
  Type *object = call->arguments[0]->type->base->unqualified;
  if (action >= BUILTIN_SYNC_FETCH_UPDATE)
    call->count = MIN(call->count, 1 + strlen(shape));
  if (!check_builtin_count(call, 1 + strlen(shape)))
    return new_error(call->position);
  bool computes = action >= BUILTIN_ATOMIC_FETCH_UPDATE && action <= BUILTIN_SYNC_UPDATE_FETCH;
  if ((!is_integer(object) && !is_pointer(object)) || (computes && is_boolean(object))) {
    error_at(call->position, "operand type %s is incompatible with argument 1 of '%s'",
             quote_type(call->arguments[0]->type), call->builtin->name);
    return new_error(call->position);
  }
  for (uint32_t index = 1; index < call->count; index++) {
    Expr *argument = call->arguments[index];
    char role = shape[index - 1];
    if (role == 'E' ? !is_pointer(argument->type) : !is_scalar(argument->type))
      return refuse_builtin(call, "incompatible type for an argument of '%s'");
    call->arguments[index] = convert(argument, role == 'V'   ? object
                                               : role == 'E' ? pointer_to(object)
                                                             : BASIC_TYPE(INT));
  }
  return new_builtin(call, result_type(call->builtin, object), true);
}

// ---- Those that take every value by its address ----

static Expr *call_libatomic(const BuiltinCall *call, uint32_t addresses, uint64_t size) {
  static const char *const signatures[] = {
      [BUILTIN_ATOMIC_LOAD] = "void(size_t, void *, void *, int)",
      [BUILTIN_ATOMIC_STORE] = "void(size_t, void *, void *, int)",
      [BUILTIN_ATOMIC_EXCHANGE] = "void(size_t, void *, void *, void *, int)",
      [BUILTIN_ATOMIC_COMPARE_EXCHANGE] = "_Bool(size_t, void *, void *, void *, int, int)",
  };
  Expr *arguments[6] = {new_integer(SIZE_TYPE, size, call->position)};
  uint32_t count = 1;
  for (uint32_t index = 0; index < call->count; index++) {
    bool is_weakness =
        call->builtin->action == BUILTIN_ATOMIC_COMPARE_EXCHANGE && index == addresses;
    if (!is_weakness)
      arguments[count++] = index < addresses
                               ? convert(call->arguments[index], pointer_to(BASIC_TYPE(VOID)))
                               : call->arguments[index];
  }
  return call_library(call->builtin->name, signatures[call->builtin->action], arguments, count,
                      call->position);
}

// The object is seen as an unsigned integer, whatever its own type.
static Expr *point_at_bits(Expr *pointer, uint64_t size) {
  Type *bits = variant_of(integer_of_size(size, true));
  bits->may_alias = true;
  return convert(pointer, pointer_to(bits));
}

static Expr *make_by_address(BuiltinCall *call) {
  BuiltinAction action = call->builtin->action;
  Expr **arguments = call->arguments;
  uint32_t addresses = action <= BUILTIN_ATOMIC_STORE ? 2 : 3;
  if (!check_builtin_count(call, addresses + (action == BUILTIN_ATOMIC_COMPARE_EXCHANGE ? 3 : 1)))
    return new_error(call->position);
  uint64_t size = arguments[0]->type->base->size;
  for (uint32_t index = 0; index < addresses; index++)
    if (!is_pointer(arguments[index]->type) || arguments[index]->type->base->size != size)
      return refuse_builtin(call, "size mismatch in an argument of '%s'");
  if (!integer_of_size(size, true))
    return call_libatomic(call, addresses, size);

  for (uint32_t index = 0; index < addresses; index++)
    arguments[index] = point_at_bits(arguments[index], size);
  Expr *result = NULL;
  if (action == BUILTIN_ATOMIC_LOAD || action == BUILTIN_ATOMIC_EXCHANGE) {
    result = make_dereference(arguments[--addresses], call->position);
    arguments[addresses] = arguments[--call->count];
  }
  if (action != BUILTIN_ATOMIC_LOAD)
    arguments[addresses - 1] = make_dereference(arguments[addresses - 1], call->position);
  Expr *operation = make_operation(call);
  if (!result)
    return operation;
  return convert(make_assignment(result, operation, call->position), BASIC_TYPE(VOID));
}

// ---- Questions ----

// A constant stands for any address with its alignment, and null for one that suits the size.
static bool is_known_aligned(const Expr *pointer, uint64_t size) {
  if (pointer->kind == EXPR_CONSTANT)
    return pointer->constant.bits % size == 0;
  while (pointer->kind == EXPR_CONVERT && is_void(pointer->type->base) &&
         is_pointer(pointer->left->type))
    pointer = pointer->left;
  return pointer->type->base->alignment >= size;
}

static Expr *ask_if_lock_free(const BuiltinCall *call) {
  const Expr *size = fold_fully(call->arguments[0], FOLD_INITIALIZER);
  bool is_known = is_integer_constant(size);
  bool is_free = is_known && is_power_of_two(size->constant.bits) && size->constant.bits <= 8;
  if (call->builtin->action == BUILTIN_ALWAYS_LOCK_FREE && is_known)
    return new_integer(call->type,
                       is_free && is_known_aligned(call->arguments[1], size->constant.bits),
                       call->position);
  if (is_free)
    return new_sequence(call->arguments[1]->has_effects ? call->arguments[1] : NULL,
                        new_integer(call->type, true, call->position));
  if (call->builtin->action == BUILTIN_IS_LOCK_FREE)
    return call->plain;
  return refuse_builtin(call, "non-constant argument 1 to '%s'");
}

Expr *make_atomic_builtin(BuiltinCall *call, Text spelling) {
  if (call->builtin->action >= BUILTIN_ALWAYS_LOCK_FREE)
    return ask_if_lock_free(call);
  if (call->plain)
    return new_builtin(call, call->type, true);
  if (size_in_name(spelling) && call->count && is_pointer(call->arguments[0]->type))
    call->arguments[0] = point_at_bits(call->arguments[0], size_in_name(spelling));
  if (!call->count || !is_pointer(call->arguments[0]->type) ||
      !call->arguments[0]->type->base->is_complete)
    return refuse_builtin(call, "argument 1 of '%s' must be a pointer to a complete type");
  return call->builtin->variant == VARIANT_BY_ADDRESS ? make_by_address(call)
                                                      : make_operation(call);
}
