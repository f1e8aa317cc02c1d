// Calls: cuts arguments into the pieces that the ABI wants, and puts results together again.
#include "cc1/code_options.h"
#include "cc1/front/builtins.h"
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"

// ---- Pieces ----

static Value load_piece(Place whole, const Passing *passing, unsigned index) {
  IrType type = passing->types[index];
  unsigned size = passing->sizes[index];
  Place place = place_within(whole, passing->offsets[index], BASIC_TYPE(CHAR));
  if (size == ir_size(type))
    return build_load(&builder, type, place.address, place.access);
  return build_conversion(&builder, IR_BITCAST, type,
                          load_bytes(&place, size, ir_as_integer(type)));
}

void store_pieces(const Place *whole, const Value *pieces, const Passing *passing) {
  for (unsigned index = 0; index < passing->count; index++) {
    IrType type = passing->types[index];
    Place place = place_within(*whole, passing->offsets[index], BASIC_TYPE(CHAR));
    if (passing->sizes[index] == ir_size(type))
      build_store(&builder, place.address, pieces[index], place.access);
    else
      store_bytes(&place, passing->sizes[index],
                  build_conversion(&builder, IR_BITCAST, ir_as_integer(type), pieces[index]));
  }
}

static bool has_a_piece_for_each_part(const Type *type, const Passing *passing) {
  return is_complex(type) && passing->count == 2;
}

void split_into_pieces(Operand operand, Type *type, const Passing *passing, Value *pieces) {
  IrType own = ir_type_of(type);
  if (own == IR_I128) {
    pieces[0] = eightbyte_of(operand.value, 0);
    pieces[1] = eightbyte_of(operand.value, 1);
  } else if (own) {
    pieces[0] = own < IR_I32 ? build_resize(&builder, IR_I32, operand.value, !type->is_unsigned)
                             : operand.value;
  } else if (has_a_piece_for_each_part(type, passing)) {
    pieces[0] = operand.value;
    pieces[1] = operand.imaginary;
  } else if (passing->count) {
    Place place = place_of_operand(operand, type);
    for (unsigned index = 0; index < passing->count; index++)
      pieces[index] = load_piece(place, passing, index);
  }
}

Operand join_pieces(const Value *pieces, Type *type, const Passing *passing) {
  IrType own = ir_type_of(type);
  if (own == IR_I128)
    return (Operand){.value =
                         normalize(build_binary(&builder, IR_PAIR, pieces[0], pieces[1]), type)};
  if (own)
    return (Operand){
        .value = normalize(own < IR_I32 ? build_resize(&builder, own, pieces[0], false) : pieces[0],
                           type)};
  if (has_a_piece_for_each_part(type, passing))
    return (Operand){.value = pieces[0], .imaginary = pieces[1]};
  if (is_void(type))
    return (Operand){0};
  Place place = new_temporary(type);
  store_pieces(&place, pieces, passing);
  return load(&place);
}

// ---- Signatures ----

static void add_argument(Signature *signature, CallArgument *argument) {
  uint32_t first = signature->parameter_count;
  add_pieces(signature, argument->type, &argument->passing);
  if (!argument->passing.has_gap || !argument->passing.count)
    return;
  place_signature(signature);
  if (signature->parameters[first].hard)
    return;
  signature->parameter_count = first;
  pass_in_memory(&argument->passing);
  add_pieces(signature, argument->type, &argument->passing);
}

const Signature *make_signature(Type *result_type, CallArgument *arguments, uint32_t count,
                                uint32_t named, bool is_variadic, FeatureSet features) {
  Passing result = classify(result_type, AS_RESULT, features);
  uint32_t pieces = result.is_in_memory;
  for (uint32_t index = 0; index < count; index++) {
    arguments[index].passing = classify(
        arguments[index].type, index < named ? AS_ARGUMENT : AS_UNNAMED_ARGUMENT, features);
    pieces += arguments[index].passing.count;
  }
  Signature *signature = NEW(Signature);
  signature->parameters = NEW_ARRAY(Piece, pieces);
  signature->is_variadic = is_variadic;
  signature->result_count = result.count;
  for (unsigned index = 0; index < result.count; index++)
    signature->results[index].type = result.types[index];
  if (result.is_in_memory)
    signature->parameters[signature->parameter_count++].type = IR_POINTER;
  for (uint32_t index = 0; index < count; index++)
    add_argument(signature, &arguments[index]);
  place_signature(signature);
  return signature;
}

// Most functions take only scalars, and every call of one can share a signature.
static const Signature *signature_for(Type *function, CallArgument *arguments, uint32_t count) {
  FeatureSet features = builder.function->features;
  bool is_fixed = function->has_prototype && !function->is_variadic &&
                  count == function->parameter_count &&
                  (is_scalar(function->base) || is_void(function->base));
  for (uint32_t index = 0; is_fixed && index < count; index++)
    is_fixed = is_scalar(function->parameters[index].type);
  if (is_fixed && function->signature) {
    for (uint32_t index = 0; index < count; index++)
      arguments[index].passing = classify(arguments[index].type, AS_ARGUMENT, features);
    return function->signature;
  }
  const Signature *signature = make_signature(
      function->base, arguments, count, function->has_prototype ? function->parameter_count : count,
      function->is_variadic || !function->has_prototype, features);
  if (is_fixed)
    function->signature = signature;
  return signature;
}

// ---- Calling ----

typedef struct {
  Value callee;
  const Signature *signature;
  Type *result;
  CallArgument *arguments;
  uint32_t count;
  unsigned flags;
  const Place *destination;
} Call;

static Value *gather_pieces(const Call *call, Value hidden) {
  Value *pieces = ARENA_ARRAY(&tree_arena, Value, call->signature->parameter_count + 1),
        *next = pieces;
  if (hidden)
    *next++ = hidden;
  for (const CallArgument *argument = call->arguments; argument < call->arguments + call->count;
       argument++) {
    if (argument->passing.is_in_memory) {
      Place place = place_of_operand(argument->operand, argument->type);
      *next = address_of(&place);
    } else {
      split_into_pieces(argument->operand, argument->type, &argument->passing, next);
    }
    next += argument->passing.count;
  }
  return pieces;
}

static Operand emit_call(const Call *call) {
  Passing passing = classify(call->result, AS_RESULT, builder.function->features);
  Place place = call->destination      ? *call->destination
                : passing.is_in_memory ? new_temporary(call->result)
                                       : (Place){0};
  const Value *pieces = gather_pieces(call, passing.is_in_memory ? address_of(&place) : 0);
  Value results[2] = {build_call(&builder, call->signature, call->callee, pieces, call->flags)};
  if (passing.count == 2)
    results[1] = build_result(&builder, passing.types[1], results[0], 1);
  if (!place.address)
    return join_pieces(results, call->result, &passing);
  if (!passing.is_in_memory)
    store_pieces(&place, results, &passing);
  return load(&place);
}

Operand call_runtime(const char *name, Type *result, CallArgument *arguments, uint32_t count) {
  return emit_call(&(Call){
      .callee = global_value(builder.function, runtime_function(name)),
      .signature =
          make_signature(result, arguments, count, count, false, builder.function->features),
      .result = result,
      .arguments = arguments,
      .count = count,
  });
}

static bool forwards_varargs(const Expr *call) {
  const Expr *last = call->argument_count ? call->arguments[call->argument_count - 1] : NULL;
  return last && last->kind == EXPR_BUILTIN && last->builtin->action == BUILTIN_VA_PACK;
}

// The wrappers of _FORTIFY_SOURCE ask for the size of the member that an argument points into.
static bool may_measure_arguments(const Declaration *callee) {
  return code_options.level && callee && has_attribute(callee, ATTRIBUTE_ALWAYS_INLINE) &&
         has_attribute(callee, ATTRIBUTE_GNU_INLINE);
}

static Operand lower_argument(Expr *argument, const Declaration *callee) {
  if (!may_measure_arguments(callee))
    return lower(argument);
  const Expr *outer = lowered.marked_member;
  lowered.marked_member = member_pointed_into(argument);
  Operand operand = lower(argument);
  lowered.marked_member = outer;
  return operand;
}

Operand lower_call(Expr *expr, const Place *destination) {
  Type *function = expr->callee->type->base;
  const Declaration *callee = named_function(expr->callee);
  Call call = {.result = expr->type, .destination = destination};
  call.flags = forwards_varargs(expr) ? FLAG_FORWARDS_VARARGS : 0;
  call.count = expr->argument_count - (call.flags != 0);
  call.arguments = ARENA_ARRAY(&tree_arena, CallArgument, call.count);
  at(expr);
  call.callee = lower_scalar(expr->callee);
  for (uint32_t index = call.count; index--;) { // From the last, as GCC does.
    at(expr);
    move_operation_to(expr->arguments[index], expr->position);
    call.arguments[index].type = expr->arguments[index]->type->unqualified;
    call.arguments[index].operand = lower_argument(expr->arguments[index], callee);
  }
  call.signature = signature_for(function, call.arguments, call.count);
  at(expr);
  Operand result = emit_call(&call);
  if (function->is_noreturn || (callee && has_attribute(callee, ATTRIBUTE_NORETURN)))
    build_stop(&builder, IR_UNREACHABLE);
  else if (callee && callee->global && callee->global->returns_twice)
    relist_cleanups();
  return result;
}
