// Describes types. Each gets a TypeId when it is first mentioned, and its entry at the end.
//
// The front end makes a new Type for each `int[4]` that it reads, so equal types are found by a key
// that is made of their parts. Structs and typedefs are their own keys, which ends the recursion.
#include "cc1/debug/writer.h"
#include "cc1/front/type_names.h"

// From the innermost entry to the outermost.
static const struct {
  unsigned qualifier;
  int tag;
} qualifier_tags[] = {{QUALIFIER_ATOMIC, DW_TAG_atomic_type},
                      {QUALIFIER_CONST, DW_TAG_const_type},
                      {QUALIFIER_VOLATILE, DW_TAG_volatile_type},
                      {QUALIFIER_RESTRICT, DW_TAG_restrict_type}};

// ---- Entries ----

static int encoding_of(const Type *type) {
  if (is_complex(type))
    return is_floating(type->base) ? DW_ATE_complex_float : DW_ATE_GNU_complex_integer;
  if (is_floating(type))
    return DW_ATE_float;
  if (type->kind == TYPE_BOOL)
    return DW_ATE_boolean;
  if (is_character(type))
    return type->is_unsigned ? DW_ATE_unsigned_char : DW_ATE_signed_char;
  return type->is_unsigned ? DW_ATE_unsigned : DW_ATE_signed;
}

static const char *base_type_name(const Type *type) {
  if (is_complex(type))
    return format_string("complex %s", basic_type_name(type->base->kind));
  if (type->kind == TYPE_BIT_INT)
    return format_string("%s_BitInt(%u)", type->is_unsigned ? "unsigned " : "", type->width);
  return basic_type_name(type->kind);
}

static void write_base_type(Writer *writer, const Type *type) {
  add_number(writer, DW_AT_byte_size, type->size);
  add_number(writer, DW_AT_encoding, encoding_of(type));
  add_string(writer, DW_AT_name, text_of(base_type_name(type)));
  end_entry(writer);
}

// The entry of the variable that holds the length in the scope being written, or 0.
static uint32_t length_entry(const Writer *writer, const Type *array) {
  for (uint32_t i = writer->lengths.count; i--;)
    if (writer->lengths.items[i].length == array->length_variable)
      return writer->lengths.items[i].entry;
  return 0;
}

static void write_array(Writer *writer, const PendingType *array) {
  const Type *type = array->type;
  add_flag(writer, DW_AT_GNU_vector, is_vector(type));
  end_entry(writer);
  start_entry(writer, DW_TAG_subrange_type, false);
  add_type(writer, type_id(writer, SIZE_TYPE));
  if (array->length_entry)
    add_reference(writer, DW_AT_count, array->length_entry);
  else if (type->length)
    add_number(writer, DW_AT_upper_bound, type->length - 1);
  else if (type->is_complete && !type->length_variable)
    add_number(writer, DW_AT_count, 0);
  end_entry(writer);
  end_children(writer);
}

void write_parameter_end(Writer *writer, const Type *function) {
  if (function->is_variadic) {
    start_entry(writer, DW_TAG_unspecified_parameters, false);
    end_entry(writer);
  }
}

static void write_function_type(Writer *writer, const Type *type) {
  add_flag(writer, DW_AT_prototyped, type->has_prototype);
  end_entry(writer);
  for (uint32_t i = 0; type->has_prototype && i < type->parameter_count; i++) {
    start_entry(writer, DW_TAG_formal_parameter, false);
    add_type(writer, type_id(writer, type->parameters[i].type));
    end_entry(writer);
  }
  write_parameter_end(writer, type);
  end_children(writer);
}

static void write_member(Writer *writer, const Member *member, bool is_in_union) {
  start_entry(writer, DW_TAG_member, false);
  add_name(writer, member->name);
  add_position(writer, member->position);
  add_type(writer, type_id(writer, member->type));
  if (member->is_bit_field) {
    add_number(writer, DW_AT_bit_size, member->bit_width);
    add_number(writer, DW_AT_data_bit_offset, 8 * member->offset + member->bit_offset);
  } else if (!is_in_union) {
    add_number(writer, DW_AT_data_member_location, member->offset);
  }
  end_entry(writer);
}

static void write_enumerator(Writer *writer, const Declaration *enumerator, const Type *type) {
  int64_t value = (int64_t)enumerator->value->constant.bits;
  start_entry(writer, DW_TAG_enumerator, false);
  add_name(writer, enumerator->name);
  if (value < 0 && !type->is_unsigned) {
    add_attribute(writer, DW_AT_const_value, DW_FORM_sdata);
    put_sleb128(&writer->info.bytes, value);
  } else {
    add_number(writer, DW_AT_const_value, value);
  }
  end_entry(writer);
}

static bool has_members(const Type *type) {
  for (uint32_t i = 0; type->is_complete && i < type->tag->count; i++)
    if (type->kind == TYPE_ENUM || holds_value(&type->tag->members[i]))
      return true;
  return false;
}

static void write_tagged_type(Writer *writer, const Type *type) {
  const Tag *tag = type->tag;
  add_name(writer, tag->name);
  add_flag(writer, DW_AT_declaration, !type->is_complete);
  if (type->is_complete) {
    add_number(writer, DW_AT_byte_size, type->size);
    add_position(writer, tag->position);
  }
  if (type->is_complete && type->kind == TYPE_ENUM)
    add_type(writer, type_id(writer, type->base));
  end_entry(writer);
  if (!has_members(type))
    return;
  for (uint32_t i = 0; i < tag->count; i++)
    if (type->kind == TYPE_ENUM)
      write_enumerator(writer, tag->enumerators[i], type);
    else if (holds_value(&tag->members[i]))
      write_member(writer, &tag->members[i], type->kind == TYPE_UNION);
  end_children(writer);
}

static bool is_tagged(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type;
}

static bool has_children(const PendingType *pending) {
  const Type *type = pending->type;
  if (pending->tag == DW_TAG_subroutine_type)
    return type->has_prototype && (type->parameter_count || type->is_variadic);
  return is_tagged(pending->tag) ? has_members(type) : pending->tag == DW_TAG_array_type;
}

static void write_type(Writer *writer, const PendingType *pending) {
  const Type *type = pending->type;
  writer->type_offsets.items[pending->id] =
      start_entry(writer, pending->tag, has_children(pending));
  add_type(writer, pending->base);
  if (is_tagged(pending->tag)) {
    write_tagged_type(writer, type);
  } else if (pending->tag == DW_TAG_base_type) {
    write_base_type(writer, type);
  } else if (pending->tag == DW_TAG_array_type) {
    write_array(writer, pending);
  } else if (pending->tag == DW_TAG_subroutine_type && has_children(pending)) {
    write_function_type(writer, type);
  } else {
    if (pending->tag == DW_TAG_typedef) {
      add_name(writer, type->typedef_name->name);
      add_position(writer, type->typedef_name->position);
      if (!pending->base)
        add_type(writer, type_id(writer, type->typedef_name->aliased));
    }
    if (pending->tag == DW_TAG_pointer_type)
      add_number(writer, DW_AT_byte_size, 8);
    add_flag(writer, DW_AT_prototyped,
             pending->tag == DW_TAG_subroutine_type && type->has_prototype);
    end_entry(writer);
  }
}

void write_pending_types(Writer *writer) {
  writer->lengths.count = 0;
  for (uint32_t i = 0; i < writer->pending_types.count; i++) {
    PendingType pending = writer->pending_types.items[i]; // Writing it may add more.
    write_type(writer, &pending);
  }
  vector_each (reference, &writer->type_references)
    store32(writer->info.bytes.bytes + reference->offset,
            writer->type_offsets.items[reference->type]);
}

// ---- Identities ----

// `details` tells apart the types that have one tag and one base.
static TypeId intern_type(Writer *writer, PendingType pending, const uint64_t *details,
                          uint32_t detail_count) {
  Buffer *key = &writer->type_key;
  uint32_t head[] = {pending.tag, pending.base, pending.length_entry};
  key->length = 0;
  put_bytes(key, head, sizeof head);
  put_bytes(key, details, detail_count * sizeof *details);
  uint32_t count = writer->type_keys.names.count;
  pending.id = name_table_intern(&writer->type_keys, buffer_text(key)) + 1;
  if (pending.id > count) {
    vector_last(&writer->type_keys.names).bytes = text_to_string(buffer_text(key));
    vector_resize(&writer->type_offsets, pending.id + 1);
    vector_push(&writer->pending_types, pending);
  }
  return pending.id;
}

static TypeId function_type_id(Writer *writer, Type *type) {
  uint32_t count = type->has_prototype ? type->parameter_count : 0;
  uint64_t *details = NEW_ARRAY(uint64_t, count + 1);
  details[0] = type->has_prototype + 2 * type->is_variadic;
  for (uint32_t i = 0; i < count; i++)
    details[i + 1] = type_id(writer, type->parameters[i].type);
  return intern_type(writer,
                     (PendingType){DW_TAG_subroutine_type, type, type_id(writer, type->base)},
                     details, count + 1);
}

static TypeId unqualified_id(Writer *writer, Type *type) {
  PendingType pending = {DW_TAG_base_type, type};
  uint64_t details[2] = {0};
  if (type->typedef_name) {
    pending.tag = DW_TAG_typedef;
    if (type->is_variably_modified) // Its lengths are those of the scope being written.
      pending.base = type_id(writer, type->typedef_name->aliased);
    details[0] = (uintptr_t)type->typedef_name;
  } else if (is_void(type)) {
    return 0;
  } else if (is_function(type)) {
    return function_type_id(writer, type);
  } else if (is_record(type) || type->kind == TYPE_ENUM) {
    pending.tag = type->kind == TYPE_ENUM    ? DW_TAG_enumeration_type
                  : type->kind == TYPE_UNION ? DW_TAG_union_type
                                             : DW_TAG_structure_type;
    details[0] = (uintptr_t)type->tag;
  } else if (is_pointer(type) || type->kind == TYPE_NULLPTR) {
    pending.tag = DW_TAG_pointer_type;
    pending.base = is_pointer(type) ? type_id(writer, type->base) : 0;
  } else if (is_array(type) || is_vector(type)) {
    pending.tag = DW_TAG_array_type;
    pending.base = type_id(writer, type->base);
    pending.length_entry = type->length_variable ? length_entry(writer, type) : 0;
    details[0] = type->length;
    details[1] = is_vector(type) + 2 * (type->is_complete && !type->length_variable);
  } else {
    details[0] = element_type(type)->kind + 256 * is_complex(type);
    details[1] = type->width + 256 * type->is_unsigned;
  }
  return intern_type(writer, pending, details, COUNT_OF(details));
}

// Those that neither a typedef nor an array's elements already give.
static unsigned own_qualifiers(const Type *type) {
  unsigned given = type->typedef_name ? type->typedef_name->aliased->qualifiers
                   : is_array(type)   ? type->qualifiers
                                      : 0;
  return type->qualifiers & ~given & ~(is_dwarf_5() ? 0 : QUALIFIER_ATOMIC);
}

TypeId type_id(Writer *writer, Type *type) {
  if (type->debug_id)
    return type->debug_id;
  TypeId id = unqualified_id(writer, type);
  for (size_t i = 0; i < COUNT_OF(qualifier_tags); i++)
    if (own_qualifiers(type) & qualifier_tags[i].qualifier)
      id = intern_type(writer, (PendingType){qualifier_tags[i].tag, type, id}, NULL, 0);
  if (!type->is_variably_modified)
    type->debug_id = id;
  return id;
}
