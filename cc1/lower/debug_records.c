// Records the source's functions, scopes, variables and statements, for -g and -fverbose-asm.
//
// Nothing here may change the code: it makes no slot, no block and no value.
#include "cc1/debug/program.h"
#include "cc1/lower/lowering.h"
#include "cc1/opt/passes.h"

static SourceFunction *current_function;

void record_function(const FunctionBody *body) {
  if (!annotates_code())
    return;
  current_function = NEW(SourceFunction);
  *current_function = (SourceFunction){body->declaration, builder.function->global, body->type,
                                       body->body->position, body->mentioned_types};
  builder.function->scopes.items[0].origin = current_function;
  keep_function(current_function);
}

void record_scope(const Stmt *block) {
  IrFunction *function = builder.function;
  if (!records_variables() || block == lowered.body->body || !declares_variable(block))
    return;
  vector_push_in(function->arena, &function->scopes, (IrScope){.parent = builder.scope});
  builder.scope = function->scopes.count - 1;
}

static SourceVariable *add_variable(const Declaration *declaration) {
  IrFunction *function = builder.function;
  SourceVariable *variable = NEW(SourceVariable);
  *variable = (SourceVariable){declaration->name, declaration->type, declaration->position,
                               declaration->is_parameter};
  vector_push_in(function->arena, &function->variables, (IrVariable){variable, builder.scope});
  if (declaration->is_static)
    variable->global = declaration->global;
  else if (opcode_of(function, declaration->address) == IR_SLOT)
    slot_at(function, declaration->address)->variable = function->variables.count - 1;
  return variable;
}

static void record_lengths(const Type *type) {
  for (; type && type->is_variably_modified; type = type->base) {
    const Declaration *length = is_array(type) ? type->length_variable : NULL;
    if (length && length->address && !slot_at(builder.function, length->address)->variable)
      add_variable(length)->length = length;
  }
}

void record_declaration(const Declaration *declaration) {
  if (!records_variables())
    return;
  record_lengths(declaration->type);
  if (declaration->kind == DECLARED_VARIABLE)
    add_variable(declaration);
}

void record_parameters(const FunctionBody *body, const CallArgument *arguments) {
  const Piece *piece = builder.function->signature->parameters + lowered.result.is_in_memory;
  for (uint32_t index = 0; records_variables() && index < body->parameter_count; index++) {
    const Declaration *parameter = body->parameters[index];
    record_lengths(parameter->type);
    SourceVariable *variable = add_variable(parameter);
    variable->stays_in_arguments = opcode_of(builder.function, parameter->address) == IR_PARAMETER;
    bool is_unconverted = arguments[index].type->kind == parameter->type->kind;
    if (variable->stays_in_arguments || (arguments[index].passing.count == 1 && is_unconverted))
      variable->arrival = piece;
    piece += arguments[index].passing.count;
    vector_push_in(&permanent_arena, &current_function->parameters, variable);
  }
}

void start_statement_at(Position position) {
  builder.position = position;
  if (code_options.debug_level && builder.block && is_optimized(builder.function))
    build_instruction(&builder, (Instruction){.opcode = IR_BIND});
}
