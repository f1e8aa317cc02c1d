// GNU C's vectors. One that no register fits stays in memory, and is worked on a slice at a time.
#include "cc1/front/builtins.h"
#include "cc1/lower/lowering.h"
#include "cc1/x86/shuffles.h"

// The widest piece of the vector that one IR value holds: all of it, a narrower vector, or a lane.
static Type *slice_type(Type *vector) {
  if (vector->size < 16 || vector->base->size > 8)
    return vector->base;
  uint64_t size = MIN(vector->size, widest_vector(builder.function->features));
  return vector_of(vector->base, size / vector->base->size);
}

static Value load_slice(Place whole, uint64_t index, Type *slice) {
  Place place = place_within(whole, index * slice->size, slice);
  return load(&place).value;
}

static void store_slice(Place whole, uint64_t index, Type *slice, Value value) {
  Place place = place_within(whole, index * slice->size, slice);
  store(&place, (Operand){.value = value});
}

// A comparison of single lanes gives 1, where a vector's gives -1.
static Value compute_slice(const Expr *expr, Value left, Value right) {
  Value value = compute_scalar(expr->kind, expr->left->type->base, left, right);
  if (!is_comparison(expr->kind) || ir_is_vector(type_of(left)))
    return value;
  return build_unary(&builder, IR_NEGATE,
                     build_resize(&builder, scalar_ir_type(expr->type->base), value, false));
}

Operand compute_vector(const Expr *expr, Operand left, Operand right) {
  Type *type = expr->left->type->unqualified;
  if (ir_type_of(type))
    return (Operand){.value = compute_slice(expr, left.value, right.value)};
  bool has_second_vector = expr->kind >= EXPR_MULTIPLY && is_vector(expr->right->type);
  Type *slice = slice_type(type), *result_slice = slice_type(expr->type);
  Place result = new_temporary(expr->type);
  for (uint64_t index = 0; index < type->size / slice->size; index++) {
    Value a = load_slice(place_of_operand(left, type), index, slice);
    Value b =
        has_second_vector ? load_slice(place_of_operand(right, type), index, slice) : right.value;
    if (b && type_of(b) == IR_I128 && is_shift(expr->kind))
      b = build_resize(&builder, IR_I32, b, false);
    store_slice(result, index, result_slice, compute_slice(expr, a, b));
  }
  return load(&result);
}

Operand splat(Value scalar, Type *type) {
  Type *slice = slice_type(type);
  Value value = build_conversion(&builder, IR_SPLAT, ir_type_of(slice), scalar);
  if (ir_type_of(type))
    return (Operand){.value = value};
  Place result = new_temporary(type);
  for (uint64_t index = 0; index < type->size / slice->size; index++)
    store_slice(result, index, slice, value);
  return load(&result);
}

// Makes 16 bytes of lanes from 8, by interleaving them with their upper halves.
static Value widen_lanes(Value bits, const Type *lane) {
  IrType pair = ir_vector_of(IR_I64, 16), type = ir_vector_of(scalar_ir_type(lane), 16);
  Value narrow = build_insert(&builder, zero_value(builder.function, pair), bits, 0);
  narrow = build_conversion(&builder, IR_BITCAST, type, narrow);
  Value upper = zero_value(builder.function, type);
  if (!lane->is_unsigned)
    upper = build_compare(&builder, IF_LESS, narrow, upper);
  uint8_t lanes[16];
  for (unsigned index = 0; index < ir_lanes(type); index++)
    lanes[index] = picked_lane(PATTERN_UNPACK_LOW, type, index, 0);
  return build_shuffle(&builder, narrow, upper, lanes);
}

// Gives the even lanes of 16 bytes, as 8.
static Value narrow_lanes(Value halves) {
  static const uint8_t even[] = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  Value picked = build_shuffle(&builder, halves, halves, even);
  return build_extract(&builder,
                       build_conversion(&builder, IR_BITCAST, ir_vector_of(IR_I64, 16), picked), 0);
}

// Between integer lanes and those of twice their size, 16 bytes of the wider at a time.
static bool resize_lanes(Place source, Place result) {
  bool widens = result.type->size > source.type->size;
  const Type *wide = widens ? result.type : source.type,
             *narrow = widens ? source.type : result.type;
  if (!is_integer(wide->base) || !is_integer(narrow->base) || wide->size != 2 * narrow->size ||
      wide->size < 16 || wide->base->size > 8)
    return false;
  Type *halves = vector_of(narrow->base, 16 / narrow->base->size), *bits = BASIC_TYPE(LONG_LONG);
  for (uint64_t index = 0; index < wide->size / 16; index++) {
    Value given = load_slice(source, index, widens ? bits : halves);
    store_slice(result, index, widens ? halves : bits,
                widens ? widen_lanes(given, narrow->base) : narrow_lanes(given));
  }
  return true;
}

Operand convert_vector(Operand operand, Type *from, Type *to) {
  if (from->base->kind == to->base->kind)
    return operand;
  if (ir_type_of(from) && ir_type_of(to))
    return (Operand){.value = build_conversion(&builder, conversion_opcode(from->base, to->base),
                                               ir_type_of(to), operand.value)};
  Place source = place_of_operand(operand, from->unqualified), result = new_temporary(to);
  if (resize_lanes(source, result))
    return load(&result);
  for (uint64_t lane = 0; lane < to->length; lane++)
    store_slice(result, lane, to->base,
                convert_scalar(load_slice(source, lane, from->base), from->base, to->base));
  return load(&result);
}

// ---- Shuffles ----

// The lanes that a mask written as a compound literal of constants picks. Null for any other mask.
static uint64_t *constant_lanes(const Expr *mask) {
  while (mask->kind == EXPR_REINTERPRET && mask->left->type->length == mask->type->length &&
         is_vector(mask->left->type))
    mask = mask->left;
  const Initializer *initializer =
      mask->kind == EXPR_COMPOUND_LITERAL ? mask->declaration->initializer : NULL;
  if (!initializer || initializer->image.count)
    return NULL;
  uint64_t *lanes = ARENA_ARRAY(&tree_arena, uint64_t, mask->type->length);
  vector_each (part, &initializer->parts) {
    if (!part->value || !is_integer_constant(part->value))
      return NULL;
    lanes[part->offset / part->size] = part->value->constant.bits;
  }
  return lanes;
}

static uint64_t *listed_lanes(const Expr *call) {
  uint64_t *lanes = ARENA_ARRAY(&tree_arena, uint64_t, call->type->length);
  for (uint32_t index = 2; index < call->argument_count; index++) // Any lane will do for -1.
    lanes[index - 2] = MAX((int64_t)call->arguments[index]->constant.bits, 0);
  return lanes;
}

// Lays the sources end to end in memory, and picks from there by `lanes` or else by `mask`.
static Operand shuffle_in_memory(const Expr *call, const Operand sources[2], Type *const types[2],
                                 const uint64_t *lanes, Expr *mask) {
  Type *element = call->type->base;
  uint64_t length = types[0]->length + types[1]->length;
  Place pool = new_temporary(array_of(element, length)), result = new_temporary(call->type);
  for (unsigned index = 0; index < 2; index++) {
    Place half = place_within(pool, index ? types[0]->size : 0, types[index]);
    store(&half, sources[index]);
  }
  Place indexes = lanes ? pool : lower_place(mask);
  for (uint64_t lane = 0; lane < call->type->length; lane++) {
    Place picked = place_within(pool, lanes ? lanes[lane] % length * element->size : 0, element);
    if (!lanes) {
      Value index =
          build_resize(&builder, IR_I64, load_slice(indexes, lane, mask->type->base), false);
      index = build_with_integer(&builder, IR_AND, index, (int64_t)length - 1);
      picked.address =
          build_binary(&builder, IR_OFFSET, picked.address, scale_index(index, element->size));
    }
    store_slice(result, lane, element, load(&picked).value);
  }
  return load(&result);
}

Operand lower_shuffle(const Expr *call) {
  bool has_list = call->builtin->action == BUILTIN_SHUFFLE_VECTOR;
  Expr *first = call->arguments[0], *mask = call->arguments[call->argument_count - 1];
  Expr *second = has_list || call->argument_count == 3 ? call->arguments[1] : first;
  Type *const types[] = {first->type->unqualified, second->type->unqualified};
  Operand sources[2] = {lower(first)};
  sources[1] = second == first ? sources[0] : lower(second);
  const uint64_t *lanes = has_list ? listed_lanes(call) : constant_lanes(mask);
  IrType type = ir_type_of(call->type);
  if (!lanes || !type || ir_type_of(types[0]) != type || ir_type_of(types[1]) != type)
    return shuffle_in_memory(call, sources, types, lanes, mask);
  uint8_t narrow[64];
  for (unsigned lane = 0; lane < ir_lanes(type); lane++)
    narrow[lane] = lanes[lane] % (2 * ir_lanes(type));
  return (Operand){.value = build_shuffle(&builder, sources[0].value, sources[1].value, narrow)};
}
