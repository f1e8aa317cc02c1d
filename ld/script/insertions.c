// INSERT: putting a script's statements before or after a section of the default layout.
#include "ld/link.h"

// The statements as a ring, so that each INSERT costs only its own length. The first link holds no
// statement.
typedef struct {
  Statement *statement;
  uint32_t previous, next;
} RingLink;

typedef struct {
  Vector(RingLink) links;
  NameTable section_names;
  IndexVector section_links; // For each name.
} Ring;

static void insert_before(Ring *ring, uint32_t next, Statements statements) {
  vector_each (statement, &statements) {
    uint32_t previous = ring->links.items[next].previous, added = ring->links.count;
    vector_push(&ring->links, (RingLink){*statement, previous, next});
    ring->links.items[previous].next = ring->links.items[next].previous = added;
    if ((*statement)->kind == STATEMENT_SECTION &&
        name_table_intern(&ring->section_names, text_of((*statement)->section->name)) ==
            ring->section_links.count)
      vector_push(&ring->section_links, added);
  }
}

void apply_insertions(Link *link) {
  Script *script = &link->script;
  Ring ring = {0};
  vector_resize(&ring.links, 1);
  insert_before(&ring, 0, script->statements);
  vector_each (insertion, &script->insertions) {
    uint32_t name = name_table_find(&ring.section_names, text_of(insertion->section));
    if (name == NO_NAME)
      fatal("%s not found for insert", insertion->section);
    uint32_t place = ring.section_links.items[name];
    insert_before(&ring, insertion->is_after ? ring.links.items[place].next : place,
                  insertion->statements);
    vector_each (statement, &insertion->statements)
      declare_script_symbols(link, *statement);
  }
  script->statements = (Statements){0};
  for (uint32_t i = ring.links.items[0].next; i; i = ring.links.items[i].next)
    vector_push_in(&permanent_arena, &script->statements, ring.links.items[i].statement);
}
