// Gives automatic objects their first values.
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"

static Access whole_access(const Place *place) {
  return (Access){.align_log2 = place->access.align_log2, .is_volatile = place->access.is_volatile};
}

void fill_with_zeros(Place whole, uint64_t offset, uint64_t size) {
  Place place = place_within(whole, offset, BASIC_TYPE(CHAR));
  if (size)
    build_fill(&builder, address_of(&place), number(IR_I8, 0), number(IR_I64, (int64_t)size),
               whole_access(&place));
}

// Copies `length` bytes of a constant to the start of `size` bytes, and clears the rest.
static void copy_constant(Place place, uint64_t size, Global *constant, uint64_t length) {
  Access access = whole_access(&place);
  access.align_log2 = MIN(access.align_log2, constant->align_log2);
  length = MIN(length, size);
  if (length)
    build_copy(&builder, address_of(&place), global_value(builder.function, constant),
               number(IR_I64, (int64_t)length), access);
  fill_with_zeros(place, length, size - length);
}

void lower_into(const Place *place, Expr *value, Position position) {
  bool is_direct = value->kind == EXPR_CALL && stays_in_memory(place->type) &&
                   !place->access.is_volatile &&
                   (1u << place->access.align_log2) >= place->type->alignment;
  if (is_direct) {
    lower_call(value, place);
    return;
  }
  Operand operand = lower(value);
  builder.position = position;
  store(place, operand);
}

static void store_part(const Declaration *variable, Place whole, const Part *part) {
  Expr *value = part->value;
  builder.position = variable->position;
  if (!value) {
    fill_with_zeros(whole, part->offset, part->size);
    return;
  }
  // Nothing else can see the object yet, so even an atomic one takes a plain store.
  Place place = place_within(whole, part->offset, value->type->unqualified);
  place.bit_field = part->bit_field;
  if (value->kind == EXPR_STRING)
    copy_constant(place, part->size, global_for_string(value), value->text.length);
  else
    lower_into(
        &place, value,
        position_of_store(value, is_scalar(variable->type) ? variable : NULL, variable->position));
}

// Returns false if the initialiser is not simply one value for each lane.
static bool build_from_lanes(const Place *place, const Initializer *initializer) {
  IrType type = ir_type_of(place->type);
  if (!ir_is_vector(type) || initializer->image.count)
    return false;
  vector_each (part, &initializer->parts)
    if (!part->value || is_vector(part->value->type))
      return false;
  Value vector = zero_value(builder.function, type);
  vector_each (part, &initializer->parts)
    vector = build_insert(&builder, vector, lower_scalar(part->value), part->offset / part->size);
  store(place, (Operand){.value = vector});
  return true;
}

void fill_variable(Declaration *variable, uint8_t byte) {
  Place place = place_of_variable(variable);
  build_fill(&builder, place.address, number(IR_I8, (int8_t)byte),
             lower_scalar(make_size_of(variable->type, variable->position)), whole_access(&place));
}

void initialize(Declaration *variable) {
  const Initializer *initializer = variable->initializer;
  Place place = place_of_variable(variable);
  Type *type = variable->type;
  if (type->has_variable_size) {
    fill_variable(variable, 0);
    return;
  }
  if (is_vector(type) && build_from_lanes(&place, initializer))
    return;
  if (initializer->image.count)
    copy_constant(place, type->size, global_for_image(initializer, type->alignment),
                  initializer->image.count);
  else if (initializer->needs_zeroing)
    fill_with_zeros(place, 0, type->size);
  vector_each (part, &initializer->parts)
    store_part(variable, place, part);
}
