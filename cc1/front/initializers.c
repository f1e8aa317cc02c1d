// C17 6.7.9: reads an initialiser, and finds the piece of the object that each value is for.
#include "cc1/front/filler.h"
#include "cc1/front/layout.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

// ---- Walking the object ----

static bool has_elements(const Type *type) {
  return is_array(type) || is_vector(type);
}

static bool is_aggregate(const Type *type) {
  return has_elements(type) || is_record(type);
}

// Moves past members that only pad, and returns false if nothing is left.
static bool has_next(Level *level) {
  const Type *type = level->type;
  if (has_elements(type))
    return level->index < type->length || is_open(type);
  if (!is_record(type))
    return level->index == 0 || is_error(type);
  while (level->index < type->tag->count && !holds_value(&type->tag->members[level->index]))
    level->index++;
  return level->index < type->tag->count;
}

static Target next_target(Filler *filler) {
  const Level *level = &vector_last(&filler->levels);
  Type *type = level->type;
  if (is_record(type)) {
    const Member *member = &type->tag->members[level->index];
    if (type->kind == TYPE_UNION && filler->tracks_unions)
      choose_member(filler, level);
    return (Target){member->type, level->offset + member->offset,
                    member->is_bit_field ? member : NULL};
  }
  if (is_open(type))
    filler->open_length = MAX(filler->open_length, level->index + 1);
  return (Target){type->base, level->offset + level->index * type->base->size, NULL};
}

static void step_forward(Level *level) {
  level->index = level->type->kind == TYPE_UNION ? UINT32_MAX : level->index + 1;
}

// Whether nothing can follow the member being filled, in any of the aggregates around it.
static bool is_at_very_end(const Filler *filler) {
  vector_each (level, &filler->levels)
    if (level->type->kind != TYPE_UNION &&
        (!is_record(level->type) || level->index + 1 < level->type->tag->count))
      return false;
  return true;
}

static void check_flexible(const Filler *filler, Target target, Position position) {
  if (!is_open(target.type) || target.type == filler->type)
    return;
  if (!filler->is_static)
    error_at(position, "non-static initialization of a flexible array member");
  else if (!is_at_very_end(filler))
    error_at(position, "initialization of flexible array member in a nested context");
  else
    report_extension(position, "initialization of a flexible array member");
}

static void descend(Filler *filler, Target target) {
  check_flexible(filler, target, token.position);
  vector_push_in(&tree_arena, &filler->levels, (Level){target.type, target.offset, 0});
}

// Leaves the finished aggregates whose braces were left out. Returns false if the one with braces
// is full too.
static bool find_next(Filler *filler, uint32_t braced_depth) {
  while (!has_next(&vector_last(&filler->levels))) {
    if (filler->levels.count == braced_depth)
      return false;
    filler->levels.count--;
    step_forward(&vector_last(&filler->levels));
  }
  return true;
}

// ---- Designators ----

static _Noreturn void refuse_designator(Position position, const char *message) {
  if (message)
    error_at(position, "%s", message);
  abandon_item();
}

static void designate_member(Filler *filler, Name *name, Position position) {
  for (;; descend(filler, next_target(filler))) {
    Level *level = &vector_last(&filler->levels);
    if (!is_record(level->type))
      refuse_designator(position, "field name not in record or union initializer");
    const Member *member = find_member(level->type, name);
    if (!member) {
      make_member(new_expr(EXPR_ERROR, level->type, position), name, false, position);
      refuse_designator(position, NULL);
    }
    level->index = member - level->type->tag->members;
    if (level->type->kind == TYPE_UNION)
      choose_member(filler, level);
    if (member->name)
      return;
  }
}

static uint64_t parse_index(const Type *array) {
  Position position = token.position;
  Expr *given = parse_conditional();
  Expr *index = require_integer_constant(given, "nonconstant array index in initializer");
  if (!index)
    refuse_designator(position, NULL);
  check_strict_constant(given, position, "array index in initializer", NULL);
  if (index->constant.bits >=
      (is_open(array) ? INT64_MAX / MAX(array->base->size, 1) / 8 : array->length))
    refuse_designator(position, "array index in initializer exceeds array bounds");
  return index->constant.bits;
}

// "[" constant-expression ["..." constant-expression] "]"
static void designate_element(Filler *filler) {
  const Type *type = vector_last(&filler->levels).type;
  Position position = advance();
  if (!has_elements(type))
    refuse_designator(position, "array index in non-array initializer");
  uint64_t first = parse_index(type), last = first;
  if (token.kind == TOKEN_ELLIPSIS) {
    report_extension(advance(), "ISO C forbids specifying range of elements to initialize");
    if ((last = parse_index(type)) < first)
      refuse_designator(position, "empty index range in initializer");
    vector_push_in(&tree_arena, &filler->repetitions,
                   (Repetition){last - first + 1, type->base->size});
  }
  expect(TOKEN_RIGHT_BRACKET);
  vector_last(&filler->levels).index = last;
}

// C17 6.7.9: designator {designator} "=", or GNU C's old `member:`. Returns false if none is next.
static bool parse_designation(Filler *filler, uint32_t braced_depth) {
  bool is_old_style = token.kind == TOKEN_IDENTIFIER && peek()->kind == TOKEN_COLON;
  if (token.kind != TOKEN_DOT && token.kind != TOKEN_LEFT_BRACKET && !is_old_style)
    return false;
  filler->levels.count = braced_depth;
  for (;; descend(filler, next_target(filler))) {
    if (token.kind == TOKEN_LEFT_BRACKET) {
      designate_element(filler);
    } else {
      accept(TOKEN_DOT);
      Position position = token.position;
      designate_member(filler, expect_identifier(), position);
    }
    if (token.kind != TOKEN_DOT && token.kind != TOKEN_LEFT_BRACKET)
      break;
  }
  if (is_old_style)
    report_extension(token.position, "obsolete use of designated initializer with ':'");
  if (!accept(is_old_style ? TOKEN_COLON : TOKEN_ASSIGN))
    report_extension(token.position, "obsolete use of designated initializer without '='");
  return true;
}

// ---- Values ----

static bool is_string_for(const Type *type, const Expr *value) {
  return value->kind == EXPR_STRING && is_array(type) && is_integer(type->base);
}

static void store_string(Filler *filler, Target target, Expr *string) {
  const Type *element = target.type->base, *unit = string->type->base;
  uint64_t length = string->type->length;
  if (is_character(element) ? unit->size != 1 : !are_compatible_unqualified(element, unit)) {
    error_at(string->position,
             "cannot initialize array of %s from a string literal with type array of %s",
             quote_type(element->unqualified), quote_type(unit));
    return;
  }
  if (string->is_parenthesized)
    report_extension(string->position, "array initialized from parenthesized string constant");
  if (is_open(target.type)) {
    check_flexible(filler, target, string->position);
    filler->open_length = MAX(filler->open_length, length);
    target.type = string->type;
  } else if (length - 1 > target.type->length) {
    pedantic_at(WARN_ALWAYS, string->position, "initializer-string for array of %s is too long",
                quote_type(element->unqualified));
  }
  store_in(filler, target, string);
}

static void store_value(Filler *filler, Target target, Expr *value) {
  if (is_string_for(target.type, value)) {
    store_string(filler, target, value);
  } else if (!is_array(target.type)) {
    Destination destination = {FOR_INITIALIZER, value->position, .bit_field = target.bit_field};
    store_in(filler, target, convert_for(to_value(value), target.type->unqualified, &destination));
  } else if (value->kind == EXPR_COMPOUND_LITERAL && filler->is_static &&
             are_compatible_unqualified(target.type, value->type)) {
    filler->open_length = value->type->length;
    store_in(filler, (Target){value->type, target.offset, NULL}, value);
  } else if (!is_error(value->type)) {
    error_at(value->position, "invalid initializer");
  }
}

static bool takes_whole(const Type *type, const Expr *value) {
  return !is_aggregate(type) || is_string_for(type, value) || is_error(value->type) ||
         (is_vector(type) && is_vector(value->type)) ||
         (is_record(type) && are_compatible_unqualified(type, value->type));
}

static void parse_braced(Filler *filler, Target target);

static void skip_excess(Filler *filler, const Type *type, Expr *value) {
  if (!is_error(type))
    pedantic_at(WARN_ALWAYS, value ? value->position : token.position,
                "excess elements in %s initializer",
                is_record(type)   ? tag_keyword(type)
                : is_array(type)  ? "array"
                : is_vector(type) ? "vector"
                                  : "scalar");
  if (!value && token.kind == TOKEN_LEFT_BRACE)
    parse_braced(filler, (Target){BASIC_TYPE(ERROR), 0, NULL});
  else if (!value)
    parse_assignment();
}

// A value without braces goes to the first piece of the target that can take it.
static void store_in_first_fit(Filler *filler, Target target, Expr *value) {
  while (!takes_whole(target.type, value)) {
    filler->lacks_braces |= !filler->has_designator;
    descend(filler, target);
    if (!has_next(&vector_last(&filler->levels))) {
      skip_excess(filler, target.type, value);
      filler->levels.count--;
      return;
    }
    target = next_target(filler);
  }
  store_value(filler, target, value);
}

// The common case of a big table: a run of plain numbers for an array of integers.
static void parse_run_of_integers(Filler *filler) {
  Level *level = &vector_last(&filler->levels);
  const Type *type = level->type, *element = type->base;
  if (!is_array(type) || element->kind < TYPE_CHAR || element->kind > TYPE_UNSIGNED_LONG_LONG)
    return;
  uint32_t value;
  while (has_next(level) && peek_small_integer(&value) && peek()->kind == TOKEN_COMMA) {
    Target target = next_target(filler);
    if ((uint64_t)value >> (element->width - (may_warn(WARN_PEDANTIC) || element->width == 64)) ||
        !store_plain_integer(filler, target, value))
      return;
    filler->value_count++;
    level->index++;
    advance();
    advance();
  }
}

// Only the latest value is known, so this misses a repeat that comes after others.
static void check_override(Filler *filler, const Expr *value) {
  Target target = next_target(filler);
  if (is_scalar(target.type) && first_bit(target) + bit_count(target) == filler->end_bit &&
      filler->latest_bit == first_bit(target) + 1)
    warning_at(WARN_OVERRIDE_INIT, value->position, "initialized field overwritten");
  filler->latest_bit = first_bit(target) + 1;
}

// Returns whether it has a designator.
static bool parse_item(Filler *filler, uint32_t braced_depth, bool is_first) {
  uint32_t repetitions = filler->repetitions.count;
  bool is_designated = parse_designation(filler, braced_depth);
  bool was_designated = filler->has_designator;
  filler->has_designator |= is_designated;
  Level braced = filler->levels.items[braced_depth - 1];
  Expr *value = token.kind == TOKEN_LEFT_BRACE ? NULL : parse_assignment();
  if (value && wants_extra_checks()) {
    filler->value_count++;
    filler->is_last_zero = value->kind == EXPR_CONSTANT && !is_nonzero_constant(value);
    if (is_designated)
      check_override(filler, value);
  }
  if (is_first && !is_designated && value && is_string_for(braced.type, value)) {
    filler->levels.count--;
    store_string(filler, (Target){braced.type, braced.offset, NULL}, value);
    filler->levels.items[filler->levels.count++].type = array_of(braced.type->base, 0);
  } else if (!is_designated && !find_next(filler, braced_depth)) {
    skip_excess(filler, braced.type, value);
  } else {
    if (value)
      store_in_first_fit(filler, next_target(filler), value);
    else
      parse_braced(filler, next_target(filler));
    step_forward(&vector_last(&filler->levels));
  }
  filler->repetitions.count = repetitions;
  filler->has_designator = was_designated;
  return is_designated;
}

// Braces around a scalar, or around what has no type because of an earlier mistake.
static void parse_scalar_items(Filler *filler, Target target) {
  if (token.kind == TOKEN_RIGHT_BRACE && is_scalar(target.type))
    store_in(filler, target, convert(new_integer(BASIC_TYPE(INT), 0, token.position), target.type));
  for (bool is_first = true; token.kind != TOKEN_RIGHT_BRACE; is_first = false) {
    if (is_error(target.type) && (token.kind == TOKEN_DOT || token.kind == TOKEN_LEFT_BRACKET))
      abandon_item();
    if (!is_first || is_error(target.type))
      skip_excess(filler, target.type, NULL);
    else if (token.kind == TOKEN_LEFT_BRACE)
      parse_braced(filler, target);
    else
      store_value(filler, target, parse_assignment());
    if (!accept(TOKEN_COMMA))
      break;
  }
}

static void check_missing_member(const Filler *filler, Level level, uint32_t values_before) {
  bool is_just_zero = filler->value_count == values_before + 1 && filler->is_last_zero;
  if (level.type->kind != TYPE_STRUCT || !level.index || is_just_zero || !has_next(&level))
    return;
  const Member *member = &level.type->tag->members[level.index];
  if (member->type->size && member->name &&
      warning_at(WARN_MISSING_FIELD_INITIALIZERS, at_macro_use(token.position),
                 "missing initializer for field '%s' of %s", spell_name(member->name),
                 quote_type(level.type->unqualified)))
    note_at(member->position, "'%s' declared here", spell_name(member->name));
}

static void parse_aggregate_items(Filler *filler, Target target) {
  store_in(filler, target, NULL);
  descend(filler, target);
  uint32_t depth = filler->levels.count, values_before = filler->value_count;
  bool has_designator = false;
  for (bool is_first = true;; is_first = false) {
    Position start = token.position;
    if (token.kind == TOKEN_NUMBER && !filler->repetitions.count)
      parse_run_of_integers(filler);
    if (token.kind == TOKEN_RIGHT_BRACE)
      break;
    has_designator |= parse_item(filler, depth, is_first && token.position == start);
    if (!accept(TOKEN_COMMA))
      break;
  }
  if (may_warn(WARN_MISSING_FIELD_INITIALIZERS) && !has_designator && !filler->has_designator &&
      filler->levels.count == depth)
    check_missing_member(filler, vector_last(&filler->levels), values_before);
  filler->levels.count = depth - 1;
}

// C23 6.7.10: "{" [[designation] initializer {"," [designation] initializer} [","]] "}"
static void parse_braced(Filler *filler, Target target) {
  nest();
  Position position = advance();
  if (token.kind == TOKEN_RIGHT_BRACE && language.dialect.standard < STANDARD_C23)
    report_extension(position, "ISO C forbids empty initializer braces");
  if (is_scalar(target.type) && (target.type != filler->type || token.kind == TOKEN_LEFT_BRACE) &&
      token.kind != TOKEN_RIGHT_BRACE)
    warning_at(WARN_ALWAYS, position, "braces around scalar initializer");
  if (is_aggregate(target.type))
    parse_aggregate_items(filler, target);
  else
    parse_scalar_items(filler, target);
  expect(TOKEN_RIGHT_BRACE);
  unnest();
}

// ---- The whole ----

void parse_initializer(Declaration *variable) {
  if (variable->type->has_variable_size &&
      (token.kind != TOKEN_LEFT_BRACE || peek()->kind != TOKEN_RIGHT_BRACE)) {
    error_at(token.position, "variable-sized object may not be initialized");
    variable->type = BASIC_TYPE(ERROR);
  }
  Filler filler = start_filling(variable);
  Target whole = {variable->type, 0, NULL};
  Position start = token.position;
  if (token.kind == TOKEN_LEFT_BRACE)
    parse_braced(&filler, whole);
  else
    store_value(&filler, whole, parse_assignment());
  if (filler.lacks_braces && !(filler.value_count == 1 && filler.is_last_zero))
    warning_at(WARN_MISSING_BRACES, start, "missing braces around initializer");
  finish_filling(&filler, variable);
}

void initialize_with(Declaration *variable, const Member *member, Expr *value) {
  Filler filler = start_filling(variable);
  Target target = {member ? member->type : variable->type, 0,
                   member && member->is_bit_field ? member : NULL};
  if (member)
    choose_member(&filler, &(Level){variable->type, 0, member - variable->type->tag->members});
  store_value(&filler, target, value);
  finish_filling(&filler, variable);
}
