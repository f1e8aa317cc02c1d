// Follows the values of variables through the final code.
//
// The allocator says where a value is when it is bound to a variable. From there, a move copies it,
// any other write destroys a copy, and where paths join only what all of them agree on is left. So
// a variable outlives its value's last use, for as long as a copy happens to last.
#include "cc1/debug/annotator.h"

// Beyond this, a function's variables are known only within the block that binds them.
enum { MOST_ROUNDS = 12, LARGEST_TRACKED_SIZE = 16 };

// ---- Sets of holdings ----

Holdings *new_holdings(uint32_t capacity) {
  return arena_allocate(&scratch_arena, sizeof(Holdings) + capacity * sizeof(Holding));
}

void copy_holdings(Holdings *to, const Holdings *from) {
  memcpy(to, from, sizeof(Holdings) + from->count * sizeof(Holding));
}

#define each_holding(holding, holdings)                                                       \
  for (Holding *holding = (holdings)->items; holding < (holdings)->items + (holdings)->count; \
       holding++)

// Where the variable is in the set, or belongs.
static uint32_t index_of(const Holdings *holdings, uint32_t variable) {
  uint32_t index = holdings->count;
  while (index && holdings->items[index - 1].variable >= variable)
    index--;
  return index;
}

const Holding *find_holding(const Holdings *holdings, uint32_t variable) {
  uint32_t index = index_of(holdings, variable);
  return index < holdings->count && holdings->items[index].variable == variable
             ? &holdings->items[index]
             : NULL;
}

static bool is_anywhere(const Holding *holding) {
  return holding->registers || holding->slot_plus_one || holding->constant;
}

static void drop_lost(Holdings *holdings) {
  uint32_t kept = 0;
  each_holding (holding, holdings)
    if (is_anywhere(holding))
      holdings->items[kept++] = *holding;
  holdings->count = kept;
}

static void set_holding(Holdings *holdings, Holding holding) {
  Holding *place = &holdings->items[index_of(holdings, holding.variable)];
  Holding *end = holdings->items + holdings->count;
  if (place < end && place->variable == holding.variable) {
    *place = holding;
    if (!is_anywhere(place))
      drop_lost(holdings);
  } else if (is_anywhere(&holding) && holdings->count < MOST_HOLDINGS) {
    memmove(place + 1, place, (end - place) * sizeof *place);
    *place = holding;
    holdings->count++;
  }
}

// Returns whether `known` has changed.
static bool intersect(Holdings *known, const Holdings *other) {
  bool has_changed = other->outdated & ~known->outdated;
  known->outdated |= other->outdated;
  const Holding *match = other->items, *end = match + other->count;
  each_holding (holding, known) {
    while (match < end && match->variable < holding->variable)
      match++;
    Holding common = {.variable = holding->variable, .addend = holding->addend};
    if (match < end && match->variable == holding->variable && match->addend == holding->addend) {
      common.registers = holding->registers & match->registers;
      common.slot_plus_one =
          holding->slot_plus_one == match->slot_plus_one ? match->slot_plus_one : 0;
      common.constant = holding->constant == match->constant ? match->constant : 0;
    }
    has_changed |= memcmp(holding, &common, sizeof common) != 0;
    *holding = common;
  }
  drop_lost(known);
  return has_changed;
}

// ---- Bindings ----

// What no instruction can change. In the entry block, that includes where the parameters came.
static Holding fixed_holding(IrFunction *function, const Instruction *bind, bool is_at_entry) {
  Holding holding = {.variable = bind->bound.variable, .addend = (int32_t)bind->addend};
  Value value = resolve(function, bind->bound.value);
  while (trace_to_operand(function, &value, &holding.addend))
    continue;
  const Instruction *source = instruction_at(function, value);
  if (source->opcode == IR_PARAMETER) {
    const Piece *piece = &function->signature->parameters[source->index];
    holding.constant = !piece->hard && !piece->is_copy ? value : 0;
    holding.registers = piece->hard && is_at_entry ? REGISTER_BIT(piece->hard) : 0;
  } else if (source->opcode == IR_CONSTANT || source->opcode == IR_GLOBAL ||
             source->opcode == IR_SLOT) {
    holding.constant = value;
  }
  return holding;
}

static bool fills_variable(IrFunction *function, const Instruction *bind) {
  uint64_t size = size_of_variable(function, bind->bound.variable);
  Value value = resolve(function, bind->bound.value);
  return value && size <= ir_size(type_of_value(function, value)) && size <= LARGEST_TRACKED_SIZE;
}

static void bind_variable(Tracker *tracker, const Machine *machine) {
  IrFunction *function = tracker->function->ir;
  const Instruction *bind = bind_of(function, machine);
  const Binding *bindings = tracker->function->bindings;
  if (tracker->is_seeded[machine->immediate])
    return;
  Holding holding = {.variable = bind->bound.variable};
  tracker->current->outdated |= tracker->variables[holding.variable].outdated_bit;
  if (fills_variable(function, bind)) {
    holding = fixed_holding(function, bind, false);
    if (!holding.constant && bindings) {
      const Binding *binding = &bindings[machine->immediate];
      holding.registers = binding->hard ? REGISTER_BIT(binding->hard) : 0;
      holding.slot_plus_one = binding->slot_plus_one;
      holding.addend = binding->addend;
    }
  }
  set_holding(tracker->current, holding);
  tracker->has_changed = true;
}

// A variable ends when a statement outside its scope starts.
static void start_statement(Tracker *tracker, uint32_t scope) {
  if (scope == tracker->scope)
    return;
  tracker->scope = scope;
  const IrVariable *variables = tracker->function->ir->variables.items;
  each_holding (holding, tracker->current)
    if (!scope_contains(tracker->scopes, variables[holding->variable].scope, scope))
      *holding = (Holding){0};
  drop_lost(tracker->current);
  vector_each (variable, &tracker->watched)
    if (!scope_contains(tracker->scopes, variables[*variable].scope, scope))
      tracker->current->outdated &= ~tracker->variables[*variable].outdated_bit;
  tracker->has_changed = true;
}

static bool is_watched(const Tracker *tracker, uint32_t variable) {
  return tracker->variables[variable].outdated_bit || tracker->variables[variable].is_never_shown;
}

// A variable that is still in memory, or in pieces, is bound only where a store to it was left out.
static void find_watched(Tracker *tracker) {
  vector_each (bind, &tracker->function->ir->instructions) {
    if (bind->opcode != IR_BIND || !bind->bound.variable)
      continue;
    VariableNode *node = &tracker->variables[bind->bound.variable];
    if (is_watched(tracker, bind->bound.variable) || node->whole != bind->bound.variable ||
        !(node->slot_plus_one || node->next_piece))
      continue;
    node->is_never_shown = tracker->watched.count == 8 * sizeof node->outdated_bit;
    if (!node->is_never_shown) {
      node->outdated_bit = (uint64_t)1 << tracker->watched.count;
      scratch_push(&tracker->watched, bind->bound.variable);
    }
  }
}

// The parameters are in their registers from the first instruction on, even those never used.
static void seed_parameters(Tracker *tracker, Holdings *holdings) {
  IrFunction *function = tracker->function->ir;
  each_instruction (value, function, ENTRY_BLOCK) {
    const Instruction *bind = instruction_at(function, value);
    if (bind->opcode != IR_BIND)
      continue;
    if (!bind->bound.variable) // The first statement.
      break;
    const IrVariable *variable = &function->variables.items[bind->bound.variable];
    const SourceVariable *source = variable->declaration;
    if (variable->scope || !source->is_parameter || is_watched(tracker, bind->bound.variable))
      continue;
    Holding holding = {.variable = bind->bound.variable};
    if (fills_variable(function, bind))
      holding = fixed_holding(function, bind, true);
    else if (source->arrival && source->arrival->hard && !variable->size &&
             source->type->size <= LARGEST_TRACKED_SIZE)
      holding.registers = REGISTER_BIT(source->arrival->hard);
    tracker->is_seeded[value] = is_anywhere(&holding);
    set_holding(holdings, holding);
  }
}

// ---- Instructions ----

// One more than the number of the spill slot that is the operand; or 0. Other slots are not
// followed, as a store through any pointer may change them.
static uint32_t spill_slot_in(const Tracker *tracker, const Machine *machine) {
  return machine->memory != NOT_IN_MEMORY && machine->place.kind == PLACE_SLOT &&
                 tracker->function->ir->slots.items[machine->place.number].is_spill
             ? machine->place.number + 1
             : 0;
}

static RegisterSet written_registers(const Machine *machine) {
  const Implicit *implicit = implicit_registers(machine);
  RegisterSet written =
      REGISTER_BIT(machine->registers[RESULT]) | (implicit ? implicit->writes : 0);
  if (machine->opcode == M_EXCHANGE)
    written |= REGISTER_BIT(machine->registers[SECOND]);
  if (machine->opcode == M_LEAVE)
    written |= REGISTER_BIT(RBP);
  return written & ~REGISTER_BIT(NO_REGISTER);
}

static bool is_copied(const Tracker *tracker, const Machine *move, const Holding *holding,
                      uint32_t slot_plus_one) {
  bool is_source = move->memory == FIRST
                       ? slot_plus_one && slot_plus_one == holding->slot_plus_one
                       : holding->registers & REGISTER_BIT(move->registers[FIRST]);
  return is_source && !move->place.offset &&
         size_of_variable(tracker->function->ir, holding->variable) <= ir_size(move->type);
}

static void apply_writes(Tracker *tracker, const Machine *machine) {
  RegisterSet written = written_registers(machine);
  uint32_t slot_plus_one = spill_slot_in(tracker, machine);
  uint32_t written_slot = machine->memory == RESULT ? slot_plus_one : 0;
  if (!written && !written_slot)
    return;
  bool copies = machine->opcode == M_MOVE && !tracker->is_conditional, has_lost = false;
  each_holding (holding, tracker->current) {
    if (copies && is_copied(tracker, machine, holding, slot_plus_one)) {
      holding->registers |= written;
      holding->slot_plus_one = written_slot ? written_slot : holding->slot_plus_one;
    } else if (holding->registers & written ||
               (written_slot && holding->slot_plus_one == written_slot)) {
      holding->registers &= ~written;
      holding->slot_plus_one = holding->slot_plus_one == written_slot ? 0 : holding->slot_plus_one;
      has_lost |= !is_anywhere(holding);
    } else {
      continue;
    }
    tracker->has_changed = true;
  }
  if (has_lost)
    drop_lost(tracker->current);
}

void track_instruction(Tracker *tracker, const Machine *machine) {
  if (machine->opcode == M_LOCAL_JUMP || machine->opcode == M_LOCAL_LABEL)
    tracker->is_conditional = machine->opcode == M_LOCAL_JUMP;
  else if (machine->opcode != M_BIND)
    apply_writes(tracker, machine);
  else if (bind_of(tracker->function->ir, machine)->bound.variable)
    bind_variable(tracker, machine);
  else
    start_statement(tracker, machine->scope);
}

// ---- Blocks ----

void track_block(Tracker *tracker, BlockId block) {
  *tracker->current = (Holdings){.outdated = UINT64_MAX};
  if (tracker->at_block_start[block])
    copy_holdings(tracker->current, tracker->at_block_start[block]);
  tracker->scope = UINT32_MAX;
  tracker->is_conditional = false;
  tracker->has_changed = true;
}

// Returns whether the block has to be looked at again.
static bool flow_into(Tracker *tracker, BlockId block) {
  Holdings **known = &tracker->at_block_start[block];
  if (*known)
    return intersect(*known, tracker->current);
  copy_holdings(*known = new_holdings(tracker->current->count), tracker->current);
  return true;
}

// Returns whether anything was left to do.
static bool flow_once(Tracker *tracker, const IndexVector *order, bool *is_stale) {
  const MachineFunction *function = tracker->function;
  bool has_worked = false;
  vector_each (block, order) {
    if (!is_stale[*block])
      continue;
    is_stale[*block] = false;
    has_worked = true;
    track_block(tracker, *block);
    each_machine (id, function, *block)
      track_instruction(tracker, machine_at(function, id));
    each_successor (next, function->ir, *block)
      is_stale[*next] |= flow_into(tracker, *next);
  }
  return has_worked;
}

void start_tracking(Annotator *annotator) {
  const IrFunction *ir = annotator->ir;
  Tracker *tracker = &annotator->tracker;
  *tracker = (Tracker){annotator->function,
                       annotator->scopes,
                       annotator->variables,
                       .is_seeded = PER_VALUE(bool, ir),
                       .at_block_start = PER_BLOCK(Holdings *, ir),
                       .current = new_holdings(MOST_HOLDINGS)};
  find_watched(tracker);
  seed_parameters(tracker, tracker->current);
  bool *is_stale = PER_BLOCK(bool, ir);
  is_stale[ENTRY_BLOCK] = flow_into(tracker, ENTRY_BLOCK);
  IndexVector order = reverse_postorder(ir);
  for (int round = 0; round < MOST_ROUNDS; round++)
    if (!flow_once(tracker, &order, is_stale))
      return;
  vector_each (block, &order)
    if (*block != ENTRY_BLOCK)
      tracker->at_block_start[*block] = NULL;
}
