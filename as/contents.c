// Builds the final bytes of the sections: the fixed bytes, with each tail written between them.
#include "as/contents.h"

#include "as/diagnostics.h"
#include "as/fixups.h"
#include "as/layout.h"
#include "as/values.h"
#include "as/x86/nops.h"
#include "common/base/bytes.h"

// Of all sections together, leaving out those that take no room in the file.
enum { MOST_CONTENTS_MIB = 4095 };

static void write_pattern(char *to, const Fragment *fragment) {
  uint64_t size = fragment->tail_size, pattern = fragment->pattern;
  if (!fragment->pattern_size) {
    write_nops(to, size, fragment->code_size, fragment->pattern);
  } else if (fragment->pattern_size == 1 && (uint8_t)pattern) {
    memset(to, (uint8_t)pattern, size);
  } else if (pattern) {
    for (uint64_t at = 0; at + fragment->pattern_size <= size; at += fragment->pattern_size)
      memcpy(to + at, &pattern, fragment->pattern_size);
  }
}

static int64_t final_number(const Fragment *fragment, const char *what) {
  Value value = reduce(fragment->value);
  if (!is_constant(value))
    error_at(fragment->where, "%s is not a constant: it depends on `%s'", what,
             symbol_name_for_message(value.plus ?: value.minus));
  return value.addend;
}

static void write_leb128(char *to, const Fragment *fragment) {
  int64_t number = final_number(fragment, "a LEB128 number");
  for (uint64_t left = fragment->tail_size; left; left--) {
    *to++ = (char)((number & 0x7f) | (left > 1 ? 0x80 : 0));
    number = fragment->kind == TAIL_SLEB128 ? number >> 7 : (int64_t)((uint64_t)number >> 7);
  }
}

static void check_origin(const Fragment *fragment) {
  Value target = reduce(fragment->value);
  const Symbol *base = symbol_at(target.plus);
  if (target.minus ||
      (target.plus && (base->kind != SYMBOL_LABEL ||
                       fragments.items[base->fragment].section != fragment->section)))
    error_at(fragment->where, "the address for .org is not in this section");
  else if (symbol_address(base) + target.addend != tail_address(fragment) + fragment->tail_size)
    error_at(fragment->where, "attempt to move .org backwards");
}

// `to` is just after the opcode of the short form.
static void write_jump(char *to, const Subsection *subsection, const Fragment *jump,
                       FixupVector *linked) {
  unsigned size = jump->tail_size;
  if (jump->kind != TAIL_SHORT_JUMP && is_conditional_jump(subsection, jump)) {
    to[0] = (char)(to[-1] + 0x10);
    to[-1] = 0x0f;
    to++;
    size--;
  } else if (jump->kind != TAIL_SHORT_JUMP) {
    to[-1] = (char)LONG_JUMP_OPCODE;
  }
  Value target = jump->value;
  if (jump->kind != TAIL_LINKED_JUMP) {
    if (symbol_at(target.plus)->kind != SYMBOL_LABEL || target.minus)
      target = reduce(target);
    uint64_t distance = symbol_address(symbol_at(target.plus)) + target.addend -
                        (tail_address(jump) + jump->tail_size);
    if (size == 1)
      *to = (char)distance;
    else
      memcpy(to, &distance, size);
    return;
  }
  bool needs_plt = may_need_plt(target, jump->code_size);
  target.addend = (int64_t)((uint64_t)target.addend - size);
  Place place = {jump - fragments.items, jump->end + jump->tail_size - size};
  vector_push(linked, (Fixup){target, place, jump->where, size, .is_relative = true,
                              .type = jump->is_through_plt || needs_plt ? R_X86_64_PLT32 : 0});
}

static void write_tail(char *to, const Subsection *subsection, const Fragment *fragment,
                       FixupVector *linked) {
  if (is_jump(fragment->kind))
    write_jump(to, subsection, fragment, linked);
  else if (is_leb128(fragment->kind))
    write_leb128(to, fragment);
  else if (fragment->tail_size)
    write_pattern(to, fragment);
}

static void check_padding(const Fragment *fragment) {
  if (fragment->pattern_size > 1 && fragment->tail_size % fragment->pattern_size &&
      sections.items[fragment->section]->type != SHT_NOBITS)
    error_at(fragment->where, "alignment padding (%lu byte%s) not a multiple of %d",
             fragment->tail_size, fragment->tail_size == 1 ? "" : "s", fragment->pattern_size);
}

static void check_tail(const Fragment *fragment) {
  if (fragment->kind == TAIL_ORIGIN)
    check_origin(fragment);
  else if (fragment->kind == TAIL_ALIGN)
    check_padding(fragment);
  else if (fragment->kind == TAIL_SPACE && final_number(fragment, "a size") < 0)
    warning_at(fragment->where, ".space, .nops or .fill with negative value, ignored");
}

static void write_subsection(const Subsection *subsection, FixupVector *linked) {
  char *contents = subsection->section->contents;
  uint32_t start = 0;
  for (uint32_t index = subsection->first_fragment;; index = fragments.items[index].next) {
    const Fragment *fragment = &fragments.items[index];
    if (fragment->end > start) {
      char *end = copy_loosely(contents + fragment->shift + start, subsection->bytes.bytes + start,
                               fragment->end - start);
      memset(end, 0, 16); // A tail of zeros is not written.
    }
    if (index == subsection->fragment)
      return;
    check_tail(fragment);
    write_tail(contents + tail_address(fragment), subsection, fragment, linked);
    start = fragment->end;
  }
}

static void check_all_zero(const Section *section) {
  bool has_data = false;
  for (const Subsection *part = section->subsections; part; part = part->next) {
    has_data |= part->fixups.count != 0;
    for (size_t i = 0; i < part->bytes.length; i++)
      has_data |= part->bytes.bytes[i] != 0;
  }
  for (const Fragment *fragment = first_fragment(section); fragment;
       fragment = next_fragment(fragment)) {
    has_data |= fragment->kind == TAIL_FILL && fragment->pattern;
    check_tail(fragment);
  }
  if (has_data)
    error_at((SourceLine){0}, "attempt to store non-zero value in section `%.*s'",
             TEXT_ARGUMENTS(section->key.name));
}

static void build_section(Section *section) {
  Subsection *first = section->subsections;
  FixupVector linked = {0};
  if (!first->next && first->fragment == first->first_fragment) {
    section->contents = first->bytes.bytes;
  } else {
    section->contents = allocate(section->size + 16);
    for (Subsection *part = first; part; part = part->next) {
      buffer_reserve(&part->bytes, 16); // As padding.
      write_subsection(part, &linked);
      buffer_free(&part->bytes);
    }
  }
  for (Subsection *part = first; part; part = part->next) {
    apply_fixups(section, &part->fixups);
    vector_free(&part->fixups);
  }
  apply_fixups(section, &linked);
  vector_free(&linked);
}

static void check_total_size(void) {
  Uint128 total = 0;
  vector_each (section, &sections) {
    total +=
        (Uint128)(*section)->alignment + ((*section)->type == SHT_NOBITS ? 0 : (*section)->size);
    if (total <= (uint64_t)MOST_CONTENTS_MIB * MIB)
      continue;
    error_at((SourceLine){0}, "section `%.*s' makes the object larger than the limit of 4 GiB",
             TEXT_ARGUMENTS((*section)->key.name));
    stop_if_source_errors();
  }
}

void build_contents(void) {
  check_total_size();
  uint32_t first_late = late_symbols.count;
  vector_each (section, &sections) {
    if ((*section)->type != SHT_NOBITS)
      build_section(*section);
    else if (!(*section)->is_absolute)
      check_all_zero(*section);
  }
  apply_explicit_relocations();
  // The labels that relocations turned out to need follow the section symbols that they did.
  for (uint32_t i = first_late; i < late_symbols.count; i++)
    late_symbols.items[i].before = all_symbols.count;
}
