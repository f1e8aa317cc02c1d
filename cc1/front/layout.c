// Lays out structs and unions as the System V ABI and GCC do.
#include "cc1/front/layout.h"

#include "cc1/front/names.h"
#include "common/base/names.h"

typedef struct {
  LayoutRules rules;
  Uint128 next_bit;
  uint32_t alignment;
  // Under Microsoft's rules, the unit that the last bit-field opened.
  uint64_t unit_size;
  Uint128 unit_end;
} Layout;

static uint32_t limit_alignment(const Layout *layout, uint32_t alignment) {
  uint32_t most = layout->rules.most_alignment;
  return most ? MIN(alignment, most) : alignment;
}

static uint32_t member_alignment(const Layout *layout, const Member *member) {
  uint32_t natural = member->is_packed ? 1 : member->type->alignment;
  return limit_alignment(layout, MAX(natural, member->alignment));
}

static void skip_to_alignment(Layout *layout, uint32_t alignment) {
  Uint128 bits = (Uint128)alignment * 8;
  layout->next_bit = (layout->next_bit + bits - 1) & -bits;
}

// GCC treats a field that is the size of an integer, and is aligned as one, as that integer. This
// shows only if a typedef has changed the alignment of the field's type.
static bool is_whole_integer(const Layout *layout, const Member *member) {
  unsigned width = member->bit_width;
  return width >= 8 && is_power_of_two(width) && layout->next_bit % width == 0 &&
         !member->is_packed && member->type->kind != TYPE_BIT_INT;
}

// Returns the alignment that the field asks of the whole.
static uint32_t find_room_for_bit_field(Layout *layout, const Member *member) {
  const Type *type = member->type;
  if (member->bit_width == 0) {
    skip_to_alignment(layout, MAX(type->alignment, member->alignment));
    return 1;
  }
  uint32_t whole_size = is_whole_integer(layout, member) ? member->bit_width / 8 : 0;
  if (member->alignment)
    skip_to_alignment(layout, limit_alignment(layout, member->alignment));
  // A field may not cross more alignment boundaries than an object of its type does.
  uint64_t unit = (uint64_t)type->alignment * 8;
  uint64_t units_spanned =
      ((uint64_t)layout->next_bit % unit + member->bit_width + unit - 1) / unit;
  if (!member->is_packed && !whole_size && !layout->rules.most_alignment &&
      units_spanned > type->size * 8 / unit)
    skip_to_alignment(layout, type->alignment);
  if (!member->name)
    return 1;
  uint32_t asked = layout->rules.most_alignment ? MAX(type->alignment, member->alignment)
                                                : member_alignment(layout, member);
  return limit_alignment(layout, MAX(asked, whole_size));
}

static void close_unit(Layout *layout) {
  if (layout->unit_size)
    layout->next_bit = layout->unit_end;
  layout->unit_size = 0;
}

// Only neighbours whose types have one size share a unit, and a unit is never left part-used.
static uint32_t find_room_for_microsoft_bit_field(Layout *layout, const Member *member) {
  uint32_t alignment = member_alignment(layout, member);
  if (member->bit_width == 0 && !layout->unit_size)
    return 1;
  if (member->bit_width && layout->unit_size == member->type->size &&
      layout->next_bit + member->bit_width <= layout->unit_end)
    return alignment;
  close_unit(layout);
  skip_to_alignment(layout, alignment);
  if (member->bit_width) {
    layout->unit_size = member->type->size;
    layout->unit_end = layout->next_bit + member->type->size * 8;
  }
  return alignment;
}

static void place_member(Layout *layout, Member *member) {
  uint32_t alignment;
  if (!member->is_bit_field) {
    close_unit(layout);
    alignment = member_alignment(layout, member);
    skip_to_alignment(layout, alignment);
  } else if (layout->rules.microsoft_bit_fields) {
    alignment = find_room_for_microsoft_bit_field(layout, member);
  } else {
    alignment = find_room_for_bit_field(layout, member);
  }
  member->offset = layout->next_bit / 8;
  member->bit_offset = layout->next_bit % 8;
  member->alignment = alignment;
  layout->alignment = MAX(layout->alignment, alignment);
  layout->next_bit += member->is_bit_field ? member->bit_width : (Uint128)member->type->size * 8;
}

// What the whole inherits from a member's type.
static void inherit_from(Type *record, const Member *member) {
  const Type *type = member->type;
  record->is_user_aligned |= type->is_user_aligned || member->alignment;
  record->is_variably_modified |= type->is_variably_modified;
  while (is_array(type))
    type = type->base;
  Tag *tag = record->tag;
  tag->has_array_member |= type != member->type || (is_record(type) && type->tag->has_array_member);
  tag->has_const_member |=
      type->qualifiers & QUALIFIER_CONST || (is_record(type) && type->tag->has_const_member);
  tag->has_volatile_member |=
      type->qualifiers & QUALIFIER_VOLATILE || (is_record(type) && type->tag->has_volatile_member);
}

// A store to a bit-field may rewrite the bit-fields beside it, but no other member (C17 3.14).
static void choose_unit(Member *field, uint64_t free_start, uint64_t free_end) {
  uint64_t field_end = field->offset + (field->bit_offset + field->bit_width + 7) / 8;
  for (uint64_t size = field->type->size; size && !field->unit_size; size /= 2) {
    uint64_t start = field->offset & -size;
    if (start >= free_start && start + size >= field_end && start + size <= free_end) {
      field->unit_size = size;
      field->unit_lead = field->offset - start;
    }
  }
}

static void choose_units(const Type *record) {
  Member *run = record->tag->members, *end = run + record->tag->count;
  for (Member *after; run < end; run = after + 1) {
    for (after = run; after < end && after->bit_width;)
      after++;
    uint64_t limit = after < end && record->kind == TYPE_STRUCT ? after->offset : record->size;
    for (Member *field = run; field < after; field++)
      choose_unit(field, run->offset, limit);
  }
}

bool lay_out_record(Type *record, LayoutRules rules) {
  Layout layout = {.rules = rules, .alignment = MAX(rules.least_alignment, 1)};
  Uint128 end = 0;
  record->is_user_aligned = rules.least_alignment;
  for (uint32_t index = 0; index < record->tag->count; index++) {
    Member *member = &record->tag->members[index];
    if (record->kind == TYPE_UNION)
      layout.next_bit = layout.unit_size = 0;
    inherit_from(record, member);
    place_member(&layout, member);
    end = MAX(end, layout.unit_size ? layout.unit_end : layout.next_bit);
  }
  layout.next_bit = end;
  skip_to_alignment(&layout, layout.alignment);
  record->size = layout.next_bit / 8;
  record->alignment = record->tag->alignment = layout.alignment;
  choose_units(record);
  complete_tagged_type(record);
  return layout.next_bit / 8 <= INT64_MAX;
}

void visit_named_members(const Tag *tag, void visit(const Member *, void *), void *context) {
  for (uint32_t index = 0; index < tag->count; index++) {
    const Member *member = &tag->members[index];
    if (member->name)
      visit(member, context);
    else if (is_record(member->type))
      visit_named_members(member->type->tag, visit, context);
  }
}

// Keeps the cost of a search from growing with the size of the struct.
struct MemberIndex {
  NameTable names;
  Vector(const Member *) holders;
  const Member *current;
};

enum { MOST_MEMBERS_SEARCHED_IN_TURN = 48 };

static void add_to_index(const Member *member, void *context) {
  MemberIndex *index = context;
  if (name_table_intern(&index->names, member->name->text) == index->holders.count)
    vector_push(&index->holders, index->current);
}

static const Member *find_in_index(Tag *tag, const Name *name) {
  if (!tag->index) {
    tag->index = NEW(MemberIndex);
    for (uint32_t number = 0; number < tag->count; number++) {
      const Member *member = tag->index->current = &tag->members[number];
      if (member->name)
        add_to_index(member, tag->index);
      else if (is_record(member->type))
        visit_named_members(member->type->tag, add_to_index, tag->index);
    }
  }
  uint32_t number = name_table_find(&tag->index->names, name->text);
  return number == NO_NAME ? NULL : tag->index->holders.items[number];
}

const Member *find_member(const Type *record, const Name *name) {
  Tag *tag = record->tag;
  if (tag->count > MOST_MEMBERS_SEARCHED_IN_TURN)
    return find_in_index(tag, name);
  for (const Member *member = tag->members; member < tag->members + tag->count; member++)
    if (member->name == name ||
        (!member->name && is_record(member->type) && find_member(member->type, name)))
      return member;
  return NULL;
}
