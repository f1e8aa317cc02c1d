// The functions of common/c/builtins.def: finding them, and checking and folding calls of them.
//
// Many become ordinary trees here. Those that need the code generator become an EXPR_BUILTIN, whose
// arguments have been checked and converted.
#pragma once

#include "cc1/front/tree.h"

typedef enum __attribute__((packed)) {
  BUILTIN_CALL, // Only its type is known.

  // Their arguments are not all expressions, or not all evaluated: see builtin_syntax.c.
  BUILTIN_OFFSETOF,
  BUILTIN_TYPES_COMPATIBLE,
  BUILTIN_HAS_ATTRIBUTE,
  BUILTIN_CHOOSE,
  BUILTIN_VA_ARG,
  BUILTIN_CONVERT_VECTOR,

  // builtin_calls.c, which hands on those of builtin_tgmath.c and builtin_object_size.c
  BUILTIN_TGMATH,
  BUILTIN_CLASSIFY_TYPE,
  BUILTIN_CONSTANT_P,
  BUILTIN_SHUFFLE,
  BUILTIN_SHUFFLE_VECTOR,
  BUILTIN_FIRST_ARGUMENT,
  BUILTIN_NOTHING,
  BUILTIN_CLEAR_PADDING,
  BUILTIN_VA_START,
  BUILTIN_VA_COPY,
  BUILTIN_VA_PACK,
  BUILTIN_VA_PACK_LEN,
  BUILTIN_EXPECT,
  BUILTIN_PREFETCH,
  BUILTIN_UNREACHABLE,
  BUILTIN_TRAP,
  BUILTIN_FRAME_ADDRESS,
  BUILTIN_RETURN_ADDRESS,
  BUILTIN_CALLER_STACK,
  BUILTIN_SAVE_REGISTERS,
  BUILTIN_THREAD_POINTER,
  BUILTIN_SETJMP,
  BUILTIN_LONGJMP,
  BUILTIN_ALLOCA,
  BUILTIN_OBJECT_SIZE,
  BUILTIN_DYNAMIC_OBJECT_SIZE,
  BUILTIN_SOURCE_LINE,
  BUILTIN_SOURCE_FILE,
  BUILTIN_FUNCTION_NAME,
  BUILTIN_COUNT_BITS,
  BUILTIN_SWAP_BYTES,
  BUILTIN_OVERFLOW,
  BUILTIN_OVERFLOW_TEST,
  BUILTIN_INTRINSIC,

  // builtin_cpu.c
  BUILTIN_CPU_INIT,
  BUILTIN_CPU_IS,
  BUILTIN_CPU_SUPPORTS,

  // builtin_math.c
  BUILTIN_INFINITY,
  BUILTIN_NAN,
  BUILTIN_ABSOLUTE,
  BUILTIN_COPY_SIGN,
  BUILTIN_POWI,
  BUILTIN_FPCLASSIFY,
  BUILTIN_TEST_FLOAT,
  BUILTIN_COMPARE_FLOAT,
  BUILTIN_COMPLEX,
  BUILTIN_COMPLEX_PART,
  BUILTIN_MATH, // As an EXPR_BUILTIN, a square root that leaves errno alone.

  // builtin_atomics.c
  BUILTIN_ATOMIC_LOAD,
  BUILTIN_ATOMIC_STORE,
  BUILTIN_ATOMIC_EXCHANGE,
  BUILTIN_ATOMIC_COMPARE_EXCHANGE,
  BUILTIN_ATOMIC_FETCH_UPDATE,
  BUILTIN_ATOMIC_UPDATE_FETCH,
  BUILTIN_SYNC_FETCH_UPDATE,
  BUILTIN_SYNC_UPDATE_FETCH,
  BUILTIN_SYNC_COMPARE_SWAP,
  BUILTIN_SYNC_EXCHANGE,
  BUILTIN_SYNC_RELEASE,
  BUILTIN_ATOMIC_TEST_AND_SET,
  BUILTIN_ATOMIC_CLEAR,
  BUILTIN_THREAD_FENCE,
  BUILTIN_SIGNAL_FENCE,
  BUILTIN_ALWAYS_LOCK_FREE,
  BUILTIN_IS_LOCK_FREE,

  // builtin_library.c
  BUILTIN_MEMCPY,
  BUILTIN_MEMMOVE,
  BUILTIN_MEMSET,
  BUILTIN_MEMCMP,
  BUILTIN_STRLEN,
  BUILTIN_STRCMP,
  BUILTIN_STRCPY,
  BUILTIN_CHECKED,
  BUILTIN_PRINTF,
  BUILTIN_FPRINTF,
} BuiltinAction;

typedef enum __attribute__((packed)) {
  VARIANT_NONE,
  VARIANT_PURE,
  VARIANT_NORETURN,
  VARIANT_FENCED,
  VARIANT_LEADING_ZEROS,
  VARIANT_TRAILING_ZEROS,
  VARIANT_ONES,
  VARIANT_PARITY,
  VARIANT_SIGN_COPIES,
  VARIANT_FIRST_ONE,
  VARIANT_ADD,
  VARIANT_SUBTRACT,
  VARIANT_MULTIPLY,
  VARIANT_AND,
  VARIANT_OR,
  VARIANT_XOR,
  VARIANT_NAND,
  VARIANT_SIGNALLING,
  VARIANT_IS_NAN,
  VARIANT_IS_FINITE,
  VARIANT_IS_NORMAL,
  VARIANT_INFINITY_SIGN,
  VARIANT_SIGN_BIT,
  VARIANT_LESS,
  VARIANT_GREATER,
  VARIANT_LESS_OR_EQUAL,
  VARIANT_GREATER_OR_EQUAL,
  VARIANT_LESS_OR_GREATER,
  VARIANT_UNORDERED,
  VARIANT_REAL,
  VARIANT_IMAGINARY,
  VARIANT_CONJUGATE,
  VARIANT_BY_ADDRESS,
  VARIANT_OLD_VALUE,
} BuiltinVariant;

typedef enum __attribute__((packed)) {
  ORIGIN_COMPILER,
  ORIGIN_C89,
  ORIGIN_C99,
  ORIGIN_C11,
  ORIGIN_GNU,
} BuiltinOrigin;

struct Builtin {
  const char *name, *signature, *header;
  BuiltinAction action;
  BuiltinVariant variant;
  BuiltinOrigin origin;
  const struct Intrinsic *intrinsic;
  Type *type; // Only of an intrinsic.
};

// ---- builtins.c: the table ----

// The row for a plain name such as `memcpy`, if the dialect and the options let it be special.
const Builtin *find_library_function(Name *name);

// Declares a name such as `__builtin_memcpy` at its first use. Null if it is none of ours.
Declaration *declare_builtin(Name *name);

// The row that a call of this function may go by, or null.
const Builtin *builtin_behind(Declaration *function);

// With no prototype if the row has no signature.
Type *builtin_type(const Builtin *builtin);

// Warns if the user declares a library function with the wrong type.
void check_library_declaration(const Declaration *function);

// The 4 of a name such as `__atomic_load_4`, or 0 if it does not end in the size of an integer.
unsigned size_in_name(Text name);

// The row of any builtin, by its name in the table.
const Builtin *builtin_named(const char *name);

// A call, with no folding, of a function in the table or, given a signature, of any other.
Expr *call_library(const char *name, const char *signature, Expr *const *arguments, uint32_t count,
                   Position position);

// ---- The rest: calls ----

// A call being checked. If the builtin has a signature, the arguments have been converted to it.
typedef struct {
  const Builtin *builtin;
  Expr **arguments;
  uint32_t count;
  Position position;
  Type *type;  // Of the result, if there is a signature.
  Expr *plain; // The same as an ordinary call, if there is a signature.
} BuiltinCall;

// From just after the builtin's name.
Expr *parse_builtin_use(Declaration *declaration, Position position);

Expr *make_builtin_call(const Builtin *builtin, Expr *callee, Expr **arguments, uint32_t count,
                        Position position);

// An EXPR_BUILTIN, or its value if the arguments are constants.
Expr *new_builtin(const BuiltinCall *call, Type *type, bool has_effects);

// The value of an EXPR_BUILTIN for these constant arguments, or null.
Expr *fold_builtin(const Expr *call, Expr *const *arguments);

// These report the mistake, if any, naming the builtin.
bool check_builtin_count(const BuiltinCall *call, uint32_t wanted);
Expr *refuse_builtin(const BuiltinCall *call, const char *format);

// The member that a pointer plainly points into; null also if it may run on past its type's end.
const Expr *member_pointed_into(const Expr *pointer);

Expr *ask_object_size(BuiltinCall *call);
Expr *choose_tgmath(BuiltinCall *call);
Expr *make_cpu_builtin(BuiltinCall *call);
Expr *make_math_builtin(BuiltinCall *call);
Expr *make_atomic_builtin(BuiltinCall *call, Text spelling);
Expr *make_library_builtin(BuiltinCall *call);
Expr *fold_math_builtin(const Expr *call, Expr *const *arguments);

// A cheaper call that does the same, for one whose result is not used; otherwise the call itself.
Expr *simplify_unused_call(Expr *call);
