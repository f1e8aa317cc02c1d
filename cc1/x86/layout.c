// Puts the blocks in order, so that the likelier way out of each is to fall through.
//
// As in Pettis and Hansen (1990), blocks are joined into chains along the most travelled edges.
#include "cc1/x86/layout.h"

#include "cc1/code_options.h"
#include "cc1/ir/sort.h"

#define COLD_FREQUENCY 0.004f

enum { LONGEST_REPEATED_TAIL = 8 };

static float frequency_of(const MachineFunction *function, BlockId block) {
  return block_at(function->ir, block)->frequency;
}

static bool only_jumps(const MachineFunction *function, BlockId block, bool optimizes) {
  MachineId id = function->blocks[block].first;
  while (machine_at(function, id)->opcode == M_BIND)
    id = machine_at(function, id)->next;
  // Without optimising, a jump of the source stays, for a debugger to stop at.
  return block != ENTRY_BLOCK && machine_at(function, id)->opcode == M_JUMP &&
         (optimizes || !machine_at(function, id)->position || block_at(function->ir, block)->label);
}

// In postorder, the target's own fate is known, except along a back edge; a loop's header stays.
static void forward_empty_blocks(MachineFunction *function, bool optimizes) {
  bool *must_stay = PER_BLOCK(bool, function->ir);
  for (uint32_t i = function->order.count; i--;) {
    BlockId block = function->order.items[i];
    if (must_stay[block] || !only_jumps(function, block, optimizes))
      continue;
    BlockId target = final_target(function, block, 0);
    must_stay[target] = true;
    function->blocks[block].forwarded_to = target == block ? 0 : target;
  }
}

bool is_repeated_tail(const MachineFunction *function, BlockId block) {
  MachineOpcode last = machine_at(function, function->blocks[block].last)->opcode;
  if (!code_options.level || (last != M_INDIRECT_JUMP && last != M_RETURN))
    return false;
  unsigned length = 0, longest = last == M_RETURN ? 2 : LONGEST_REPEATED_TAIL;
  each_machine (id, function, block) {
    MachineOpcode opcode = machine_at(function, id)->opcode;
    length += opcode != M_BIND;
    if (length > longest || (opcode >= M_DIRECTIVE && opcode <= M_TIED_ASM))
      return false;
  }
  return true;
}

typedef struct {
  BlockId next, previous;
  BlockId other_end; // Of the chain, for its first and last blocks.
} Link;

typedef struct {
  BlockId from, to;
} Edge;

// Critical edges have been split, so an edge runs as often as one of its ends.
static float edge_weight(const MachineFunction *function, BlockId from, uint32_t index) {
  BlockId to = successor_of(function->ir, from, index),
          target = final_target(function, from, index);
  if (successor_count(function->ir, from) == 1) // Falling through here saves a whole instruction.
    return is_repeated_tail(function, target) ? 0 : 1.001f * frequency_of(function, from);
  return MIN(frequency_of(function, from), frequency_of(function, to));
}

// A loop's back edge is taken anyway if it ends in a test, and falling through it would put the
// entry in the middle.
static bool may_fall_through(const MachineFunction *function, const LoopForest *loops, BlockId from,
                             BlockId to) {
  Opcode terminator = terminator_of(function->ir, from)->opcode;
  const Loop *loop = loop_of(loops, to);
  bool is_back_edge = loop && loop->header == to && loop_contains(loops, loop, from);
  if (frequency_of(function, to) < COLD_FREQUENCY && frequency_of(function, from) >= COLD_FREQUENCY)
    return false;
  if (is_back_edge)
    return terminator == IR_JUMP &&
           (terminator_of(function->ir, to)->opcode >= IR_TABLE_JUMP ||
            frequency_of(function, from) > 0.2f * frequency_of(function, to));
  return terminator <= IR_BRANCH;
}

static Link *build_chains(const MachineFunction *function, const LoopForest *loops) {
  Link *links = PER_BLOCK(Link, function->ir);
  Vector(Edge) edges = {0};
  Vector(uint64_t) keys = {0};
  vector_each (block, &function->order) {
    links[*block].other_end = *block;
    for (uint32_t i = 0; i < MIN(successor_count(function->ir, *block), 2); i++) {
      BlockId to = final_target(function, *block, i);
      if (function->blocks[*block].forwarded_to || !may_fall_through(function, loops, *block, to))
        continue;
      scratch_push(&keys, weight_key(edge_weight(function, *block, i)) | ~edges.count);
      scratch_push(&edges, (Edge){*block, to});
    }
  }
  sort_keys(keys.items, keys.count);
  for (uint32_t i = keys.count; i--;) {
    Edge edge = edges.items[~(uint32_t)keys.items[i]];
    if (links[edge.from].next || links[edge.to].previous || links[edge.from].other_end == edge.to)
      continue;
    BlockId first = links[edge.from].other_end, last = links[edge.to].other_end;
    links[edge.from].next = edge.to;
    links[edge.to].previous = edge.from;
    links[first].other_end = last;
    links[last].other_end = first;
  }
  return links;
}

// Chains follow the order in which control first reaches them, with the cold ones last.
static IndexVector order_by_frequency(const MachineFunction *function, const LoopForest *loops) {
  const Link *links = build_chains(function, loops);
  bool *is_placed = PER_BLOCK(bool, function->ir);
  IndexVector order = {0};
  for (int takes_cold = 0; takes_cold < 2; takes_cold++)
    vector_each (block, &function->order) {
      if (is_placed[*block] || function->blocks[*block].forwarded_to ||
          (!takes_cold && frequency_of(function, *block) < COLD_FREQUENCY))
        continue;
      BlockId member = *block;
      while (links[member].previous)
        member = links[member].previous;
      for (; member; member = links[member].next) {
        is_placed[member] = true;
        scratch_push(&order, member);
      }
    }
  return order;
}

// The top of a busy loop is aligned, so that its first instructions are fetched together.
static void align_loops(MachineFunction *function, const LoopForest *loops) {
  bool *is_seen = PER_BLOCK(bool, function->ir);
  BlockId previous = ENTRY_BLOCK;
  vector_each (block, &function->order) {
    const Loop *loop = loop_of(loops, *block);
    if (loop && !is_seen[loop->header] && !loop->has_inner_loop &&
        frequency_of(function, *block) >= 2 &&
        frequency_of(function, *block) > 3 * frequency_of(function, previous))
      function->blocks[*block].align_log2 = 4;
    if (loop)
      is_seen[loop->header] = true;
    previous = *block;
  }
}

static void mark_jump_targets(MachineFunction *function) {
  for (uint32_t i = 0; i < function->order.count; i++) {
    BlockId block = function->order.items[i],
            next = i + 1 < function->order.count ? function->order.items[i + 1] : 0;
    const Machine *last = machine_at(function, function->blocks[block].last);
    bool falls_through =
        last->opcode == M_JUMP || (last->opcode == M_BRANCH && last->condition < CC_E_AND_NP);
    for (uint32_t index = 0; index < successor_count(function->ir, block); index++) {
      BlockId target = final_target(function, block, index);
      function->blocks[target].is_jumped_to |= target != next || !falls_through;
    }
  }
}

void lay_out_blocks(MachineFunction *function, const LoopForest *loops) {
  forward_empty_blocks(function, loops != NULL);
  if (loops) {
    function->order = order_by_frequency(function, loops);
    if (!code_options.for_size)
      align_loops(function, loops);
  } else {
    function->order.count = 0;
    each_block (block, function->ir)
      if (!function->blocks[block].forwarded_to)
        function->order.items[function->order.count++] = block;
  }
  mark_jump_targets(function);
}
