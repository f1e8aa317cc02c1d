// The attributes that make another type: mode, vector_size, aligned, may_alias and the like.
#include "cc1/front/parser.h"
#include "common/c/characters.h"

static Type *make_vector_type(Type *element, uint64_t size, Position position) {
  if (!is_real(element) || is_boolean(element) || element->kind == TYPE_BIT_INT)
    error_at(position, "invalid vector type for attribute 'vector_size'");
  else if (!size || size % element->size)
    error_at(position, "vector size not an integral multiple of component size");
  else if (size > MIB) // Its operations are written out a register at a time.
    error_at(position, "vector is larger than the limit of 1 MiB");
  else if (!is_power_of_two(size))
    error_at(position, "number of vector components %lu not a power of two", size / element->size);
  else
    return with_qualifiers(vector_of(element, size / element->size), element->qualifiers);
  return BASIC_TYPE(ERROR);
}

// The attribute reaches through pointers, arrays and functions to the type that they end in.
static Type *apply_vector_size(Type *type, const Attribute *attribute) {
  if (is_error(type))
    return type;
  if (!is_pointer(type) && !is_array(type) && !is_function(type))
    return make_vector_type(type, integer_argument(attribute, 0), attribute->position);
  Type *base = apply_vector_size(type->base, attribute);
  if (is_pointer(type))
    return with_qualifiers(pointer_to(base), type->qualifiers);
  Type *derived = variant_of(type);
  derived->base = base;
  if (is_array(type)) {
    derived->size = base->size * type->length;
    derived->alignment = base->alignment;
  }
  return derived;
}

static Type *find_scalar_mode(Text name, bool is_unsigned) {
  static const struct {
    char name[20];
    TypeKind kind;
    bool is_complex;
  } modes[] = {
      {"QI", TYPE_SIGNED_CHAR, false},   {"HI", TYPE_SHORT, false},
      {"SI", TYPE_INT, false},           {"DI", TYPE_LONG, false},
      {"TI", TYPE_INT128, false},        {"byte", TYPE_SIGNED_CHAR, false},
      {"word", TYPE_LONG, false},        {"pointer", TYPE_LONG, false},
      {"unwind_word", TYPE_LONG, false}, {"HF", TYPE_FLOAT16, false},
      {"SF", TYPE_FLOAT, false},         {"DF", TYPE_DOUBLE, false},
      {"XF", TYPE_LONG_DOUBLE, false},   {"TF", TYPE_FLOAT128, false},
      {"HC", TYPE_FLOAT16, true},        {"SC", TYPE_FLOAT, true},
      {"DC", TYPE_DOUBLE, true},         {"XC", TYPE_LONG_DOUBLE, true},
      {"TC", TYPE_FLOAT128, true},
  };
  for (size_t index = 0; index < COUNT_OF(modes); index++) {
    if (!text_equal(text_of(modes[index].name), name))
      continue;
    Type *type = &basic_types[modes[index].kind];
    return modes[index].is_complex ? complex_of(type)
           : is_integer(type)      ? with_sign(type, is_unsigned)
                                   : type;
  }
  return NULL;
}

// A vector's mode is V, a count, and the mode of an element.
static Type *apply_mode(Type *type, const Attribute *attribute) {
  Text name = attribute->word ? attribute->word->text : TEXT("?");
  uint64_t lanes = 0;
  if (name.bytes[0] == 'V')
    for (name = text_after(name, 1); name.length && is_digit(*name.bytes);
         name = text_after(name, 1))
      lanes = lanes * 10 + digit_value(*name.bytes);
  Type *moded = find_scalar_mode(name, type->is_unsigned);
  if (!moded) {
    error_at(attribute->position, "unknown machine mode '%s'", spell_name(attribute->word));
    return type;
  }
  if ((is_pointer(type) && moded->size == type->size) || is_error(type))
    return type;
  if (!is_arithmetic(type) || is_integer(type) != is_integer(moded)) {
    error_at(attribute->position, "mode '%s' applied to inappropriate type",
             spell_name(attribute->word));
    return type;
  }
  if (lanes)
    moded = make_vector_type(moded, lanes * moded->size, attribute->position);
  return with_qualifiers(moded, type->qualifiers);
}

// A changed copy that keeps the change when its qualifiers are dropped.
static Type *start_change(Type *type) {
  return variant_of(is_array(type) ? type : type->unqualified);
}

static Type *apply_noreturn(Type *type) {
  if (!is_function_pointer(type))
    return type;
  Type *function = variant_of(type->base);
  function->is_noreturn = true;
  return with_qualifiers(pointer_to(function), type->qualifiers);
}

Type *apply_type_attributes(Type *type, const Attribute *list) {
  AttributeSet set = attribute_set(list);
  for (const Attribute *attribute = list; attribute; attribute = attribute->next)
    if (attribute->action == ATTRIBUTE_MODE)
      type = apply_mode(type, attribute);
  for (const Attribute *attribute = list; attribute; attribute = attribute->next)
    if (attribute->action == ATTRIBUTE_VECTOR_SIZE)
      type = apply_vector_size(type, attribute);
  return set & ATTRIBUTE_BIT(NORETURN) ? apply_noreturn(type) : type;
}

Type *apply_typedef_attributes(Type *type, const Attribute *list) {
  type = apply_type_attributes(type, list);
  AttributeSet set = attribute_set(list);
  if (is_error(type) || !(set & (ATTRIBUTE_BIT(ALIGNED) | ATTRIBUTE_BIT(MAY_ALIAS) |
                                 ATTRIBUTE_BIT(TRANSPARENT_UNION))))
    return type;
  Type *changed = start_change(type);
  uint32_t alignment = last_alignment(list);
  if (alignment) {
    changed->alignment = alignment;
    changed->is_user_aligned = true;
  }
  changed->may_alias |= (set & ATTRIBUTE_BIT(MAY_ALIAS)) != 0;
  changed->is_transparent |=
      set & ATTRIBUTE_BIT(TRANSPARENT_UNION) && type->kind == TYPE_UNION && type->tag->count;
  return with_qualifiers(changed, type->qualifiers);
}
