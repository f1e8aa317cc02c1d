// What the parts of the recursive-descent parser share.
#pragma once

#include "cc1/diagnostics.h"
#include "cc1/front/tokens.h"
#include "cc1/front/tree.h"
#include "cc1/front/type_names.h"
#include "cc1/options.h"

// ---- syntax.c: taking tokens, and going on after a mistake ----

static inline bool accept(TokenKind kind) {
  if (token.kind != kind)
    return false;
  advance();
  return true;
}

// Reports "expected WHAT before ...", and abandons the item that parse_items is in.
_Noreturn void syntax_error(const char *expected);
_Noreturn void abandon_item(void);

// Returns only if parsing can go on as though the token were there.
void report_missing(TokenKind kind, const char *expected);

static inline Position expect(TokenKind kind) {
  if (LIKELY(token.kind == kind))
    return advance();
  report_missing(kind, NULL);
  return previous_token_end;
}

Name *expect_identifier(void);

// From inside a pair of parentheses, to just after it.
void skip_to_closing_parenthesis(void);

// Calls `parse_item` up to a `closer`, which it leaves. An item with a syntax error is skipped.
void parse_items(TokenKind closer, void parse_item(void *), void *argument);

// Every cycle of calls in the parser, but for chains of operators, passes through these.
enum { DEEPEST_NESTING = 16384 };
extern uint32_t nesting;

static inline void nest(void) {
  if (UNLIKELY(++nesting > DEEPEST_NESTING))
    fatal_at(token.position, "nesting is deeper than the limit of %d levels", DEEPEST_NESTING);
}

static inline void unnest(void) {
  nesting--;
}

// How many __extension__ keywords are in force.
extern uint32_t extension_depth;

// Under -pedantic, says that `message` applies to the chosen standard.
void report_extension(Position position, const char *message);

// The same if the dialect is older than `standard`: "ISO C90 does not support FEATURE".
void require_standard(Standard standard, Position position, const char *feature);

// ---- The function being parsed ----

typedef struct {
  Position position;
  Label *label;
  Guard *guard;
} Jump;

typedef struct {
  FunctionBody *body;
  Vector(Jump) jumps;
  Vector(Label *) local_labels; // Those of __label__ declarations in the open blocks.
  bool has_suspect_subscript;
} FunctionState;

// Where the parser is. A syntax error puts this back as it was at the start of the item.
typedef struct {
  FunctionState *function; // Null outside a function's body.
  Guard *guard;            // The innermost.
  Stmt *switch_statement;
  Guard *switch_guard;
  bool in_loop;
  bool in_prototype;
  bool is_unevaluated; // In sizeof, typeof, or an arm that a constant condition rules out.
  bool is_dead;        // In a statement that a constant condition rules out.
  bool is_conditional; // In the body of an `if`.
} Context;

extern Context context;

typedef struct {
  Stmt *first, *last;
} StmtList;

static inline void append_stmt(StmtList *list, Stmt *stmt) {
  *(list->last ? &list->last->next : &list->first) = stmt;
  list->last = stmt;
}

// ---- specifiers.c, tags.c, records.c and enumerations.c ----

typedef enum {
  STORAGE_NONE,
  STORAGE_TYPEDEF,
  STORAGE_EXTERN,
  STORAGE_STATIC,
  STORAGE_REGISTER,
  STORAGE_AUTO,
} StorageClass;

typedef struct {
  Type *type;
  Attribute *attributes;
  Expr *array_lengths; // Computes those inside a typeof or a struct.
  Position position;
  uint32_t alignment; // From _Alignas.
  StorageClass storage : 8;
  uint8_t qualifiers;
  bool is_empty : 1;
  bool is_implicit_int : 1;
  bool infers_type : 1; // __auto_type, or C23's auto.
  bool names_tag : 1, defines_tag : 1;
  bool says_signed : 1;
  bool is_thread_local : 1;
  bool is_constexpr : 1;
  bool is_inline : 1;
  bool is_noreturn : 1;
} Specifiers;

static inline bool is_typedef_name(const Name *name) {
  return name->declaration && name->declaration->kind == DECLARED_TYPEDEF;
}

static inline bool starts_type_name(const Token *at) {
  return at->kind == TOKEN_IDENTIFIER ? is_typedef_name(at->name)
                                      : at->kind >= TOKEN_VOID && at->kind <= TOKEN_ATTRIBUTE;
}

static inline bool starts_declaration(const Token *at) {
  return starts_type_name(at) || (at->kind >= TOKEN_TYPEDEF && at->kind <= TOKEN_STATIC_ASSERT);
}

// Whether the current token is an undeclared name that stands where a type would.
bool at_unknown_type_name(void);

void parse_specifiers(Specifiers *specifiers, Attribute *earlier);
unsigned qualifier_of_token(TokenKind kind);
Type *qualify_checked(Type *type, unsigned qualifiers, Position position);

// From the keyword `struct`, `union` or `enum`.
Type *parse_tagged_type(Specifiers *specifiers);

// Both start after the `{`.
void define_record(Type *record, Attribute *attributes, Specifiers *specifiers);
void define_enum(Type *type, Attribute *attributes);

// Null if no colon is next, or it is a bit-field's.
Type *parse_underlying_type(void);
void set_underlying_type(Type *type, Type *underlying);

// For the type of a member or an element.
void check_flexible_nesting(const Type *type, Position position);

// Counts definitions of tags, so that a caller can tell whether some text held one.
extern uint32_t tags_defined;

// C17 6.7.5p5: returns false if _Alignas asks for less than the type has.
static inline bool keeps_alignment(const Specifiers *specifiers, const Type *type) {
  return !specifiers->alignment || specifiers->alignment >= standard_alignment(type);
}

// ---- declarators.c ----

// The parameters of one function declarator.
typedef struct {
  Vector(Declaration *) parameters;
  ClosedScope scope;
  Expr *array_lengths;
  bool is_identifier_list, is_variadic, has_unspecified_length;
} Prototype;

typedef struct {
  Name *name;
  Position position;
  Position start; // Of the specifiers.
  Type *type;
  Attribute *attributes; // Those of the specifiers too.
  Expr *array_lengths;
  Prototype *prototype;     // If it declares a function by a parameter list of its own.
  uint8_t array_qualifiers; // Those in the brackets of a parameter.
} Declarator;

typedef enum { NAME_REQUIRED, NAME_OPTIONAL, NAME_FORBIDDEN } Naming;

void parse_declarator(const Specifiers *specifiers, Naming naming, Declarator *declarator);

// Reads any attributes that follow, and applies all that change the type.
void finish_declarator(const Specifiers *specifiers, Declarator *declarator);

// Only a definition may list its parameters without their types.
void check_not_definition(const Prototype *prototype, Position position);

// Turns an array or function type into the pointer that a parameter really is.
Type *adjust_parameter_type(const Declarator *declarator);

typedef struct {
  Type *type;
  Expr *array_lengths; // To be evaluated before the type's size is used.
  Position position;
  bool has_alignment; // Which only a compound literal may have.
} TypeName;

TypeName parse_type_name(void);

// ---- declarations.c and linkage.c ----

// Appends what must run to `statements`, which is null at file scope.
void parse_declaration(StmtList *statements, Attribute *attributes);
void parse_static_assertion(void);

typedef enum { JUST_DECLARED, WITH_INITIALIZER, WITH_BODY } Completeness;

// Enters the name in the current scope, or merges this declaration with the earlier ones.
Declaration *declare(const Specifiers *specifiers, const Declarator *declarator,
                     Completeness completeness);

// Reports a second declaration of a name that may have only one. Returns true if there was one.
bool report_redeclaration(const Declaration *newer);
void note_previous(const Declaration *earlier);

// The declaration that a call of an undeclared name implies.
Declaration *declare_implicitly(Name *name, Position position);

void push_guard(Declaration *declaration, Expr *cleanup);

// ---- unit.c and functions.c ----

void emit_variable(Declaration *variable);
void emit_function(const FunctionBody *body);
void emit_update(Declaration *declaration);
void emit_assembly(Text text);
void remember_tentative(Declaration *variable);

// For a cast, or an enumerator: a debugger's user may want to repeat it.
void mention_type(Type *type);

// Notes a use, which wakes a function whose body was skipped.
void mark_used(Declaration *declaration);

void parse_function_definition(const Specifiers *specifiers, Declarator *declarator,
                               bool may_be_deferred);

// Parses and emits the skipped bodies that have been found to be needed, but for the `first` ones.
void parse_needed_since(uint32_t first);

// ---- aliases.c ----

void remember_alias(Declaration *alias);
void rename_symbol(Declaration *declaration, const char *symbol);
void define_aliases(void);

// ---- statements.c and asm.c ----

// From the `{`, in the current scope.
Stmt *parse_block_in_this_scope(void);
Expr *parse_statement_expression(Position position);

Stmt *parse_asm_statement(void);

// asm ("text"), as a label or at file scope.
Text parse_simple_asm(void);

// ---- labels.c ----

// Null if no label is next.
Stmt *parse_label(void);
void parse_local_labels(void);

Label *use_label(Name *name, Position position);
void record_jump(Label *label, Position position);
void check_labels(void);

// At the end of a switch. It also reports the cases that overlap.
void sort_cases(Cases *cases);

// ---- initializers.c ----

// Sets the variable's initializer, and completes its type if that is an array of unknown length.
void parse_initializer(Declaration *variable);
void initialize_with(Declaration *variable, const Member *member, Expr *value);

// ---- expressions.c and literals.c ----

Expr *parse_expression(void);
Expr *parse_assignment(void);
Expr *parse_conditional(void);
Expr *parse_unevaluated(Expr *parse(void));

// Of the operand of `keyword`, which is `expr` or, if that is null, a type name. Returns false if
// it has the error type.
bool check_measurable(const char *keyword, const TypeName *name, const Expr *expr);

// The constant, or null after reporting `complaint` if there is none.
Expr *require_integer_constant(Expr *expr, const char *complaint);

Expr *parse_number(void);
Expr *parse_character(void);
Expr *parse_string(void);

// Adjacent plain strings, joined, with a terminator after the end of the view.
Text parse_string_text(void);

// If the current token is a plain int constant, gives its value without taking it.
bool peek_small_integer(uint32_t *value);
