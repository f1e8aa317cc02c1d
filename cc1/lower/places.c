// Finds the objects that expressions designate.
#include "cc1/lower/lowering.h"

#include "cc1/options.h"

// ---- Aliasing ----

// Types that differ only in sign share a class, as do all pointers.
static uint16_t alias_class(const Type *type) {
  if (type->size == 1 || !is_scalar(type) || is_complex(type))
    return 0;
  return is_pointer(type) || type->kind == TYPE_NULLPTR ? IR_ELEMENT_MASK : scalar_ir_type(type);
}

// Members with different numbers never overlap. In C23 two definitions of a struct can be one type,
// so there the number must follow from what they have in common.
static uint16_t alias_field(const Member *member) {
  static uint16_t count;
  if (language.dialect.standard >= STANDARD_C23)
    return (uint16_t)(member->name->hash + member->offset);
  if (!member->alias_field && count < UINT16_MAX)
    ((Member *)member)->alias_field = ++count;
  return member->alias_field;
}

// Whether casts and arithmetic lead back to a member of a union or of a may_alias struct, as in
// `*(u->words + i - 1)`.
static bool points_into_punned(const Expr *pointer) {
  while (pointer->kind == EXPR_CONVERT || pointer->kind == EXPR_ADVANCE ||
         pointer->kind == EXPR_RETREAT)
    pointer = pointer->left;
  if (pointer->kind != EXPR_ADDRESS)
    return false;
  const Expr *object = pointer->left;
  for (; object->kind == EXPR_MEMBER; object = object->left)
    if (object->left->type->kind == TYPE_UNION || object->left->type->may_alias)
      return true;
  return object->kind == EXPR_DEREFERENCE && points_into_punned(object->left);
}

// Gives the place the type of the lvalue that designates it.
static inline void set_type(Place *place, Type *type) {
  place->type = type;
  place->may_be_punned |= type->may_alias;
  place->access.is_volatile |= (type->qualifiers & QUALIFIER_VOLATILE) != 0;
  place->access.tag = (AliasTag){.class = place->may_be_punned ? 0 : alias_class(type)};
}

// ---- Finding places ----

Place place_at(Value address, Type *type) {
  Place place = {address, .access.align_log2 = floor_log2(type->alignment),
                 .may_be_punned = !lowered.has_strict_aliasing};
  set_type(&place, type);
  return place;
}

static void keep_alignment_of(Place *place, uint64_t step) {
  if (step)
    place->access.align_log2 = MIN(place->access.align_log2, __builtin_ctzll(step));
}

void move_by(Place *place, int64_t offset) {
  keep_alignment_of(place, offset);
  if (fits_int32(offset) && fits_int32(offset + place->access.offset))
    place->access.offset += (int32_t)offset;
  else
    place->address = build_offset(&builder, place->address, offset);
}

Place place_within(Place whole, uint64_t offset, Type *type) {
  move_by(&whole, (int64_t)offset);
  whole.may_be_punned = true;
  whole.bit_field = NULL;
  set_type(&whole, type);
  return whole;
}

Value address_of(const Place *place) {
  return build_offset(&builder, place->address, place->access.offset);
}

Place new_temporary(Type *type) {
  Place place = place_at(new_slot(builder.function, type->size, floor_log2(type->alignment)),
                         type->unqualified);
  return place_within(place, 0, type->unqualified);
}

// Tells the stack protector what the slot holds.
static void note_arrays(Slot *slot, const Type *type) {
  for (; is_array(type); type = type->base) {
    slot->is_array = true;
    slot->is_character_array |= is_character(type->base);
  }
  if (is_record(type) && type->tag->has_array_member)
    for (uint32_t index = 0; index < type->tag->count && !slot->is_character_array; index++)
      note_arrays(slot, type->tag->members[index].type);
}

// A variable-length array's slot holds its address.
static Value new_slot_for(const Declaration *variable) {
  const Type *type = variable->type;
  if (type->has_variable_size)
    return new_slot(builder.function, 8, 3);
  uint32_t alignment =
      MAX(declared_alignment(variable), is_array(type) && type->size >= 16 ? 16 : 1);
  Value address = new_slot(builder.function, type->size, floor_log2(alignment));
  if (!is_scalar(type))
    note_arrays(slot_at(builder.function, address), type);
  return address;
}

void allocate_variable(Declaration *variable) {
  if (UNLIKELY(!variable->address))
    variable->address = new_slot_for(variable);
}

Place place_of_variable(Declaration *variable) {
  Value address;
  if (variable->is_static) {
    address = build_address_of(&builder, global_for(variable));
  } else {
    allocate_variable(variable);
    address = variable->address;
    if (UNLIKELY(variable->type->has_variable_size))
      address = build_load(&builder, IR_POINTER, address, (Access){.align_log2 = 3});
  }
  Place place = place_at(address, variable->type);
  if (variable->alignment)
    place.access.align_log2 = floor_log2(variable->alignment);
  return place;
}

Place place_of_operand(Operand operand, Type *type) {
  if (stays_in_memory(type))
    return (Place){operand.value,
                   {.align_log2 = operand.align_log2, .is_volatile = operand.is_volatile},
                   .may_be_punned = true,
                   .type = type};
  Place temporary = new_temporary(type);
  store(&temporary, operand);
  return temporary;
}

static void move_by_elements(Place *place, Expr *index, uint64_t size) {
  int64_t known;
  Position position = builder.position;
  Value count = lower_scalar(index);
  builder.position = position;
  if (is_integer_value(builder.function, count, &known)) {
    move_by(place, (int64_t)(known * size));
    return;
  }
  place->address = build_binary(&builder, IR_OFFSET, address_of(place), scale_index(count, size));
  place->access.offset = 0;
  keep_alignment_of(place, size);
}

// An element of an array inherits what is known of the array: that it is in a union, or packed. So
// does `*&object`.
static Place lower_dereference(Expr *expr) {
  Expr *pointer = expr->left, *index = NULL;
  if (pointer->kind == EXPR_ADVANCE && !pointer->third) {
    index = pointer->right;
    pointer = pointer->left;
  }
  bool is_in_array = pointer->kind == EXPR_ADDRESS && is_array(pointer->left->type);
  bool is_undone = pointer->kind == EXPR_ADDRESS && !index && pointer->left->is_lvalue;
  Place place = is_in_array || is_undone ? lower_place(pointer->left)
                                         : place_at(lower_scalar(pointer), expr->type);
  if (!is_in_array && !is_undone)
    place.may_be_punned |= points_into_punned(pointer);
  at(expr);
  if (index && is_in_array && index->kind == EXPR_CONVERT)
    index->position = expr->position;
  if (index)
    move_by_elements(&place, index, expr->type->size);
  set_type(&place, expr->type);
  return place;
}

static Place lower_member(Expr *expr) {
  const Member *member = expr->member;
  Place place = lower_place(expr->left);
  move_by(&place, (int64_t)member->offset);
  if (UNLIKELY(expr == lowered.marked_member)) {
    Value size = number(IR_I64, (int64_t)expr->type->size);
    place.address = build_instruction(
        &builder, (Instruction){IR_MEMBER, IR_POINTER, .operands = {address_of(&place), size}});
    place.access.offset = 0;
  }
  place.may_be_punned |= expr->left->type->kind == TYPE_UNION || member->is_bit_field;
  set_type(&place, expr->type);
  place.bit_field = member->is_bit_field ? member : NULL;
  if (place.access.tag.class)
    place.access.tag.field = alias_field(member);
  return place;
}

Place lower_place(Expr *expr) {
  Place place;
  switch (expr->kind) {
  case EXPR_NAME:
    return place_of_variable(expr->declaration);
  case EXPR_STRING:
    return place_at(global_value(builder.function, global_for_string(expr)), expr->type);
  case EXPR_COMPOUND_LITERAL:
    if (!expr->declaration->is_static)
      initialize(expr->declaration);
    return place_of_variable(expr->declaration);
  case EXPR_DEREFERENCE:
    return lower_dereference(expr);
  case EXPR_MEMBER:
    return lower_member(expr);
  case EXPR_REAL_PART:
  case EXPR_IMAGINARY_PART:
    return place_within(lower_place(expr->left),
                        expr->kind == EXPR_REAL_PART ? 0 : expr->type->size, expr->type);
  case EXPR_ELEMENT:
    place = place_within(lower_place(expr->left), 0, expr->type);
    move_by_elements(&place, expr->right, expr->type->size);
    return place;
  default:
    return place_of_operand(lower(expr), expr->type);
  }
}
