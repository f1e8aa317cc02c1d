// The dominator tree: a block dominates another if every path from the entry to it passes through.
#pragma once

#include "cc1/ir/cfg.h"

typedef struct {
  BlockId parent;                    // The nearest strict dominator.
  BlockId first_child, next_sibling; // In reverse postorder.
  uint32_t depth;
  uint32_t enter, size; // The subtree's place in a preorder walk of the tree.
  uint32_t order;       // The block's place in the reverse postorder.
} DominatorNode;

typedef struct {
  DominatorNode *nodes; // By block.
  IndexVector order;    // The reverse postorder.
  BlockId *preorder;    // Of the tree. A block comes after all its predecessors but back edges'.
} Dominators;

// Removes unreachable blocks first.
Dominators find_dominators(IrFunction *function);

// A block dominates itself.
static inline bool dominates(const Dominators *tree, BlockId above, BlockId below) {
  return tree->nodes[below].enter - tree->nodes[above].enter < tree->nodes[above].size;
}

// Either block may be 0, which gives the other.
BlockId common_dominator(const Dominators *tree, BlockId a, BlockId b);
