// Tells the debugging information where each value is when it is bound to a variable.
#include "cc1/code_options.h"
#include "cc1/x86/allocate/allocator.h"

// A bundle holds each of its registers in turn, so only their own ranges tell whose turn it is.
static void note_if_alive(Allocator *allocator, Value bind, Point point) {
  const MachineFunction *function = allocator->function;
  Value value = resolve(function->ir, instruction_at(function->ir, bind)->bound.value);
  int32_t addend = (int32_t)instruction_at(function->ir, bind)->addend;
  do {
    Register reg = function->value_registers[value];
    IrType type = type_of_value(function->ir, value);
    if (is_virtual(reg) && type != IR_I128 && type != IR_F80 &&
        is_alive(&allocator->bundles[reg], point)) {
      scratch_push(&allocator->bindings, (LiveBinding){bind, reg, point, addend});
      return;
    }
  } while (trace_to_operand(function->ir, &value, &addend));
}

void find_live_bindings(Allocator *allocator) {
  const MachineFunction *function = allocator->function;
  if (code_options.debug_level < 2)
    return;
  for (uint32_t index = 0; index < allocator->index_count; index++)
    for (const Machine *machine = machine_at(function, allocator->ids[index]);
         (machine = machine_at(function, machine->previous))->opcode == M_BIND;)
      note_if_alive(allocator, machine->immediate, read_point(index));
}

void place_bindings(Allocator *allocator) {
  MachineFunction *function = allocator->function;
  function->bindings = allocator->bindings.count ? PER_VALUE(Binding, function->ir) : NULL;
  vector_each (live, &allocator->bindings) {
    const Bundle *bundle = bundle_of(allocator, live->reg);
    const LivePiece *piece = piece_at(bundle, live->point);
    bool is_in_slot =
        bundle->slot && (!piece || !piece->is_dirty || bundle->is_stored_when_defined);
    function->bindings[live->bind] = (Binding){
        piece ? piece->hard : NO_REGISTER,
        is_in_slot ? instruction_at(function->ir, bundle->slot)->index + 1 : 0, live->addend};
  }
}
