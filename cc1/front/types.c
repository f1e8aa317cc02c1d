// Building types.
#include "cc1/front/types.h"

#include "cc1/front/layout.h"
#include "cc1/front/names.h"
#include "cc1/options.h"
#include "cc1/x86/abi.h"

#define BASIC(name, bytes, ...)                     \
  [TYPE_##name] = {.kind = TYPE_##name,             \
                   .size = bytes,                   \
                   .alignment = bytes,              \
                   .unqualified = BASIC_TYPE(name), \
                   __VA_ARGS__}
#define SIGNED(name, bytes) BASIC(name, bytes, .is_complete = true, .width = (bytes)*8)
#define UNSIGNED(name, bytes) \
  BASIC(name, bytes, .is_complete = true, .width = (bytes)*8, .is_unsigned = true)
#define FLOATING(name, bytes) BASIC(name, bytes, .is_complete = true)

Type basic_types[TYPE_NULLPTR + 1] = {
    BASIC(ERROR, 1, .is_complete = true, .base = BASIC_TYPE(ERROR)),
    BASIC(VOID, 1, .is_complete = false), // GNU C lets sizeof and pointer arithmetic take it as 1.
    BASIC(BOOL, 1, .is_complete = true, .width = 1, .is_unsigned = true),
    SIGNED(CHAR, 1),
    SIGNED(SIGNED_CHAR, 1),
    UNSIGNED(UNSIGNED_CHAR, 1),
    SIGNED(SHORT, 2),
    UNSIGNED(UNSIGNED_SHORT, 2),
    SIGNED(INT, 4),
    UNSIGNED(UNSIGNED, 4),
    SIGNED(LONG, 8),
    UNSIGNED(UNSIGNED_LONG, 8),
    SIGNED(LONG_LONG, 8),
    UNSIGNED(UNSIGNED_LONG_LONG, 8),
    SIGNED(INT128, 16),
    UNSIGNED(UNSIGNED_INT128, 16),
    FLOATING(FLOAT16, 2),
    FLOATING(FLOAT, 4),
    FLOATING(FLOAT32, 4),
    FLOATING(FLOAT32X, 8),
    FLOATING(DOUBLE, 8),
    FLOATING(FLOAT64, 8),
    FLOATING(FLOAT64X, 16),
    FLOATING(LONG_DOUBLE, 16),
    FLOATING(FLOAT128, 16),
    UNSIGNED(NULLPTR, 8),
};

TypeVector mentioned_types;

void initialize_types(void) {
  BASIC_TYPE(CHAR)->is_unsigned = language.char_is_unsigned;
}

static Type *new_type(TypeKind kind, Type *base, uint64_t size, uint32_t alignment) {
  Type *type = NEW(Type);
  type->kind = kind;
  type->base = base;
  type->size = size;
  type->alignment = alignment;
  type->is_complete = true;
  type->is_variably_modified = base && base->is_variably_modified;
  type->function_count = base ? base->function_count : 0;
  return type->unqualified = type;
}

Type *make_pointer_type(Type *base) {
  if (is_error(base))
    return base;
  Type *type = new_type(TYPE_POINTER, base, 8, 8);
  type->width = 64;
  type->is_unsigned = true;
  return base->pointer = type;
}

Type *array_of(Type *element, uint64_t length) {
  Type *type = new_type(TYPE_ARRAY, element, element->size * length, element->alignment);
  type->length = length;
  type->qualifiers = element->qualifiers;
  type->has_variable_size = element->has_variable_size;
  type->is_user_aligned = element->is_user_aligned;
  return type;
}

Type *incomplete_array_of(Type *element) {
  Type *type = array_of(element, 0);
  type->is_complete = false;
  return type;
}

Type *variable_array_of(Type *element, Declaration *length_variable) {
  Type *type = array_of(element, 0);
  type->length_variable = length_variable;
  type->has_variable_size = type->is_variably_modified = true;
  return type;
}

Type *vector_of(Type *element, uint64_t length) {
  uint64_t size = element->size * length;
  Type *type = new_type(TYPE_VECTOR, element->unqualified, size, MIN(size, LARGEST_ALIGNMENT));
  type->length = length;
  type->is_unsigned = element->is_unsigned;
  return type;
}

Type *complex_of(Type *part) {
  static Type *known[TYPE_COMPLEX];
  if (part->kind == TYPE_ENUM)
    part = part->base;
  if (part->kind == TYPE_BIT_INT)
    part = integer_of_size(part->size, part->is_unsigned);
  Type **type = &known[part->kind];
  if (!*type)
    *type = new_type(TYPE_COMPLEX, &basic_types[part->kind], 2 * part->size, part->size);
  return *type;
}

Type *function_returning(Type *result) {
  Type *type = new_type(TYPE_FUNCTION, result, 1, 1);
  type->is_complete = false;
  return type;
}

Type *bit_int_type(unsigned width, bool is_unsigned) {
  uint64_t size = width <= 8 ? 1 : (uint64_t)1 << (floor_log2(width - 1) - 2);
  Type *type = new_type(TYPE_BIT_INT, NULL, size, MIN(size, 8));
  type->width = width;
  type->is_unsigned = is_unsigned;
  return type;
}

Type *bit_field_type(unsigned width, bool is_unsigned) {
  if (width == 64)
    return integer_of_size(8, is_unsigned);
  Type *type = bit_int_type(width, is_unsigned);
  type->is_bit_field_type = true;
  type->alignment = type->size;
  return type;
}

Type *integer_of_size(uint64_t size, bool is_unsigned) {
  static const TypeKind signed_kinds[] = {TYPE_SIGNED_CHAR, TYPE_SHORT, TYPE_INT, TYPE_LONG,
                                          TYPE_INT128};
  if (!is_power_of_two(size) || size > 16)
    return NULL;
  return &basic_types[signed_kinds[floor_log2(size)] + is_unsigned];
}

Type *new_tagged_type(TypeKind kind, Name *name, Position position) {
  Type *type = new_type(kind, NULL, 0, 1);
  type->is_complete = false;
  type->tag = NEW(Tag);
  type->tag->name = name;
  type->tag->position = position;
  return type;
}

// An atomic object that one instruction could hold is aligned so that one can.
static void align_if_atomic(Type *type) {
  if (type->qualifiers & QUALIFIER_ATOMIC && is_power_of_two(type->size) && type->size <= 16)
    type->alignment = MAX(type->alignment, type->size);
}

void complete_tagged_type(Type *type) {
  type->is_complete = true;
  vector_each (each, &type->tag->variants) {
    Type *variant = *each;
    variant->is_complete = true;
    variant->size = type->size;
    variant->alignment = MAX(variant->alignment, type->alignment);
    variant->base = type->base;
    variant->width = type->width;
    variant->is_unsigned = type->is_unsigned;
    variant->is_variably_modified = type->is_variably_modified;
    variant->may_alias |= type->may_alias;
    variant->is_transparent |= type->is_transparent;
    variant->is_user_aligned |= type->is_user_aligned;
    align_if_atomic(variant);
  }
}

Type *variant_of(Type *type) {
  Type *variant = arena_copy(&permanent_arena, type, sizeof *type);
  variant->pointer = variant->next_qualified = NULL;
  if (type->unqualified == type)
    variant->unqualified = variant;
  if (!type->is_complete && (is_record(type) || type->kind == TYPE_ENUM))
    vector_push_in(&permanent_arena, &type->tag->variants, variant);
  return variant;
}

Type *with_qualifiers(Type *type, unsigned qualifiers) {
  if (type->qualifiers == qualifiers || is_error(type))
    return type;
  if (is_array(type)) {
    Type *array = variant_of(type);
    array->base = with_qualifiers(type->base, qualifiers);
    array->qualifiers = qualifiers;
    return array;
  }
  Type *plain = type->unqualified;
  for (Type *variant = plain; variant; variant = variant->next_qualified)
    if (variant->qualifiers == qualifiers)
      return variant;
  Type *variant = variant_of(plain);
  variant->qualifiers = qualifiers;
  variant->unqualified = plain;
  variant->next_qualified = plain->next_qualified;
  align_if_atomic(variant);
  return plain->next_qualified = variant;
}

// System V ABI 3.5.7.
Type *va_list_type(void) {
  static Type *list;
  if (list)
    return list;
  static const char *const names[] = {"gp_offset", "fp_offset", "overflow_arg_area",
                                      "reg_save_area"};
  Type *record = new_tagged_type(TYPE_STRUCT, intern_name(TEXT("__va_list_tag")), 0);
  record->tag->count = COUNT_OF(names);
  record->tag->members = NEW_ARRAY(Member, COUNT_OF(names));
  for (unsigned index = 0; index < COUNT_OF(names); index++)
    record->tag->members[index] = (Member){
        .name = intern_name(text_of(names[index])),
        .type = index < 2 ? BASIC_TYPE(UNSIGNED) : pointer_to(BASIC_TYPE(VOID)),
    };
  lay_out_record(record, (LayoutRules){0});
  return list = array_of(record, 1);
}

uint32_t standard_alignment(const Type *type) {
  return type->is_user_aligned || type->alignment <= 16
             ? type->alignment
             : MIN(type->alignment, widest_vector(command_line_features()));
}
