// Selects calls, parameters and returns, by the places that their signatures give.
#include "cc1/diagnostics.h"
#include "cc1/x86/select/selector.h"

static Address stack_address(PlaceKind kind, const Piece *piece) {
  return (Address){{kind, .offset = (int32_t)piece->stack_offset}};
}

Value find_result(const Selector *selector, Value producer, uint32_t index) {
  if (index == 0)
    return producer;
  for (Value value = look(selector, producer)->next; look(selector, value)->opcode == IR_RESULT;
       value = look(selector, value)->next)
    if (look(selector, value)->index == index)
      return value;
  return 0;
}

static void pass_on_stack(Selector *selector, const Piece *piece, Value argument) {
  Address to = stack_address(PLACE_OUTGOING, piece);
  int64_t immediate;
  if (piece->is_copy) {
    emit_copy_bytes(selector, to, match_address(selector, argument, 0), piece->copy_size);
  } else if (piece->type == IR_F80) {
    push_x87(selector, argument);
    pop_x87(selector, to);
  } else if (is_immediate(selector, argument, &immediate)) {
    set_immediate(emit(selector, machine_store(register_type(piece->type), to, 0)), immediate);
  } else {
    emit(selector, machine_store(register_type(piece->type), to, use(selector, argument)));
  }
}

static void pass_in_register(Selector *selector, Implicit *implicit, const Piece *piece,
                             Value value) {
  if (piece->type == IR_F80) {
    push_x87(selector, value);
    return;
  }
  copy_value(selector, piece->hard, value);
  implicit->reads |= REGISTER_BIT(piece->hard);
  implicit->passes_wide_vectors |= ir_size(piece->type) > 16;
}

static void pass_arguments(Selector *selector, const Signature *signature, const Value *arguments,
                           Implicit *implicit) {
  Frame *frame = &selector->machine->frame;
  frame->outgoing_size = MAX(frame->outgoing_size, signature->stack_size);
  frame->outgoing_align_log2 = MAX(frame->outgoing_align_log2, signature->stack_align_log2);
  frame->align_log2 = MAX(frame->align_log2, signature->stack_align_log2);
  for (uint32_t i = 0; signature->stack_size && i < signature->parameter_count; i++)
    if (!signature->parameters[i].hard)
      pass_on_stack(selector, &signature->parameters[i], arguments[i]);
  for (uint32_t i = signature->parameter_count; i--;)
    if (signature->parameters[i].hard)
      pass_in_register(selector, implicit, &signature->parameters[i], arguments[i]);
  // %al tells the callee how many vector registers to save.
  if (signature->is_variadic) {
    emit_with_immediate(selector, M_MOVE, IR_I32, RAX, 0, signature->vector_count);
    implicit->reads |= REGISTER_BIT(RAX);
  }
}

static void take_results(Selector *selector, Value call, const Signature *signature) {
  for (uint32_t i = 0; i < signature->result_count; i++) {
    const Piece *piece = &signature->results[i];
    Value result = find_result(selector, call, i);
    bool is_wanted = selector->machine->value_registers[result];
    if (piece->type == IR_F80 && is_wanted)
      pop_x87(selector, x87_home(selector, result));
    else if (piece->type == IR_F80)
      emit_operation(selector, M_X87_DROP, IR_F80, 0, 0, 0);
    else if (is_wanted)
      emit_move(selector, piece->type, define(selector, result), piece->hard);
  }
}

static void report_forbidden_call(const Instruction *call, const Global *callee) {
  if (callee->call_error)
    error_at(call->position, "call to '%.*s' declared with attribute error: %s",
             TEXT_ARGUMENTS(callee->name), callee->call_error);
  if (callee->call_warning)
    warning_at(WARN_ATTRIBUTE_WARNING, call->position,
               "call to '%.*s' declared with attribute warning: %s", TEXT_ARGUMENTS(callee->name),
               callee->call_warning);
}

static void set_target(Selector *selector, Machine *machine, const Instruction *call) {
  Global *callee = callee_of(selector->ir, call);
  Value target = operands_of(selector->ir, call)[0];
  if (callee && (code_options.code_model != MODEL_LARGE || code_options.pic)) {
    bool skips_plt = !code_options.uses_plt && !binds_locally(callee);
    machine->place = (Place){skips_plt ? PLACE_GOT : PLACE_GLOBAL, .global = callee};
    machine->memory = skips_plt ? FIRST : NOT_IN_MEMORY;
  } else if (machine->opcode == M_TAIL_CALL) { // The epilogue restores every register that is safe.
    copy_value(selector, R11, target);
    machine->registers[FIRST] = R11;
  } else {
    set_source(selector, machine, FIRST, target);
  }
  if (callee)
    report_forbidden_call(call, callee);
}

void select_call(Selector *selector, Value value) {
  const Instruction *call = look(selector, value);
  bool is_tail_call = call->flags & FLAG_TAIL_CALL;
  Implicit *implicit = SCRATCH(Implicit, 1);
  implicit->writes = is_tail_call ? 0 : CALLER_SAVED;
  Machine machine = machine_of(is_tail_call ? M_TAIL_CALL : M_CALL, IR_POINTER, 0, 0, 0);
  machine.implicit = implicit;
  set_target(selector, &machine, call);
  pass_arguments(selector, call->signature, operands_of(selector->ir, call) + 1, implicit);
  emit(selector, machine);
  if (is_tail_call)
    return;
  selector->machine->frame.makes_calls = true;
  if (call->flags & FLAG_RETURNS_TWICE && code_options.control_flow_protection & PROTECT_BRANCHES)
    emit_operation(selector, M_END_BRANCH, IR_VOID, 0, 0, 0);
  take_results(selector, value, call->signature);
}

void select_return(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  const Signature *signature = selector->ir->signature;
  Implicit *implicit = SCRATCH(Implicit, 1);
  for (uint32_t i = signature->result_count; i--;)
    pass_in_register(selector, implicit, &signature->results[i],
                     operands_of(selector->ir, instruction)[i]);
  emit_operation(selector, M_RETURN, IR_VOID, 0, 0, 0)->implicit = implicit;
}

void select_parameter(Selector *selector, Value value) {
  const Piece *piece = &selector->ir->signature->parameters[look(selector, value)->index];
  Address from = stack_address(PLACE_INCOMING, piece);
  if (piece->type == IR_F80) {
    load_x87(selector, value, from);
    return;
  }
  Register result = define(selector, value);
  if (piece->hard) {
    emit_move(selector, piece->type, result, piece->hard);
    return;
  }
  emit_with_memory(selector, piece->is_copy ? M_LEA : M_MOVE, register_type(piece->type), result,
                   FIRST, from);
  selector->machine->virtuals.items[result].recipe = selector->machine->code.count - 1;
}

// System V ABI, 3.5.7. Those that the named parameters took are left out.
void save_argument_registers(Selector *selector) {
  const Signature *signature = selector->ir->signature;
  Address area = slot_address(selector->ir, selector->saved_arguments);
  for (unsigned i = signature->general_count; i < GENERAL_ARGUMENT_REGISTERS; i++)
    emit(selector, machine_store(IR_I64, offset_address(area, 8 * i), argument_registers[i]));
  if (!may_use(selector, FEATURE_SSE))
    return;
  for (unsigned i = signature->vector_count; i < VECTOR_ARGUMENT_REGISTERS; i++)
    emit(selector, machine_store(ir_vector_of(IR_F32, 16),
                                 offset_address(area, SAVED_GENERAL_END + 16 * i), XMM0 + i));
}
