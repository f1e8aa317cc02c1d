// Writes types as GCC's messages do.
#include "cc1/front/type_names.h"

#include "cc1/front/tree.h"
#include "common/base/buffer.h"

const char *basic_type_name(TypeKind kind) {
  static const char *const names[] = {
      [TYPE_ERROR] = "<type-error>",
      [TYPE_VOID] = "void",
      [TYPE_BOOL] = "_Bool",
      [TYPE_CHAR] = "char",
      [TYPE_SIGNED_CHAR] = "signed char",
      [TYPE_UNSIGNED_CHAR] = "unsigned char",
      [TYPE_SHORT] = "short int",
      [TYPE_UNSIGNED_SHORT] = "short unsigned int",
      [TYPE_INT] = "int",
      [TYPE_UNSIGNED] = "unsigned int",
      [TYPE_LONG] = "long int",
      [TYPE_UNSIGNED_LONG] = "long unsigned int",
      [TYPE_LONG_LONG] = "long long int",
      [TYPE_UNSIGNED_LONG_LONG] = "long long unsigned int",
      [TYPE_INT128] = "__int128",
      [TYPE_UNSIGNED_INT128] = "__int128 unsigned",
      [TYPE_FLOAT16] = "_Float16",
      [TYPE_FLOAT] = "float",
      [TYPE_FLOAT32] = "_Float32",
      [TYPE_FLOAT32X] = "_Float32x",
      [TYPE_DOUBLE] = "double",
      [TYPE_FLOAT64] = "_Float64",
      [TYPE_FLOAT64X] = "_Float64x",
      [TYPE_LONG_DOUBLE] = "long double",
      [TYPE_FLOAT128] = "_Float128",
      [TYPE_NULLPTR] = "typeof (nullptr)",
  };
  return names[kind];
}

const char *tag_keyword(const Type *type) {
  return type->kind == TYPE_STRUCT ? "struct" : type->kind == TYPE_UNION ? "union" : "enum";
}

const char *spell_qualifiers(unsigned qualifiers) {
  const char *words = format_string("%s%s%s%s", qualifiers & QUALIFIER_ATOMIC ? " _Atomic" : "",
                                    qualifiers & QUALIFIER_CONST ? " const" : "",
                                    qualifiers & QUALIFIER_VOLATILE ? " volatile" : "",
                                    qualifiers & QUALIFIER_RESTRICT ? " restrict" : "");
  return *words ? words + 1 : words;
}

// A declarator wraps its name, so a type is written in two halves.
typedef struct {
  Buffer text;
  bool expands_typedefs;
  unsigned depth;
} TypeWriter;

enum { DEEPEST_TYPE_WRITTEN = 200 };

static void write_type(TypeWriter *writer, const Type *type);

static bool is_derived(const TypeWriter *writer, const Type *type) {
  return (is_pointer(type) || is_array(type) || is_function(type)) &&
         (writer->expands_typedefs || !type->typedef_name) && writer->depth < DEEPEST_TYPE_WRITTEN;
}

static bool needs_parentheses(const TypeWriter *writer, const Type *pointer) {
  return !is_pointer(pointer->base) && is_derived(writer, pointer->base);
}

static void write_specifiers(TypeWriter *writer, const Type *type) {
  Buffer *text = &writer->text;
  if (type->typedef_name && !writer->expands_typedefs) {
    unsigned added = type->qualifiers & ~type->typedef_name->type->qualifiers;
    put_format(text, "%s%s%s", spell_qualifiers(added), added ? " " : "",
               spell_name(type->typedef_name->name));
    return;
  }
  put_format(text, "%s%s", spell_qualifiers(type->qualifiers), type->qualifiers ? " " : "");
  if (is_record(type) || type->kind == TYPE_ENUM)
    put_format(text, "%s %s", tag_keyword(type), spell_name(type->tag->name));
  else if (type->is_bit_field_type)
    put_format(text, "%s:%u", basic_type_name(integer_of_size(type->size, type->is_unsigned)->kind),
               type->width);
  else if (type->kind == TYPE_BIT_INT)
    put_format(text, "%s_BitInt(%u)", type->is_unsigned ? "unsigned " : "", type->width);
  else if (is_complex(type))
    put_format(text, "complex %s", basic_type_name(type->base->kind));
  else if (is_vector(type))
    put_format(text, "__vector(%lu) %s", type->length, spell_type(type->base));
  else
    put_string(text, type->base && !is_error(type) ? "..." : basic_type_name(type->kind));
}

static void write_left_half(TypeWriter *writer, const Type *type) {
  if (!is_derived(writer, type)) {
    write_specifiers(writer, type);
    return;
  }
  writer->depth++;
  write_left_half(writer, type->base);
  if (is_pointer(type)) {
    char last = writer->text.bytes[writer->text.length - 1];
    if (needs_parentheses(writer, type))
      put_string(&writer->text, last == '(' ? "(*" : " (*");
    else
      put_string(&writer->text, last == '*' ? "*" : " *");
    if (type->qualifiers)
      put_format(&writer->text, " %s", spell_qualifiers(type->qualifiers));
  }
  writer->depth--;
}

static void write_parameters(TypeWriter *writer, const Type *function) {
  put_char(&writer->text, '(');
  for (uint32_t index = 0; function->has_prototype && index < function->parameter_count; index++) {
    put_string(&writer->text, index ? ", " : "");
    write_type(writer, function->parameters[index].type);
  }
  if (function->is_variadic)
    put_string(&writer->text, function->parameter_count ? ", ..." : "...");
  else if (function->has_prototype && !function->parameter_count)
    put_string(&writer->text, "void");
  put_char(&writer->text, ')');
}

static void write_right_half(TypeWriter *writer, const Type *type) {
  if (!is_derived(writer, type))
    return;
  writer->depth++;
  if (is_function(type))
    write_parameters(writer, type);
  else if (is_pointer(type))
    put_string(&writer->text, needs_parentheses(writer, type) ? ")" : "");
  else if (type->has_variable_size && !type->length)
    put_string(&writer->text, "[*]");
  else if (type->is_complete)
    put_format(&writer->text, "[%lu]", type->length);
  else
    put_string(&writer->text, "[]");
  write_right_half(writer, type->base);
  writer->depth--;
}

static void write_type(TypeWriter *writer, const Type *type) {
  write_left_half(writer, type);
  write_right_half(writer, type);
}

static const char *spell(const Type *type, bool expands_typedefs) {
  TypeWriter writer = {.expands_typedefs = expands_typedefs};
  write_type(&writer, type);
  const char *spelling = text_to_string(buffer_text(&writer.text));
  buffer_free(&writer.text);
  return spelling;
}

const char *spell_type(const Type *type) {
  return spell(type, false);
}

const char *quote_type(const Type *type) {
  const char *written = spell(type, false), *expanded = spell(type, true);
  if (string_equal(written, expanded) || strstr(expanded, "<anonymous>"))
    return format_string("'%s'", written);
  return format_string("'%s' {aka '%s'}", written, expanded);
}
