// The grammar of version scripts, and of the lists of symbols that are written the same way.
#include "ld/script/scanner.h"

static bool accept_label(Scanner *scanner, const char *label) {
  Scanner ahead = *scanner;
  if (!accept_keyword(&ahead, label) || is_at(&ahead, "::") || !accept(&ahead, ":"))
    return false;
  *scanner = ahead;
  return true;
}

// Quotes make wildcards plain.
static void parse_pattern(Scanner *scanner, VersionPatterns *list, VersionPattern pattern) {
  bool is_quoted = is_at(scanner, "\"");
  Text word = expect_word(scanner, WORD_VERSION, "a symbol or pattern");
  pattern.name = is_quoted ? make_exact_pattern(word) : make_pattern(word);
  vector_push(list, pattern);
  if (!is_at(scanner, "}"))
    expect(scanner, ";");
}

// language = "extern" ("\"C\"" | "\"C++\"") "{" {pattern ";"} "}"
static void parse_language(Scanner *scanner, VersionPatterns *list, VersionPattern pattern) {
  const char *language = expect_name(scanner, WORD_VERSION, "a language");
  pattern.is_demangled = string_equal(language, "C++");
  if (!pattern.is_demangled && !string_equal(language, "C"))
    script_error(scanner_place(scanner), "language \"%s\" is not supported", language);
  expect(scanner, "{");
  while (!accept(scanner, "}"))
    parse_pattern(scanner, list, pattern);
}

// patterns = "{" {"global" ":" | "local" ":" | language | pattern ";"} "}"
static void parse_patterns(Scanner *scanner, VersionPatterns *list, uint16_t version) {
  VersionPattern pattern = {.version = version};
  expect(scanner, "{");
  while (!accept(scanner, "}")) {
    if (accept_label(scanner, "global"))
      pattern.is_local = false;
    else if (accept_label(scanner, "local"))
      pattern.is_local = true;
    else if (accept_keyword(scanner, "extern"))
      parse_language(scanner, list, pattern);
    else if (!accept(scanner, ";"))
      parse_pattern(scanner, list, pattern);
  }
}

// versions = {[name] patterns {parent} ";"}
void parse_versions(Scanner *scanner) {
  Script *script = &scanner->link->script;
  while (!at_end(scanner) && !is_at(scanner, "}")) {
    if (is_at(scanner, "{")) {
      parse_patterns(scanner, &script->version_patterns, VER_NDX_GLOBAL);
      expect(scanner, ";");
      continue;
    }
    VersionNode node = {.name = expect_name(scanner, WORD_VERSION, "a version")};
    if (find_version(script, node.name))
      script_error(scanner_place(scanner), "duplicate version tag `%s'", node.name);
    if (script->versions.count == MOST_VERSIONS)
      script_error(scanner_place(scanner), "more than %d versions", MOST_VERSIONS);
    parse_patterns(scanner, &script->version_patterns,
                   FIRST_NAMED_VERSION + script->versions.count);
    while (!accept(scanner, ";")) {
      const char *parent = expect_name(scanner, WORD_VERSION, "`;'");
      if (!find_version(script, parent))
        script_error(scanner_place(scanner), "unable to find version dependency `%s'", parent);
      vector_push(&node.parents, parent);
    }
    add_version(script, node);
  }
}

void read_version_script(Link *link, const char *path) {
  Scanner scanner = open_script_file(link, path);
  parse_versions(&scanner);
  if (!at_end(&scanner))
    syntax_error(&scanner, "a version");
}

// list = {patterns ";"}
void read_symbol_list(Link *link, const char *path, VersionPatterns *list) {
  Scanner scanner = open_script_file(link, path);
  while (!at_end(&scanner)) {
    parse_patterns(&scanner, list, VER_NDX_GLOBAL);
    expect(&scanner, ";");
  }
}
