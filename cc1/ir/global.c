// Making globals, and what may be assumed about where they end up.
#include "cc1/ir/global.h"

#include "cc1/code_options.h"
#include "common/base/buffer.h"
#include "common/base/names.h"
#include "common/base/prefetch.h"

#include <pthread.h>

typedef struct {
  NameTable keys;
  GlobalVector globals;
} GlobalMap;

static GlobalVector all_globals;
static Global *new_labels;

Global *new_global(GlobalKind kind, Text name) {
  Global *global = NEW(Global);
  global->kind = kind;
  global->name = name;
  global->binding = BINDING_GLOBAL;
  vector_push(&all_globals, global);
  return global;
}

static Global *new_numbered_global(GlobalKind kind, const char prefix[static 3], uint32_t number) {
  char *name = memcpy(allocate(3 + LONGEST_NUMBER), prefix, 3);
  Global *global = new_global(kind, text_between(name, write_unsigned(name + 3, number)));
  global->binding = BINDING_LOCAL;
  global->is_defined = true;
  return global;
}

Global *string_global(Text bytes, unsigned element_size) {
  static GlobalMap maps[3];
  static uint32_t count;
  GlobalMap *map = &maps[floor_log2(element_size)];
  uint32_t number = name_table_intern(&map->keys, bytes);
  if (number < map->globals.count)
    return map->globals.items[number];

  const char *kept = arena_copy(&permanent_arena, bytes.bytes, bytes.length);
  map->keys.names.items[number].bytes = kept;
  Global *global = new_numbered_global(GLOBAL_STRING, ".LC", count++);
  global->is_read_only = true;
  global->size = bytes.length;
  global->align_log2 = floor_log2(element_size);
  global->data = (InitialData){(const uint8_t *)kept, bytes.length, .element_size = element_size};
  vector_push(&map->globals, global);
  return global;
}

Global *new_label_global(void) {
  static uint32_t count;
  Global *label = new_numbered_global(GLOBAL_LABEL, ".LL", count++);
  label->next_label = new_labels;
  return new_labels = label;
}

Global *take_new_labels(void) {
  Global *labels = new_labels;
  new_labels = NULL;
  return labels;
}

Global *runtime_function(const char *name) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static GlobalMap map;
  pthread_mutex_lock(&lock);
  uint32_t number = name_table_intern(&map.keys, text_of(name));
  if (number == map.globals.count) {
    Global *made = NEW(Global);
    made->kind = GLOBAL_FUNCTION;
    made->name = text_of(name);
    made->binding = BINDING_GLOBAL;
    vector_push(&map.globals, made);
  }
  Global *global = map.globals.items[number];
  pthread_mutex_unlock(&lock);
  return global;
}

void visit_globals(GlobalVisitor *visit, void *context) {
  enum { LOOK_AHEAD = 16, CACHE_LINE = 64 };
  for (uint32_t i = 0; i < all_globals.count; i++) {
    const char *later = (const char *)all_globals.items[MIN(i + LOOK_AHEAD, all_globals.count - 1)];
    for (size_t offset = 0; offset < sizeof(Global); offset += CACHE_LINE)
      prefetch(later + offset);
    visit(all_globals.items[i], context);
  }
}

bool binds_locally(const Global *global) {
  if (global->is_weak_reference || global->is_ifunc)
    return false;
  if (global->binding == BINDING_LOCAL)
    return true;
  bool is_here = global->is_defined && !global->is_inline_only;
  if (global->binding == BINDING_WEAK && !is_here) // Its address may be null.
    return false;
  return global->visibility != VISIBILITY_DEFAULT || (is_here && code_options.pic != PIC_LIBRARY);
}

bool may_be_far(const Global *global) {
  enum { LARGEST_NEAR_OBJECT = 64 * KIB };
  return code_options.code_model == MODEL_LARGE && global->kind == GLOBAL_OBJECT &&
         (!global->is_defined || global->alias_target || global->size > LARGEST_NEAR_OBJECT);
}

bool has_final_definition(const Global *global) {
  if (!global->is_defined || global->alias_target || global->binding >= BINDING_WEAK)
    return false;
  // Whatever replaces an inline function or a constant has to mean the same.
  return binds_locally(global) || !code_options.allows_interposition || global->is_inline ||
         global->is_inline_only || global->is_read_only;
}
