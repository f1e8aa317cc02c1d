// C's types: how they are represented, built and compared.
//
// Types live until exit and, but for a struct, union or enum being completed, never change. A
// qualified type, or one named by a typedef, is a copy of the plain one with a few fields changed,
// so that no question about a type has to look through a wrapper.
#pragma once

#include "cc1/source.h"
#include "common/base/vector.h"

typedef struct Type Type;
typedef struct Name Name;
typedef struct Declaration Declaration;

// The order matters: the predicates below test ranges, and integers ascend by rank.
typedef enum {
  TYPE_ERROR, // Of something already reported. It silences every later check.
  TYPE_VOID,

  TYPE_BOOL,
  TYPE_BIT_INT,
  TYPE_CHAR,
  TYPE_SIGNED_CHAR,
  TYPE_UNSIGNED_CHAR,
  TYPE_SHORT,
  TYPE_UNSIGNED_SHORT,
  TYPE_INT,
  TYPE_UNSIGNED,
  TYPE_LONG,
  TYPE_UNSIGNED_LONG,
  TYPE_LONG_LONG,
  TYPE_UNSIGNED_LONG_LONG,
  TYPE_INT128,
  TYPE_UNSIGNED_INT128,
  TYPE_ENUM,

  // Among those of one format, the later wins the usual arithmetic conversions.
  TYPE_FLOAT16,
  TYPE_FLOAT,
  TYPE_FLOAT32,
  TYPE_FLOAT32X,
  TYPE_DOUBLE,
  TYPE_FLOAT64,
  TYPE_FLOAT64X,
  TYPE_LONG_DOUBLE,
  TYPE_FLOAT128,

  TYPE_COMPLEX,
  TYPE_POINTER,
  TYPE_NULLPTR,
  TYPE_VECTOR,
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_UNION,
  TYPE_FUNCTION,
} TypeKind;

enum {
  QUALIFIER_CONST = 1,
  QUALIFIER_VOLATILE = 2,
  QUALIFIER_RESTRICT = 4,
  QUALIFIER_ATOMIC = 8,
};

enum { WIDEST_BIT_INT = 128, LARGEST_ALIGNMENT = 1 << 28, DEFAULT_ATTRIBUTE_ALIGNMENT = 16 };

typedef struct {
  Name *name; // Null for an anonymous struct or union, and for a bit-field that only pads.
  Type *type;
  uint64_t offset; // For a bit-field, of the byte that holds its lowest bit.
  Position position;
  uint32_t alignment; // Before layout, what an attribute asks for; after it, the true one.
  uint8_t bit_offset; // Below 8.
  uint8_t bit_width;
  // The naturally aligned word through which a bit-field is reached, and how many bytes before
  // `offset` it starts. A size of 0 means that no such word stays clear of the other members.
  uint8_t unit_size, unit_lead;
  uint16_t alias_field; // The lowering's.
  bool is_bit_field;
  bool is_packed;
  uint64_t attributes; // A bit for each AttributeAction.
} Member;

typedef struct MemberIndex MemberIndex;

// What all the variants of one struct, union or enum share.
typedef struct {
  Name *name;
  Position position;
  uint32_t count; // Of members or enumerators.
  uint32_t alignment;
  Member *members;
  Declaration **enumerators;
  MemberIndex *index;      // Built when a large struct is first searched.
  Vector(Type *) variants; // Those made before it was complete, which must be updated then.
  uint64_t attributes;     // A bit for each AttributeAction.
  bool is_being_defined;
  bool has_const_member;
  bool has_volatile_member;
  bool has_array_member; // At any depth, as are the two above.
  bool is_flexible;      // It ends in a flexible array member, or is a union with such a member.
  bool has_fixed_type;   // enum e : long
} Tag;

typedef struct {
  Type *type; // Adjusted: never an array or a function.
  Name *name;
  Position position;
} Parameter;

struct Type {
  TypeKind kind : 8;
  uint8_t qualifiers; // An array's are those of its elements.
  uint8_t width;      // The bits of an integer that hold its value and sign.
  bool is_unsigned : 1;
  bool is_complete : 1;
  bool is_variably_modified : 1;
  bool has_variable_size : 1;
  bool has_prototype : 1;
  bool is_variadic : 1;
  bool may_alias : 1;
  bool is_transparent : 1; // A union that is passed as its first member.
  bool is_noreturn : 1;
  bool is_opaque : 1; // The result of comparing vectors, which converts to any vector of its size.
  bool is_user_aligned : 1;
  bool is_bit_field_type : 1; // A TYPE_BIT_INT in which GCC computes a bit-field wider than int.
  // The function types within it, outside any record. Comparing or naming a type visits them all.
  uint32_t function_count : 24;
  uint32_t alignment;
  uint32_t debug_id; // The debugging information's, once the whole file has been parsed.
  uint64_t size;
  Type *base; // What is pointed at, held, returned, or underlies an enum.
  Type *unqualified;
  Declaration *typedef_name; // The name that the user gave this type by, if any.
  union {
    Tag *tag;
    struct {
      uint64_t length; // Of an array or vector.
      // The hidden variable that holds a variable length. Null for [*].
      Declaration *length_variable;
    };
    struct {
      Parameter *parameters;
      uint32_t parameter_count;
      const void *signature; // The lowering's.
    };
  };
  Type *pointer;        // The pointer to this type, once it has been asked for.
  Type *next_qualified; // Chains the variants of `unqualified`.
};

extern Type basic_types[TYPE_NULLPTR + 1];

#define BASIC_TYPE(kind) (&basic_types[TYPE_##kind])
#define SIZE_TYPE BASIC_TYPE(UNSIGNED_LONG)
#define DIFFERENCE_TYPE BASIC_TYPE(LONG)

typedef Vector(Type *) TypeVector;

// Those of the casts and enumerators outside any function. They are listed only under -g.
extern TypeVector mentioned_types;

void initialize_types(void);

// ---- Classes ----

static inline bool is_error(const Type *type) {
  return type->kind == TYPE_ERROR;
}

static inline bool is_void(const Type *type) {
  return type->kind == TYPE_VOID;
}

static inline bool is_integer(const Type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_ENUM;
}

static inline bool is_floating(const Type *type) {
  return type->kind >= TYPE_FLOAT16 && type->kind <= TYPE_FLOAT128;
}

static inline bool is_real(const Type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT128;
}

static inline bool is_complex(const Type *type) {
  return type->kind == TYPE_COMPLEX;
}

static inline bool is_arithmetic(const Type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_COMPLEX;
}

static inline bool is_pointer(const Type *type) {
  return type->kind == TYPE_POINTER;
}

static inline bool is_scalar(const Type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_NULLPTR;
}

static inline bool is_vector(const Type *type) {
  return type->kind == TYPE_VECTOR;
}

static inline bool is_array(const Type *type) {
  return type->kind == TYPE_ARRAY;
}

static inline bool is_record(const Type *type) {
  return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline bool is_function(const Type *type) {
  return type->kind == TYPE_FUNCTION;
}

static inline bool is_function_pointer(const Type *type) {
  return is_pointer(type) && is_function(type->base);
}

static inline bool is_character(const Type *type) {
  return type->kind >= TYPE_CHAR && type->kind <= TYPE_UNSIGNED_CHAR;
}

static inline bool is_boolean(const Type *type) {
  return type->kind == TYPE_BOOL || (type->kind == TYPE_ENUM && type->width == 1);
}

// The type of a complex number's parts or a vector's elements; any other type itself.
static inline Type *element_type(Type *type) {
  return is_complex(type) || is_vector(type) ? type->base : type;
}

// Whether the member takes part in initialisation and in the passing of arguments.
static inline bool holds_value(const Member *member) {
  return member->name || !member->is_bit_field;
}

// ---- Building ----

Type *make_pointer_type(Type *base);

static inline Type *pointer_to(Type *base) {
  return base->pointer ? base->pointer : make_pointer_type(base);
}

Type *array_of(Type *element, uint64_t length);
Type *incomplete_array_of(Type *element);
Type *variable_array_of(Type *element, Declaration *length_variable);
Type *vector_of(Type *element, uint64_t length);
Type *complex_of(Type *part);
Type *function_returning(Type *result);
Type *bit_int_type(unsigned width, bool is_unsigned);
Type *bit_field_type(unsigned width, bool is_unsigned);
Type *integer_of_size(uint64_t size, bool is_unsigned); // Null if there is none.
Type *new_tagged_type(TypeKind kind, Name *name, Position position);

// Tells the variants of a struct, union or enum the size that `type` has just been given.
void complete_tagged_type(Type *type);

// A copy to be changed, for a typedef or an attribute.
Type *variant_of(Type *type);

// The type with exactly these qualifiers.
Type *with_qualifiers(Type *type, unsigned qualifiers);

static inline Type *add_qualifiers(Type *type, unsigned qualifiers) {
  return qualifiers & ~type->qualifiers ? with_qualifiers(type, type->qualifiers | qualifiers)
                                        : type;
}

// The array of one structure that __builtin_va_list names.
Type *va_list_type(void);

// ---- Comparing and combining ----

// C17 6.2.7. The second ignores the outermost qualifiers.
bool are_compatible(const Type *a, const Type *b);
bool are_compatible_unqualified(const Type *a, const Type *b);

// For what two pointers point at: this ignores the outermost qualifiers other than _Atomic.
bool are_compatible_targets(const Type *a, const Type *b);

// Whether a call cannot tell the two apart: so also any two pointers, or integers of one size.
bool are_passed_alike(const Type *a, const Type *b);

Type *composite_type(Type *a, Type *b);

// C17 6.3.1.1 and 6.5.2.2: the integer promotions, and those for an argument with no parameter.
Type *promoted_type(Type *type);
Type *promoted_argument_type(Type *type);

// C17 6.3.1.8: the usual arithmetic conversions.
Type *common_arithmetic_type(Type *a, Type *b);

Type *with_sign(Type *integer, bool is_unsigned);

// What _Alignof gives: never more than the machine's widest register, unless the user asked.
uint32_t standard_alignment(const Type *type);
