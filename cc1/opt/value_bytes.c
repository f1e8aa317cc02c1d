// Reads and writes some of the bytes of a value, with shifts, masks and lanes.
#include "cc1/opt/value_bytes.h"

static Value as_integer(Builder *builder, Value value) {
  return build_bitcast(builder, ir_as_integer(type_of_value(builder->function, value)), value);
}

Value extract_bytes(Builder *builder, Value whole, uint32_t offset, IrType type) {
  unsigned size = ir_size(type_of_value(builder->function, whole));
  if (size == ir_size(type))
    return build_bitcast(builder, type, whole);
  if (ir_is_vector(type_of_value(builder->function, whole)))
    return build_extract(builder, build_bitcast(builder, ir_vector_of(type, size), whole),
                         offset / ir_size(type));
  Value shifted =
      build_with_integer(builder, IR_USHIFT_RIGHT, as_integer(builder, whole), 8 * offset);
  return build_bitcast(builder, type, build_resize(builder, ir_as_integer(type), shifted, false));
}

Value shifted_bytes(Builder *builder, IrType type, Value piece, uint32_t offset) {
  return build_with_integer(builder, IR_SHIFT_LEFT,
                            build_resize(builder, type, as_integer(builder, piece), false),
                            8 * offset);
}

Value insert_bytes(Builder *builder, Value whole, uint32_t offset, Value piece) {
  IrType type = type_of_value(builder->function, whole),
         piece_type = type_of_value(builder->function, piece);
  if (ir_is_vector(type)) {
    Value lanes = build_bitcast(builder, ir_vector_of(piece_type, ir_size(type)), whole);
    return build_bitcast(builder, type,
                         build_insert(builder, lanes, piece, offset / ir_size(piece_type)));
  }
  Uint128 kept = ~((((Uint128)1 << ir_bits(piece_type)) - 1) << 8 * offset);
  Value rest = build_binary(builder, IR_AND, as_integer(builder, whole),
                            bytes_value(builder->function, ir_as_integer(type), &kept));
  return build_bitcast(builder, type,
                       build_binary(builder, IR_OR, rest,
                                    shifted_bytes(builder, ir_as_integer(type), piece, offset)));
}
