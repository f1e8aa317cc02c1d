// The grammar of a script's top level: inputs, memory regions, segments and settings.
#include "ld/input/symbols.h"
#include "ld/script/scanner.h"

static const char *parse_argument(Scanner *scanner, WordKind kind, const char *what) {
  expect(scanner, "(");
  const char *name = expect_name(scanner, kind, what);
  expect(scanner, ")");
  return name;
}

void parse_entry(Scanner *scanner) {
  scanner->link->script.entry = parse_argument(scanner, WORD_SECTION, "a symbol");
}

// A path that starts with "=" is inside the sysroot.
static const char *parse_path(Scanner *scanner) {
  const char *root = accept(scanner, "=") ? "=" : "";
  return format_string("%s%s", root, expect_name(scanner, WORD_PATTERN, "a file name"));
}

// files = "(" {file | "-l" name | "AS_NEEDED" files | ","} ")"
static void parse_files(Scanner *scanner, bool is_nested) {
  InputMode mode = scanner->mode;
  mode.as_needed |= is_nested;
  expect(scanner, "(");
  while (!accept(scanner, ")")) {
    if (accept(scanner, ","))
      continue;
    if (!is_nested && accept_keyword(scanner, "AS_NEEDED")) {
      parse_files(scanner, true);
      continue;
    }
    ItemKind kind = accept(scanner, "-l") ? ITEM_LIBRARY : ITEM_SEARCHED_FILE;
    const char *path = parse_path(scanner);
    vector_push(scanner->inputs, (InputItem){kind, path, mode});
    name_table_intern(&scanner->link->script.named_files, text_of(path));
  }
}

static void parse_input(Scanner *scanner) {
  parse_files(scanner, false);
}

static void parse_group(Scanner *scanner) {
  vector_push(scanner->inputs, (InputItem){.kind = ITEM_GROUP_START});
  parse_files(scanner, false);
  vector_push(scanner->inputs, (InputItem){.kind = ITEM_GROUP_END});
}

static void parse_search_folder(Scanner *scanner) {
  expect(scanner, "(");
  vector_push(&scanner->link->options.library_folders, parse_path(scanner));
  expect(scanner, ")");
}

static void parse_output(Scanner *scanner) {
  const char *path = parse_argument(scanner, WORD_PATTERN, "a file name");
  if (!scanner->link->options.output)
    scanner->link->options.output = path;
}

// Of three names, the others are for -EB and -EL.
static void parse_output_format(Scanner *scanner) {
  expect(scanner, "(");
  const char *format = expect_name(scanner, WORD_PATTERN, "a format");
  if (string_equal(format, "binary"))
    scanner->link->options.raw_image = true;
  else if (!string_equal(format, "elf64-x86-64"))
    script_error(scanner_place(scanner), "output format `%s' is not supported", format);
  while (accept(scanner, ","))
    expect_word(scanner, WORD_PATTERN, "a format");
  expect(scanner, ")");
}

static void parse_architecture(Scanner *scanner) {
  const char *name = parse_argument(scanner, WORD_PATTERN, "an architecture");
  if (!string_starts_with(name, "i386"))
    script_error(scanner_place(scanner), "architecture `%s' is not supported", name);
}

static void parse_extern(Scanner *scanner) {
  expect(scanner, "(");
  while (!accept(scanner, ")")) {
    const char *name = expect_name(scanner, WORD_SECTION, "a symbol");
    vector_push(&scanner->link->options.undefined, name);
    request_symbol(scanner->link, name);
    accept(scanner, ",");
  }
}

static void name_region(Scanner *scanner, const char *name, Region *region) {
  Script *script = &scanner->link->script;
  if (name_table_intern(&script->region_names, text_of(name)) < script->regions_by_name.count)
    script_error(scanner_place(scanner), "redefinition of memory region `%s'", name);
  vector_push(&script->regions_by_name, region);
}

static Expression *parse_region_field(Scanner *scanner, const char *const spellings[3]) {
  accept(scanner, ",");
  if (!accept_keyword(scanner, spellings[0]) && !accept_keyword(scanner, spellings[1]) &&
      !accept_keyword(scanner, spellings[2]))
    syntax_error(scanner, spellings[0]);
  expect(scanner, "=");
  return parse_expression(scanner);
}

static const char *parse_region_attributes(Scanner *scanner) {
  Buffer letters = {0};
  while (!accept(scanner, ")"))
    put_text(&letters, expect_word(scanner, WORD_PATTERN, "attributes"));
  put_char(&letters, '\0');
  return letters.bytes;
}

// regions = {name ["(" attributes ")"] ":" "ORIGIN" "=" expression "," "LENGTH" "=" expression}
static void parse_regions(Scanner *scanner) {
  while (!at_end(scanner) && !is_at(scanner, "}")) {
    if (accept_keyword(scanner, "INCLUDE")) {
      Scanner included = open_included_file(scanner);
      parse_regions(&included);
      continue;
    }
    Region *region = NEW(Region);
    region->name = expect_name(scanner, WORD_SECTION, "a memory region");
    region->attributes = accept(scanner, "(") ? parse_region_attributes(scanner) : "";
    expect(scanner, ":");
    region->origin_expression = parse_region_field(scanner, (const char *[]){"ORIGIN", "org", "o"});
    region->length_expression = parse_region_field(scanner, (const char *[]){"LENGTH", "len", "l"});
    accept(scanner, ",");
    name_region(scanner, region->name, region);
    vector_push(&scanner->link->script.regions, region);
  }
}

static void parse_region_alias(Scanner *scanner) {
  expect(scanner, "(");
  const char *alias = expect_name(scanner, WORD_SECTION, "a name");
  expect(scanner, ",");
  const char *name = expect_name(scanner, WORD_SECTION, "a memory region");
  name_region(scanner, alias, find_region(&scanner->link->script, name, scanner_place(scanner)));
  expect(scanner, ")");
}

static uint32_t parse_segment_type(Scanner *scanner) {
  static const struct {
    const char *name;
    uint32_t type;
  } types[] = {
      {"PT_NULL", PT_NULL},           {"PT_LOAD", PT_LOAD},
      {"PT_DYNAMIC", PT_DYNAMIC},     {"PT_INTERP", PT_INTERP},
      {"PT_NOTE", PT_NOTE},           {"PT_SHLIB", PT_SHLIB},
      {"PT_PHDR", PT_PHDR},           {"PT_TLS", PT_TLS},
      {"PT_GNU_STACK", PT_GNU_STACK}, {"PT_GNU_EH_FRAME", PT_GNU_EH_FRAME},
      {"PT_GNU_RELRO", PT_GNU_RELRO}, {"PT_GNU_PROPERTY", PT_GNU_PROPERTY},
  };
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (accept_keyword(scanner, types[i].name))
      return types[i].type;
  Expression *number = parse_expression(scanner);
  if (number->kind != EXPRESSION_NUMBER)
    script_error(number->place, "unknown segment type");
  return number->number;
}

// segments = {name type {"FILEHDR" | "PHDRS" | ("AT" | "FLAGS") "(" expression ")"} ";"}
static void parse_segments(Scanner *scanner) {
  scanner->link->script.lists_segments = true;
  while (!at_end(scanner) && !is_at(scanner, "}")) {
    SegmentCommand segment = {.name = expect_name(scanner, WORD_SECTION, "a segment")};
    segment.type = parse_segment_type(scanner);
    while (!accept(scanner, ";")) {
      if (accept_keyword(scanner, "FILEHDR"))
        segment.has_file_header = true;
      else if (accept_keyword(scanner, "PHDRS"))
        segment.has_program_headers = true;
      else if (accept_keyword(scanner, "AT"))
        segment.load_address = parse_parenthesized(scanner);
      else if (accept_keyword(scanner, "FLAGS"))
        segment.flags = parse_parenthesized(scanner);
      else
        syntax_error(scanner, "`;'");
    }
    vector_push(&scanner->link->script.segments, segment);
  }
}

// insert = "INSERT" ("AFTER" | "BEFORE") section. It applies to all the statements before it.
static void parse_insert(Scanner *scanner) {
  Script *script = &scanner->link->script;
  Insertion insertion = {script->statements, .is_after = accept_keyword(scanner, "AFTER")};
  if (!insertion.is_after && !accept_keyword(scanner, "BEFORE"))
    syntax_error(scanner, "AFTER or BEFORE");
  insertion.section = expect_name(scanner, WORD_SECTION, "an output section");
  vector_push(&script->insertions, insertion);
  script->statements = (Statements){0};
}

static void parse_common_allocation(Scanner *scanner) {
  scanner->link->options.allocate_commons = true;
}

static void parse_group_allocation(Scanner *scanner) {
  scanner->link->options.dissolve_groups = true;
}

static void parse_commands(Scanner *scanner);

static void parse_include(Scanner *scanner) {
  Scanner included = open_included_file(scanner);
  parse_commands(&included);
}

// A command with no function is known, and refused.
static const struct {
  const char *keyword;
  void (*parse)(Scanner *);
  bool has_braces;
} commands[] = {
    {"ENTRY", parse_entry, false},
    {"EXTERN", parse_extern, false},
    {"FORCE_COMMON_ALLOCATION", parse_common_allocation, false},
    {"FORCE_GROUP_ALLOCATION", parse_group_allocation, false},
    {"GROUP", parse_group, false},
    {"INCLUDE", parse_include, false},
    {"INHIBIT_COMMON_ALLOCATION", NULL, false},
    {"INPUT", parse_input, false},
    {"INSERT", parse_insert, false},
    {"LD_FEATURE", NULL, false},
    {"MEMORY", parse_regions, true},
    {"NOCROSSREFS", NULL, false},
    {"NOCROSSREFS_TO", NULL, false},
    {"OUTPUT", parse_output, false},
    {"OUTPUT_ARCH", parse_architecture, false},
    {"OUTPUT_FORMAT", parse_output_format, false},
    {"PHDRS", parse_segments, true},
    {"REGION_ALIAS", parse_region_alias, false},
    {"SEARCH_DIR", parse_search_folder, false},
    {"SECTIONS", parse_sections, true},
    {"STARTUP", parse_input, false},
    {"TARGET", NULL, false},
    {"VERSION", parse_versions, true},
};

static bool parse_command(Scanner *scanner) {
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (!accept_keyword(scanner, commands[i].keyword))
      continue;
    if (!commands[i].parse)
      script_error(scanner_place(scanner), "%s is not supported", commands[i].keyword);
    if (commands[i].has_braces)
      expect(scanner, "{");
    commands[i].parse(scanner);
    if (commands[i].has_braces)
      expect(scanner, "}");
    return true;
  }
  return false;
}

// script = {command | assignment | ";"}
static void parse_commands(Scanner *scanner) {
  while (!at_end(scanner))
    if (!accept(scanner, ";") && !parse_command(scanner) &&
        !parse_assignment(scanner, &scanner->link->script.statements))
      syntax_error(scanner, "a linker script command");
}

void read_script(Link *link, const char *path, Text text, InputMode mode, InputItems *inputs) {
  Scanner scanner = open_scanner(link, path, text);
  scanner.mode = mode;
  scanner.inputs = inputs;
  uint32_t known = link->script.statements.count;
  parse_commands(&scanner);
  for (uint32_t i = known; i < link->script.statements.count; i++)
    declare_script_symbols(link, link->script.statements.items[i]);
}

void read_definition(Link *link, const char *definition) {
  Scanner scanner = open_scanner(link, "--defsym", text_of(definition));
  if (!parse_assignment(&scanner, &link->script.statements) || !at_end(&scanner))
    syntax_error(&scanner, "SYMBOL=EXPRESSION");
  declare_script_symbols(link, vector_last(&link->script.statements));
}
