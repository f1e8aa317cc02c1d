// The stack frame: where slots go, the prologue and epilogue, and their unwind information.
//
//     arguments from the caller     <- the canonical frame address (CFA), aligned to 16 bytes
//     return address
//     saved %rbp                    <- %rbp, if there is a frame pointer
//     other saved registers
//     stack protector's guard, arrays, other slots
//     memory from alloca
//     arguments for callees         <- %rsp
#include "cc1/x86/finish.h"

#include "cc1/code_options.h"
#include "cc1/diagnostics.h"

enum { RED_ZONE = 128, PAGE = 4096, MOST_PROLOGUES = 3, LARGEST_FRAME = INT32_MAX - MIB };

// System V ABI, 3.6.2. The number 16 is the return address's.
int dwarf_register(HardRegister hard) {
  static const uint8_t oldest[] = {
      [RAX] = 0, [RDX] = 1, [RCX] = 2, [RBX] = 3, [RSI] = 4, [RDI] = 5, [RBP] = 6, [RSP] = 7};
  return hard < R8 ? oldest[hard] : hard < XMM0 ? 8 + hard - R8 : 17 + hard - XMM0;
}

void reserve_frame_registers(MachineFunction *function) {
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
  frame->is_realigned = frame->align_log2 > 4;
  frame->has_alloca = ir->has_opcode[IR_ALLOCA] || ir->has_opcode[IR_RESTORE_STACK];
  frame->uses_frame_pointer |=
      frame->is_realigned || frame->has_alloca || ir->has_opcode[IR_FRAME_ADDRESS];
  frame->slot_base = frame->is_realigned         ? (frame->has_alloca ? RBX : RSP)
                     : frame->uses_frame_pointer ? RBP
                                                 : RSP;
  function->allocatable &=
      ~(REGISTER_BIT(frame->slot_base) | (frame->uses_frame_pointer ? REGISTER_BIT(RBP) : 0));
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
    if (machine->opcode != M_ASM && machine->opcode != M_TIED_ASM)
      continue;
    written |= machine->implicit->writes | machine->implicit->reads;
    for (uint32_t i = 0; i < machine->implicit->statement->operand_count; i++)
      needs_frame |= note_place(&machine->implicit->locations[i].address.place, is_slot_used);
  }
  function->frame.saved |= written & CALLEE_SAVED;
  return needs_frame || written & CALLEE_SAVED;
}

static unsigned pushed_bytes(const Frame *frame) {
  return 8 * (1 + frame->uses_frame_pointer + __builtin_popcountll(frame->saved));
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
  uint64_t total = align_up(depth + align_up(frame->outgoing_size, 16),
                            (uint64_t)1 << MAX(frame->align_log2, 4));
  if (total > LARGEST_FRAME)
    error_at(function->ir->global->position, "total size of local objects exceeds maximum %d",
             LARGEST_FRAME);
  bool is_leaf = !frame->makes_calls && !frame->has_alloca && !frame->is_realigned;
  if (is_leaf && depth - pushed <= (code_options.has_red_zone ? RED_ZONE : 0))
    total = pushed;
  frame->size = frame->is_realigned ? total : total - pushed;

  share_cleanup_list(function, is_slot_used);
  int64_t cfa_from_base = frame->slot_base == RBP ? 16 : (int64_t)total;
  for (uint32_t i = 0; i < function->ir->slots.count; i++)
    frame->slot_offsets[i] =
        frame->slot_offsets[i] ? frame->slot_offsets[i] + cfa_from_base : NO_SLOT_OFFSET;
  frame->incoming_base = frame->uses_frame_pointer ? RBP : RSP;
  frame->incoming_offset = frame->uses_frame_pointer ? 16 : (int64_t)total;
}

// ---- Prologue and epilogue ----

typedef struct {
  MachineFunction *function;
  BlockId block;
  MachineId before;
  Position position;
} Site;

static Machine *add(Site *site, MachineOpcode opcode, Register result, Register source) {
  Machine machine = machine_of(opcode, IR_I64, result, source, 0);
  machine.position = site->position;
  machine.scope = site->position ? 0 : machine_at(site->function, site->before)->scope;
  return insert_machine(site->function, site->block, site->before, machine);
}

static void add_arithmetic(Site *site, MachineOpcode opcode, Register reg, int64_t immediate) {
  set_immediate(add(site, opcode, reg, reg), immediate);
}

enum { NO_NUMBER = INT32_MIN };

static char *write_cfi(char *to, const char *name, int64_t first, int64_t second) {
  to = stpcpy(stpcpy(to, "\t.cfi_"), name);
  if (first != NO_NUMBER)
    to = write_signed(stpcpy(to, " "), first);
  if (second != NO_NUMBER)
    to = write_signed(stpcpy(to, ", "), second);
  return stpcpy(to, "\n");
}

enum { LONGEST_CFI = 64 };

// An unwanted directive is left empty, so that the layout of blocks does not depend on -g.
static void add_cfi(Site *site, const char *name, int64_t first, int64_t second) {
  char *text = SCRATCH(char, LONGEST_CFI);
  if (describes_frames())
    write_cfi(text, name, first, second);
  add(site, M_DIRECTIVE, 0, 0)->text = text;
}

static void put_cfi(Buffer *out, const char *name, int64_t first, int64_t second) {
  buffer_commit(out, write_cfi(buffer_reserve(out, LONGEST_CFI), name, first, second));
}

void describe_frame(const MachineFunction *function, bool has_frame, Buffer *out) {
  const Frame *frame = &function->frame;
  put_cfi(out, "def_cfa", dwarf_register(has_frame ? frame->incoming_base : RSP),
          has_frame ? frame->incoming_offset : 8);
  int64_t offset = -8;
  for (int round = !frame->uses_frame_pointer; round < 2; round++)
    each_register (hard, round ? frame->saved : REGISTER_BIT(RBP))
      put_cfi(out, has_frame ? "offset" : "restore", dwarf_register(hard),
              has_frame ? offset -= 8 : NO_NUMBER);
}

static uint32_t add_local_label(Site *site) {
  return add(site, M_LOCAL_LABEL, 0, 0)->immediate = site->function->local_label_count++;
}

static void add_local_jump(Site *site, ConditionCode condition, uint32_t label) {
  Machine *jump = add(site, M_LOCAL_JUMP, 0, 0);
  jump->condition = condition;
  jump->immediate = label;
}

static void add_probe(Site *site) {
  Machine *probe = add(site, M_OR, 0, 0);
  set_memory(probe, RESULT, (Address){.base = RSP});
  set_immediate(probe, 0);
}

// Lowers the stack a page at a time and touches each, so as never to step over the guard page. It
// leaves in `size` what remains, which is less than a page.
static void add_probed_growth(Site *site, Register size) {
  uint32_t done = site->function->local_label_count++, again = add_local_label(site);
  set_immediate(add(site, M_COMPARE, 0, size), PAGE);
  add_local_jump(site, CC_B, done);
  add_arithmetic(site, M_SUBTRACT, RSP, PAGE);
  add_probe(site);
  add_arithmetic(site, M_SUBTRACT, size, PAGE);
  add_local_jump(site, CC_AE, again);
  add(site, M_LOCAL_LABEL, 0, 0)->immediate = done;
}

static void lower_stack(Site *site, Register size) {
  if (code_options.stack_clash_protection)
    add_probed_growth(site, size);
  add(site, M_SUBTRACT, RSP, RSP)->registers[SECOND] = size;
  if (code_options.stack_clash_protection)
    add_probe(site);
}

void expand_alloca(MachineFunction *function, BlockId block, MachineId id) {
  Site site = {function, block, id, 0};
  Register reg = machine_at(function, id)->registers[RESULT];
  add_arithmetic(&site, M_ADD, reg, 15);
  add_arithmetic(&site, M_AND, reg, -16);
  lower_stack(&site, reg);
  machine_at(function, id)->opcode = M_LEA;
  set_memory(machine_at(function, id), FIRST, (Address){{.kind = PLACE_ALLOCATED}});
}

static bool is_probed(const Frame *frame) {
  return code_options.stack_clash_protection && frame->size >= PAGE;
}

static void add_prologue(Site *site) {
  const Frame *frame = &site->function->frame;
  int64_t depth = 8;
  for (int round = !frame->uses_frame_pointer; round < 2; round++) {
    each_register (hard, round ? frame->saved : REGISTER_BIT(RBP)) {
      add(site, M_PUSH, 0, hard);
      depth += 8;
      if (!round || !frame->uses_frame_pointer)
        add_cfi(site, "def_cfa_offset", depth, NO_NUMBER);
      add_cfi(site, "offset", dwarf_register(hard), -depth);
    }
    if (!round) {
      add(site, M_MOVE, RBP, RSP);
      add_cfi(site, "def_cfa_register", dwarf_register(RBP), NO_NUMBER);
    }
  }
  if (is_probed(frame)) { // No argument is in %r11.
    set_immediate(add(site, M_MOVE, R11, 0), (int64_t)frame->size);
    lower_stack(site, R11);
  } else if (frame->size) {
    add_arithmetic(site, M_SUBTRACT, RSP, (int64_t)frame->size);
  }
  if (frame->size && !frame->uses_frame_pointer)
    add_cfi(site, "def_cfa_offset", frame->incoming_offset, NO_NUMBER);
  if (frame->is_realigned)
    add_arithmetic(site, M_AND, RSP, -((int64_t)1 << frame->align_log2));
  if (frame->slot_base == RBX)
    add(site, M_MOVE, RBX, RSP);
  if (frame->cleanup_list) {
    Machine *clear = add(site, M_MOVE, 0, 0);
    set_memory(clear, RESULT, slot_address(site->function->ir, frame->cleanup_list));
    set_immediate(clear, 0);
  }
}

static void add_epilogue(Site *site) {
  const Frame *frame = &site->function->frame;
  int64_t depth = pushed_bytes(frame);
  bool has_moved = frame->size || frame->has_alloca;
  if (frame->uses_frame_pointer && has_moved && frame->saved) {
    set_memory(add(site, M_LEA, RSP, 0), FIRST, (Address){{.offset = (int32_t)(16 - depth)}, RBP});
  } else if (!frame->uses_frame_pointer && has_moved) {
    add_arithmetic(site, M_ADD, RSP, (int64_t)frame->size);
    add_cfi(site, "def_cfa_offset", depth, NO_NUMBER);
  }
  for (RegisterSet left = frame->saved; left; left ^= REGISTER_BIT(floor_log2(left))) {
    add(site, M_POP, floor_log2(left), 0);
    if (!frame->uses_frame_pointer)
      add_cfi(site, "def_cfa_offset", depth -= 8, NO_NUMBER);
  }
  if (frame->uses_frame_pointer) {
    bool leaves = has_moved && !frame->saved;
    add(site, leaves ? M_LEAVE : M_POP, leaves ? 0 : RBP, 0);
    add_cfi(site, "def_cfa", dwarf_register(RSP), 8);
  }
}

// Code that follows in the file still has its frame.
static void add_exit(MachineFunction *function, BlockId block, bool is_last) {
  Site site = {function, block, function->blocks[block].last, 0};
  if (!is_last)
    add_cfi(&site, "remember_state", NO_NUMBER, NO_NUMBER);
  add_epilogue(&site);
  site.before = 0;
  if (!is_last)
    add_cfi(&site, "restore_state", NO_NUMBER, NO_NUMBER);
}

static bool returns(const MachineFunction *function, BlockId block) {
  return machine_at(function, function->blocks[block].last)->opcode == M_RETURN;
}

// Without optimisation, every `return` goes to one epilogue, which stands for the closing brace: a
// breakpoint there stops the function however it ends. An always_inline function has no such stop
// where it is inlined, and so none in a call that came before its attribute did.
static void share_epilogue(MachineFunction *function) {
  const IrFunction *ir = function->ir;
  BlockId last = ir->global->is_always_inline ? 0 : ir->last_block;
  while (last && !returns(function, last))
    last = block_at(ir, last)->previous;
  if (!last)
    return;
  Site site = {function, last, function->blocks[last].last, 0};
  if (machine_at(function, site.before)->position != ir->end_position &&
      !ir->signature->result_count)
    add(&site, M_NO_OPERATION, 0, 0);
  machine_at(function, site.before)->position = ir->end_position;
  machine_at(function, site.before)->scope = 0;
  uint32_t number = function->local_label_count;
  vector_each (block, &function->order) {
    if (*block == last || !returns(function, *block))
      continue;
    if (number == function->local_label_count)
      add_local_label(&site);
    Machine *jump = machine_at(function, function->blocks[*block].last);
    jump->opcode = M_JUMP_TO_LOCAL;
    jump->immediate = number;
  }
}

// ---- Shrink-wrapping ----

bool *find_framed_blocks(const IrFunction *function) {
  bool *is_framed = PER_BLOCK(bool, function);
  IndexVector pending = {0};
  vector_each (instruction, &function->instructions)
    if (instruction->opcode == IR_CALL && !(instruction->flags & FLAG_TAIL_CALL))
      scratch_push(&pending, instruction->block);
  while (pending.count) {
    BlockId block = vector_pop(&pending);
    if (is_framed[block])
      continue;
    is_framed[block] = true;
    each_successor (next, function, block)
      scratch_push(&pending, *next);
  }
  return is_framed;
}

static void spread_frame(MachineFunction *function, BlockId from) {
  IndexVector pending = {0};
  function->blocks[from].ends_with_frame = true;
  scratch_push(&pending, from);
  while (pending.count) {
    BlockId block = vector_pop(&pending);
    each_successor (next, function->ir, block) {
      MachineBlock *reached = &function->blocks[*next];
      if (!reached->starts_with_frame)
        scratch_push(&pending, *next);
      reached->starts_with_frame = reached->ends_with_frame = true;
    }
  }
}

// The prologues go in the blocks that end with a frame but start without one. Returns their number.
static unsigned find_prologues(MachineFunction *function, const Dominators *dominators,
                               BlockId *above_all) {
  unsigned count = 0;
  *above_all = 0;
  vector_each (block, &function->order) {
    MachineBlock *current = &function->blocks[*block];
    each_successor (next, function->ir, *block)
      if (function->blocks[*next].starts_with_frame && !current->ends_with_frame)
        spread_frame(function, *block);
  }
  vector_each (block, &function->order)
    if (function->blocks[*block].ends_with_frame && !function->blocks[*block].starts_with_frame) {
      *above_all = common_dominator(dominators, *above_all, *block);
      count++;
    }
  return count;
}

static bool has_frameless_exit(const MachineFunction *function) {
  vector_each (block, &function->order)
    if (!function->blocks[*block].ends_with_frame &&
        terminator_of(function->ir, *block)->opcode == IR_RETURN)
      return true;
  return false;
}

static bool can_shrink_wrap(const MachineFunction *function) {
  const IrFunction *ir = function->ir;
  return !function->frame.has_alloca && !ir->has_opcode[IR_FRAME_ADDRESS] &&
         !ir->global->next_label && !ir->has_opcode[IR_ASM] && !ir->calls_returns_twice &&
         !is_probed(&function->frame) && !function->frame.cleanup_list;
}

static void choose_framed_blocks(MachineFunction *function, const bool *needs_frame,
                                 const Dominators *dominators) {
  if (dominators && can_shrink_wrap(function)) {
    vector_each (block, &function->order)
      if (needs_frame[*block] && !function->blocks[*block].ends_with_frame)
        spread_frame(function, *block);
    BlockId above_all;
    unsigned count = find_prologues(function, dominators, &above_all);
    if (count > MOST_PROLOGUES) {
      spread_frame(function, above_all);
      count = find_prologues(function, dominators, &above_all);
    }
    if (count <= 1 || (count <= MOST_PROLOGUES && has_frameless_exit(function)))
      return;
  }
  spread_frame(function, ENTRY_BLOCK);
}

void build_frame(MachineFunction *function, const Dominators *dominators) {
  const IrFunction *ir = function->ir;
  Frame *frame = &function->frame;
  bool *is_slot_used = SCRATCH(bool, ir->slots.count), *needs_frame = PER_BLOCK(bool, ir);
  vector_each (block, &function->order)
    needs_frame[*block] = survey_block(function, *block, is_slot_used);
  frame->saved |= frame->slot_base == RBX ? REGISTER_BIT(RBX) : 0;
  size_frame(function, is_slot_used);
  if (ir->global->is_naked || (pushed_bytes(frame) == 8 && !frame->size && !frame->cleanup_list))
    return;
  choose_framed_blocks(function, needs_frame, dominators);
  if (!dominators)
    share_epilogue(function);
  vector_each (block, &function->order) {
    const MachineBlock *current = &function->blocks[*block];
    MachineOpcode last = machine_at(function, current->last)->opcode;
    bool is_last = function->order.count == 1 || (!dominators && *block == ir->last_block);
    if (current->ends_with_frame && !current->starts_with_frame)
      add_prologue(&(Site){function, *block, current->first, ir->global->position});
    if (current->ends_with_frame && (last == M_RETURN || last == M_TAIL_CALL))
      add_exit(function, *block, is_last && !frame->cleanup_list);
  }
}
