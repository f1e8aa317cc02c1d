// A function as a whole: its parameters, and its ways of returning.
#include "cc1/lower/lowering.h"
#include "cc1/options.h"
#include "cc1/unit.h"

Builder builder;
Lowered lowered;

// ---- Parameters ----

static Type *type_as_passed(Type *type) {
  return (type->is_transparent ? type->tag->members[0].type : type)->unqualified;
}

static void receive_parameter(Declaration *parameter, const CallArgument *argument,
                              const Value *pieces) {
  Type *arrived = argument->type, *declared = parameter->type->unqualified;
  bool is_in_place =
      argument->passing.is_in_memory && declared_alignment(parameter) <= stack_alignment(arrived);
  if (is_in_place) {
    parameter->address = pieces[0];
    return;
  }
  Place home = place_within(place_of_variable(parameter), 0, declared);
  if (argument->passing.is_in_memory) {
    Place copy = place_at(pieces[0], arrived);
    copy.access.align_log2 = 3;
    store(&home, load(&copy));
  } else if (stays_in_memory(declared)) {
    store_pieces(&home, pieces, &argument->passing);
  } else {
    Operand operand = join_pieces(pieces, arrived, &argument->passing);
    if (is_real(declared) && arrived != declared) // An old-style definition gets promoted values.
      operand.value = convert_scalar(operand.value, arrived, declared);
    store(&home, operand);
  }
}

static void receive_parameters(const FunctionBody *body, const CallArgument *arguments) {
  Value *pieces = ARENA_ARRAY(&tree_arena, Value, builder.function->signature->parameter_count + 1);
  uint32_t count = 0;
  if (lowered.result.is_in_memory)
    lowered.result_address = build_parameter(&builder, count++, 0);
  uint32_t first = count;
  for (uint32_t index = 0; index < body->parameter_count; index++) {
    bool is_restricted = body->parameters[index]->type->qualifiers & QUALIFIER_RESTRICT;
    for (unsigned piece = 0; piece < arguments[index].passing.count; piece++, count++)
      pieces[count] = build_parameter(&builder, count, is_restricted ? FLAG_RESTRICT : 0);
  }
  if (has_attribute(body->declaration, ATTRIBUTE_NAKED))
    return;
  for (uint32_t index = 0; index < body->parameter_count; first += arguments[index++].passing.count)
    receive_parameter(body->parameters[index], &arguments[index], pieces + first);
}

// ---- Returning ----

void lower_return(Expr *value) {
  Type *type = lowered.body->type->base->unqualified;
  Position position = value ? position_of_result(value) : builder.position;
  builder.position = position;
  Value pieces[2] = {lowered.result_address};
  if (value && is_void(type)) {
    lower_effects(value);
  } else if (value && lowered.result.is_in_memory) {
    Place result = place_within(place_at(lowered.result_address, type), 0, type);
    lower_into(&result, value, position);
  } else if (value) {
    Operand operand = lower(value);
    builder.position = position;
    split_into_pieces(operand, type, &lowered.result, pieces);
  } else if (is_main(lowered.body->declaration) && type->kind == TYPE_INT) {
    pieces[0] = number(IR_I32, 0);
  } else if (!lowered.result.is_in_memory) {
    for (unsigned index = 0; index < lowered.result.count; index++)
      pieces[index] = undefined_value(builder.function, lowered.result.types[index]);
  }
  leave_guards(NULL);
  builder.position = position;
  build_return(&builder, pieces);
}

// ---- The whole ----

static void apply_function_attributes(IrFunction *function, const Declaration *declaration) {
  OptimizeChoice optimize = details_of(declaration)->optimize;
  function->is_unoptimized = optimize.is_unoptimized;
  function->stack_protection =
      has_attribute(declaration, ATTRIBUTE_NO_STACK_PROTECTOR) ? PROTECT_NEVER
      : has_attribute(declaration, ATTRIBUTE_STACK_PROTECT)    ? PROTECT_ALWAYS
                                                               : PROTECT_AS_OPTIONS_SAY;
  lowered.wraps = language.wraps || optimize.wraps;
  lowered.has_strict_aliasing = language.has_strict_aliasing && !optimize.no_strict_aliasing;
}

void lower_function(const FunctionBody *body) {
  Declaration *declaration = body->declaration;
  const TargetChoice *target = details_of(declaration)->target;
  FeatureSet features = target ? chosen_features(target) : command_line_features();
  uint32_t count = body->parameter_count;
  CallArgument *arguments = ARENA_ARRAY(&tree_arena, CallArgument, count);
  for (uint32_t index = 0; index < count; index++)
    arguments[index].type = type_as_passed(body->type->parameters[index].type);
  const Signature *signature =
      make_signature(body->type->base, arguments, count, count, body->type->is_variadic, features);

  update_global(declaration);
  IrFunction *function = start_function(declaration->global, signature);
  function->features = features;
  function->end_position = body->body->end;
  builder = (Builder){function, ENTRY_BLOCK, .position = declaration->position};
  lowered = (Lowered){body, .result = classify(body->type->base, AS_RESULT, features)};
  apply_function_attributes(function, declaration);
  record_function(body);

  receive_parameters(body, arguments);
  // A slot that needs more than the ABI's 16 bytes makes the prologue align the stack itself.
  if (has_attribute(declaration, ATTRIBUTE_REALIGN_STACK))
    build_store(&builder, new_slot(function, 1, 5), number(IR_I8, 0),
                (Access){.is_volatile = true});
  if (body->array_lengths)
    lower_effects(body->array_lengths);
  record_parameters(body, arguments);
  lower_statement(body->body);
  start_statement_at(body->body->end);
  if (builder.block)
    lower_return(NULL);
  finish_computed_gotos();
  define_function(function);
}
