// Turns each switch into a binary search over clusters of cases. A cluster is one of these:
//
// - A jump table, where cases are many and close together.
// - A test of one bit in a mask, where they span at most 64 values and have at most two targets.
// - A single range, tested by comparing.
#include "cc1/x86/legalize/legalize.h"

#include "cc1/code_options.h"

enum {
  FEWEST_TABLE_CASES = 5,
  FEWEST_MASK_CASES = 3,
  MOST_ENTRIES_PER_CASE = 10,
  MOST_MASKS = 2,
  LONGEST_CHAIN = 3
};

typedef enum { CLUSTER_RANGE, CLUSTER_TABLE, CLUSTER_MASKS } ClusterKind;

typedef struct {
  ClusterKind kind;
  const SwitchCase *first, *end;
} Cluster;

// What the comparisons so far have shown of the value.
typedef struct {
  int64_t least, greatest;
} Bounds;

typedef struct {
  Builder builder;
  Value value;
  const BlockId *targets; // By successor; the default is first.
  bool has_no_default;
  uint32_t *table_indexes; // By successor: its place in the current table's, plus one.
} Lowering;

static uint64_t span(const SwitchCase *first, const SwitchCase *last) {
  return (uint64_t)last->greatest - (uint64_t)first->least;
}

// Where the longest run that suits a table ends.
static const SwitchCase *table_end(const SwitchCase *first, const SwitchCase *end) {
  const SwitchCase *next = first + 1;
  while (next < end && span(first, next) < (uint64_t)(next - first + 4) * MOST_ENTRIES_PER_CASE)
    next++;
  return next;
}

static const SwitchCase *masks_end(const SwitchCase *first, const SwitchCase *end) {
  uint32_t other = first->successor;
  const SwitchCase *next = first + 1;
  for (; next < end && span(first, next) < 64; next++) {
    if (other == first->successor)
      other = next->successor;
    if (next->successor != first->successor && next->successor != other)
      break;
  }
  return next;
}

static Cluster next_cluster(const SwitchCase *first, const SwitchCase *end) {
  const SwitchCase *table = code_options.makes_jump_tables ? table_end(first, end) : first;
  const SwitchCase *masks = code_options.level ? masks_end(first, end) : first;
  if (masks - first >= FEWEST_MASK_CASES && (masks >= table || table - first < FEWEST_TABLE_CASES))
    return (Cluster){CLUSTER_MASKS, first, masks};
  if (table - first >= FEWEST_TABLE_CASES)
    return (Cluster){CLUSTER_TABLE, first, table};
  return (Cluster){CLUSTER_RANGE, first, first + 1};
}

static Value compare_with(Lowering *lowering, Condition condition, Value value, int64_t constant) {
  IrFunction *function = lowering->builder.function;
  return build_compare(&lowering->builder, condition, value,
                       integer_value(function, type_of_value(function, value), constant));
}

// Branches to `target` if the condition holds, and goes on in a new block otherwise.
static void leave_if(Lowering *lowering, Value condition, BlockId target, Expectation expectation) {
  BlockId from = lowering->builder.block, next = new_ir_block(lowering->builder.function);
  place_block_after(lowering->builder.function, next, from);
  build_branch(&lowering->builder, condition, target, next, expectation);
  lowering->builder.block = next;
}

// The value less `least`, as an IR_I64. Values outside the cluster go to `otherwise`.
static Value checked_index(Lowering *lowering, Bounds cluster, Bounds known, BlockId otherwise) {
  Value index = build_with_integer(&lowering->builder, IR_ADD, lowering->value,
                                   (int64_t)(0 - (uint64_t)cluster.least));
  bool is_covered = (known.least >= cluster.least && known.greatest <= cluster.greatest) ||
                    (lowering->has_no_default && otherwise == lowering->targets[0]);
  if (!is_covered)
    leave_if(lowering,
             compare_with(lowering, IF_ABOVE, index,
                          (int64_t)((uint64_t)cluster.greatest - (uint64_t)cluster.least)),
             otherwise, EXPECT_NOTHING);
  return build_resize(&lowering->builder, IR_I64, index, false);
}

static uint32_t table_successor(Lowering *lowering, BlockId block, uint32_t successor) {
  if (!lowering->table_indexes[successor]) {
    add_edge(lowering->builder.function, block, lowering->targets[successor]);
    lowering->table_indexes[successor] = successor_count(lowering->builder.function, block);
  }
  return lowering->table_indexes[successor] - 1;
}

// A few more entries may spare the subtraction, or the whole check.
static Bounds table_bounds(Cluster cluster, Bounds known) {
  Bounds bounds = {cluster.first->least, cluster.end[-1].greatest};
  uint64_t spare = MAX((uint64_t)(cluster.end - cluster.first), 4);
  if (bounds.least > 0 && (uint64_t)bounds.least <= spare && known.least <= 0)
    bounds.least = 0;
  if (known.least >= bounds.least && known.greatest > bounds.greatest &&
      (uint64_t)known.greatest - (uint64_t)bounds.greatest <= spare)
    bounds.greatest = known.greatest;
  return bounds;
}

static void lower_table(Lowering *lowering, Cluster cluster, Bounds known, BlockId otherwise) {
  Bounds bounds = table_bounds(cluster, known);
  Value index = checked_index(lowering, bounds, known, otherwise);
  uint32_t count = bounds.greatest - bounds.least + 1;
  JumpTable *table = allocate(sizeof *table + count * sizeof(uint32_t));
  table->count = count;
  BlockId block = lowering->builder.block;
  build_instruction(&lowering->builder,
                    (Instruction){IR_TABLE_JUMP, .operands = {index}, .table = table});
  const SwitchCase *item = cluster.first;
  for (uint32_t entry = 0; entry < count; entry++) {
    int64_t value = bounds.least + entry;
    item += item < cluster.end && value > item->greatest;
    bool is_case = item < cluster.end && value >= item->least;
    table->successors[entry] = table_successor(lowering, block, is_case ? item->successor : 0);
  }
  lowering->table_indexes[0] = 0;
  for (item = cluster.first; item < cluster.end; item++)
    lowering->table_indexes[item->successor] = 0;
}

static void lower_masks(Lowering *lowering, Cluster cluster, Bounds known, BlockId otherwise) {
  Builder *builder = &lowering->builder;
  Bounds bounds = {cluster.first->least, cluster.end[-1].greatest};
  if (bounds.least > 0 && bounds.greatest < 64 && known.least <= 0)
    bounds.least = 0;
  Value index = checked_index(lowering, bounds, known, otherwise);
  uint64_t masks[MOST_MASKS] = {0};
  uint32_t successors[MOST_MASKS] = {cluster.first->successor};
  for (const SwitchCase *item = cluster.first; item < cluster.end; item++) {
    bool is_other = item->successor != successors[0];
    successors[is_other] = item->successor;
    masks[is_other] |= (((uint64_t)2 << span(item, item)) - 1) << (item->least - bounds.least);
  }
  for (int i = 0; i < MOST_MASKS && masks[i]; i++) {
    Value shifted =
        build_binary(builder, IR_USHIFT_RIGHT,
                     integer_value(builder->function, IR_I64, (int64_t)masks[i]), index);
    leave_if(lowering, build_with_integer(builder, IR_AND, shifted, 1),
             lowering->targets[successors[i]], EXPECT_NOTHING);
  }
  build_jump(builder, lowering->targets[0]);
}

static void lower_range(Lowering *lowering, const SwitchCase *range, Bounds known,
                        BlockId otherwise) {
  BlockId target = lowering->targets[range->successor];
  if (range->least == range->greatest && known.least != known.greatest &&
      !(lowering->has_no_default && otherwise == lowering->targets[0])) {
    build_branch(&lowering->builder,
                 compare_with(lowering, IF_EQUAL, lowering->value, range->least), target, otherwise,
                 EXPECT_NOTHING);
    return;
  }
  checked_index(lowering, (Bounds){range->least, range->greatest}, known, otherwise);
  build_jump(&lowering->builder, target);
}

static BlockId new_block_here(Lowering *lowering) {
  BlockId block = new_ir_block(lowering->builder.function);
  place_block_after(lowering->builder.function, block, lowering->builder.block);
  return block;
}

static void lower_clusters(Lowering *lowering, const Cluster *clusters, uint32_t count,
                           Bounds known) {
  if (count > LONGEST_CHAIN) {
    uint32_t half = count / 2;
    int64_t pivot = clusters[half].first->least;
    BlockId upper = new_block_here(lowering);
    leave_if(lowering, compare_with(lowering, IF_GREATER_OR_EQUAL, lowering->value, pivot), upper,
             EXPECT_NOTHING);
    lower_clusters(lowering, clusters, half, (Bounds){known.least, pivot - 1});
    lowering->builder.block = upper;
    lower_clusters(lowering, clusters + half, count - half, (Bounds){pivot, known.greatest});
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    BlockId next = i + 1 < count ? new_block_here(lowering) : lowering->targets[0];
    if (clusters[i].kind == CLUSTER_RANGE)
      lower_range(lowering, clusters[i].first, known, next);
    else
      (clusters[i].kind == CLUSTER_TABLE ? lower_table : lower_masks)(
          lowering, clusters[i], count > 1 ? (Bounds){INT64_MIN, INT64_MAX} : known, next);
    lowering->builder.block = next;
  }
}

static Bounds bounds_of(const IrFunction *function, Value value) {
  const Instruction *instruction = instruction_at(function, value);
  int64_t mask;
  if (instruction->opcode == IR_ZERO_EXTEND)
    return (Bounds){0, (int64_t)ir_mask(type_of_value(function, instruction->operands[0]))};
  if (instruction->opcode == IR_AND &&
      is_integer_value(function, instruction->operands[1], &mask) && mask >= 0)
    return (Bounds){0, mask};
  return (Bounds){ir_least(instruction->type), ir_greatest(instruction->type)};
}

static void lower_switch(IrFunction *function, BlockId block) {
  Value terminator = block_at(function, block)->last;
  const SwitchCases *cases = instruction_at(function, terminator)->cases;
  uint32_t count = successor_count(function, block);
  BlockId *targets = SCRATCH(BlockId, count);
  Lowering lowering = {builder_before(function, terminator),
                       instruction_at(function, terminator)->operands[0], targets,
                       .table_indexes = SCRATCH(uint32_t, count)};
  Value in_default = first_action(function, successor_of(function, block, 0));
  lowering.has_no_default = opcode_of(function, in_default) == IR_UNREACHABLE;

  // A target may now be reached by several edges, and so must have no phis.
  for (uint32_t i = 0; i < count; i++) {
    targets[i] = successor_of(function, block, i);
    if (has_phis(function, targets[i]))
      targets[i] = split_edge(function, block, targets[i]);
    remove_predecessor(function, targets[i], block);
  }
  block_at(function, block)->successors.count = 0;
  delete_instruction(function, terminator);
  lowering.builder.before = 0;

  Vector(Cluster) clusters = {0};
  for (const SwitchCase *next = cases->items, *end = next + cases->count; next < end;
       next = vector_last(&clusters).end)
    scratch_push(&clusters, next_cluster(next, end));
  if (clusters.count)
    lower_clusters(&lowering, clusters.items, clusters.count, bounds_of(function, lowering.value));
  else
    build_jump(&lowering.builder, targets[0]);
}

bool lower_switches(IrFunction *function) {
  if (function->has_opcode[IR_SWITCH])
    each_block (block, function)
      if (terminator_of(function, block)->opcode == IR_SWITCH)
        lower_switch(function, block);
  return function->has_opcode[IR_SWITCH];
}
