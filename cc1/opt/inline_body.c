// Replacing one call with the body of its callee.
//
// The call's block is cut in two, and a copy of the body goes between the halves. Parameters stand
// for the arguments, returns become jumps to the second half, and a phi there gathers the results.
#include "cc1/opt/inline_body.h"

#include "cc1/ir/copy.h"

const char *inlining_obstacle(const IrFunction *caller, const Instruction *call,
                              const IrFunction *body) {
  if (body->calls_returns_twice)
    return "it uses setjmp";
  if (body->global->next_label)
    return "it takes the address of a label";
  if (body->signature->is_variadic &&
      (body->has_opcode[IR_SAVED_ARGUMENTS] || body->has_opcode[IR_STACK_ARGUMENTS]))
    return "it uses variable argument lists";
  if (body->features & ~caller->features)
    return "target specific option mismatch";
  if (body->global->is_naked || !signatures_agree(call->signature, body->signature))
    return "mismatched arguments";
  return NULL;
}

typedef struct {
  IrFunction *function;
  const IrFunction *body;
  Instruction call;
  Value *arguments;
  Copier copier;
} Inlining;

static void bind_parameters(Inlining *inlining, Builder *builder) {
  const IrFunction *body = inlining->body;
  each_instruction (value, body, ENTRY_BLOCK) {
    if (opcode_of(body, value) != IR_PARAMETER)
      continue;
    uint32_t index = instruction_at(body, value)->index;
    const Piece *piece = &body->signature->parameters[index];
    Value argument = inlining->arguments[index];
    // The callee may change its own copy of a record.
    if (piece->is_copy) {
      Value copy = new_slot(inlining->function, piece->copy_size,
                            MAX(piece->align_log2, floor_log2(sizeof(uint64_t))));
      build_copy(builder, copy, argument,
                 integer_value(inlining->function, IR_I64, piece->copy_size), (Access){0});
      argument = copy;
    }
    inlining->copier.values[value] = argument;
  }
}

// Hands the call's unnamed arguments on to a call in the body.
static void forward_varargs(Inlining *inlining, Value inner) {
  const Signature *outer = inlining->call.signature;
  uint32_t named = inlining->body->signature->parameter_count,
           extra = outer->parameter_count - named;
  Instruction *instruction = instruction_at(inlining->function, inner);
  Signature *longer = arena_copy(&permanent_arena, instruction->signature, sizeof *longer);
  Piece *pieces = NEW_ARRAY(Piece, longer->parameter_count + extra);
  for (uint32_t i = 0; i < longer->parameter_count + extra; i++)
    pieces[i] = i < longer->parameter_count
                    ? longer->parameters[i]
                    : outer->parameters[named + i - longer->parameter_count];
  longer->parameters = pieces;
  longer->parameter_count += extra;
  place_signature(longer);
  instruction->signature = longer;
  instruction->flags = (instruction->flags & ~FLAG_FORWARDS_VARARGS) |
                       (inlining->call.flags & FLAG_FORWARDS_VARARGS);
  for (uint32_t i = 0; i < extra; i++)
    append_operand(inlining->function, inner, inlining->arguments[named + i]);
}

static void answer_varargs(Inlining *inlining, Value first_copied) {
  IrFunction *function = inlining->function;
  const Signature *signature = inlining->call.signature;
  int64_t count = 0;
  for (uint32_t i = inlining->body->signature->parameter_count; i < signature->parameter_count; i++)
    count += !signature->parameters[i].joins_next;
  for (Value value = first_copied, end = function->instructions.count; value < end; value++) {
    if (opcode_of(function, value) == IR_VARARGS_COUNT)
      replace_value(function, value, integer_value(function, IR_I32, count));
    else if (opcode_of(function, value) == IR_CALL &&
             instruction_at(function, value)->flags & FLAG_FORWARDS_VARARGS)
      forward_varargs(inlining, value);
  }
}

// Turns the copied returns into jumps to `after`, and gives the values that they return.
static void join_returns(Inlining *inlining, BlockId after, Value results[2]) {
  IrFunction *function = inlining->function;
  const Signature *signature = inlining->body->signature;
  IndexVector returned[2] = {0};
  each_block (original, inlining->body) {
    BlockId block = inlining->copier.blocks[original];
    const Instruction *terminator = terminator_of(function, block);
    if (terminator->opcode != IR_RETURN)
      continue;
    for (unsigned i = 0; i < signature->result_count; i++)
      scratch_push(&returned[i], operands_of(function, terminator)[i]);
    turn_return_into_jump(function, block, after);
  }
  for (unsigned i = 0; i < signature->result_count; i++) {
    IrType type = signature->results[i].type;
    if (returned[i].count > 1)
      set_operand_list(function, results[i] = add_phi(function, after, type), returned[i].items,
                       returned[i].count);
    else
      results[i] = returned[i].count ? returned[i].items[0] : undefined_value(function, type);
  }
}

void inline_body(IrFunction *function, Value call, const IrFunction *body) {
  resolve_operands(function, instruction_at(function, call));
  Inlining inlining = {function, body, *instruction_at(function, call),
                       .copier = start_copy(function, body)};
  inlining.arguments = arena_copy(&scratch_arena, operands_of(function, &inlining.call) + 1,
                                  inlining.call.signature->parameter_count * sizeof(Value));
  Builder builder = builder_before(function, call);
  bind_parameters(&inlining, &builder);
  BlockId after = split_block_before(function, call);

  IrScope scope = {inlining.call.scope, body->global, inlining.call.position,
                   body->scopes.items[0].origin};
  vector_push_in(function->arena, &function->scopes, scope);
  Value first_copied = function->instructions.count, results[2] = {0};
  copy_body(&inlining.copier, builder.block);
  if (body->signature->is_variadic)
    answer_varargs(&inlining, first_copied);
  join_returns(&inlining, after, results);

  if (opcode_of(function, inlining.call.next) == IR_RESULT)
    replace_value(function, inlining.call.next, results[1]);
  if (results[0])
    replace_value(function, call, results[0]);
  else
    delete_instruction(function, call);
}
