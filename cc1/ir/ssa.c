// Making SSA form, after Cytron and others (1991).
//
// In SSA form each value has one definition. Where two assignments of a variable meet, a phi picks
// the one from the way that was taken. Phis go on the dominance frontiers of the assignments, and
// one walk down the dominator tree then renames every read to the nearest assignment above it.
#include "cc1/ir/ssa.h"

#include "cc1/ir/dominators.h"

enum { ROOM_TO_GROW = 64 };

uint32_t add_variable(Variables *variables, Variable variable) {
  scratch_push(&variables->variables, variable);
  return variables->variables.count - 1;
}

void add_member(Variables *variables, Value value, uint32_t variable) {
  if (value >= variables->memberships.count)
    scratch_resize(&variables->memberships, value + ROOM_TO_GROW);
  variables->memberships.items[value] = variable + 1;
}

typedef struct {
  IndexVector assigning_blocks;
  BlockId top; // Dominates every read and assignment.
  bool is_read_across_blocks;
  bool is_top_assigned_first;
  Value current; // While renaming: what it holds at this point of the walk.
} Tracking;

// An assignment in `block` hides the variable's earlier value until the walk leaves that subtree.
typedef struct {
  uint32_t variable;
  Value hidden;
  BlockId block;
} Shadow;

typedef struct {
  IrFunction *function;
  Variables variables;
  Dominators dominators;
  Tracking *tracking;
  Value first_new_phi;
  uint32_t *edge_indexes; // By block: its place among the predecessors of its first successor.
  Vector(Shadow) shadows;
} Renamer;

// ---- Placing phis ----

static void note_access(Renamer *renamer, Value member, BlockId block, bool is_assignment) {
  uint32_t membership = membership_of(&renamer->variables, member);
  if (!membership)
    return;
  Tracking *tracking = &renamer->tracking[membership - 1];
  bool is_assigned_here =
      tracking->assigning_blocks.count && vector_last(&tracking->assigning_blocks) == block;
  BlockId top = common_dominator(&renamer->dominators, tracking->top, block);
  if (top != tracking->top)
    tracking->is_top_assigned_first = !tracking->top && is_assignment;
  tracking->top = top;
  if (is_assignment && !is_assigned_here)
    scratch_push(&tracking->assigning_blocks, block);
  tracking->is_read_across_blocks |= !is_assignment && !is_assigned_here;
}

static uint32_t edge_index(const Renamer *renamer, BlockId from, BlockId to) {
  bool is_first = successor_of(renamer->function, from, 0) == to;
  return is_first ? renamer->edge_indexes[from] : predecessor_index(renamer->function, to, from);
}

static void find_accesses(Renamer *renamer) {
  IrFunction *function = renamer->function;
  vector_each (block, &renamer->dominators.order)
    for (uint32_t i = 0; i < predecessor_count(function, *block); i++)
      if (successor_of(function, predecessor_of(function, *block, i), 0) == *block)
        renamer->edge_indexes[predecessor_of(function, *block, i)] = i;
  vector_each (block, &renamer->dominators.order) {
    each_instruction (value, function, *block) {
      if (opcode_of(function, value) != IR_PHI)
        each_operand (operand, function, instruction_at(function, value))
          note_access(renamer, *operand, *block, false);
      note_access(renamer, value, *block, true);
    }
    each_successor (next, function, *block)
      each_phi (phi, function, *next)
        note_access(renamer, *operand_at(function, phi, edge_index(renamer, *block, *next)), *block,
                    false);
  }
}

// A block's frontier is where its dominance ends: the joins that it reaches but does not own.
static IndexVector *find_frontiers(const Renamer *renamer) {
  const IrFunction *function = renamer->function;
  const DominatorNode *nodes = renamer->dominators.nodes;
  IndexVector *frontiers = PER_BLOCK(IndexVector, function);
  vector_each (join, &renamer->dominators.order)
    each_predecessor (from, function, *join)
      for (BlockId block = *from; block != nodes[*join].parent; block = nodes[block].parent) {
        if (frontiers[block].count && vector_last(&frontiers[block]) == *join)
          break;
        scratch_push(&frontiers[block], *join);
      }
  return frontiers;
}

// A phi is itself an assignment, so it may call for more. None goes where the variable is not read.
static void place_phis(Renamer *renamer) {
  IrFunction *function = renamer->function;
  const IndexVector *frontiers = NULL;
  uint32_t *has_phi_for = PER_BLOCK(uint32_t, function);
  for (uint32_t i = 0; i < renamer->variables.variables.count; i++) {
    Variable variable = renamer->variables.variables.items[i];
    Tracking *tracking = &renamer->tracking[i];
    // No value comes around a loop to the top block if it is assigned there before any read.
    bool stays_below_top = !variable.may_be_unset || tracking->is_top_assigned_first;
    IndexVector *pending = &tracking->assigning_blocks;
    while (tracking->is_read_across_blocks && pending->count) {
      frontiers = frontiers ? frontiers : find_frontiers(renamer);
      const IndexVector *frontier = &frontiers[vector_pop(pending)];
      vector_each (join, frontier) {
        bool is_below_top =
            *join != tracking->top && dominates(&renamer->dominators, tracking->top, *join);
        if (has_phi_for[*join] == i + 1 || (stays_below_top && !is_below_top))
          continue;
        has_phi_for[*join] = i + 1;
        add_member(&renamer->variables, add_phi(function, *join, variable.type), i);
        scratch_push(pending, *join);
      }
    }
  }
}

// ---- Renaming ----

static Value current_value(Renamer *renamer, uint32_t variable) {
  Value current = renamer->tracking[variable].current;
  return current ? current
                 : undefined_value(renamer->function,
                                   renamer->variables.variables.items[variable].type);
}

static Value renamed(Renamer *renamer, Value value) {
  uint32_t membership = membership_of(&renamer->variables, value);
  return membership ? current_value(renamer, membership - 1) : resolve(renamer->function, value);
}

static void rename_operand(Renamer *renamer, Value user, uint32_t index, Value named) {
  Value value = renamed(renamer, named);
  *operand_at(renamer->function, user, index) = value;
}

static void assign(Renamer *renamer, uint32_t variable, Value value, Value place) {
  IrFunction *function = renamer->function;
  BlockId block = instruction_at(function, place)->block;
  scratch_push(&renamer->shadows, (Shadow){variable, renamer->tracking[variable].current, block});
  renamer->tracking[variable].current = value;
  uint32_t described = renamer->variables.variables.items[variable].described;
  if (described) {
    Builder builder = builder_before(
        function, opcode_of(function, place) == IR_PHI ? first_after_phis(function, block) : place);
    build_instruction(&builder, (Instruction){IR_BIND, .bound = {value, described}});
  }
}

// With no phis made for a binding's sake, the variable's value is certain only within its block.
static void rename_binding(Renamer *renamer, Instruction *bind) {
  IrFunction *function = renamer->function;
  uint32_t membership = membership_of(&renamer->variables, resolve(function, bind->bound.value));
  if (!membership)
    return;
  Value current = renamer->tracking[membership - 1].current;
  bind->bound.value = instruction_at(function, current)->block == bind->block ? current : 0;
}

static void rename_instruction(Renamer *renamer, Value value) {
  IrFunction *function = renamer->function;
  Opcode opcode = opcode_of(function, value);
  if (opcode != IR_PHI) // Its operands are read at the ends of the predecessors.
    for (uint32_t i = 0; i < count_operands(instruction_at(function, value)); i++)
      rename_operand(renamer, value, i, *operand_at(function, value, i));
  Instruction *instruction = instruction_at(function, value);
  if (opcode == IR_BIND && value < renamer->first_new_phi)
    rename_binding(renamer, instruction);
  Value result = opcode == IR_COPY ? instruction->operands[0] : value;
  if (membership_of(&renamer->variables, value))
    assign(renamer, membership_of(&renamer->variables, value) - 1, result, value);
  if (opcode == IR_COPY)
    replace_value(function, value, result);
}

static void rename_block(Renamer *renamer, BlockId block) {
  IrFunction *function = renamer->function;
  while (renamer->shadows.count &&
         !dominates(&renamer->dominators, vector_last(&renamer->shadows).block, block)) {
    Shadow shadow = vector_pop(&renamer->shadows);
    renamer->tracking[shadow.variable].current = shadow.hidden;
  }
  each_instruction (value, function, block)
    rename_instruction(renamer, value);
  each_successor (next, function, block) {
    uint32_t index = has_phis(function, *next) ? edge_index(renamer, block, *next) : 0;
    each_phi (phi, function, *next)
      rename_operand(renamer, phi, index,
                     phi >= renamer->first_new_phi ? phi : *operand_at(function, phi, index));
  }
}

void make_ssa(IrFunction *function, const Variables *variables) {
  Renamer renamer = {function,
                     *variables,
                     find_dominators(function),
                     SCRATCH(Tracking, variables->variables.count),
                     function->instructions.count,
                     PER_BLOCK(uint32_t, function)};
  find_accesses(&renamer);
  place_phis(&renamer);
  for (uint32_t i = 0; i < renamer.dominators.order.count; i++)
    rename_block(&renamer, renamer.dominators.preorder[i]);
}
