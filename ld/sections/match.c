// Finds, for each input section, the first rule of the script that names it.
#include "ld/sections/match.h"

// More than a person writes: a script that lists functions one by one, to put them in order.
enum { MANY_PATTERNS = 256 };

typedef Vector(const SectionPattern *) PatternList; // In the script's order.

// Nearly all section names start with a dot, so it is the second byte that tells them apart. For
// each value of that byte there is a list of the patterns that could match.
typedef struct PatternIndex {
  PatternList by_second_byte[256];
  PatternList for_any_byte; // For the bytes that have no list.
  NameTable exact_names;    // If there are many patterns, those with no wildcard are kept here.
  Vector(PatternList) by_exact_name;
} PatternIndex;

static void index_exact_name(PatternIndex *index, const SectionPattern *pattern) {
  uint32_t number = name_table_intern(&index->exact_names, text_of(pattern->name.text));
  if (number == index->by_exact_name.count)
    vector_push(&index->by_exact_name, (PatternList){0});
  vector_push(&index->by_exact_name.items[number], pattern);
}

static void index_pattern(PatternIndex *index, const SectionPattern *pattern) {
  if (pattern->name.literal_length < 2) {
    vector_push(&index->for_any_byte, pattern);
    for (size_t byte = 0; byte < COUNT_OF(index->by_second_byte); byte++)
      if (index->by_second_byte[byte].count)
        vector_push(&index->by_second_byte[byte], pattern);
    return;
  }
  PatternList *list = &index->by_second_byte[(uint8_t)pattern->name.text[1]];
  if (!list->count)
    vector_each (earlier, &index->for_any_byte)
      vector_push(list, *earlier);
  vector_push(list, pattern);
}

static bool file_matches(const FilePattern *pattern, const InputFile *file, const char *member) {
  if (!pattern->has_colon) // A member goes by its own name, or by its archive's.
    return matches_everything(&pattern->file) || pattern_matches(&pattern->file, file->path) ||
           (member && pattern_matches(&pattern->file, member));
  if (!pattern->archive.text[0])
    return !member && pattern_matches(&pattern->file, file->path);
  return member && pattern_matches(&pattern->archive, file->path) &&
         pattern_matches(&pattern->file, member);
}

static bool is_excluded(FilePatterns excluded, const InputFile *file, const char *member) {
  vector_each (pattern, &excluded)
    if (file_matches(pattern, file, member))
      return true;
  return false;
}

static bool section_matches(const SectionPattern *pattern, const InputSection *section,
                            const char *member) {
  const RuleFilter *filter = pattern->filter;
  return pattern_matches(&pattern->name, section->name) &&
         (section->flags & filter->required_flags) == filter->required_flags &&
         !(section->flags & filter->forbidden_flags) &&
         file_matches(&filter->files, section->file, member) &&
         !is_excluded(filter->excluded, section->file, member) &&
         !is_excluded(pattern->excluded, section->file, member);
}

static const SectionPattern *first_match(PatternList list, const InputSection *section,
                                         const char *member) {
  vector_each (pattern, &list)
    if (section_matches(*pattern, section, member))
      return *pattern;
  return NULL;
}

static InputRule *find_rule(const PatternIndex *index, const InputSection *section,
                            const char *member) {
  PatternList list = index->by_second_byte[section->name[0] ? (uint8_t)section->name[1] : 0];
  const SectionPattern *first =
      first_match(list.count ? list : index->for_any_byte, section, member);
  uint32_t number = index->by_exact_name.count
                        ? name_table_find(&index->exact_names, text_of(section->name))
                        : NO_NAME;
  if (number != NO_NAME) {
    const SectionPattern *exact = first_match(index->by_exact_name.items[number], section, member);
    first = exact && (!first || exact < first) ? exact : first;
  }
  return first ? first->filter->rule : NULL;
}

void match_sections(const Link *link, InputFile *file) {
  const Options *options = &link->options;
  const char *member = file->member.length ? text_to_string(file->member) : NULL;
  vector_each (section, &file->sections) {
    if (!section->is_live)
      continue;
    section->rule = find_rule(link->pattern_index, section, member);
    if (section->rule ? section->rule->output->command->is_discarded
                      : options->orphans == ORPHANS_DISCARD)
      section->is_live = false;
    else if (stays_in_group(options, section))
      section->rule = NULL;
  }
}

void index_patterns(Link *link) {
  link->pattern_index = NEW(PatternIndex);
  vector_each (pattern, &link->script.patterns) {
    if (pattern->name.kind == PATTERN_EXACT && link->script.patterns.count > MANY_PATTERNS)
      index_exact_name(link->pattern_index, pattern);
    else
      index_pattern(link->pattern_index, pattern);
  }
}
