// Matches symbols against the patterns of a version script or a dynamic list.
#include "ld/script/symbol_matcher.h"

#include "common/inspect/demangle.h"

struct SymbolMatcher {
  // Exact names by hash, as they stand and as C++ writes them; only wildcards are tried in turn.
  struct {
    NameTable names;
    Vector(const VersionPattern *) patterns;
  } exact[2];
  Vector(const VersionPattern *) wildcards;
  bool has_demangled;
};

SymbolMatcher *make_matcher(VersionPatterns patterns) {
  if (!patterns.count)
    return NULL;
  SymbolMatcher *matcher = NEW(SymbolMatcher);
  vector_each (pattern, &patterns) {
    matcher->has_demangled |= pattern->is_demangled;
    __typeof__(&matcher->exact[0]) exact = &matcher->exact[pattern->is_demangled];
    if (pattern->name.kind != PATTERN_EXACT)
      vector_push(&matcher->wildcards, pattern);
    else if (name_table_intern(&exact->names, text_of(pattern->name.text)) == exact->patterns.count)
      vector_push(&exact->patterns, pattern);
  }
  return matcher;
}

// A lone star yields to any other wildcard, and "local" to "global".
static int wildcard_rank(const VersionPattern *pattern) {
  return 2 * !matches_everything(&pattern->name) + !pattern->is_local;
}

// An exact name wins wherever it stands. Of equal wildcards, the last wins.
static const VersionPattern *match_spellings(const SymbolMatcher *matcher,
                                             const char *const spellings[2]) {
  for (size_t i = 0; i < 2; i++) {
    uint32_t number = name_table_find(&matcher->exact[i].names, text_of(spellings[i]));
    if (number != NO_NAME)
      return matcher->exact[i].patterns.items[number];
  }
  const VersionPattern *best = NULL;
  vector_each (pattern, &matcher->wildcards)
    if ((!best || wildcard_rank(*pattern) >= wildcard_rank(best)) &&
        pattern_matches(&(*pattern)->name, spellings[(*pattern)->is_demangled]))
      best = *pattern;
  return best;
}

const VersionPattern *match_symbol(const SymbolMatcher *matcher, const Symbol *symbol) {
  if (!matcher)
    return NULL;
  const char *name = symbol->has_version ? text_to_string(symbol_name(symbol)) : symbol->name;
  Buffer readable = {0};
  bool is_mangled = matcher->has_demangled && put_demangled(&readable, name);
  if (is_mangled)
    put_char(&readable, '\0');
  const VersionPattern *pattern =
      match_spellings(matcher, (const char *[]){name, is_mangled ? readable.bytes : name});
  buffer_free(&readable);
  return pattern;
}
