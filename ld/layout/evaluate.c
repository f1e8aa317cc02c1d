// The values of a script's expressions.
//
// A value is a number or an address, and an address may be relative to a section. Inside an output
// section, arithmetic on its addresses works on offsets from its start; outside, on whole
// addresses.
#include "ld/layout/layout.h"
#include "ld/relocations/target.h"
#include "ld/reports/reports.h"

void layout_error(Layout *layout, const char *format, ...) {
  Buffer message = {0};
  FORMAT_ARGUMENTS(&message, format);
  vector_push(&layout->errors, text_to_string(buffer_text(&message)));
  buffer_free(&message);
}

static Value fail(Layout *layout, const Expression *at, const char *format, const char *name) {
  layout_error(layout, "%s:%u: %s", at->place.path, at->place.line, format_string(format, name));
  return (Value){0};
}

const NamedAddress *find_address(NamedAddresses addresses, const char *name) {
  for (uint32_t i = addresses.count; i--;)
    if (string_equal(addresses.items[i].name, name))
      return &addresses.items[i];
  return NULL;
}

static Value number(uint64_t value) {
  return (Value){.number = value};
}

static Value address(uint64_t value, OutputSection *section) {
  return (Value){value, section, true};
}

static Value dot(const Layout *layout, uint64_t value) {
  return address(value, layout->current ? layout->current : layout->adjacent);
}

static Value symbol_value(Layout *layout, const Expression *expression) {
  const ScriptSymbol *named = expression->symbol;
  const Symbol *symbol = named->symbol;
  if (named->assigned_in_pass == layout->pass ||
      (symbol->is_assigned && !named->is_defined_by_input))
    return named->value.section ? named->value : number(named->value.number);
  if (symbol->state != SYMBOL_DEFINED && symbol->is_in_object && !symbol->is_required)
    return number(0);
  if (symbol->state != SYMBOL_DEFINED || (symbol->section && !symbol->section->is_live))
    return fail(layout, expression, "undefined symbol `%s' referenced in expression", symbol->name);
  if (!symbol->section)
    return number(symbol->value);
  return address(address_in_section(symbol->section, symbol->value), symbol->section->output);
}

// ---- Operators ----

static uint64_t calculate(ExpressionKind kind, uint64_t a, uint64_t b) {
  // clang-format off
  switch (kind) {
  case EXPRESSION_NEGATE:           return -a;
  case EXPRESSION_COMPLEMENT:       return ~a;
  case EXPRESSION_NOT:              return !a;
  case EXPRESSION_MULTIPLY:         return a * b;
  case EXPRESSION_DIVIDE:           return (Int128)(int64_t)a / (int64_t)b;
  case EXPRESSION_REMAINDER:        return (Int128)(int64_t)a % (int64_t)b;
  case EXPRESSION_ADD:              return a + b;
  case EXPRESSION_SUBTRACT:         return a - b;
  case EXPRESSION_SHIFT_LEFT:       return b < 64 ? a << b : 0;
  case EXPRESSION_SHIFT_RIGHT:      return b < 64 ? a >> b : 0;
  case EXPRESSION_AND:              return a & b;
  case EXPRESSION_XOR:              return a ^ b;
  case EXPRESSION_OR:               return a | b;
  case EXPRESSION_LESS:             return a < b;
  case EXPRESSION_GREATER:          return a > b;
  case EXPRESSION_LESS_OR_EQUAL:    return a <= b;
  case EXPRESSION_GREATER_OR_EQUAL: return a >= b;
  case EXPRESSION_EQUAL:            return a == b;
  case EXPRESSION_NOT_EQUAL:        return a != b;
  case EXPRESSION_BOTH:             return a && b;
  case EXPRESSION_EITHER:           return a || b;
  case EXPRESSION_MAX:              return MAX(a, b);
  default:                          return MIN(a, b);
  }
  // clang-format on
}

static Value operate(Layout *layout, const Expression *expression) {
  ExpressionKind kind = expression->kind;
  Value a = evaluate(layout, expression->operands[0]);
  Value b = expression->operands[1] ? evaluate(layout, expression->operands[1]) : number(0);

  bool are_both_addresses = a.is_address && b.is_address;
  bool is_same_section = are_both_addresses && a.section == b.section;
  OutputSection *section = a.section ? a.section : b.section;
  uint64_t base = 0;
  if (layout->current && section && (is_same_section || !are_both_addresses))
    base = section->address;
  uint64_t right = b.number - (b.is_address ? base : 0);
  if ((kind == EXPRESSION_DIVIDE || kind == EXPRESSION_REMAINDER) && !right)
    return fail(layout, expression, "%s by zero", "division");
  uint64_t result = calculate(kind, a.number - (a.is_address ? base : 0), right);

  bool is_choice = kind == EXPRESSION_MAX || kind == EXPRESSION_MIN;
  bool is_truth = kind == EXPRESSION_NOT || (kind >= EXPRESSION_LESS && kind <= EXPRESSION_EITHER);
  if (is_truth || (!a.is_address && !b.is_address) || (is_same_section && !is_choice))
    return number(result);
  bool stays_in_section = layout->current || is_choice || kind == EXPRESSION_ADD ||
                          (kind == EXPRESSION_SUBTRACT && a.section);
  if (!stays_in_section || (are_both_addresses && !is_same_section))
    section = NULL;
  return address(result + base, section);
}

// ---- Functions ----

static Value section_property(Layout *layout, const Expression *expression) {
  OutputSection *section = find_script_section(&layout->link->script, expression->name);
  if (!section && (expression->kind == EXPRESSION_SIZEOF || expression->kind == EXPRESSION_ALIGNOF))
    return number(0);
  if (!section)
    return fail(layout, expression, "undefined section `%s' referenced in expression",
                expression->name);
  switch (expression->kind) {
  case EXPRESSION_ADDR:
    return address(section->address, section);
  case EXPRESSION_LOADADDR:
    return address(section->load_address, NULL);
  default:
    return number(expression->kind == EXPRESSION_SIZEOF ? section->size : section->alignment);
  }
}

static Value constant(Layout *layout, const Expression *expression) {
  if (string_equal(expression->name, "MAXPAGESIZE"))
    return number(layout->link->options.max_page_size);
  if (string_equal(expression->name, "COMMONPAGESIZE"))
    return number(layout->link->options.common_page_size);
  return fail(layout, expression, "unknown constant `%s'", expression->name);
}

// Data starts in the next page at the same offset, so that the file needs no padding before it.
static Value start_data_segment(Layout *layout, uint64_t page) {
  layout->relro.natural_start = round_up(layout->dot, page) + (page ? layout->dot % page : 0);
  layout->relro.first_output = layout->link->outputs.count;
  return dot(layout, layout->relro.natural_start + layout->relro.shift);
}

static Value end_relro(Layout *layout, uint64_t offset, uint64_t end) {
  Link *link = layout->link;
  layout->relro.end_offset = offset;
  layout->relro.end_output = link->outputs.count;
  if (!link->options.relro || !layout->relro.natural_start ||
      layout->relro.end_output == layout->relro.first_output)
    return dot(layout, end);
  link->relro_start = layout->relro.natural_start + layout->relro.shift;
  link->relro_end = align_up(end + offset, link->options.max_page_size);
  return dot(layout, link->relro_end - offset);
}

// For the functions whose first argument is an expression.
static Value apply_function(Layout *layout, const Expression *expression) {
  Value first = evaluate(layout, expression->operands[0]);
  Value second = expression->operands[1] ? evaluate(layout, expression->operands[1]) : number(0);
  switch (expression->kind) {
  case EXPRESSION_ABSOLUTE:
    return address(first.number, NULL);
  case EXPRESSION_ALIGN:
    if (!expression->operands[1])
      return dot(layout, round_up(layout->dot, first.number));
    first.number = round_up(first.number, second.number);
    return first;
  case EXPRESSION_LOG2CEIL:
    return number(first.number > 1 ? floor_log2(first.number - 1) + 1 : 0);
  case EXPRESSION_ASSERT:
    if (!first.number)
      layout_error(layout, "%s", expression->name);
    return first;
  case EXPRESSION_SEGMENT_START: {
    const NamedAddress *given =
        find_address(layout->link->options.segment_starts, expression->name);
    return given ? address(given->address, NULL) : first;
  }
  case EXPRESSION_DATA_SEGMENT_ALIGN:
    return start_data_segment(layout, first.number);
  case EXPRESSION_DATA_SEGMENT_RELRO_END:
    return end_relro(layout, first.number, second.number);
  default:
    return first;
  }
}

Value evaluate(Layout *layout, const Expression *expression) {
  Link *link = layout->link;
  layout->has_evaluated = true;
  switch (expression->kind) {
  case EXPRESSION_NUMBER:
    return number(expression->number);
  case EXPRESSION_SYMBOL:
    return symbol_value(layout, expression);
  case EXPRESSION_DOT:
    return dot(layout, layout->dot);
  case EXPRESSION_CONDITIONAL:
    return evaluate(layout,
                    expression->operands[evaluate(layout, expression->operands[0]).number ? 1 : 2]);
  case EXPRESSION_NEGATE ... EXPRESSION_EITHER:
  case EXPRESSION_MAX:
  case EXPRESSION_MIN:
    return operate(layout, expression);
  case EXPRESSION_ADDR ... EXPRESSION_ALIGNOF:
    return section_property(layout, expression);
  case EXPRESSION_ORIGIN:
    return address(find_region(&link->script, expression->name, expression->place)->origin, NULL);
  case EXPRESSION_LENGTH:
    return number(find_region(&link->script, expression->name, expression->place)->length);
  case EXPRESSION_DEFINED:
    return number(expression->symbol->is_defined_by_input ||
                  expression->symbol->assigned_in_pass == layout->pass);
  case EXPRESSION_CONSTANT:
    return constant(layout, expression);
  case EXPRESSION_SIZEOF_HEADERS:
    link->leaves_room_for_headers = true;
    return number(link->headers.size);
  default:
    return apply_function(layout, expression);
  }
}
