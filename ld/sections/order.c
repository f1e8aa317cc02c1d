// Sorts the sections of one rule: by file, name, alignment or a constructor's priority.
#include "ld/sections/order.h"

#include <stdlib.h>

// The number at the end of ".init_array.00200". Those of .ctors and .dtors count the other way.
static long priority(const InputSection *section) {
  enum { LOWEST_PRIORITY = 65535 };
  const char *dot = strrchr(section->name, '.');
  char *end = NULL;
  long number = dot ? strtol(dot + 1, &end, 10) : 0;
  if (!dot || end == dot + 1 || *end)
    return LOWEST_PRIORITY + 1;
  return is_old_constructor_list(section) ? LOWEST_PRIORITY - number : number;
}

static int compare_by(SortOrder order, const InputSection *a, const InputSection *b) {
  if (order == SORT_BY_ALIGNMENT)
    return b->alignment_log2 - a->alignment_log2;
  if (order == SORT_BY_PRIORITY)
    return (priority(a) > priority(b)) - (priority(a) < priority(b));
  return order == SORT_BY_NAME ? strcmp(a->name, b->name) : 0;
}

static int compare_files(const InputFile *a, const InputFile *b) {
  int order = strcmp(a->path, b->path);
  if (order || !a->member.length || !b->member.length)
    return order;
  order = memcmp(a->member.bytes, b->member.bytes, MIN(a->member.length, b->member.length));
  return order ? order : (int)a->member.length - (int)b->member.length;
}

static int compare_members(const void *left, const void *right) {
  const InputSection *a = *(InputSection *const *)left, *b = *(InputSection *const *)right;
  const InputRule *rule = a->rule;
  int order = rule->sort_files ? compare_files(a->file, b->file) : 0;
  for (size_t i = 0; i < COUNT_OF(rule->order) && !order; i++)
    order = compare_by(rule->order[i], a, b);
  return order ? order : (a->number > b->number) - (a->number < b->number);
}

// The names of C++ functions' sections are many, and differ late.
static void sort_by_name_alone(SectionVector *members) {
  uint32_t count = members->count;
  SortEntry *order = NEW_ARRAY(SortEntry, 2 * (size_t)count);
  Text *names = NEW_ARRAY(Text, count);
  for (uint32_t i = 0; i < count; i++) {
    __builtin_prefetch(members->items[MIN(i + 16, count - 1)]);
    __builtin_prefetch(members->items[MIN(i + 8, count - 1)]->name);
    names[i] = text_of(members->items[i]->name);
    order[i].value = i;
  }
  sort_by_text(order, order + count, count, names, false);
  for (uint32_t i = 0; i < count; i++)
    order[i].value = (uintptr_t)members->items[order[i].value];
  for (uint32_t i = 0; i < count; i++)
    members->items[i] = (InputSection *)order[i].value;
}

void sort_members(const Options *options, InputRule *rule) {
  if (rule->never_sort || rule->members.count < 2)
    return;
  if (!rule->order[1]) // --sort-section is the first key, or else the second.
    rule->order[rule->order[0] != SORT_NONE] = options->sort_order;
  if (!rule->order[0] && !rule->sort_files)
    return;
  if (!rule->sort_files && rule->order[0] == SORT_BY_NAME &&
      (!rule->order[1] || rule->order[1] == SORT_BY_NAME)) {
    sort_by_name_alone(&rule->members);
    return;
  }
  for (uint32_t i = 0; i < rule->members.count; i++)
    rule->members.items[i]->number = i;
  qsort(rule->members.items, rule->members.count, sizeof(InputSection *), compare_members);
}
