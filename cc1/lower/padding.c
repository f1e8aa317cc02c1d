// __builtin_clear_padding: zeroes the bits of an object that are no part of its value.
#include "cc1/lower/lowering.h"

// Sets the bits of `mask` that belong to the value of an object at its start.
static void mark_value_bits(uint8_t *mask, const Type *type) {
  if (is_array(type) || is_complex(type)) {
    for (uint64_t done = 0; done < type->size; done += type->base->size)
      mark_value_bits(mask + done, type->base);
  } else if (!is_record(type)) {
    memset(mask, 0xff, is_floating(type) && scalar_ir_type(type) == IR_F80 ? 10 : type->size);
  }
  for (uint32_t index = 0; is_record(type) && index < type->tag->count; index++) {
    const Member *member = &type->tag->members[index];
    if (!member->is_bit_field)
      mark_value_bits(mask + member->offset, member->type);
    for (unsigned bit = 0; member->name && bit < member->bit_width; bit++)
      mask[member->offset + (member->bit_offset + bit) / 8] |= 1 << (member->bit_offset + bit) % 8;
  }
}

void clear_padding(Place place) {
  uint64_t size = place.type->size;
  uint8_t *mask = arena_allocate(&tree_arena, size + 1);
  mark_value_bits(mask, place.type);
  for (uint64_t offset = 0, run; offset < size; offset += run) {
    for (run = 1; !mask[offset] && offset + run < size && !mask[offset + run];)
      run++;
    if (!mask[offset]) {
      fill_with_zeros(place, offset, run);
    } else if (mask[offset] != 0xff) {
      Place byte = place_within(place, offset, BASIC_TYPE(CHAR));
      store_bytes(&byte, 1,
                  build_with_integer(&builder, IR_AND, load_bytes(&byte, 1, IR_I32), mask[offset]));
    }
  }
}
