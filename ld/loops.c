// Parallel loops over the objects and the symbols of a link.
#include "ld/link.h"

enum { SYMBOLS_PER_TURN = 8 * SYMBOLS_PER_BLOCK };

typedef struct {
  Link *link;
  void (*visit_object)(Link *, InputFile *);
  void (*visit_symbol)(Link *, Symbol *);
} Visit;

static void visit_object(void *context, size_t index) {
  const Visit *visit = context;
  visit->visit_object(visit->link, visit->link->objects.items[index]);
}

void for_each_object(Link *link, void (*body)(Link *, InputFile *)) {
  // The linker's own object and the start files leave nothing to share out.
  bool worth_threads = is_large(link) && link->objects.count > 8;
  parallel_for(link->objects.count, worth_threads, visit_object,
               &(Visit){link, .visit_object = body});
}

static void visit_symbols(void *context, size_t turn) {
  const Visit *visit = context;
  size_t end = MIN((turn + 1) * SYMBOLS_PER_TURN, symbol_count(visit->link));
  for (size_t number = turn * SYMBOLS_PER_TURN; number < end; number++)
    visit->visit_symbol(visit->link, symbol_numbered(visit->link, number));
}

void for_each_symbol(Link *link, void (*body)(Link *, Symbol *)) {
  size_t turns = symbol_count(link) / SYMBOLS_PER_TURN + 1;
  parallel_for(turns, turns > 8, visit_symbols, &(Visit){link, .visit_symbol = body});
}
