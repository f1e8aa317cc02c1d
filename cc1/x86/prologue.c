// Adds the code that moves the stack pointer: prologues, epilogues and alloca.
//
// Each step is followed by a CFI directive, which tells an unwinder how to find the canonical frame
// address (CFA) and the saved registers from that instruction on.
#include "cc1/x86/frame.h"

// System V ABI, 3.6.2. The number 16 is the return address's.
int dwarf_register(HardRegister hard) {
  static const uint8_t oldest[] = {
      [RAX] = 0, [RDX] = 1, [RCX] = 2, [RBX] = 3, [RSI] = 4, [RDI] = 5, [RBP] = 6, [RSP] = 7};
  return hard < R8 ? oldest[hard] : hard < XMM0 ? 8 + hard - R8 : 17 + hard - XMM0;
}

// ---- Adding instructions and directives ----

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

static void describe_saved(Buffer *out, RegisterSet saved, bool has_frame, int64_t *offset) {
  each_register (hard, saved)
    put_cfi(out, has_frame ? "offset" : "restore", dwarf_register(hard),
            has_frame ? *offset -= 8 : NO_NUMBER);
}

void describe_frame(const MachineFunction *function, bool has_frame, Buffer *out) {
  const Frame *frame = &function->frame;
  put_cfi(out, "def_cfa", dwarf_register(has_frame ? frame->incoming_base : RSP),
          has_frame ? frame->incoming_offset : 8);
  int64_t offset = -8; // Of the return address.
  if (frame->uses_frame_pointer)
    describe_saved(out, REGISTER_BIT(RBP), has_frame, &offset);
  describe_saved(out, frame->saved, has_frame, &offset);
}

// ---- Growing the stack ----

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

// The outgoing arguments move down with %rsp, and must stay aligned.
void expand_alloca(MachineFunction *function, BlockId block, MachineId id) {
  Site site = {function, block, id, 0};
  Register reg = machine_at(function, id)->registers[RESULT];
  int64_t alignment = (int64_t)1 << MAX(function->frame.outgoing_align_log2, STACK_ALIGN_LOG2);
  add_arithmetic(&site, M_ADD, reg, alignment - 1);
  add_arithmetic(&site, M_AND, reg, -alignment);
  lower_stack(&site, reg);
  machine_at(function, id)->opcode = M_LEA;
  set_memory(machine_at(function, id), FIRST, (Address){{.kind = PLACE_ALLOCATED}});
}

// ---- Prologues and epilogues ----

static void add_pushes(Site *site) {
  const Frame *frame = &site->function->frame;
  int64_t depth = 8; // From the CFA down to %rsp. The return address is there already.
  if (frame->uses_frame_pointer) {
    add(site, M_PUSH, 0, RBP);
    depth += 8;
    add_cfi(site, "def_cfa_offset", depth, NO_NUMBER);
    add_cfi(site, "offset", dwarf_register(RBP), -depth);
    add(site, M_MOVE, RBP, RSP);
    add_cfi(site, "def_cfa_register", dwarf_register(RBP), NO_NUMBER);
  }
  each_register (hard, frame->saved) {
    add(site, M_PUSH, 0, hard);
    depth += 8;
    if (!frame->uses_frame_pointer)
      add_cfi(site, "def_cfa_offset", depth, NO_NUMBER);
    add_cfi(site, "offset", dwarf_register(hard), -depth);
  }
}

static void add_prologue(Site *site) {
  const Frame *frame = &site->function->frame;
  add_pushes(site);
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
  if (has_third_base(frame))
    add(site, M_MOVE, frame->slot_base, RSP);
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

void add_prologues_and_epilogues(MachineFunction *function, bool optimizes) {
  const IrFunction *ir = function->ir;
  const Frame *frame = &function->frame;
  if (!optimizes)
    share_epilogue(function);
  vector_each (block, &function->order) {
    const MachineBlock *current = &function->blocks[*block];
    MachineOpcode last = machine_at(function, current->last)->opcode;
    bool is_last = function->order.count == 1 || (!optimizes && *block == ir->last_block);
    if (current->ends_with_frame && !current->starts_with_frame)
      add_prologue(&(Site){function, *block, current->first, ir->global->position});
    if (current->ends_with_frame && (last == M_RETURN || last == M_TAIL_CALL))
      add_exit(function, *block, is_last && !frame->cleanup_list);
  }
}
