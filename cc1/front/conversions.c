// C17 6.3: conversions, whether implicit, by assignment or by a cast.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

static Expr *new_conversion(ExprKind kind, Expr *value, Type *type) {
  Expr *conversion = new_unary(kind, type->unqualified, value, value->position);
  conversion->is_implicit = true;
  return kind == EXPR_CONVERT ? fold(conversion) : conversion;
}

const Expr *strip_implicit(const Expr *expr) {
  while (expr->is_implicit && expr->kind >= EXPR_ADDRESS && expr->kind <= EXPR_SPLAT)
    expr = expr->left;
  return expr;
}

// ---- Values ----

static Type *promoted_bit_field_type(const Member *field) {
  Type *type = field->type->unqualified;
  if (type->kind == TYPE_BIT_INT || is_boolean(type))
    return type;
  if (field->bit_width < 32)
    return BASIC_TYPE(INT);
  if (field->bit_width == type->width)
    return type;
  return field->bit_width == 32 ? integer_of_size(4, type->is_unsigned)
                                : bit_field_type(field->bit_width, type->is_unsigned);
}

static Expr *decay_array(Expr *array) {
  Declaration *variable = variable_behind(array);
  if (variable && variable->is_register)
    return make_address(array, array->position); // It refuses.
  if (variable)
    variable->is_addressed = true;
  Type *type = pointer_to(array->type->base);
  // The classic offsetof, with an array member.
  if (!variable && array->kind != EXPR_STRING && array->is_lvalue) {
    Expr *address = make_address(array, array->position);
    if (address->kind == EXPR_CONSTANT)
      return convert(address, type);
  }
  return new_conversion(EXPR_ADDRESS, array, type);
}

static Expr *read_if_constexpr(Expr *expr) {
  const Declaration *variable = expr->is_lvalue ? variable_behind(expr) : NULL;
  return variable && variable->is_constexpr ? fold_fully(expr, FOLD_STRICTLY) : expr;
}

Expr *decay_slowly(Expr *expr) {
  Type *type = expr->type;
  if (is_array(type))
    return decay_array(expr);
  if (is_function(type))
    return new_conversion(EXPR_ADDRESS, expr, pointer_to(type));
  if (!type->is_complete && !is_void(type)) {
    error_at(expr->position, "invalid use of undefined type %s", quote_type(type));
    return new_error(expr->position);
  }
  bool stores = expr->kind >= EXPR_ASSIGN && expr->kind <= EXPR_POST_UPDATE;
  const Expr *object = stores ? expr->left : expr;
  Expr *value = type->qualifiers & QUALIFIER_CONST ? read_if_constexpr(expr) : expr;
  if (is_bit_field(object))
    return new_conversion(EXPR_CONVERT, value, promoted_bit_field_type(object->member));
  return value;
}

Expr *to_rvalue(Expr *value) {
  return value->is_lvalue ? new_conversion(EXPR_CONVERT, value, value->type) : value;
}

Expr *convert(Expr *value, Type *type) {
  const Type *from = value->type;
  if (from->unqualified == type->unqualified || is_error(from))
    return value;
  if (is_error(type))
    return new_error(value->position);
  // A typedef's name is worth keeping for messages, but not worth a node.
  if (from->kind == type->kind && is_real(type) && type->kind != TYPE_BIT_INT &&
      type->kind != TYPE_ENUM)
    return value;
  return new_conversion(is_vector(type) ? EXPR_REINTERPRET : EXPR_CONVERT, value, type);
}

Expr *promote(Expr *value) {
  return is_integer(value->type) ? convert(value, promoted_type(value->type)) : value;
}

static Expr *refuse_void(const Expr *value) {
  error_at(value->position, "void value not ignored as it ought to be");
  return new_error(value->position);
}

Expr *to_condition(Expr *expr) {
  Expr *value = to_value(expr);
  const Type *type = value->type;
  if (is_scalar(type) || is_error(type))
    return value;
  if (is_void(type))
    return refuse_void(value);
  error_at(value->position, "used %s where scalar is required",
           is_vector(type) ? "vector type" : format_string("%s type value", tag_keyword(type)));
  return new_error(value->position);
}

bool is_null_pointer_constant(const Expr *value) {
  const Type *type = value->type;
  if (value->kind != EXPR_CONSTANT || value->is_loose || is_floating(type) || value->constant.bits)
    return false;
  return !is_pointer(type) || (is_void(type->base) && !type->base->qualifiers);
}

// An undeclared function is taken to return int, which holds only half of an address.
static bool refuse_implicit_pointer(const Expr *value) {
  const Declaration *callee = value->kind == EXPR_CALL ? named_function(value->callee) : NULL;
  if (!callee || !callee->is_implicit || callee->type->has_prototype || language.is_permissive ||
      language.dialect.standard < STANDARD_C99)
    return false;
  error_at(value->position,
           "the result of undeclared function '%s' is used as a pointer, but is assumed to be an "
           "'int', which would cut the address in half",
           spell_name(callee->name));
  return true;
}

// ---- As if by assignment ----

static const char *callee_name(const Destination *destination) {
  const Expr *callee = strip_implicit(destination->callee);
  if (callee->kind == EXPR_MEMBER)
    return spell_name(callee->member->name);
  return callee->kind == EXPR_NAME ? spell_name(callee->declaration->name) : "<indirect call>";
}

static const char *describe_argument(const Destination *destination) {
  return format_string("argument %u of '%s'", destination->argument_number,
                       callee_name(destination));
}

static void note_expected(const Destination *destination, const Type *to, const Type *from) {
  if (destination->purpose == FOR_ARGUMENT)
    note_at(destination->parameter->position ? destination->parameter->position
                                             : destination->position,
            "expected %s but argument is of type %s", quote_type(to), quote_type(from));
}

// How GCC words one complaint for each purpose. In the formats, $1 stands for the type
// wanted, $2 for the type given, $3 for the argument of a call, and $4 for a further word.
typedef struct {
  Warning warning;
  const char *formats[4];
} Complaint;

static const Complaint incompatible_pointer = {
    WARN_INCOMPATIBLE_POINTER_TYPES,
    {"assignment to $1 from incompatible pointer type $2",
     "initialization of $1 from incompatible pointer type $2",
     "passing $3 from incompatible pointer type",
     "returning $2 from a function with incompatible return type $1"}};
static const Complaint pointer_sign = {
    WARN_POINTER_SIGN,
    {"pointer targets in assignment from $2 to $1 differ in signedness",
     "pointer targets in initialization of $1 from $2 differ in signedness",
     "pointer targets in passing $3 differ in signedness",
     "pointer targets in returning $2 from a function with return type $1 differ in signedness"}};
static const Complaint lost_qualifier = {
    WARN_DISCARDED_QUALIFIERS,
    {"assignment discards '$4' qualifier from pointer target type",
     "initialization discards '$4' qualifier from pointer target type",
     "passing $3 discards '$4' qualifier from pointer target type",
     "return discards '$4' qualifier from pointer target type"}};
static const Complaint missing_cast = {
    WARN_INT_CONVERSION,
    {"assignment to $1 from $2 makes $4 without a cast",
     "initialization of $1 from $2 makes $4 without a cast", "passing $3 makes $4 without a cast",
     "returning $2 from a function with return type $1 makes $4 without a cast"}};
static const Complaint incompatible_types = {
    WARN_ALWAYS,
    {"incompatible types when assigning to type $1 from type $2",
     "incompatible types when initializing type $1 using type $2", "incompatible type for $3",
     "incompatible types when returning type $2 but $1 was expected"}};

static void complain(const Complaint *complaint, const Destination *destination, const Type *to,
                     const Type *from, const char *word) {
  bool is_an_error = complaint == &incompatible_types;
  if (!is_an_error && !may_warn(complaint->warning))
    return;
  Buffer message = {0};
  for (const char *format = complaint->formats[destination->purpose]; *format; format++) {
    if (*format != '$') {
      put_char(&message, *format);
      continue;
    }
    char number = *++format;
    put_string(&message, number == '1'   ? quote_type(to)
                         : number == '2' ? quote_type(from)
                         : number == '3' ? describe_argument(destination)
                                         : word);
  }
  Text text = buffer_text(&message);
  if (is_an_error)
    error_at(destination->position, "%.*s", TEXT_ARGUMENTS(text));
  if (is_an_error ||
      pedantic_at(complaint->warning, destination->position, "%.*s", TEXT_ARGUMENTS(text)))
    note_expected(destination, to, from);
  buffer_free(&message);
}

static bool differ_only_in_sign(Type *a, Type *b) {
  if (!is_integer(a) || !is_integer(b) || !a->is_complete || !b->is_complete || is_boolean(a) ||
      is_boolean(b) || (a->qualifiers ^ b->qualifiers) & QUALIFIER_ATOMIC)
    return false;
  return (is_character(a) && is_character(b)) ||
         are_compatible_unqualified(with_sign(a, true), with_sign(b, true));
}

static bool point_alike(const Type *to, const Type *from) {
  if (is_void(to) || is_void(from))
    return true;
  // As in GCC, a function defined with `()` may stand for one that takes arguments.
  if (is_function(from) && !from->has_prototype && !from->parameter_count)
    from = function_returning(from->base);
  return are_compatible_targets(to, from);
}

static void check_pointer_assignment(const Expr *value, Type *type,
                                     const Destination *destination) {
  Type *to = type->base, *from = value->type->base;
  unsigned lost = from->qualifiers & ~to->qualifiers & ~QUALIFIER_ATOMIC;
  bool is_alike = point_alike(to, from);
  if (is_alike && is_array(to) && is_array(from) && to->qualifiers != from->qualifiers &&
      language.dialect.standard < STANDARD_C23)
    report_extension(destination->position, "invalid use of pointers to arrays with different "
                                            "qualifiers in ISO C before C2X");
  if (!is_alike && !differ_only_in_sign(to, from))
    complain(&incompatible_pointer, destination, type, value->type, NULL);
  else if (lost)
    complain(&lost_qualifier, destination, type, value->type, spell_qualifiers(lost));
  else if (!is_alike)
    complain(&pointer_sign, destination, type, value->type, NULL);
  else if (is_function(to) != is_function(from) && !is_null_pointer_constant(value))
    report_extension(destination->position,
                     "ISO C forbids conversion between function pointer and 'void *'");
}

// A transparent union takes a value of any member's type, and is passed as its first member.
static Expr *convert_to_transparent(Expr *value, const Type *type) {
  const Member *members = type->tag->members;
  for (uint32_t index = 0; index < type->tag->count; index++) {
    const Type *member = members[index].type;
    bool fits = are_compatible_unqualified(member, value->type) ||
                (is_pointer(member) &&
                 (is_null_pointer_constant(value) ||
                  (is_pointer(value->type) && point_alike(member->base, value->type->base))));
    if (fits)
      return is_scalar(value->type) && is_scalar(members->type) ? convert(value, members->type)
                                                                : value;
  }
  return NULL;
}

static bool vectors_convert(const Type *to, const Type *from) {
  return is_vector(to) && is_vector(from) && to->size == from->size &&
         (language.has_lax_vectors || to->is_opaque || from->is_opaque ||
          are_compatible_unqualified(to, from));
}

static bool check_scalar_assignment(Expr *value, Type *type, const Destination *destination) {
  const Type *from = value->type;
  if (is_pointer(type) && is_pointer(from)) {
    if (type->base != from->base)
      check_pointer_assignment(value, type, destination);
  } else if (is_pointer(type) && is_integer(from)) {
    if (!is_null_pointer_constant(value) && !refuse_implicit_pointer(value))
      complain(&missing_cast, destination, type, from, "pointer from integer");
  } else if (is_integer(type) && is_pointer(from)) {
    if (!is_boolean(type))
      complain(&missing_cast, destination, type, from, "integer from pointer");
  } else if (from->kind == TYPE_NULLPTR) {
    return is_pointer(type) || is_boolean(type) || type->kind == TYPE_NULLPTR;
  } else {
    return type->kind == TYPE_NULLPTR && is_null_pointer_constant(value);
  }
  return true;
}

Expr *convert_for(Expr *value, Type *type, const Destination *destination) {
  Type *from = value->type;
  if (from->unqualified == type->unqualified && !is_void(from) && !destination->bit_field)
    return value;
  if (value->kind == EXPR_CONSTANT || wants_extra_checks())
    check_conversion(value, type, destination);
  if ((is_arithmetic(type) && is_arithmetic(from)) || is_error(from) || is_error(type) ||
      check_scalar_assignment(value, type, destination) || vectors_convert(type, from))
    return convert(value, type);
  if (is_void(from))
    return refuse_void(value);
  if (is_record(type) && are_compatible_unqualified(type, from))
    return value;
  Expr *member = type->is_transparent && destination->purpose == FOR_ARGUMENT
                     ? convert_to_transparent(value, type)
                     : NULL;
  if (member)
    return member;
  if (destination->purpose == FOR_INITIALIZER && is_record(type))
    error_at(destination->position, "invalid initializer");
  else
    complain(&incompatible_types, destination, type, from, NULL);
  return new_error(value->position);
}

// ---- Casts ----

static Expr *cast_to_union(Type *type, Expr *value, Position position) {
  report_extension(position, "ISO C forbids casts to union type");
  for (uint32_t index = 0; index < type->tag->count; index++) {
    const Member *member = &type->tag->members[index];
    if (!are_compatible_unqualified(member->type, value->type))
      continue;
    Expr *literal = new_expr(EXPR_COMPOUND_LITERAL, type, position);
    literal->declaration = new_hidden_variable(type, position, !context.function);
    literal->has_effects = value->has_effects;
    initialize_with(literal->declaration, member, value);
    return literal;
  }
  error_at(position, "cast to union type from type not present in union");
  return new_error(position);
}

static const char *find_vector_cast_fault(const Type *to, const Type *from) {
  if (!(is_vector(to) || is_integer(to)) || !(is_vector(from) || is_integer(from)))
    return is_vector(to) ? "cannot convert value to a vector"
                         : "cannot convert a vector to that type";
  if (to->size == from->size)
    return NULL;
  return format_string("cannot convert a value of type %s to type %s which has different size",
                       quote_type(from), quote_type(to));
}

static const char *find_cast_fault(const Type *to, const Expr *value) {
  const Type *from = value->type;
  if (is_array(to) || is_function(to))
    return is_array(to) ? "cast specifies array type" : "cast specifies function type";
  if (is_record(to))
    return are_compatible_unqualified(to, from) ? NULL : "conversion to non-scalar type requested";
  if (!to->is_complete)
    return "conversion to incomplete type";
  if (is_void(from))
    return "invalid use of void expression";
  if (is_vector(to) || is_vector(from))
    return find_vector_cast_fault(to, from);
  if (is_pointer(to))
    return is_scalar(from) && (is_integer(from) || !is_arithmetic(from))
               ? NULL
               : "cannot convert to a pointer type";
  if (to->kind == TYPE_NULLPTR)
    return from->kind == to->kind || is_null_pointer_constant(value) ? NULL
                                                                     : "conversion to 'nullptr_t'";
  if (from->kind == TYPE_NULLPTR)
    return is_boolean(to) ? NULL : "conversion from 'nullptr_t'";
  if (is_arithmetic(from) || (is_pointer(from) && is_integer(to)))
    return NULL;
  return format_string("%s value used where %s was expected",
                       is_pointer(from) ? "pointer" : "aggregate",
                       is_integer(to)    ? "an integer"
                       : is_floating(to) ? "a floating-point"
                                         : "a complex");
}

static void check_pointer_size(const Type *to, const Expr *value, Position position) {
  const Type *from = value->type;
  if (to->size == from->size || value->kind == EXPR_CONSTANT)
    return;
  if (is_pointer(to) && !refuse_implicit_pointer(value))
    warning_at(WARN_INT_TO_POINTER_CAST, position,
               "cast to pointer from integer of different size");
  else if (is_pointer(from) && is_integer(to) && !is_boolean(to))
    warning_at(WARN_POINTER_TO_INT_CAST, position,
               "cast from pointer to integer of different size");
}

Expr *make_cast(Type *type, Expr *operand, Position position) {
  Expr *value = to_value(operand);
  if (is_error(type) || is_error(value->type))
    return new_error(position);
  type = type->unqualified;
  if (type->kind == TYPE_UNION && type->is_complete &&
      !are_compatible_unqualified(type, value->type))
    return cast_to_union(type, value, position);
  const char *fault = is_void(type) ? NULL : find_cast_fault(type, value);
  if (fault) {
    error_at(position, "%s", fault);
    return new_error(position);
  }
  check_pointer_size(type, value, position);
  mention_type(type);
  if (wants_extra_checks())
    check_cast(type, value, position);
  if (!is_void(type) && (is_vector(type) || is_vector(value->type)))
    return new_unary(EXPR_REINTERPRET, type, value, position);
  return fold(new_unary(EXPR_CONVERT, type, value, position));
}
