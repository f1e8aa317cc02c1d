// Finds dominators by the Semi-NCA method (Georgiadis, 2005), in near-linear time.
//
// Blocks are numbered in depth-first order. A block's semidominator is the earliest block from
// which a path of later blocks leads to it. Its dominator is then the nearest ancestor that is no
// later than the semidominator.
#include "cc1/ir/dominators.h"

typedef struct {
  BlockId block;
  uint32_t parent, ancestor, semi, least_semi;
  uint32_t next_successor;
} Vertex;

static uint32_t number_blocks(const IrFunction *function, Vertex *vertices, uint32_t *numbers) {
  uint32_t count = numbers[ENTRY_BLOCK] = 1;
  vertices[1].block = ENTRY_BLOCK;
  for (uint32_t current = 1; current;) {
    Vertex *vertex = &vertices[current];
    if (vertex->next_successor == successor_count(function, vertex->block)) {
      current = vertex->parent;
      continue;
    }
    BlockId next = successor_of(function, vertex->block, vertex->next_successor++);
    if (!numbers[next]) {
      numbers[next] = ++count;
      vertices[count] = (Vertex){next, .parent = current, .ancestor = current};
      current = count;
    }
  }
  return count;
}

// The least semidominator on the path up from `start` through vertices later than `limit`.
static uint32_t least_semi_above(Vertex *vertices, uint32_t *path, uint32_t start, uint32_t limit) {
  if (start <= limit)
    return start;
  uint32_t length = 0;
  for (uint32_t at = start; vertices[at].ancestor > limit; at = vertices[at].ancestor)
    path[length++] = at;
  while (length) {
    Vertex *vertex = &vertices[path[--length]], *above = &vertices[vertex->ancestor];
    vertex->least_semi = MIN(vertex->least_semi, above->least_semi);
    vertex->ancestor = above->ancestor;
  }
  return vertices[start].least_semi;
}

static void find_parents(const IrFunction *function, DominatorNode *nodes) {
  Vertex *vertices = PER_BLOCK(Vertex, function);
  uint32_t *numbers = PER_BLOCK(uint32_t, function), *path = PER_BLOCK(uint32_t, function);
  uint32_t count = number_blocks(function, vertices, numbers);
  for (uint32_t i = count; i > 1; i--) {
    uint32_t semi = i;
    each_predecessor (from, function, vertices[i].block) {
      uint32_t candidate = least_semi_above(vertices, path, numbers[*from], i);
      semi = MIN(semi, candidate);
    }
    vertices[i].semi = vertices[i].least_semi = semi;
  }
  for (uint32_t i = 2; i <= count; i++) {
    Vertex *vertex = &vertices[i];
    while (vertex->parent > vertex->semi)
      vertex->parent = vertices[vertex->parent].parent;
    nodes[vertex->block].parent = vertices[vertex->parent].block;
  }
}

Dominators find_dominators(IrFunction *function) {
  Dominators tree = {PER_BLOCK(DominatorNode, function), remove_unreachable_blocks(function),
                     PER_BLOCK(BlockId, function)};
  DominatorNode *nodes = tree.nodes;
  find_parents(function, nodes);
  for (uint32_t i = tree.order.count; i--;) {
    DominatorNode *node = &nodes[tree.order.items[i]];
    node->order = i;
    node->size++;
    if (i) {
      nodes[node->parent].size += node->size;
      node->next_sibling = nodes[node->parent].first_child;
      nodes[node->parent].first_child = tree.order.items[i];
    }
  }
  vector_each (block, &tree.order) {
    uint32_t next = nodes[*block].enter;
    tree.preorder[next++] = *block;
    for (BlockId child = nodes[*block].first_child; child; child = nodes[child].next_sibling) {
      nodes[child].enter = next;
      nodes[child].depth = nodes[*block].depth + 1;
      next += nodes[child].size;
    }
  }
  return tree;
}

BlockId common_dominator(const Dominators *tree, BlockId a, BlockId b) {
  if (!a || !b)
    return a | b;
  while (!dominates(tree, a, b))
    a = tree->nodes[a].parent;
  return a;
}
