// Gives static objects their bytes.
#include "cc1/lower/lowering.h"
#include "cc1/unit.h"

#include <stdlib.h>

static Global *global_for_target(const Expr *target) {
  return !target                              ? NULL
         : target->kind == EXPR_STRING        ? global_for_string(target)
         : target->kind == EXPR_LABEL_ADDRESS ? global_for_label(target->label)
                                              : global_for(target->declaration);
}

static int compare_offsets(const void *one, const void *other) {
  uint64_t a = ((const DataAddress *)one)->offset, b = ((const DataAddress *)other)->offset;
  return (a > b) - (a < b);
}

static uint8_t grouping_of(const Type *type) {
  while (type->base && !is_pointer(type))
    type = type->base;
  return MIN(is_record(type) ? type->alignment : type->size, 8);
}

static InitialData data_of(const Initializer *initializer, const Type *type) {
  uint32_t count = initializer->parts.count;
  DataAddress *addresses = NEW_ARRAY(DataAddress, count);
  bool is_sorted = true;
  for (uint32_t index = 0; index < count; index++) {
    const Part *part = &initializer->parts.items[index];
    addresses[index] =
        (DataAddress){part->offset, global_for_target(part->value->target),
                      global_for_target(part->value->origin), part->value->addend, part->size};
    is_sorted &= !index || part->offset > part[-1].offset;
  }
  if (!is_sorted)
    qsort(addresses, count, sizeof *addresses, compare_offsets);
  return (InitialData){(const uint8_t *)initializer->image.items, initializer->image.count,
                       addresses, count, grouping_of(type)};
}

void define_variable(Declaration *variable) {
  variable->is_defined = true;
  update_global(variable);
  Global *global = variable->global;
  const Initializer *initializer = variable->initializer;
  define_object(global, initializer ? initializer->size : variable->type->size,
                initializer ? data_of(initializer, variable->type)
                            : (InitialData){.element_size = 1});
}

Global *global_for_image(const Initializer *initializer, uint32_t alignment) {
  static unsigned count;
  Global *global = new_global(GLOBAL_OBJECT, text_of(format_string(".LI%u", count++)));
  global->binding = BINDING_LOCAL;
  global->is_read_only = true;
  global->align_log2 = floor_log2(alignment);
  uint64_t size = initializer->image.count;
  define_object(global, size,
                (InitialData){arena_copy(&permanent_arena, initializer->image.items, size), size,
                              .element_size = 1});
  return global;
}
