// The grammar of SECTIONS: output sections, and the rules that put input sections in them.
#include "ld/script/scanner.h"

typedef struct {
  const char *name;
  uint32_t value;
} Keyword;

static const Keyword sort_keywords[] = {
    {"SORT", SORT_BY_NAME},
    {"SORT_BY_NAME", SORT_BY_NAME},
    {"SORT_BY_ALIGNMENT", SORT_BY_ALIGNMENT},
    {"SORT_BY_INIT_PRIORITY", SORT_BY_PRIORITY},
    {"SORT_NONE", SORT_NONE},
    {0},
};

static const Keyword data_keywords[] = {
    {"BYTE", 1}, {"SHORT", 2}, {"LONG", 4}, {"QUAD", 8}, {"SQUAD", 8}, {0},
};

static const Keyword flag_keywords[] = {
    {"SHF_WRITE", SHF_WRITE},     {"SHF_ALLOC", SHF_ALLOC}, {"SHF_EXECINSTR", SHF_EXECINSTR},
    {"SHF_MERGE", SHF_MERGE},     {"SHF_TLS", SHF_TLS},     {"SHF_LINK_ORDER", SHF_LINK_ORDER},
    {"SHF_STRINGS", SHF_STRINGS}, {"SHF_GROUP", SHF_GROUP}, {0},
};

static const Keyword type_keywords[] = {
    {"SHT_PROGBITS", SHT_PROGBITS},
    {"SHT_NOBITS", SHT_NOBITS},
    {"SHT_NOTE", SHT_NOTE},
    {"SHT_STRTAB", SHT_STRTAB},
    {"SHT_INIT_ARRAY", SHT_INIT_ARRAY},
    {"SHT_FINI_ARRAY", SHT_FINI_ARRAY},
    {"SHT_PREINIT_ARRAY", SHT_PREINIT_ARRAY},
    {0},
};

static const Keyword *accept_one_of(Scanner *scanner, const Keyword *keywords) {
  for (; keywords->name; keywords++)
    if (accept_keyword(scanner, keywords->name))
      return keywords;
  return NULL;
}

static uint32_t expect_one_of(Scanner *scanner, const Keyword *keywords) {
  const Keyword *keyword = accept_one_of(scanner, keywords);
  if (!keyword)
    syntax_error(scanner, format_string("a word such as %s", keywords->name));
  return keyword->value;
}

// ---- Rules ----

static FilePattern parse_file_pattern(Scanner *scanner) {
  Text word = expect_word(scanner, WORD_PATTERN, "a file name or pattern");
  const char *colon = memchr(word.bytes, ':', word.length);
  if (!colon)
    return (FilePattern){.file = make_pattern(word)};
  Text member = text_between(colon + 1, word.bytes + word.length);
  return (FilePattern){
      .archive = make_pattern(text_between(word.bytes, colon)),
      .file = make_pattern(member.length ? member : TEXT("*")),
      .has_colon = true,
  };
}

// exclusion = ["EXCLUDE_FILE" "(" {file-pattern} ")"]
static void parse_exclusion(Scanner *scanner, FilePatterns *excluded) {
  if (!accept_keyword(scanner, "EXCLUDE_FILE"))
    return;
  expect(scanner, "(");
  while (!accept(scanner, ")"))
    vector_push(excluded, parse_file_pattern(scanner));
}

// section-pattern = exclusion (sort "(" section-pattern ")" | wildcard)
static void parse_section_pattern(Scanner *scanner, const RuleFilter *filter) {
  InputRule *rule = filter->rule;
  SectionPattern pattern = {.filter = filter};
  size_t sorts = 0;
  parse_exclusion(scanner, &pattern.excluded);
  for (const Keyword *sort; sorts < 2 && (sort = accept_one_of(scanner, sort_keywords));) {
    rule->order[sorts++] = sort->value;
    rule->never_sort |= sort->value == SORT_NONE;
    expect(scanner, "(");
    parse_exclusion(scanner, &pattern.excluded);
  }
  pattern.name = make_pattern(expect_word(scanner, WORD_PATTERN, "a section name or pattern"));
  vector_push(&scanner->link->script.patterns, pattern);
  while (sorts--)
    expect(scanner, ")");
}

// flags = ["INPUT_SECTION_FLAGS" "(" ["!"] flag {"&" ["!"] flag} ")"]
static void parse_rule_flags(Scanner *scanner, RuleFilter *filter) {
  if (!accept_keyword(scanner, "INPUT_SECTION_FLAGS"))
    return;
  expect(scanner, "(");
  do {
    uint32_t *flags = accept(scanner, "!") ? &filter->forbidden_flags : &filter->required_flags;
    *flags |= expect_one_of(scanner, flag_keywords);
  } while (accept(scanner, "&"));
  expect(scanner, ")");
}

// A rule that names one file in full also brings that file into the link.
static void add_named_file(Scanner *scanner, const FilePattern *files) {
  if (files->has_colon || files->file.kind != PATTERN_EXACT)
    return;
  NameTable *named = &scanner->link->script.named_files;
  uint32_t known = named->names.count;
  if (name_table_intern(named, text_of(files->file.text)) == known)
    vector_push(scanner->inputs, (InputItem){ITEM_IMPLIED_FILE, files->file.text, scanner->mode});
}

// rule = "KEEP" "(" plain-rule ")" | plain-rule
// plain-rule = flags exclusion (sort "(" file-pattern ")" | file-pattern)
//              ["(" {section-pattern} ")"]
static void parse_rule(Scanner *scanner, OutputSection *output, const RuleFilter *constraint) {
  RuleFilter *filter = arena_copy(&permanent_arena, constraint, sizeof *filter);
  InputRule *rule = filter->rule = NEW(InputRule);
  rule->output = output;
  const char *start = scanner->cursor;
  rule->keep = accept_keyword(scanner, "KEEP");
  if (rule->keep)
    expect(scanner, "(");
  parse_rule_flags(scanner, filter);
  const Keyword *sort = accept_one_of(scanner, sort_keywords);
  if (sort)
    expect(scanner, "(");
  // Formats older than ELF had the linker list constructors here.
  if (accept_keyword(scanner, "CONSTRUCTORS")) {
    if (sort)
      expect(scanner, ")");
    return;
  }
  parse_exclusion(scanner, &filter->excluded);
  filter->files = parse_file_pattern(scanner);
  rule->sort_files = sort && sort->value == SORT_BY_NAME;
  if (sort)
    expect(scanner, ")");
  add_named_file(scanner, &filter->files);

  if (accept(scanner, "(")) {
    do
      parse_section_pattern(scanner, filter);
    while (accept(scanner, ",") || !is_at(scanner, ")"));
    expect(scanner, ")");
  } else {
    SectionPattern every_section = {make_pattern(TEXT("*")), .filter = filter};
    vector_push(&scanner->link->script.patterns, every_section);
  }
  if (rule->keep)
    expect(scanner, ")");
  add_statement(&output->command->body,
                (Statement){STATEMENT_RULE, .rule = rule, .text = text_since(scanner, start)});
}

// ---- Output sections ----

// data = ("BYTE" | "SHORT" | "LONG" | "QUAD" | "SQUAD") "(" expression ")"
static void parse_data(Scanner *scanner, OutputSection *output, unsigned size) {
  InputSection *data = NEW(InputSection);
  *data = (InputSection){.output = output, .is_live = true, .size = size, .name = ""};
  data->file = internal_file(scanner->link);
  Statement *statement =
      add_statement(&output->command->body,
                    (Statement){STATEMENT_DATA, parse_parenthesized(scanner), .data = data});
  data->bytes = (const char *)&statement->result;
}

// body = {assignment | data | "FILL" "(" expression ")" | "INCLUDE" file | rule | ";"}
static void parse_body(Scanner *scanner, OutputSection *output, const RuleFilter *constraint) {
  SectionCommand *command = output->command;
  while (!at_end(scanner) && !is_at(scanner, "}")) {
    const char *start = scanner->cursor;
    const Keyword *data;
    if (accept(scanner, ";") || accept(scanner, ",") ||
        accept_keyword(scanner, "CREATE_OBJECT_SYMBOLS")) {
      continue;
    } else if (parse_assignment(scanner, &command->body)) {
      command->moves_dot |= vector_last(&command->body)->kind == STATEMENT_MOVE;
    } else if ((data = accept_one_of(scanner, data_keywords))) {
      parse_data(scanner, output, data->value);
      vector_last(&command->body)->text = text_since(scanner, start);
    } else if (accept_keyword(scanner, "FILL")) {
      Expression *fill = parse_parenthesized(scanner);
      add_statement(&command->body, (Statement){STATEMENT_FILL, .expression = fill});
    } else if (accept_keyword(scanner, "INCLUDE")) {
      Scanner included = open_included_file(scanner);
      parse_body(&included, output, constraint);
    } else {
      parse_rule(scanner, output, constraint);
    }
  }
}

// type = "(" ["NOLOAD" | "READONLY" | "COPY" | "INFO" | "DSECT" | "OVERLAY" | "TYPE" "=" name] ")"
static bool parse_section_type(Scanner *scanner, SectionCommand *command) {
  Scanner ahead = *scanner;
  if (!accept(&ahead, "("))
    return false;
  if (accept_keyword(&ahead, "NOLOAD")) {
    command->is_not_loaded = true;
  } else if (accept_keyword(&ahead, "READONLY")) {
    command->is_read_only = true;
  } else if (accept_keyword(&ahead, "COPY") || accept_keyword(&ahead, "INFO") ||
             accept_keyword(&ahead, "DSECT") || accept_keyword(&ahead, "OVERLAY")) {
    command->is_not_allocated = true;
  } else if (accept_keyword(&ahead, "TYPE")) {
    expect(&ahead, "=");
    command->forced_type = expect_one_of(&ahead, type_keywords);
  } else if (!is_at(&ahead, ")")) {
    return false;
  }
  expect(&ahead, ")");
  *scanner = ahead;
  return true;
}

// attributes = {("AT" | "ALIGN" | "SUBALIGN") "(" expression ")" | "ONLY_IF_RO" | "ONLY_IF_RW"}
static void parse_attributes(Scanner *scanner, SectionCommand *command, RuleFilter *constraint) {
  for (;;) {
    if (accept_keyword(scanner, "AT"))
      command->load_address = parse_parenthesized(scanner);
    else if (accept_keyword(scanner, "ALIGN"))
      command->alignment = parse_parenthesized(scanner);
    else if (accept_keyword(scanner, "SUBALIGN"))
      command->member_alignment = parse_parenthesized(scanner);
    else if (accept_keyword(scanner, "ALIGN_WITH_INPUT"))
      command->aligns_load_with_input = true;
    else if (accept_keyword(scanner, "ONLY_IF_RO"))
      constraint->forbidden_flags = SHF_WRITE;
    else if (accept_keyword(scanner, "ONLY_IF_RW"))
      constraint->required_flags = SHF_WRITE;
    else
      return;
  }
}

// placement = [">" region] ["AT" ">" region] {":" segment} ["=" fill]
static void parse_placement(Scanner *scanner, SectionCommand *command) {
  if (accept(scanner, ">"))
    command->region_name = expect_name(scanner, WORD_SECTION, "a memory region");
  if (accept_keyword(scanner, "AT")) {
    expect(scanner, ">");
    command->load_region_name = expect_name(scanner, WORD_SECTION, "a memory region");
  }
  while (accept(scanner, ":"))
    vector_push(&command->segments, expect_name(scanner, WORD_SECTION, "a segment"));
  if (accept(scanner, "="))
    command->fill = parse_expression(scanner);
}

// output-section = name [expression] [type] ":" attributes "{" body "}" placement
static void parse_output_section(Scanner *scanner) {
  Script *script = &scanner->link->script;
  ScriptPlace place = scanner_place(scanner);
  const char *name = expect_name(scanner, WORD_SECTION, "an output section or an assignment");
  OutputSection *output = add_script_section(script, name);
  SectionCommand *command = output->command;
  command->place = place;
  command->is_discarded = string_equal(name, "/DISCARD/");
  if (!is_at(scanner, ":") && !parse_section_type(scanner, command)) {
    command->address = parse_expression(scanner);
    parse_section_type(scanner, command);
  }
  expect(scanner, ":");
  RuleFilter constraint = {0};
  parse_attributes(scanner, command, &constraint);
  expect(scanner, "{");
  parse_body(scanner, output, &constraint);
  expect(scanner, "}");
  parse_placement(scanner, command);
  add_statement(&script->statements, (Statement){STATEMENT_SECTION, .section = output});
}

// sections = {assignment | "ENTRY" "(" symbol ")" | "INCLUDE" file | output-section | ";"}
void parse_sections(Scanner *scanner) {
  Script *script = &scanner->link->script;
  while (!at_end(scanner) && !is_at(scanner, "}")) {
    if (accept(scanner, ";") || accept(scanner, ",") ||
        parse_assignment(scanner, &script->statements)) {
      continue;
    } else if (accept_keyword(scanner, "ENTRY")) {
      parse_entry(scanner);
    } else if (accept_keyword(scanner, "INCLUDE")) {
      Scanner included = open_included_file(scanner);
      parse_sections(&included);
    } else if (accept_keyword(scanner, "OVERLAY")) {
      script_error(scanner_place(scanner), "OVERLAY is not supported; give each section AT(...)");
    } else {
      parse_output_section(scanner);
    }
  }
}
