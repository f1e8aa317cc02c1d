// Walks a function backward, hands each wanted instruction to its selector, and ends each block.
#include "cc1/x86/select/selector.h"

#include "common/base/message.h"

static void note_operands(Selector *selector, const Instruction *user) {
  const Value *address =
      user->opcode == IR_LOAD || user->opcode == IR_STORE ? user->operands : NULL;
  each_operand (operand, selector->ir, user) {
    ValueFacts *facts = &selector->facts[*operand];
    facts->uses++;
    facts->is_used_as_data |= operand != address;
    facts->is_used_elsewhere |= look(selector, *operand)->block != user->block;
  }
}

static void gather_facts(Selector *selector) {
  const IrFunction *ir = selector->ir;
  uint32_t epoch = 0;
  vector_each (block, &selector->machine->order) {
    epoch++;
    each_instruction (value, ir, *block) {
      const Instruction *instruction = look(selector, value);
      selector->facts[value].epoch = epoch;
      epoch += (has_trait(instruction, TRAIT_WRITES) && !is_pure(instruction)) ||
               (instruction->opcode == IR_LOAD && has_side_effects(instruction));
      selector->machine->uses_wide_vectors |= instruction->type >= IR_VECTOR_32;
      note_operands(selector, instruction);
    }
    if (has_phis(ir, *block))
      for (uint32_t i = 0; i < predecessor_count(ir, *block); i++)
        selector->phi_indexes[predecessor_of(ir, *block, i)] = i;
  }
}

// ---- Terminators ----

// The table holds each target's distance from it, so that it needs no relocations at run time.
static void select_table_jump(Selector *selector, const Instruction *jump) {
  Register table = use_address(selector, (Address){{PLACE_TABLE, .number = selector->block}});
  Register distance = new_virtual(selector->machine, IR_I64);
  Address entry = {{.scale_log2 = 2}, table, use(selector, jump->operands[0])};
  emit_with_memory(selector, M_SIGN_EXTEND_32, IR_I64, distance, FIRST, entry);
  emit_operation(selector, M_TABLE_JUMP, IR_POINTER, 0,
                 compute(selector, M_ADD, IR_I64, distance, table), 0);
}

static bool follows_tail_call(const Selector *selector, const Instruction *terminator) {
  const Instruction *previous = look(selector, terminator->previous);
  while (previous->opcode == IR_RESULT || previous->opcode == IR_BIND)
    previous = look(selector, previous->previous);
  return previous->opcode == IR_CALL && previous->flags & FLAG_TAIL_CALL;
}

static void select_terminator(Selector *selector, Value value) {
  const Instruction *terminator = look(selector, value);
  Machine machine = machine_of(M_JUMP, IR_POINTER, 0, 0, 0);
  emit_hoisted_constants(selector);
  switch (terminator->opcode) {
  case IR_JUMP:
    if (has_phis(selector->ir, successor_of(selector->ir, selector->block, 0)))
      select_phi_moves(selector, successor_of(selector->ir, selector->block, 0));
    break;
  case IR_BRANCH:
    machine.opcode = M_BRANCH;
    machine.condition = select_condition(selector, terminator->operands[0]);
    break;
  case IR_TABLE_JUMP:
    select_table_jump(selector, terminator);
    return;
  case IR_INDIRECT_JUMP:
    machine.opcode = M_INDIRECT_JUMP;
    set_source(selector, &machine, FIRST, terminator->operands[0]);
    break;
  case IR_RETURN:
    if (!follows_tail_call(selector, terminator))
      select_return(selector, value);
    return;
  default:
    machine.opcode = terminator->opcode == IR_TRAP ? M_TRAP : M_UNREACHABLE;
  }
  emit(selector, machine);
}

// ---- Everything else ----

// glibc keeps the stack protector's secret for each thread, and Linux for each processor.
static Address stack_guard_address(void) {
  enum { STACK_GUARD_OFFSET = 40 };
  PlaceKind segment = code_options.code_model == MODEL_KERNEL ? PLACE_PROCESSOR : PLACE_THREAD;
  return (Address){{segment, .offset = STACK_GUARD_OFFSET}};
}

static void select_frame_operation(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  if (instruction->opcode == IR_RESTORE_STACK) {
    emit_move(selector, IR_POINTER, RSP, use(selector, instruction->operands[0]));
    return;
  }
  Register result = define(selector, value);
  switch (instruction->opcode) {
  case IR_STACK_GUARD:
    emit(selector, machine_load(IR_I64, result, stack_guard_address()));
    break;
  case IR_ALLOCA:
    emit_operation(selector, M_ALLOCA, IR_POINTER, result, use(selector, instruction->operands[0]),
                   0);
    break;
  case IR_SAVE_STACK:
  case IR_FRAME_ADDRESS:
    emit_with_memory(selector, M_LEA, IR_POINTER, result, FIRST,
                     (Address){.base = instruction->opcode == IR_SAVE_STACK ? RSP : RBP});
    break;
  case IR_STACK_ARGUMENTS:
    emit_with_memory(selector, M_LEA, IR_POINTER, result, FIRST,
                     (Address){{.kind = PLACE_INCOMING}});
    break;
  default:
    if (!selector->saved_arguments)
      selector->saved_arguments = new_slot(selector->ir, SAVED_VECTOR_END, STACK_ALIGN_LOG2);
    emit_with_memory(selector, M_LEA, IR_POINTER, result, FIRST,
                     slot_address(selector->ir, selector->saved_arguments));
  }
}

static void select_computation(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  IrType type = instruction->type, from = look(selector, instruction->operands[0])->type;
  if (ir_is_vector(type) || ir_is_vector(from))
    select_vector(selector, value);
  else if (is_test_opcode(instruction->opcode))
    select_test(selector, value);
  else if (type == IR_F80 || from == IR_F80)
    select_x87(selector, value);
  else if (ir_is_float(type) || ir_is_float(from))
    select_float(selector, value);
  else if (type == IR_I128)
    select_wide(selector, value);
  else if (instruction->opcode != IR_TRUNCATE && !is_free_extension(selector, instruction))
    select_integer(selector, value);
}

static void select_instruction(Selector *selector, Value value) {
  switch (look(selector, value)->opcode) {
  case IR_PHI:
  case IR_RESULT:
    break;
  case IR_PARAMETER:
    select_parameter(selector, value);
    break;
  case IR_SELECT:
    select_choice(selector, value);
    break;
  case IR_LOAD ... IR_FENCE:
    select_memory(selector, value);
    break;
  case IR_THREAD_LOCAL:
    select_thread_local(selector, value);
    break;
  case IR_STACK_GUARD ... IR_SAVED_ARGUMENTS:
    select_frame_operation(selector, value);
    break;
  case IR_CALL:
    select_call(selector, value);
    break;
  case IR_ASM:
    select_asm(selector, value);
    break;
  case IR_BIND:
    emit_operation(selector, M_BIND, IR_VOID, 0, 0, 0)->immediate = value;
    break;
  case IR_JUMP ... IR_TRAP:
    select_terminator(selector, value);
    break;
  default:
    select_computation(selector, value);
  }
}

static bool is_wanted(const Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  if (instruction->opcode == IR_BIND) // Unless it follows a tail call, which must end the block.
    return selector->machine->blocks[selector->block].last;
  if (selector->machine->value_registers[value])
    return true;
  // A call or asm may be wanted for a later result alone.
  return !is_pure(instruction) && (instruction->opcode == IR_CALL ||
                                   instruction->opcode == IR_ASM || has_side_effects(instruction));
}

static void select_block(Selector *selector, BlockId block) {
  MachineBlock *selected = &selector->machine->blocks[block];
  selector->block = block;
  each_instruction_backward (value, selector->ir, block) {
    // Reading a variable has no position, and counts as part of what comes next.
    if (look(selector, value)->position || look(selector, value)->opcode != IR_LOAD) {
      selector->position = look(selector, value)->position;
      selector->scope = look(selector, value)->scope;
    }
    if (!is_wanted(selector, value))
      continue;
    selector->before = selected->first;
    selector->epoch = selector->facts[value].epoch;
    select_instruction(selector, value);
  }
  selector->before = selected->first;
  if (block == ENTRY_BLOCK && selector->saved_arguments)
    save_argument_registers(selector);
  if (block_at(selector->ir, block)->label &&
      code_options.control_flow_protection & PROTECT_BRANCHES)
    emit_operation(selector, M_END_BRANCH, IR_VOID, 0, 0, 0);
}

void select_instructions(MachineFunction *function, const LoopForest *loops) {
  IrFunction *ir = function->ir;
  Selector selector = {function,
                       ir,
                       loops,
                       PER_VALUE(ValueFacts, ir),
                       PER_BLOCK(uint32_t, ir),
                       loops ? PER_BLOCK(Hoisted *, ir) : NULL};
  function->value_registers = PER_VALUE(Register, ir);
  gather_facts(&selector);
  for (uint32_t i = function->order.count; i--;)
    select_block(&selector, function->order.items[i]);
}
