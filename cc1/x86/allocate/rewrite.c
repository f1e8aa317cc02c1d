// Puts the allocator's choices into the code: hard registers, slots as operands, and the moves that
// carry each bundle from one place to the next.
#include "cc1/x86/allocate/allocator.h"

#include "cc1/ir/sort.h"

// ---- Slots as operands ----

static bool can_fold_source(const Machine *machine, Role role) {
  if (role == last_source(machine) && !(role == FIRST && machine_has(machine, MACHINE_TIED)))
    return machine_has(machine, MACHINE_FOLDS) ||
           (role == FIRST && machine_has(machine, MACHINE_FOLDS_FIRST));
  bool can_swap = machine_has(machine, MACHINE_COMMUTES) && machine_has(machine, MACHINE_FOLDS) &&
                  machine->registers[SECOND];
  return role == FIRST && (can_swap || machine_has(machine, MACHINE_FOLDS_FIRST));
}

bool can_fold(const Allocator *allocator, const Bundle *bundle, Use use) {
  const Machine *machine = instruction_of_use(allocator, use);
  const Machine *recipe = bundle->recipe ? machine_at(allocator->function, bundle->recipe) : NULL;
  if (machine == recipe)
    return true;
  if (machine->memory != NOT_IN_MEMORY || allocator->has_folded[use.index])
    return false;
  if (is_copy(machine))
    return true;
  if (recipe && (recipe->opcode != M_MOVE || recipe->memory != FIRST))
    return false;
  bool fills_slot = ir_size(machine->type) == ir_size(bundle->type);
  switch (use.roles) {
  case 1 << RESULT:
    return machine->opcode == M_MOVE && fills_slot && fits_int32(machine->immediate);
  case 1 << RESULT | 1 << SECOND:
    return machine_has(machine, MACHINE_STORES) && machine_has(machine, MACHINE_COMMUTES) &&
           fills_slot;
  case 1 << RESULT | 1 << FIRST:
    return machine_has(machine, MACHINE_STORES) && fills_slot;
  case 1 << FIRST:
  case 1 << SECOND:
    return can_fold_source(machine, floor_log2(use.roles)) &&
           operand_size(machine, floor_log2(use.roles)) <=
               ir_size(recipe ? recipe->type : bundle->type);
  default:
    return false;
  }
}

typedef struct {
  Value slot;
  Point free_from;
} SharedSlot;

typedef struct {
  Allocator *allocator;
  MachineFunction *function;
  MoveVector moves;
  Vector(SharedSlot) slots;
} Rewriter;

// Bundles whose lives do not overlap share a slot.
static Address slot_of(Rewriter *rewriter, Bundle *bundle) {
  enum { MOST_TRIED = 48 };
  IrFunction *ir = rewriter->function->ir;
  for (uint32_t i = rewriter->slots.count, tried = 0;
       !bundle->slot && i-- && tried++ < MOST_TRIED;) {
    SharedSlot *shared = &rewriter->slots.items[i];
    if (shared->free_from <= bundle->ranges.items[0].from &&
        slot_at(ir, shared->slot)->size == ir_size(bundle->type)) {
      bundle->slot = shared->slot;
      shared->free_from = vector_last(&bundle->ranges).to;
    }
  }
  if (!bundle->slot) {
    bundle->slot = new_spill_slot(rewriter->function, bundle->type);
    scratch_push(&rewriter->slots, (SharedSlot){bundle->slot, vector_last(&bundle->ranges).to});
  }
  return slot_address(ir, bundle->slot);
}

static Machine reload(Rewriter *rewriter, Bundle *bundle, IrType type, Register to) {
  if (!bundle->recipe)
    return machine_load(type, to, slot_of(rewriter, bundle));
  Machine recipe = *machine_at(rewriter->function, bundle->recipe);
  recipe.registers[RESULT] = to;
  recipe.position = 0;
  return recipe;
}

static void fold(Rewriter *rewriter, Machine *machine, Bundle *bundle, unsigned roles) {
  Register *registers = machine->registers;
  if (machine->opcode == M_MOVE && roles == 1 << FIRST) {
    Machine load =
        reload(rewriter, bundle,
               ir_size(machine->type) < ir_size(bundle->type) ? machine->type : bundle->type,
               registers[RESULT]);
    load.next = machine->next;
    load.previous = machine->previous;
    load.position = machine->position;
    load.scope = machine->scope;
    *machine = load;
    return;
  }
  bool is_update = roles & 1 << RESULT;
  if (is_update ? roles & 1 << SECOND
                : roles == 1 << FIRST && registers[SECOND] &&
                      !machine_has(machine, MACHINE_FOLDS_FIRST)) {
    SWAP(registers[FIRST], registers[SECOND]);
    machine->condition = negate_code(machine->condition);
    roles ^= 1 << FIRST | 1 << SECOND;
  }
  if (machine->opcode == M_MOVE)
    machine->type = bundle->type;
  else if (is_update)
    registers[FIRST] = NO_REGISTER;
  Address address = bundle->recipe
                        ? (Address){machine_at(rewriter->function, bundle->recipe)->place}
                        : slot_of(rewriter, bundle);
  set_memory(machine, is_update ? RESULT : floor_log2(roles), address);
}

// ---- Adding the moves ----

static void insert_at(Rewriter *rewriter, Point point, Machine machine) {
  const Allocator *allocator = rewriter->allocator;
  uint32_t index = point / 2 + !allocator->ids[point / 2];
  index += machine_at(rewriter->function, allocator->ids[index])->opcode == M_END_BRANCH;
  MachineId before = allocator->ids[index];
  // Bindings are at the point where the next instruction reads, and so after these moves.
  for (MachineId previous; point % 2 == 0 &&
                           (previous = machine_at(rewriter->function, before)->previous) &&
                           machine_at(rewriter->function, previous)->opcode == M_BIND;)
    before = previous;
  insert_machine(rewriter->function, allocator->blocks[index], before, machine);
}

static void swap_registers(Rewriter *rewriter, Point point, IrType type, HardRegister a,
                           HardRegister b) {
  if (!uses_vector_register(type)) {
    insert_at(rewriter, point, machine_of(M_EXCHANGE, IR_I64, a, a, b));
    return;
  }
  // Three exclusive ors swap two registers with no third.
  IrType whole = ir_vector_of(IR_F32, MAX(ir_size(type), 16));
  for (int step = 0; step < 3; step++) {
    insert_at(rewriter, point, machine_of(M_FXOR, whole, a, a, b));
    SWAP(a, b);
  }
}

// The moves at one point take place all at once, so each waits until its target has been read. What
// is left then is cycles.
static void insert_register_moves(Rewriter *rewriter, Point point, RegisterSet targets,
                                  HardRegister *sources, IrType *types) {
  while (targets) {
    RegisterSet unread = 0;
    each_register (target, targets)
      unread |= REGISTER_BIT(sources[target]);
    each_register (target, targets & ~unread)
      insert_at(rewriter, point, machine_of(M_MOVE, types[target], target, sources[target], 0));
    if (targets & ~unread) {
      targets &= unread;
      continue;
    }
    HardRegister first = __builtin_ctzll(targets), source = sources[first];
    each_register (target, targets)
      if (sources[target] == first) {
        swap_registers(rewriter, point,
                       ir_size(types[target]) > ir_size(types[first]) ? types[target]
                                                                      : types[first],
                       first, source);
        sources[target] = source;
      }
    targets &= ~REGISTER_BIT(first) & ~(sources[source] == source ? REGISTER_BIT(source) : 0);
  }
}

static void insert_moves_at_point(Rewriter *rewriter, const uint64_t *keys, uint32_t count) {
  Point point = keys[0] >> 32;
  HardRegister sources[REGISTER_COUNT];
  IrType types[REGISTER_COUNT];
  RegisterSet targets = 0;
  for (uint32_t i = 0; i < count; i++) {
    const Move *move = &rewriter->moves.items[(uint32_t)keys[i]];
    if (!move->to) {
      insert_at(
          rewriter, point,
          machine_store(move->bundle->type, slot_of(rewriter, move->bundle), move->from->hard));
    } else if (move->from && move->from->hard != move->to->hard) {
      targets |= REGISTER_BIT(move->to->hard);
      sources[move->to->hard] = move->from->hard;
      types[move->to->hard] = move->bundle->type;
    }
  }
  insert_register_moves(rewriter, point, targets, sources, types);
  for (uint32_t i = 0; i < count; i++) {
    const Move *move = &rewriter->moves.items[(uint32_t)keys[i]];
    if (!move->from)
      insert_at(rewriter, point,
                reload(rewriter, move->bundle, move->bundle->type, move->to->hard));
  }
}

static void insert_moves(Rewriter *rewriter) {
  uint32_t count = rewriter->moves.count;
  uint64_t *keys = SCRATCH(uint64_t, count);
  for (uint32_t i = 0; i < count; i++)
    keys[i] = (uint64_t)rewriter->moves.items[i].point << 32 | i;
  sort_keys(keys, count);
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    while (end < count && keys[end] >> 32 == keys[first] >> 32)
      end++;
    insert_moves_at_point(rewriter, keys + first, end - first);
  }
}

// Returns whether the instruction is still needed.
static bool rewrite_instruction(Rewriter *rewriter, uint32_t index) {
  const Allocator *allocator = rewriter->allocator;
  Machine *machine = machine_at(rewriter->function, allocator->ids[index]);
  Register *registers = machine->registers;
  if (machine->opcode == M_UNDEFINED ||
      (machine->opcode == M_MOVE && is_virtual(registers[RESULT]) && is_virtual(registers[FIRST]) &&
       bundle_of(allocator, registers[RESULT]) == bundle_of(allocator, registers[FIRST])))
    return false;
  Bundle *in_slot = NULL;
  unsigned folded_roles = 0;
  for (Role role = RESULT; role < REGISTER_ROLES; role++) {
    if (!is_virtual(registers[role]))
      continue;
    Bundle *bundle = bundle_of(allocator, registers[role]);
    const LivePiece *piece = piece_at(bundle, read_point(index) + (role == RESULT));
    registers[role] = piece ? piece->hard : registers[role];
    folded_roles |= !piece << role;
    in_slot = piece ? in_slot : bundle;
  }
  if (in_slot && in_slot->recipe == allocator->ids[index])
    return false;
  if (in_slot)
    fold(rewriter, machine, in_slot, folded_roles);
  return true;
}

void rewrite_registers(Allocator *allocator) {
  MachineFunction *function = allocator->function;
  Rewriter rewriter = {allocator, function, find_moves(allocator)};
  IndexVector unneeded = {0};
  for (uint32_t index = 0; index < allocator->index_count; index++)
    if (allocator->ids[index] && !rewrite_instruction(&rewriter, index))
      scratch_push(&unneeded, index);
  insert_moves(&rewriter);
  vector_each (index, &unneeded)
    remove_machine(function, allocator->blocks[*index], allocator->ids[*index]);
}
