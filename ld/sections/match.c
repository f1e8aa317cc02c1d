// Finds, for each input section, the first rule of the script that names it.
#include "ld/link.h"

// Nearly all section names start with a dot, so it is the second byte that tells them apart. For
// each value of that byte there is a list of the patterns that could match, in the script's order.
typedef struct PatternIndex {
  Vector(const SectionPattern *) by_second_byte[256];
  Vector(const SectionPattern *) for_any_byte; // For the bytes that have no list.
} PatternIndex;

static void index_patterns(const Script *script, PatternIndex *index) {
  vector_each (pattern, &script->patterns) {
    if (pattern->name.literal_length < 2) {
      vector_push(&index->for_any_byte, pattern);
      for (size_t byte = 0; byte < 256; byte++)
        if (index->by_second_byte[byte].count)
          vector_push(&index->by_second_byte[byte], pattern);
      continue;
    }
    __typeof__(&index->by_second_byte[0]) list =
        &index->by_second_byte[(uint8_t)pattern->name.text[1]];
    if (!list->count)
      vector_each (earlier, &index->for_any_byte)
        vector_push(list, *earlier);
    vector_push(list, pattern);
  }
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

static InputRule *find_rule(const PatternIndex *index, const InputSection *section,
                            const char *member) {
  uint8_t byte = section->name[0] ? section->name[1] : 0;
  const SectionPattern **patterns = index->by_second_byte[byte].items;
  uint32_t count = index->by_second_byte[byte].count;
  if (!count) {
    patterns = index->for_any_byte.items;
    count = index->for_any_byte.count;
  }
  for (uint32_t i = 0; i < count; i++)
    if (section_matches(patterns[i], section, member))
      return patterns[i]->filter->rule;
  return NULL;
}

static void match_object(Link *link, InputFile *file) {
  const Options *options = &link->options;
  const char *member = file->member.length ? text_to_string(file->member) : NULL;
  prefetch_range(file->elf.section_names.bytes, file->elf.section_names.length);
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

void match_sections(Link *link) {
  link->pattern_index = NEW(PatternIndex);
  index_patterns(&link->script, link->pattern_index);
  for_each_object(link, match_object);
}
