// Lays out the stack frame: which registers are saved, and where each slot goes.
//
//     arguments from the caller     <- the canonical frame address (CFA), aligned to 16 bytes
//     return address
//     saved %rbp                    <- %rbp, if there is a frame pointer
//     other saved registers
//     stack protector's guard, arrays, other slots
//     memory from alloca
//     arguments for callees         <- %rsp
#include "cc1/x86/frame.h"

#include "cc1/diagnostics.h"

// A function that makes no call may use the red zone below %rsp without moving %rsp.
enum { RED_ZONE = 128, LARGEST_FRAME = INT32_MAX - MIB };

// The return address and the saved %rbp lie between the two.
enum { CFA_FROM_FRAME_POINTER = 16 };

void choose_frame_shape(MachineFunction *function) {
  const IrFunction *ir = function->ir;
  Frame *frame = &function->frame;
  uint64_t slot_bytes = frame->outgoing_size;
  vector_each (slot, &ir->slots) {
    frame->align_log2 = MAX(frame->align_log2, slot->align_log2);
    slot_bytes += slot->size;
  }
  // A loop that probes the stack moves %rsp, so the unwinder needs another register to go by.
  frame->uses_frame_pointer |=
      code_options.stack_clash_protection && slot_bytes + 8 * function->virtuals.count >= PAGE / 2;
  frame->is_realigned = frame->align_log2 > STACK_ALIGN_LOG2;
  frame->has_alloca = ir->has_opcode[IR_ALLOCA] || ir->has_opcode[IR_RESTORE_STACK];
  frame->uses_frame_pointer |=
      frame->is_realigned || frame->has_alloca || ir->has_opcode[IR_FRAME_ADDRESS];
  if (frame->uses_frame_pointer)
    function->allocatable &= ~REGISTER_BIT(RBP);
}

static bool is_asm(const Machine *machine) {
  return machine->opcode == M_ASM || machine->opcode == M_TIED_ASM;
}

// Leaves asm statements the registers that they have taken, as `cpuid` takes %rbx. Returns one of
// the `candidates`.
static HardRegister keep_from_asm(MachineFunction *function, RegisterSet candidates) {
  vector_each (machine, &function->code) {
    if (!is_asm(machine))
      continue;
    const Implicit *implicit = machine->implicit;
    RegisterSet left =
        candidates & ~(implicit->reads | implicit->writes | implicit->statement->clobbers);
    if (!left) {
      error_at(machine->position, "'asm' takes a register that this function's frame needs");
      break;
    }
    candidates = left;
  }
  HardRegister kept = preferred_register(candidates);
  function->allocatable &= ~REGISTER_BIT(kept);
  return kept;
}

void reserve_frame_registers(MachineFunction *function) {
  Frame *frame = &function->frame;
  choose_frame_shape(function); // Calls may have asked for more alignment.
  if (frame->uses_frame_pointer && function->ir->has_opcode[IR_ASM])
    keep_from_asm(function, REGISTER_BIT(RBP));
  if (has_third_base(frame))
    frame->slot_base = keep_from_asm(function, CALLEE_SAVED & ~REGISTER_BIT(RBP));
  else
    frame->slot_base = frame->uses_frame_pointer && !frame->is_realigned ? RBP : RSP;
}

// ---- What the code needs ----

static bool note_place(const Place *place, bool *is_slot_used) {
  if (place->kind == PLACE_SLOT)
    is_slot_used[place->number] = true;
  return place->kind >= PLACE_SLOT && place->kind <= PLACE_ALLOCATED;
}

// Returns whether the block needs the frame.
static bool survey_block(MachineFunction *function, BlockId block, bool *is_slot_used) {
  bool needs_frame = false;
  RegisterSet written = 0;
  each_machine (id, function, block) {
    const Machine *machine = machine_at(function, id);
    written |= REGISTER_BIT(machine->registers[RESULT]);
    needs_frame |= note_place(&machine->place, is_slot_used) | machine_has(machine, MACHINE_CALLS);
    if (!is_asm(machine))
      continue;
    written |= machine->implicit->writes | machine->implicit->reads;
    for (uint32_t i = 0; i < machine->implicit->statement->operand_count; i++)
      needs_frame |= note_place(&machine->implicit->locations[i].address.place, is_slot_used);
  }
  function->frame.saved |= written & CALLEE_SAVED;
  return needs_frame || written & CALLEE_SAVED;
}

// Small slots go where offsets fit in a byte. With a guard, arrays go next to it instead, so that
// an overrun reaches the guard before any other variable.
static int slot_rank(const MachineFunction *function, const Slot *slot) {
  if (function->ir->guard)
    return slot->address == function->ir->guard ? 0 : slot->is_array ? 1 : 2;
  return (slot->size > 16) == (function->frame.slot_base == RBP) ? 2 : 1;
}

// Returns the distance from the CFA to the lowest slot.
static uint64_t place_slots(MachineFunction *function, const bool *is_slot_used) {
  const IrFunction *ir = function->ir;
  uint64_t depth = pushed_bytes(&function->frame);
  function->frame.slot_offsets = SCRATCH(int64_t, ir->slots.count);
  for (int rank = !ir->guard; rank <= 2; rank++)
    for (uint32_t i = 0; i < ir->slots.count; i++) {
      const Slot *slot = &ir->slots.items[i];
      // At -O0 even an unused variable has its place, for a debugger to show and set.
      if ((!is_slot_used[i] && code_options.level) || slot_rank(function, slot) != rank)
        continue;
      // The cap keeps the sum from wrapping around before it is refused as too large.
      depth = align_up(MIN(depth + slot->size, (uint64_t)1 << 62), (uint64_t)1 << slot->align_log2);
      function->frame.slot_offsets[i] = -(int64_t)depth;
    }
  return depth;
}

static void share_cleanup_list(MachineFunction *function, const bool *is_slot_used) {
  Frame *frame = &function->frame;
  uint32_t first = 0;
  for (uint32_t i = 0; code_options.has_exceptions && i < function->ir->slots.count; i++) {
    if (!function->ir->slots.items[i].is_cleanup_list || !is_slot_used[i])
      continue;
    if (!frame->cleanup_list)
      frame->cleanup_list = function->ir->slots.items[first = i].address;
    frame->slot_offsets[i] = frame->slot_offsets[first];
  }
}

static void size_frame(MachineFunction *function, const bool *is_slot_used) {
  Frame *frame = &function->frame;
  uint64_t pushed = pushed_bytes(frame), depth = place_slots(function, is_slot_used);
  uint64_t total = align_up(depth + align_up(frame->outgoing_size, STACK_ALIGNMENT),
                            (uint64_t)1 << MAX(frame->align_log2, STACK_ALIGN_LOG2));
  if (total > LARGEST_FRAME)
    error_at(function->ir->global->position, "total size of local objects exceeds maximum %d",
             LARGEST_FRAME);
  bool is_leaf = !frame->makes_calls && !frame->has_alloca && !frame->is_realigned;
  if (is_leaf && depth - pushed <= (code_options.has_red_zone ? RED_ZONE : 0))
    total = pushed;
  frame->size = frame->is_realigned ? total : total - pushed;

  share_cleanup_list(function, is_slot_used);
  int64_t cfa_from_base = frame->slot_base == RBP ? CFA_FROM_FRAME_POINTER : (int64_t)total;
  for (uint32_t i = 0; i < function->ir->slots.count; i++)
    frame->slot_offsets[i] =
        frame->slot_offsets[i] ? frame->slot_offsets[i] + cfa_from_base : NO_SLOT_OFFSET;
  frame->incoming_base = frame->uses_frame_pointer ? RBP : RSP;
  frame->incoming_offset = frame->uses_frame_pointer ? CFA_FROM_FRAME_POINTER : (int64_t)total;
}

void build_frame(MachineFunction *function, const Dominators *dominators) {
  const IrFunction *ir = function->ir;
  Frame *frame = &function->frame;
  bool *is_slot_used = SCRATCH(bool, ir->slots.count), *needs_frame = PER_BLOCK(bool, ir);
  vector_each (block, &function->order)
    needs_frame[*block] = survey_block(function, *block, is_slot_used);
  frame->saved |= has_third_base(frame) ? REGISTER_BIT(frame->slot_base) : 0;
  size_frame(function, is_slot_used);
  if (ir->global->is_naked || (pushed_bytes(frame) == 8 && !frame->size && !frame->cleanup_list))
    return;
  choose_framed_blocks(function, needs_frame, dominators);
  add_prologues_and_epilogues(function, dominators != NULL);
}
