// The typed tree that the parser builds and the lowering walks.
//
// Every conversion is a node of its own, and an operation on constants is replaced by its result
// as it is built. Nodes live in `tree_arena`, which is reused after each external declaration.
#pragma once

#include "cc1/front/attributes.h"
#include "cc1/front/names.h"
#include "cc1/ir/fold.h"

typedef struct Stmt Stmt;
typedef struct Builtin Builtin;
typedef struct Initializer Initializer;

extern Arena tree_arena;

#define NEW_NODE(Type) ARENA_NEW(&tree_arena, Type)

// ---- Declarations ----

typedef enum {
  DECLARED_VARIABLE,
  DECLARED_FUNCTION,
  DECLARED_TYPEDEF,
  DECLARED_ENUMERATOR,
} DeclarationKind;

typedef enum { LINKAGE_NONE, LINKAGE_INTERNAL, LINKAGE_EXTERNAL } Linkage;

// All the declarations of a name with linkage share one of these.
struct Declaration {
  DeclarationKind kind : 8;
  Linkage linkage : 8;
  bool is_static : 1; // It exists for the whole run, and so has a symbol.
  bool is_thread_local : 1;
  bool is_register : 1;
  bool is_parameter : 1;
  bool was_array : 1;   // A parameter that was declared as an array.
  bool says_signed : 1; // A typedef whose bit-fields stay signed under -funsigned-bitfields.
  bool is_constexpr : 1;
  bool is_defined : 1;
  bool is_tentative : 1;
  bool is_resolved_alias : 1; // The end of the file has come, so its target is known.
  bool is_implicit : 1;       // Called, but never declared.
  bool is_builtin : 1;        // Made by cc1 for a __builtin_ name.
  bool is_used : 1;
  bool is_evaluated : 1; // Named outside sizeof and its like.
  bool is_assigned : 1;
  bool is_addressed : 1;
  bool is_inline : 1;
  bool has_external_definition : 1; // Of an inline function: this file must supply the symbol.
  Position position;
  uint32_t alignment; // What _Alignas or an attribute asks for, or 0.
  uint32_t reads;     // Its mentions, but for plain stores to it and calls from its own body.
  union {
    uint32_t waiting_number;      // Of a function, counting from 1: see lower/waiting.c.
    uint32_t first_cell_plus_one; // Of an automatic variable: see warnings/flow.h.
  };

  Name *name; // Null for a compound literal or a hidden variable.
  Type *type;
  AttributeSet attributes;
  Details *details; // Null if no attribute has left any.
  union {           // Where the lowering has put it.
    Global *global; // If it is static.
    Value address;
  };
  union {
    Expr *value;               // Of an enumerator.
    Initializer *initializer;  // Of a variable.
    Type *aliased;             // Of a typedef: the type as its declaration spells it.
    struct Deferred *deferred; // Of a function whose body has been skipped until it is needed.
  };
};

static inline bool has_attribute(const Declaration *declaration, AttributeAction action) {
  return declaration->attributes >> action & 1;
}

static inline bool may_be_missing(const Declaration *declaration) {
  return declaration->attributes & (ATTRIBUTE_BIT(WEAK) | ATTRIBUTE_BIT(WEAKREF));
}

static inline bool is_main(const Declaration *function) {
  return function->linkage == LINKAGE_EXTERNAL && text_equal(function->name->text, TEXT("main"));
}

// A variable whose scope cannot be left without some work, or entered by a jump.
typedef struct Guard {
  struct Guard *outer;
  Declaration *declaration;
  Expr *cleanup; // The call that its `cleanup` attribute asks for.
  uint32_t depth;
  bool keeps_stack;  // `alloca` is called in its scope, and that memory must outlive the scope.
  Value saved_stack; // The lowering's: where a variable-length array keeps the old stack top,
  Value record;      // and the slot that tells unwinding of the cleanup.
} Guard;

struct Label {
  Name *name;
  Position position; // Of its definition; 0 until then.
  Position first_use;
  Guard *guard;
  Label *hidden; // The label of the same name that a __label__ declaration hides.
  Label *next;   // In its function.
  bool is_addressed;
  bool may_be_unused;
  bool is_reached; // The flow check's.
  BlockId block;   // The lowering's.
  Global *global;  // Also the lowering's, if the address is taken.
};

// ---- Expressions ----

typedef enum {
  EXPR_ERROR,
  EXPR_CONSTANT,      // `constant`, of an integer, floating or pointer type.
  EXPR_LABEL_ADDRESS, // &&label
  EXPR_LINK_CONSTANT, // The address of `target`, less that of any `origin`, plus `addend`.

  // Those that can designate an object.
  EXPR_NAME,             // `declaration`
  EXPR_STRING,           // `text`, with its terminator.
  EXPR_COMPOUND_LITERAL, // `declaration`, initialised each time this is evaluated.
  EXPR_DEREFERENCE,      // *left
  EXPR_MEMBER,           // left.member
  EXPR_REAL_PART,
  EXPR_IMAGINARY_PART,
  EXPR_ELEMENT, // left[right], of a vector.

  // Those with the operand `left`.
  EXPR_ADDRESS, // Also the decay of an array or a function.
  EXPR_CONVERT,
  EXPR_REINTERPRET, // The same bits as another type.
  EXPR_SPLAT,       // A vector with the operand in every element.
  EXPR_NEGATE,
  EXPR_COMPLEMENT, // Also the conjugate of a complex number.
  EXPR_NOT,
  EXPR_VA_ARG,

  // Those with `left` and `right`. But for shifts, and a real operand beside a complex one, both
  // have one type.
  EXPR_MULTIPLY,
  EXPR_DIVIDE,
  EXPR_REMAINDER,
  EXPR_ADD,
  EXPR_SUBTRACT,
  EXPR_SHIFT_LEFT,
  EXPR_SHIFT_RIGHT,
  EXPR_BIT_AND,
  EXPR_BIT_XOR,
  EXPR_BIT_OR,
  EXPR_LESS,
  EXPR_GREATER,
  EXPR_LESS_EQUAL,
  EXPR_GREATER_EQUAL,
  EXPR_EQUAL,
  EXPR_NOT_EQUAL,
  EXPR_AND,
  EXPR_OR,
  EXPR_COMMA,
  EXPR_COMPLEX, // left + right * i

  // The pointer `left`, moved by `right` elements; `third` is their size if that is variable.
  EXPR_ADVANCE,
  EXPR_RETREAT,
  EXPR_DISTANCE, // left - right in elements, with `third` as above.

  EXPR_CONDITIONAL, // left ? right : third
  EXPR_ASSIGN,
  // `left` becomes `right`, in which the EXPR_SHARED `third` stands for its old value.
  EXPR_UPDATE,
  EXPR_POST_UPDATE, // The same, yielding the old value.

  // A value that is computed once and used at several places: EXPR_LET computes the `left` of its
  // EXPR_SHARED `left`, and yields `right`.
  EXPR_SHARED,
  EXPR_LET,

  EXPR_CALL,       // callee(arguments)
  EXPR_BUILTIN,    // builtin(arguments)
  EXPR_STATEMENTS, // ({ block })
} ExprKind;

struct Expr {
  ExprKind kind : 8;
  bool is_lvalue : 1;
  bool has_effects : 1;
  bool is_parenthesized : 1;
  bool is_implicit : 1;  // A conversion or decay that the user did not write.
  bool is_subscript : 1; // A dereference written as a[i].
  // A constant that came of folding what the standard does not count as a constant expression.
  bool is_loose : 1;
  bool has_overflowed : 1;             // A constant that came of signed overflow.
  bool is_size : 1, is_enumerator : 1; // A constant that has a `source_type`.
  // A conversion to _Float16 that applies only if the value is stored, passed or cast as one.
  bool hides_precision : 1;
  bool is_quiet : 1;    // A comparison that raises no exception on a NaN, as in `isless`.
  ExprKind written : 8; // For warnings: the binary operator or call that it was before folding.
  Position position;    // Of the operator, or else of the first token.
  Type *type;
  union {
    struct {
      Expr *left;
      union {
        Expr *right;
        const Member *member;
        struct Operand *shared_value; // The lowering's, for EXPR_SHARED.
      };
      Expr *third;
      Position colon; // Of an EXPR_CONDITIONAL.
    };
    struct {
      union {
        Expr *callee;
        const Builtin *builtin;
      };
      Expr **arguments;
      uint32_t argument_count;
    };
    struct {
      Expr *target, *origin;
      int64_t addend;
    };
    struct {
      Constant constant; // An integer is extended to 128 bits by the sign of its type.
      Type *source_type; // What sizeof measured, or an enumerator's enum.
    };
    Declaration *declaration;
    Label *label;
    Text text;
    Stmt *block;
  };
};

static inline bool is_comparison(ExprKind kind) {
  return kind >= EXPR_LESS && kind <= EXPR_NOT_EQUAL;
}

static inline bool is_shift(ExprKind kind) {
  return kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT;
}

static inline bool is_equality(ExprKind kind) {
  return kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL;
}

// Whether it designates a piece of the object that its `left` does.
static inline bool is_part(const Expr *expr) {
  return expr->kind >= EXPR_MEMBER && expr->kind <= EXPR_ELEMENT;
}

static inline bool is_store(const Expr *expr) {
  return expr->kind >= EXPR_ASSIGN && expr->kind <= EXPR_POST_UPDATE;
}

static inline bool is_integer_constant(const Expr *expr) {
  return expr->kind == EXPR_CONSTANT && is_integer(expr->type);
}

static inline bool is_bit_field(const Expr *expr) {
  return expr->kind == EXPR_MEMBER && expr->member->is_bit_field;
}

// ---- Initialisers ----

// A part of an object whose value is not plain bytes.
typedef struct {
  uint64_t offset, size;
  const Member *bit_field;
  Expr *value; // Null to clear the part. In a static object, always an EXPR_LINK_CONSTANT.
} Part;

// Which member of the union at an offset was last given a value.
typedef struct {
  Type *type;
  uint64_t offset;
  uint32_t member;
} UnionChoice;

// The object is zeroed, `image` is laid over its start, and then the parts are stored in order.
struct Initializer {
  Vector(char) image;
  Vector(Part) parts;
  Vector(UnionChoice) choices;
  uint64_t size; // More than the type's if a flexible array member is filled.
  bool needs_zeroing;
};

// ---- Statements ----

typedef struct {
  Name *name; // The [name] by which the template can mention it.
  const char *constraint;
  Expr *value;
} AsmArgument;

typedef struct {
  Text template;
  Vector(AsmArgument) arguments; // Outputs, then inputs.
  uint32_t output_count;
  StringVector clobbers;
  Vector(Label *) labels;
  bool is_extended, is_volatile;
} AsmSource;

typedef enum {
  STMT_EMPTY,
  STMT_FALLTHROUGH,
  STMT_EXPRESSION,
  STMT_DECLARATION, // `declaration`, after `expression` has computed any array lengths.
  STMT_BLOCK,       // The list `body`.
  STMT_IF,
  STMT_WHILE,
  STMT_DO,
  STMT_FOR, // Its first clause precedes it in a block of their own.
  STMT_SWITCH,
  STMT_CASE, // Labels are statements of their own, and hold nothing.
  STMT_DEFAULT,
  STMT_LABEL,
  STMT_GOTO,
  STMT_COMPUTED_GOTO,
  STMT_BREAK,
  STMT_CONTINUE,
  STMT_RETURN,
  STMT_ASM,
} StmtKind;

struct Stmt {
  StmtKind kind;
  Position position;
  Position expression_start; // Of an `if`: its `(`.
  bool is_enumerated;        // Of a case: its value is an enumerator's.
  Stmt *next;                // In its block.
  Expr *expression;          // Or the condition, or a case's value.
  union {
    struct {
      Stmt *body;
      union {
        Stmt *otherwise;
        Expr *step;
        Position end;        // Of a block: its `}`.
        struct Cases *cases; // Of a switch.
      };
    };
    struct {
      Declaration *declaration;
      Guard *guard; // Null if it needs none.
    };
    struct {
      Expr *last_value; // Of a case: the end of its range, or again its value.
      BlockId block;    // The lowering's.
    };
    Label *label;
    AsmSource *assembly;
  };
};

static inline bool is_label(const Stmt *stmt) {
  return stmt->kind >= STMT_CASE && stmt->kind <= STMT_LABEL;
}

typedef struct Cases {
  Vector(Stmt *) sorted; // By value.
  Stmt *fallback;        // The default label.
} Cases;

typedef struct {
  Declaration *declaration;
  Type *type; // As this definition gives it, with the types in which the parameters arrive.
  Declaration **parameters;
  uint32_t parameter_count;
  Expr *array_lengths; // Computes those in the parameters' types.
  Stmt *body;
  Label *labels;
  TypeVector mentioned_types;
} FunctionBody;

// ---- Making nodes ----

static inline Expr *new_expr(ExprKind kind, Type *type, Position position) {
  Expr *expr = NEW_NODE(Expr);
  expr->kind = kind;
  expr->type = type;
  expr->position = position;
  return expr;
}

static inline Expr *new_unary(ExprKind kind, Type *type, Expr *operand, Position position) {
  Expr *expr = new_expr(kind, type, position);
  expr->left = operand;
  expr->has_effects = operand->has_effects;
  return expr;
}

static inline Expr *new_binary(ExprKind kind, Type *type, Expr *left, Expr *right,
                               Position position) {
  Expr *expr = new_unary(kind, type, left, position);
  expr->right = right;
  expr->has_effects |= right->has_effects;
  return expr;
}

static inline Stmt *new_stmt(StmtKind kind, Position position) {
  Stmt *stmt = NEW_NODE(Stmt);
  stmt->kind = kind;
  stmt->position = position;
  return stmt;
}

// Cuts a value down to an integer type's width, and extends it again by the type's sign.
static inline Uint128 wrap_to(const Type *type, Uint128 value) {
  unsigned spare = 128 - type->width;
  return type->is_unsigned ? value << spare >> spare : (Uint128)((Int128)(value << spare) >> spare);
}

Expr *new_error(Position position);
Expr *new_integer(Type *type, Uint128 value, Position position);
Expr *new_real(Type *type, _Float128 value, Position position);
Expr *new_string(Text text, Position position); // Of plain characters; this adds the terminator.
Expr *new_reference(Declaration *declaration, Position position);

// `first`, which may be null, for its effects, and then `second`.
Expr *new_sequence(Expr *first, Expr *second);

// A node that may be used several times inside the body later given to new_let.
Expr *new_shared(Expr *value);
Expr *new_let(Expr *shared, Expr *body);

// A variable with no name, on the stack if a function is being parsed.
Declaration *new_hidden_variable(Type *type, Position position, bool is_static);

// A copy of a leaf that outlives `tree_arena`.
Expr *keep_expr(const Expr *leaf);

// The alignment that the variable or function has, from its type or by request.
uint32_t declared_alignment(const Declaration *declaration);
