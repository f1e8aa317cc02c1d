// Sections, and the fragments and fixups that they are made of.
#include "as/sections.h"

#include "as/diagnostics.h"
#include "as/gnu_blocks.h"
#include "as/scan.h"
#include "as/symbols.h"
#include "common/base/message.h"
#include "common/base/names.h"

#include <search.h>

SectionVector sections;
FragmentVector fragments;
Subsection *current;

static NameTable section_keys; // Numbered like `sections`.

// A longer fill is kept as a tail, so that it takes no memory until it is written, or never.
enum { LONGEST_WRITTEN_FILL = 256 };

static Text key_text(SectionKey key, Buffer *storage) {
  if (!key.group.length && !key.linked_to.length && !key.unique && !key.is_retained)
    return key.name;
  const Text parts[] = {key.name, key.group, key.linked_to};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    put_short_text(storage, parts[i]);
    put_char(storage, '\0');
  }
  put_unsigned(storage, key.unique * 2 + key.is_retained);
  return buffer_text(storage);
}

Section *find_section(SectionKey key) {
  Buffer storage = {0};
  uint32_t number = name_table_find(&section_keys, key_text(key, &storage));
  buffer_free(&storage);
  return number == NO_NAME ? NULL : sections.items[number];
}

Section *create_section(SectionKey key, uint32_t type, uint64_t flags) {
  key.name = lasting_text(key.name);
  key.group = lasting_text(key.group);
  key.linked_to = lasting_text(key.linked_to);
  Section *section = NEW(Section);
  *section = (Section){key, sections.count, type, flags, .alignment = 1};
  name_table_intern(&section_keys, key_text(key, &(Buffer){0}));
  vector_push(&sections, section);
  subsection_of(section, 0);
  return section;
}

static uint32_t start_fragment(uint32_t section, uint32_t run, uint64_t shift) {
  *vector_extend(&fragments) = (Fragment){.shift = shift, .run = run, .section = section};
  return fragments.count - 1;
}

static Subsection *closest_below; // Of those that compare_numbers has seen.

static int compare_numbers(const void *wanted, const void *candidate) {
  int64_t number = ((const Subsection *)wanted)->number;
  Subsection *other = (Subsection *)candidate;
  if (other->number < number && (!closest_below || closest_below->number < other->number))
    closest_below = other;
  return (number > other->number) - (number < other->number);
}

static void add_to_tree(Subsection *subsection) {
  if (!tsearch(subsection, &subsection->section->subsection_tree, compare_numbers))
    fatal("out of memory");
}

// A search for a number that is absent must pass the one before it, and so finds its place.
static Subsection *find_at_or_below(Section *section, int64_t number) {
  Subsection *first = section->subsections;
  if (!first || first->number == number)
    return first;
  if (!section->subsection_tree)
    add_to_tree(first);
  closest_below = NULL;
  Subsection **found =
      tfind(&(Subsection){.number = number}, &section->subsection_tree, compare_numbers);
  return found ? *found : closest_below;
}

Subsection *subsection_of(Section *section, int64_t number) {
  Subsection *near = find_at_or_below(section, number);
  if (near && near->number == number)
    return near;
  Subsection **link = near ? &near->next : &section->subsections;
  Subsection *subsection = NEW(Subsection);
  *subsection = (Subsection){
      .section = section, .next = *link, .number = number, .block_end = GNU_BLOCK_ROOM};
  subsection->fragment = start_fragment(section->number, fragments.count, 0);
  subsection->first_fragment = subsection->fragment;
  if (section->subsection_tree)
    add_to_tree(subsection);
  return *link = subsection;
}

Section *enter_own_section(const char *name, uint32_t type, uint64_t flags) {
  SectionKey key = {.name = text_of(name)};
  Section *section = find_section(key) ?: create_section(key, type, flags);
  current = subsection_of(section, 0);
  return section;
}

void start_sections(void) {
  start_fragment(0, 0, 0);
  Section *text = enter_own_section(".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
  section_symbol(text);
  section_symbol(enter_own_section(".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE));
  section_symbol(enter_own_section(".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE));
  current = text->subsections;
}

bool section_is_empty(const Section *section) {
  for (const Subsection *part = section->subsections; part; part = part->next)
    if (part->bytes.length || part->fragment != part->first_fragment)
      return false;
  return true;
}

Fragment *add_tail(TailKind kind, Value value) {
  uint32_t ended = current->fragment;
  current->fragment = start_fragment(current->section->number, fragments.count, 0);
  current->section->depends_on_layout |= is_sized_by_expression(kind);
  Fragment *fragment = &fragments.items[ended];
  fragment->kind = kind;
  fragment->value = value;
  fragment->end = current->fragment_start = current->bytes.length;
  fragment->next = current->fragment;
  fragment->where = source_line;
  return fragment;
}

void emit_fill(uint64_t count, uint32_t pattern, unsigned pattern_size) {
  if (count > (uint64_t)INT64_MAX / 16)
    reject("a size of %#lx is too large", count);
  uint64_t size = count * pattern_size;
  if (size <= LONGEST_WRITTEN_FILL) {
    while (count--)
      emit_number(pattern, pattern_size);
    return;
  }
  Fragment *fill = add_tail(TAIL_FILL, (Value){0});
  fill->tail_size = size;
  fill->pattern = pattern;
  fill->pattern_size = pattern_size;
  fragments.items[fill->next].run = fill->run;
  fragments.items[fill->next].shift = fill->shift + size;
}

void emit_alignment(uint64_t alignment, uint32_t pattern, unsigned pattern_size,
                    uint64_t most_padding, unsigned code_size) {
  if (current->section->is_absolute) {
    emit_fill(-address_of(current_place()) & (alignment - 1), 0, 1);
    return;
  }
  current->section->alignment = MAX(current->section->alignment, alignment);
  if (alignment == 1)
    return;
  if (most_padding > UINT16_MAX && most_padding < alignment - 1)
    reject("a limit on padding must be below %d", UINT16_MAX + 1);
  take_block_room_for_tail(pattern_size ?: MIN(alignment - 1, GNU_BLOCK_ROOM));
  Fragment *padding = add_tail(TAIL_ALIGN, (Value){.addend = (int64_t)alignment});
  padding->pattern = pattern;
  padding->pattern_size = pattern_size;
  padding->most_padding = most_padding < alignment - 1 ? most_padding : 0;
  padding->code_size = code_size;
}

void emit_value(Value value, unsigned size) {
  if (!is_constant(value))
    add_fixup(current_place(), value, size);
  emit_number(is_constant(value) ? value.addend : 0, size);
}
