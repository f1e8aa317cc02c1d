// Loads from a place, and stores to it, whatever its type.
#include "cc1/lower/lowering.h"

// ---- Runs of bytes, and bit-fields ----

static Access access_within(const Place *place, int64_t offset, Value *address) {
  Place part = *place;
  move_by(&part, offset);
  part.access.tag = (AliasTag){0};
  *address = part.address;
  return part.access;
}

Value load_bytes(const Place *place, unsigned size, IrType type) {
  Value whole = 0, address;
  for (unsigned done = 0, step; done < size; done += step) {
    step = 1u << floor_log2(size - done);
    Access access = access_within(place, done, &address);
    Value part = build_resize(
        &builder, type, build_load(&builder, ir_integer_of_size(step), address, access), false);
    whole = done ? build_binary(&builder, IR_OR, whole,
                                build_with_integer(&builder, IR_SHIFT_LEFT, part, 8 * done))
                 : part;
  }
  return whole;
}

void store_bytes(const Place *place, unsigned size, Value value) {
  Value address;
  for (unsigned done = 0, step; done < size; done += step) {
    step = 1u << floor_log2(size - done);
    Access access = access_within(place, done, &address);
    Value part = build_with_integer(&builder, IR_USHIFT_RIGHT, value, 8 * done);
    build_store(&builder, address, build_resize(&builder, ir_integer_of_size(step), part, false),
                access);
  }
}

// The bytes around a bit-field that are read and written whole.
typedef struct {
  Place place;
  unsigned size, shift;
  IrType type;
} Unit;

static Unit unit_of(const Place *place) {
  const Member *field = place->bit_field;
  Unit unit = {*place, field->unit_size, field->bit_offset + 8 * field->unit_lead};
  move_by(&unit.place, -(int64_t)field->unit_lead);
  if (!unit.size)
    unit.size = (field->bit_offset + field->bit_width + 7) / 8;
  if (unit.size > 16) {
    unsupported_at(builder.position, "a packed bit-field that spans more than 16 bytes");
    unit.size = 16;
  }
  unit.type = unit.size <= 4 ? IR_I32 : unit.size <= 8 ? IR_I64 : IR_I128;
  return unit;
}

static Value load_bit_field(const Place *place) {
  Unit unit = unit_of(place);
  unsigned width = place->bit_field->bit_width, bits = ir_bits(unit.type);
  bool is_unsigned = place->type->is_unsigned;
  Value value = load_bytes(&unit.place, unit.size, unit.type);
  if (is_unsigned) {
    value =
        extend_bits(build_with_integer(&builder, IR_USHIFT_RIGHT, value, unit.shift), width, true);
  } else {
    value = build_with_integer(&builder, IR_SHIFT_LEFT, value, bits - width - unit.shift);
    value = build_with_integer(&builder, IR_SSHIFT_RIGHT, value, bits - width);
  }
  return build_resize(&builder, scalar_ir_type(place->type), value, !is_unsigned);
}

static Value store_bit_field(const Place *place, Value value) {
  Unit unit = unit_of(place);
  unsigned width = place->bit_field->bit_width;
  Value bits = build_resize(&builder, unit.type, value, false);
  if (width < 8 * unit.size) {
    Uint128 hole = ~((((Uint128)1 << width) - 1) << unit.shift);
    Value others = build_binary(
        &builder, IR_AND, load_bytes(&unit.place, unit.size, unit.type),
        constant_value(builder.function, unit.type, integer_constant(unit.type, hole)));
    bits = build_with_integer(&builder, IR_SHIFT_LEFT, extend_bits(bits, width, true), unit.shift);
    bits = build_binary(&builder, IR_OR, others, bits);
  }
  store_bytes(&unit.place, unit.size, bits);
  return extend_bits(value, width, place->type->is_unsigned);
}

// ---- Loading and storing ----

Operand load(const Place *place) {
  Type *type = place->type;
  IrType ir_type = ir_type_of(type);
  if (UNLIKELY(type->qualifiers & QUALIFIER_ATOMIC) && !is_array(type))
    return load_atomically(place);
  if (UNLIKELY(place->bit_field))
    return (Operand){.value = load_bit_field(place)};
  if (LIKELY(ir_type))
    return (Operand){
        .value = normalize(build_load(&builder, ir_type, place->address, place->access), type)};
  if (is_complex(type)) {
    Place real = place_within(*place, 0, type->base);
    Place imaginary = place_within(*place, type->base->size, type->base);
    return (Operand){.value = load(&real).value, .imaginary = load(&imaginary).value};
  }
  return (Operand){.value = address_of(place),
                   .align_log2 = place->access.align_log2,
                   .is_volatile = place->access.is_volatile ||
                                  (is_record(type) && type->tag->has_volatile_member)};
}

Operand store(const Place *place, Operand operand) {
  Type *type = place->type;
  if (UNLIKELY(type->qualifiers & QUALIFIER_ATOMIC)) {
    store_atomically(place, operand);
  } else if (UNLIKELY(place->bit_field)) {
    operand.value = store_bit_field(place, operand.value);
  } else if (LIKELY(ir_type_of(type))) {
    build_store(&builder, place->address, operand.value, place->access);
  } else if (is_complex(type)) {
    Place real = place_within(*place, 0, type->base);
    Place imaginary = place_within(*place, type->base->size, type->base);
    store(&real, operand);
    store(&imaginary, (Operand){.value = operand.imaginary});
  } else if (type->size && !is_void(type)) {
    Operand target = load(place);
    Access access = {.align_log2 = MIN(target.align_log2, operand.align_log2),
                     .is_volatile = target.is_volatile || operand.is_volatile};
    build_copy(&builder, target.value, operand.value, number(IR_I64, (int64_t)type->size), access);
    return target;
  }
  return operand;
}

Operand snapshot(Operand operand, Type *type) {
  if (!stays_in_memory(type))
    return operand;
  Place copy = new_temporary(type);
  return store(&copy, operand);
}

Operand reinterpret(Operand operand, Type *from, Type *to) {
  IrType source = ir_type_of(from), target = ir_type_of(to);
  if (source && target && source != IR_F80 && target != IR_F80)
    return (Operand){.value = build_conversion(&builder, IR_BITCAST, target, operand.value)};
  Place place = place_within(place_of_operand(operand, from->unqualified), 0, to->unqualified);
  return load(&place);
}
