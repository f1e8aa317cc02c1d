// The symbols that scripts and the linker define. Their values come with the layout, but whether
// they exist, and whether they move with the output, must be known before relocations are scanned.
#include "ld/input/symbols.h"
#include "ld/layout/layout.h"

// The loader and the C library find the linker's tables by these names.
static const struct {
  const char *name;
  TableId table; // TABLE_COUNT stands for the file header.
  uint8_t type;
} linker_symbols[] = {
    {"_GLOBAL_OFFSET_TABLE_", TABLE_PLT_GOT, STT_OBJECT},
    {"_DYNAMIC", TABLE_DYNAMIC, STT_OBJECT},
    {"__GNU_EH_FRAME_HDR", TABLE_FRAME_INDEX, STT_NOTYPE},
    {"__ehdr_start", TABLE_COUNT, STT_NOTYPE},
    {"_TLS_MODULE_BASE_", TABLE_COUNT, STT_TLS},
};

// ---- Before libraries are searched ----

// A name in the branch of a conditional may never be evaluated, so it takes nothing from archives.
static void request_operands(Link *link, const Expression *expression) {
  if (!expression)
    return;
  if (expression->kind == EXPRESSION_SYMBOL)
    want_symbol(link, expression->symbol->symbol);
  request_operands(link, expression->operands[0]);
  if (expression->kind != EXPRESSION_CONDITIONAL)
    request_operands(link, expression->operands[1]);
}

void declare_script_symbols(Link *link, Statement *statement) {
  if (statement->kind == STATEMENT_SECTION)
    vector_each (inner, &statement->section->command->body)
      declare_script_symbols(link, *inner);
  if (statement->kind == STATEMENT_ASSIGNMENT) {
    statement->symbol->symbol->is_provided = true;
    statement->symbol->symbol->is_assigned |= !statement->is_provision;
  }
  if (!statement->is_provision)
    request_operands(link, statement->expression);
}

void declare_linker_symbols(Link *link) {
  for (size_t i = 0; i < COUNT_OF(linker_symbols); i++)
    intern_symbol(link, linker_symbols[i].name)->is_provided = true;
}

// ---- After ----

static bool is_missing(const Symbol *symbol) {
  return symbol->state == SYMBOL_UNDEFINED || symbol->state == SYMBOL_SHARED;
}

static void define_internally(Link *link, Symbol *symbol, InputSection *section) {
  symbol->state = SYMBOL_DEFINED;
  symbol->file = internal_file(link);
  symbol->section = section;
  symbol->value = symbol->size = 0;
  symbol->type = STT_NOTYPE;
  symbol->binding = STB_GLOBAL;
  symbol->is_absolute = !section;
  symbol->is_in_object = true;
}

static bool mark_operands_used(const Expression *expression) {
  if (!expression)
    return false;
  bool is_news = expression->kind == EXPRESSION_SYMBOL && !expression->symbol->is_used;
  if (is_news)
    expression->symbol->is_used = true;
  for (size_t i = 0; i < COUNT_OF(expression->operands); i++)
    is_news |= mark_operands_used(expression->operands[i]);
  return is_news;
}

static bool is_provision_needed(const ScriptSymbol *provided) {
  const Symbol *symbol = provided->symbol;
  return is_missing(symbol) && !symbol->is_assigned &&
         (provided->is_used || symbol->is_in_object || symbol->is_named_by_library);
}

// Returns whether more names are now used, which may call for more provisions. Those mostly come
// before their uses, so going backward needs few rounds.
static bool activate(Statements statements) {
  bool is_news = false;
  for (uint32_t i = statements.count; i--;) {
    Statement *statement = statements.items[i];
    if (statement->kind == STATEMENT_SECTION) {
      const SectionCommand *command = statement->section->command;
      is_news |= activate(command->body) | mark_operands_used(command->address) |
                 mark_operands_used(command->load_address) | mark_operands_used(command->alignment);
    }
    statement->is_active |= !statement->is_provision || is_provision_needed(statement->symbol);
    if (statement->is_active)
      is_news |= mark_operands_used(statement->expression);
  }
  return is_news;
}

// Whether the value is an address in the output, as opposed to a constant.
static bool moves_with_output(const Expression *expression) {
  Expression *const *operands = expression->operands;
  switch (expression->kind) {
  case EXPRESSION_SYMBOL:
    return !expression->symbol->symbol->is_absolute;
  case EXPRESSION_DOT:
  case EXPRESSION_ADDR:
  case EXPRESSION_LOADADDR:
  case EXPRESSION_SEGMENT_START:
    return true;
  case EXPRESSION_ALIGN:
    return !operands[1] || moves_with_output(operands[0]);
  case EXPRESSION_ABSOLUTE:
    return moves_with_output(operands[0]);
  case EXPRESSION_SUBTRACT:
    return moves_with_output(operands[0]) && !moves_with_output(operands[1]);
  case EXPRESSION_ADD:
  case EXPRESSION_AND:
  case EXPRESSION_OR:
  case EXPRESSION_MAX:
  case EXPRESSION_MIN:
    return moves_with_output(operands[0]) || moves_with_output(operands[1]);
  case EXPRESSION_CONDITIONAL:
    return moves_with_output(operands[1]) || moves_with_output(operands[2]);
  default:
    return false;
  }
}

static void define_assigned(Link *link, const Statement *assignment, bool is_in_section) {
  Symbol *symbol = assignment->symbol->symbol;
  const Expression *value = assignment->expression;
  if (!assignment->symbol->is_defined_by_input)
    define_internally(link, symbol, section_start(&link->headers));
  symbol->is_assigned = true;
  symbol->is_absolute =
      !moves_with_output(value) && (!is_in_section || value->kind == EXPRESSION_ABSOLUTE);
  if (value->kind == EXPRESSION_SYMBOL) // An alias for a function is a function.
    symbol->type = value->symbol->symbol->type;
  if (assignment->is_hidden)
    symbol->visibility = STV_HIDDEN;
}

static void define_all_assigned(Link *link, Statements statements, bool is_in_section) {
  vector_each (next, &statements) {
    if ((*next)->kind == STATEMENT_SECTION)
      define_all_assigned(link, (*next)->section->command->body, true);
    else if ((*next)->kind == STATEMENT_ASSIGNMENT && (*next)->is_active)
      define_assigned(link, *next, is_in_section);
  }
}

static void define_table_symbols(Link *link) {
  for (size_t i = 0; i < COUNT_OF(linker_symbols); i++) {
    Symbol *symbol = intern_symbol(link, linker_symbols[i].name);
    TableId id = linker_symbols[i].table;
    bool is_always_named = link->is_dynamic && (id == TABLE_DYNAMIC || id == TABLE_PLT_GOT);
    bool is_absent = (id == TABLE_DYNAMIC && !link->is_dynamic) ||
                     (id == TABLE_FRAME_INDEX && !link->options.frame_index);
    if (!is_missing(symbol) || is_absent || !(symbol->is_in_object || is_always_named))
      continue;
    define_internally(link, symbol,
                      id < TABLE_COUNT ? table(link, id) : section_start(&link->headers));
    symbol->type = linker_symbols[i].type;
    symbol->visibility = STV_HIDDEN;
    if (symbol->type == STT_TLS)
      link->tls_module_base = symbol;
  }
}

void define_linker_symbols(Link *link) {
  Script *script = &link->script;
  if (!link->options.relocatable)
    define_table_symbols(link);
  vector_each (symbol, &script->symbols)
    (*symbol)->is_defined_by_input = !is_missing((*symbol)->symbol);
  vector_each (region, &script->regions) {
    mark_operands_used((*region)->origin_expression);
    mark_operands_used((*region)->length_expression);
  }
  while (activate(script->statements))
    continue;
  define_all_assigned(link, script->statements, false);
}

// ---- __start_NAME and __stop_NAME ----

static Symbol *find_bracket(const Link *link, const char *prefix, const char *section_name) {
  Symbol *symbol = find_symbol(link, format_string("%s%s", prefix, section_name));
  return symbol && symbol->is_in_object && is_missing(symbol) ? symbol : NULL;
}

bool is_bracketed(const Link *link, const char *section_name) {
  return !strchr(section_name, '.') && (find_bracket(link, "__start_", section_name) ||
                                        find_bracket(link, "__stop_", section_name));
}

static void define_bracket(Link *link, Symbol *symbol, InputSection *place) {
  define_internally(link, symbol, place);
  if (symbol->visibility == STV_DEFAULT)
    symbol->visibility = STV_PROTECTED;
  symbol->version = VER_NDX_GLOBAL;
  symbol->is_preemptible = false;
  symbol->is_exported = symbol->visibility == STV_PROTECTED && link->is_dynamic &&
                        (link->options.shared || link->options.export_all);
}

void define_section_brackets(Link *link, OutputSection *output) {
  if (link->options.relocatable || strchr(output->name, '.'))
    return;
  Symbol *start = find_bracket(link, "__start_", output->name);
  Symbol *stop = find_bracket(link, "__stop_", output->name);
  if (start)
    define_bracket(link, start, section_start(output));
  if (stop)
    define_bracket(link, stop, section_end(output));
}
