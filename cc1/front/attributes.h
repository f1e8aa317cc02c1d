// GNU and C23 attributes: reading them, and what they do to types and declarations.
#pragma once

#include "cc1/front/types.h"
#include "common/x86/features.h"

typedef struct Expr Expr;

// The actions of common/c/attributes.def.
typedef enum {
  ATTRIBUTE_HINT,
  ATTRIBUTE_ALIGNED,
  ATTRIBUTE_PACKED,
  ATTRIBUTE_MODE,
  ATTRIBUTE_VECTOR_SIZE,
  ATTRIBUTE_MAY_ALIAS,
  ATTRIBUTE_TRANSPARENT_UNION,
  ATTRIBUTE_MS_STRUCT,
  ATTRIBUTE_ALIAS,
  ATTRIBUTE_IFUNC,
  ATTRIBUTE_WEAK,
  ATTRIBUTE_WEAKREF,
  ATTRIBUTE_SYMVER,
  ATTRIBUTE_SECTION,
  ATTRIBUTE_VISIBILITY,
  ATTRIBUTE_TLS_MODEL,
  ATTRIBUTE_COMMON,
  ATTRIBUTE_NOCOMMON,
  ATTRIBUTE_USED,
  ATTRIBUTE_RETAIN,
  ATTRIBUTE_CONSTRUCTOR,
  ATTRIBUTE_DESTRUCTOR,
  ATTRIBUTE_COPY,
  ATTRIBUTE_ALWAYS_INLINE,
  ATTRIBUTE_GNU_INLINE,
  ATTRIBUTE_NOINLINE,
  ATTRIBUTE_NOIPA,
  ATTRIBUTE_FLATTEN,
  ATTRIBUTE_ARTIFICIAL,
  ATTRIBUTE_NORETURN,
  ATTRIBUTE_RETURNS_TWICE,
  ATTRIBUTE_CONST,
  ATTRIBUTE_PURE,
  ATTRIBUTE_MALLOC,
  ATTRIBUTE_COLD,
  ATTRIBUTE_HOT,
  ATTRIBUTE_NAKED,
  ATTRIBUTE_TARGET,
  ATTRIBUTE_OPTIMIZE,
  ATTRIBUTE_STACK_PROTECT,
  ATTRIBUTE_NO_STACK_PROTECTOR,
  ATTRIBUTE_REALIGN_STACK,
  ATTRIBUTE_ALLOC_SIZE,
  ATTRIBUTE_CLEANUP,
  ATTRIBUTE_DEPRECATED,
  ATTRIBUTE_UNAVAILABLE,
  ATTRIBUTE_FALLTHROUGH,
  ATTRIBUTE_UNUSED,
  ATTRIBUTE_WARN_UNUSED_RESULT,
  ATTRIBUTE_NODISCARD,
  ATTRIBUTE_ERROR,
  ATTRIBUTE_WARNING,
  ATTRIBUTE_FORMAT,
  ATTRIBUTE_FORMAT_ARG,
  ATTRIBUTE_NONNULL,
  ATTRIBUTE_SENTINEL,
  ATTRIBUTE_NONSTRING,
  ATTRIBUTE_ACTION_COUNT
} AttributeAction;

typedef uint64_t AttributeSet;

#define ATTRIBUTE_BIT(action) ((AttributeSet)1 << ATTRIBUTE_##action)

// With one of these, a definition is needed although nothing mentions it.
#define KEEPING_ATTRIBUTES                                                    \
  (ATTRIBUTE_BIT(USED) | ATTRIBUTE_BIT(RETAIN) | ATTRIBUTE_BIT(CONSTRUCTOR) | \
   ATTRIBUTE_BIT(DESTRUCTOR))

// What the `optimize` attribute or pragma changes that is more than a matter of speed.
typedef struct {
  bool wraps, no_strict_aliasing, is_unoptimized;
} OptimizeChoice;

// What attributes with arguments, and an asm label, say of a declaration.
typedef struct {
  const char *assembler_name; // Or the register of a register variable.
  const char *section;
  const char *alias_target;       // The symbol that alias, weakref or ifunc names,
  Declaration *alias_declaration; // and its declaration, if the file has one.
  uint8_t visibility_plus_one, tls_model_plus_one;
  const char *deprecation;  // The message of deprecated or unavailable.
  const char *call_message; // That of error or warning.
  StringVector versions;    // symver
  Declaration *cleanup;
  TargetChoice *target;
  OptimizeChoice optimize;
  uint32_t constructor_priority, destructor_priority;
  uint64_t nonnull; // A bit for each of the first 64 parameters.
  Name *format_style;
  // Parameters count from 1, as in the attributes.
  uint16_t format_index, first_formatted, format_arg, alloc_size[2], sentinel;
} Details;

enum { DEFAULT_PRIORITY = 65535 };

// A list in the tree's arena, in the order in which GCC applies them: the latest run of adjacent
// attributes comes first, and each run is in the order written.
typedef struct Attribute {
  struct Attribute *next;
  const char *name;
  AttributeAction action;
  Position position;
  Name *word; // A first argument that is a bare word, such as `printf` or `DI`.
  Expr **arguments;
  uint32_t argument_count;
} Attribute;

// Each reads any attributes at the current token, and returns `list` with them added.
Attribute *parse_gnu_attributes(Attribute *list);
Attribute *parse_standard_attributes(Attribute *list);

// Null for one that is unknown or only advises.
Attribute *parse_one_attribute(void);

bool at_standard_attributes(void);

// Both lists are left as they were.
Attribute *join_attributes(Attribute *front, Attribute *back);

AttributeSet attribute_set(const Attribute *list);

// 0 after an error.
uint64_t integer_argument(const Attribute *attribute, uint32_t index);

// The largest alignment that the list asks for, or 0.
uint32_t requested_alignment(const Attribute *list);

// What it asks of a type: the last counts, unless `mode` or `vector_size` then makes another type.
uint32_t last_alignment(const Attribute *list);

// Applies those that make another type: mode, vector_size and noreturn.
Type *apply_type_attributes(Type *type, const Attribute *list);

// Also those that only a typedef or type name gives its type: aligned, may_alias and the like.
Type *apply_typedef_attributes(Type *type, const Attribute *list);

void apply_declaration_attributes(Declaration *declaration, const Attribute *list);

// Never null. The second makes them writable.
const Details *details_of(const Declaration *declaration);
Details *edit_details(Declaration *declaration);

// Of a declaration with an asm label, less the `*` that GCC lets a label start with.
Text assembler_name_of(const Declaration *declaration);

// Read the comma-separated words of a `target` or `optimize` string.
void choose_targets(TargetChoice *choice, Text words, Position position);
void choose_optimizations(OptimizeChoice *choice, Text words);
