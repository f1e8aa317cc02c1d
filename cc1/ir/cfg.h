// Walking and editing the graph of blocks.
#pragma once

#include "cc1/ir/build.h"
#include "cc1/ir/scratch.h"

// The blocks that can be reached, each before its successors except along the back edges of loops.
IndexVector reverse_postorder(const IrFunction *function);

// Returns the reverse postorder of what is left.
IndexVector remove_unreachable_blocks(IrFunction *function);

// Where `block` is in a list of edges, or UINT32_MAX.
uint32_t find_block(const IndexVector *list, BlockId block);

static inline bool has_edge(const IrFunction *function, BlockId from, BlockId to) {
  const IndexVector *out = &block_at(function, from)->successors;
  const IndexVector *in = &block_at(function, to)->predecessors;
  return (out->count < in->count ? find_block(out, to) : find_block(in, from)) != UINT32_MAX;
}

static inline uint32_t predecessor_count(const IrFunction *function, BlockId block) {
  return block_at(function, block)->predecessors.count;
}

static inline uint32_t successor_count(const IrFunction *function, BlockId block) {
  return block_at(function, block)->successors.count;
}

static inline BlockId predecessor_of(const IrFunction *function, BlockId block, uint32_t index) {
  return block_at(function, block)->predecessors.items[index];
}

static inline uint32_t predecessor_index(const IrFunction *function, BlockId block, BlockId from) {
  return find_block(&block_at(function, block)->predecessors, from);
}

static inline bool has_phis(const IrFunction *function, BlockId block) {
  return opcode_of(function, block_at(function, block)->first) == IR_PHI;
}

// The operand that a phi takes from a predecessor of its block.
Value *phi_operand(const IrFunction *function, Value phi, BlockId from);

// A phi at the top of `block`, with a zero for each predecessor.
Value add_phi(IrFunction *function, BlockId block, IrType type);

Value first_after_phis(const IrFunction *function, BlockId block);

// The first instruction after the phis and bindings.
Value first_action(const IrFunction *function, BlockId block);

// Adds an edge on which the phis of `to` take what they take from `model`.
void add_edge_like(IrFunction *function, BlockId from, BlockId to, BlockId model);

// Drops `from` from the predecessors of `block`, and its operand from the phis.
void remove_predecessor(IrFunction *function, BlockId block, BlockId from);

// Removes every edge out of a block, and leaves its terminator to the caller.
void detach_successors(IrFunction *function, BlockId block);

// Whether each phi of `block` takes the same value from both predecessors.
bool phis_agree(IrFunction *function, BlockId block, BlockId a, BlockId b);

// Makes the block end in a jump to `target`, which is one of its successors.
void keep_only_successor(IrFunction *function, BlockId block, BlockId target);

// Makes a block that returns jump to `target` instead. The caller gives the phis their operand.
void turn_return_into_jump(IrFunction *function, BlockId block, BlockId target);

// Points an edge at another block, which is not yet a successor. The caller gives the phis of
// `new_target` their operand.
void redirect_edge(IrFunction *function, BlockId from, BlockId old_target, BlockId new_target);

// Puts a new block on an edge, and returns it.
BlockId split_edge(IrFunction *function, BlockId from, BlockId to);

// Splits each edge from a block with several successors to one with several predecessors or with
// phis; or, with `only_to_phis`, just the latter.
void split_critical_edges(IrFunction *function, bool only_to_phis);

// Moves `value`, all after it and the outgoing edges to a new block, which it returns. The old
// block is left without a terminator.
BlockId split_block_before(IrFunction *function, Value value);

// Hands every outgoing edge of one block to another that has none.
void move_successors(IrFunction *function, BlockId from, BlockId to);

// Makes a new block after `after` the builder's place.
BlockId continue_in_new_block(Builder *builder, BlockId after);

// How many operands name each value.
uint32_t *count_uses(const IrFunction *function);
