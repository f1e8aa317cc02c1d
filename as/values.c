// Arithmetic on values, now if the operands are known and otherwise once addresses are.
#include "as/values.h"

#include "as/diagnostics.h"
#include "common/base/threads.h"

Phase phase;

typedef struct {
  Operator operation; // With OPERATOR_NONE, the value is just `left`.
  Value left, right;
  SourceLine where;
  // Formulas can share parts, so each keeps its result for the length of one evaluation.
  Value result;
  uint64_t evaluation;
  bool is_being_evaluated, has_failed;
  bool waits_for_layout; // Nothing that is yet to be read can help.
} Formula;

static Vector(Formula) formulas;
static uint64_t evaluation;

enum { DEEP_FORMULA = 1000, DEEPEST_FORMULA = 300000 };

static bool is_comparison(Operator operation) {
  return operation >= OPERATOR_EQUAL && operation <= OPERATOR_GREATER_OR_EQUAL;
}

static int64_t divide(Operator operation, int64_t left, int64_t right) {
  if (!right && phase == PHASE_READING)
    warning("division by zero");
  if (right == -1)
    return operation == OPERATOR_DIVIDE ? (int64_t) - (uint64_t)left : 0;
  return operation == OPERATOR_DIVIDE ? left / (right ?: 1) : left % (right ?: 1);
}

// A true comparison is -1, so that it can serve as a mask.
static int64_t calculate(Operator operation, int64_t left, int64_t right) {
  uint64_t a = left, b = right;
  // clang-format off
  switch (operation) {
  case OPERATOR_NONE:             return left;
  case OPERATOR_MULTIPLY:         return (int64_t)(a * b);
  case OPERATOR_DIVIDE:
  case OPERATOR_REMAINDER:        return divide(operation, left, right);
  case OPERATOR_SHIFT_LEFT:       return b < 64 ? (int64_t)(a << b) : 0;
  case OPERATOR_SHIFT_RIGHT:      return b < 64 ? (int64_t)(a >> b) : 0;
  case OPERATOR_OR:               return left | right;
  case OPERATOR_OR_NOT:           return left | ~right;
  case OPERATOR_XOR:              return left ^ right;
  case OPERATOR_AND:              return left & right;
  case OPERATOR_ADD:              return (int64_t)(a + b);
  case OPERATOR_SUBTRACT:         return (int64_t)(a - b);
  case OPERATOR_EQUAL:            return -(left == right);
  case OPERATOR_NOT_EQUAL:        return -(left != right);
  case OPERATOR_LESS:             return -(left < right);
  case OPERATOR_LESS_OR_EQUAL:    return -(left <= right);
  case OPERATOR_GREATER:          return -(left > right);
  case OPERATOR_GREATER_OR_EQUAL: return -(left >= right);
  case OPERATOR_LOGICAL_AND:      return left && right;
  case OPERATOR_LOGICAL_OR:       return left || right;
  }
  // clang-format on
  return 0;
}

static inline bool find_distance(SymbolId to, SymbolId from, uint64_t *distance) {
  const Symbol *a = symbol_at(to), *b = symbol_at(from);
  *distance = 0;
  if (to == from)
    return true;
  if (a->kind != SYMBOL_LABEL || b->kind != SYMBOL_LABEL)
    return false;
  const Fragment *x = &fragments.items[a->fragment], *y = &fragments.items[b->fragment];
  *distance = symbol_address(a) - symbol_address(b);
  return phase == PHASE_READING ? x->run == y->run : x->section == y->section;
}

static inline void cancel(SymbolId *plus, SymbolId *minus, int64_t *addend) {
  uint64_t distance;
  if (*plus && *minus && find_distance(*plus, *minus, &distance)) {
    *addend = (int64_t)(*addend + distance);
    *plus = *minus = 0;
  }
}

static Value negated(Value value) {
  return (Value){value.minus, value.plus, (int64_t) - (uint64_t)value.addend};
}

static inline bool try_add(Value left, Value right, Value *sum) {
  int64_t addend = calculate(OPERATOR_ADD, left.addend, right.addend);
  cancel(&left.plus, &right.minus, &addend);
  cancel(&right.plus, &left.minus, &addend);
  *sum = (Value){left.plus ?: right.plus, left.minus ?: right.minus, addend};
  return !(left.plus && right.plus) && !(left.minus && right.minus);
}

// Fails if the result does not have the shape of a Value.
static bool try_operation(Operator operation, Value left, Value right, Value *result) {
  if (is_constant(left) && is_constant(right)) {
    *result = constant(calculate(operation, left.addend, right.addend));
    return true;
  }
  if (operation == OPERATOR_NONE || operation == OPERATOR_ADD)
    return try_add(left, right, result);
  if (operation == OPERATOR_SUBTRACT)
    return try_add(left, negated(right), result);
  if (is_comparison(operation) && try_add(left, negated(right), result) && is_constant(*result)) {
    result->addend = calculate(operation, result->addend, 0);
    return true;
  }
  *result = is_constant(left) ? right : left;
  const Value *other = is_constant(left) ? &left : &right;
  return operation == OPERATOR_MULTIPLY && is_constant(*other) && other->addend == 1;
}

static int64_t add_formula(Operator operation, Value left, Value right) {
  vector_push(&formulas, (Formula){operation, left, right, .where = source_line});
  return formulas.count - 1;
}

Value combine(Operator operation, Value left, Value right) {
  Value result;
  if (try_operation(operation, left, right, &result))
    return result;
  return (Value){.plus =
                     new_nameless_symbol(SYMBOL_FORMULA, 0, add_formula(operation, left, right))};
}

static Value reduce_parts(Value value, unsigned depth);

static Value fail_formula(SymbolId id, Formula *formula, const char *problem) {
  if (phase != PHASE_FINAL)
    return (Value){.plus = id};
  if (!formula->has_failed)
    error_at(formula->where, "%s", problem);
  formula->has_failed = true;
  return constant(0);
}

static bool is_settled_symbol(SymbolId id) {
  const Symbol *symbol = symbol_at(id);
  if (symbol->kind == SYMBOL_FORMULA) {
    const Formula *formula = &formulas.items[symbol->offset];
    return formula->operation == OPERATOR_NONE && is_constant(formula->left);
  }
  return !id || symbol->kind == SYMBOL_CONSTANT ||
         (symbol->kind == SYMBOL_LABEL && section_of_fragment(symbol->fragment)->is_settled_code);
}

static bool is_settled(Value value) {
  return is_settled_symbol(value.plus) && is_settled_symbol(value.minus);
}

// What is known while reading stays true, and so do distances in code that has been laid out.
// Keeping it spares each link of a long chain of names the walk to its start.
static void simplify(Formula *formula) {
  Value result = formula->result;
  bool stays_true = phase == PHASE_READING || (is_constant(result) && is_settled(formula->left) &&
                                               is_settled(formula->right));
  if (stays_true && symbol_at(result.plus)->kind != SYMBOL_FORMULA &&
      symbol_at(result.minus)->kind != SYMBOL_FORMULA) {
    formula->operation = OPERATOR_NONE;
    formula->left = result;
    formula->right = constant(0);
  }
}

static bool is_label_or_waits(SymbolId id) {
  const Symbol *symbol = symbol_at(id);
  return !id || symbol->kind == SYMBOL_LABEL ||
         (symbol->kind == SYMBOL_FORMULA && formulas.items[symbol->offset].waits_for_layout);
}

static bool has_only_addresses(Value value) {
  return is_label_or_waits(value.plus) && is_label_or_waits(value.minus);
}

// Each use of a chain that still waits walks all of it.
static void count_step(const Formula *formula) {
  enum { FREE_STEPS = 20 * 1000 * 1000, STEPS_PER_FORMULA = 100 };
  static uint64_t steps;
  if (++steps <= FREE_STEPS + (uint64_t)STEPS_PER_FORMULA * formulas.count)
    return;
  error_at(formula->where,
           "operations that wait for labels were tried more than the limit of %d times",
           FREE_STEPS);
  stop_if_source_errors();
}

static Value evaluate_formula(SymbolId id, unsigned depth) {
  Formula *formula = &formulas.items[symbol_at(id)->offset];
  if (formula->is_being_evaluated)
    return fail_formula(id, formula, "symbol definition loop encountered");
  if (formula->evaluation == evaluation || (formula->waits_for_layout && phase == PHASE_READING))
    return formula->result;
  if (depth == DEEP_FORMULA)
    allow_deep_recursion();
  if (depth > DEEPEST_FORMULA)
    return fail_formula(id, formula, "more than 300000 operations wait on each other");
  count_step(formula);
  formula->is_being_evaluated = true;
  Value left = reduce_parts(formula->left, depth + 1);
  Value right = reduce_parts(formula->right, depth + 1);
  formula->is_being_evaluated = false;
  formula->evaluation = evaluation;
  if (!try_operation(formula->operation, left, right, &formula->result))
    formula->result = fail_formula(
        id, formula, "invalid operands: this operation needs numbers, or labels of one section");
  formula->waits_for_layout = phase == PHASE_READING && formula->result.plus == id &&
                              has_only_addresses(left) && has_only_addresses(right);
  simplify(formula);
  return formula->result;
}

static inline Value reduce_symbol(SymbolId id, unsigned depth) {
  const Symbol *symbol = symbol_at(id);
  if (symbol->kind == SYMBOL_CONSTANT)
    return constant(symbol->offset);
  return symbol->kind == SYMBOL_FORMULA ? evaluate_formula(id, depth) : (Value){.plus = id};
}

static Value reduce_parts(Value value, unsigned depth) {
  Value result;
  if (!try_add(reduce_symbol(value.plus, depth), negated(reduce_symbol(value.minus, depth)),
               &result))
    return value;
  result.addend = calculate(OPERATOR_ADD, result.addend, value.addend);
  return result;
}

Value reduce_symbolic(Value value) {
  if (LIKELY(symbol_at(value.plus)->kind <= SYMBOL_LABEL &&
             (!value.minus || symbol_at(value.minus)->kind <= SYMBOL_LABEL))) {
    cancel(&value.plus, &value.minus, &value.addend);
    return value;
  }
  evaluation += phase != PHASE_FINAL; // Final results never change.
  return reduce_parts(value, 0);
}

// An alias takes the type and size of what it names, unless it has its own.
static void inherit_attributes(SymbolId alias, SymbolId original) {
  Symbol *to = symbol_at(alias);
  const Symbol *from = symbol_at(original);
  if (from->type != STT_SECTION && (to->type == STT_NOTYPE || from->type == STT_GNU_IFUNC))
    to->type = from->type;
  if (!from->details)
    return;
  Value size = symbol_details(original)->size;
  SymbolDetails *details = symbol_details(alias);
  if (is_constant(details->size) && !details->size.addend)
    details->size = size;
}

static bool try_to_settle(SymbolId id, Value value) {
  Symbol *symbol = symbol_at(id);
  const Symbol *base = symbol_at(value.plus);
  if (value.minus || (value.plus && base->kind != SYMBOL_LABEL))
    return false;
  symbol->offset = calculate(OPERATOR_ADD, base->offset, value.addend);
  symbol->fragment = base->fragment;
  symbol->kind = base->kind;
  if (value.plus)
    inherit_attributes(id, value.plus);
  return true;
}

static void assign_formula(SymbolId id, Value value) {
  symbol_at(id)->kind = SYMBOL_FORMULA;
  symbol_at(id)->offset = add_formula(OPERATOR_NONE, value, constant(0));
}

void assign_symbol(SymbolId id, Value value) {
  if (!try_to_settle(id, value))
    assign_formula(id, value);
}

void assign_reference(SymbolId id, SymbolId target) {
  assign_formula(id, (Value){.plus = target});
}

void settle_formulas(void) {
  evaluation++;
  for (SymbolId id = 1; formulas.count && id < all_symbols.count; id++) {
    const Symbol *symbol = symbol_at(id);
    if (symbol->kind == SYMBOL_FORMULA && symbol->name != NAMELESS && !symbol->is_weak_reference)
      try_to_settle(id, reduce_parts((Value){.plus = id}, 0));
  }
  evaluation++;
}
