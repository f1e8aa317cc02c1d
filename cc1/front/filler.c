// Records the values that an initialiser gives.
//
// Constants go straight into an image of the object's bytes, so a huge table costs no nodes. Only
// addresses, and the computed values of an automatic object, are kept as separate parts.
#include "cc1/front/filler.h"

#include "cc1/front/machine.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

enum {
  // The optimiser does best with separate stores, so a small automatic object gets no image.
  MOST_PARTS_BEFORE_IMAGE = 32,
  LARGEST_IMAGE = INT32_MAX,
};

static uint64_t byte_count(Target target) {
  return target.bit_field ? (first_bit(target) % 8 + bit_count(target) + 7) / 8 : target.type->size;
}

static void check_image_size(uint64_t size) {
  if (size > LARGEST_IMAGE)
    fatal_at(token.position, "initialized data is larger than the limit of 2 GiB");
}

static char *image_at(Filler *filler, uint64_t offset, uint64_t size) {
  __auto_type image = &filler->result->image;
  if (UNLIKELY(offset + size > image->count)) {
    check_image_size(offset + size);
    // Memory from an arena is already zero.
    vector_reserve_in(filler->arena, image, offset + size);
    image->count = offset + size;
  }
  return image->items + offset;
}

static void add_part(Filler *filler, Target target, Expr *value) {
  Part part = {target.offset, byte_count(target), target.bit_field, value};
  vector_push_in(filler->arena, &filler->result->parts, part);
  filler->bits_given += bit_count(target);
}

// Notes that the target is written, and returns whether it may have been written before.
static bool claim(Filler *filler, Target target) {
  bool overlaps = first_bit(target) < filler->end_bit;
  filler->has_overlap |= overlaps;
  filler->end_bit = MAX(filler->end_bit, first_bit(target) + bit_count(target));
  return overlaps;
}

static void write_constant(Filler *filler, Target target, const Expr *value) {
  if (value->kind == EXPR_COMPLEX) {
    Type *part = target.type->base;
    write_constant(filler, (Target){part, target.offset, NULL}, value->left);
    write_constant(filler, (Target){part, target.offset + part->size, NULL}, value->right);
    return;
  }
  char *bytes = image_at(filler, target.offset, byte_count(target));
  if (!target.bit_field) {
    encode_constant(scalar_ir_type(target.type), value->constant, bytes);
    return;
  }
  for (unsigned bit = 0; bit < target.bit_field->bit_width; bit++) {
    unsigned place = target.bit_field->bit_offset + bit, mask = 1 << place % 8;
    bytes[place / 8] =
        (char)((bytes[place / 8] & ~mask) | (value->constant.bits >> bit & 1) * mask);
  }
}

// Whether a constant can go in the image. If so, it has cancelled any address that was there.
static bool prefers_image(Filler *filler, Target target, bool overlaps) {
  uint32_t parts = filler->result->parts.count;
  if (!filler->is_static)
    return parts >= MOST_PARTS_BEFORE_IMAGE && !overlaps && target.offset < LARGEST_IMAGE / 2;
  if (overlaps && parts)
    add_part(filler, target, NULL);
  return true;
}

static void clear(Filler *filler, Target target) {
  if (first_bit(target) >= filler->end_bit || target.bit_field)
    return;
  uint64_t written = filler->result->image.count;
  claim(filler, target);
  if (!prefers_image(filler, target, true))
    add_part(filler, target, NULL);
  else if (target.offset < written)
    memset(image_at(filler, target.offset, 0), 0, MIN(target.type->size, written - target.offset));
}

static void write_bytes(Filler *filler, Target target, Text bytes) {
  size_t length = MIN(bytes.length, target.type->size);
  if (length)
    memcpy(image_at(filler, target.offset, length), bytes.bytes, length);
}

static void store_once(Filler *filler, Target target, Expr *value);

// GNU C lets a static object take its value from a compound literal or a constant variable, or from
// a piece of one.
static bool copy_initializer(Filler *filler, Target target, Expr *value) {
  uint64_t start;
  const Initializer *source = find_known_aggregate(value, &start);
  if (!source)
    return false;
  if (start < source->image.count)
    write_bytes(filler, target, (Text){source->image.items + start, source->image.count - start});
  uint64_t end = start + target.type->size;
  vector_each (part, &source->parts) {
    if (part->offset >= end || part->offset + part->size <= start)
      continue;
    if (part->offset < start || part->offset + part->size > end)
      return false;
    Type *type = part->value && !is_array(part->value->type)
                     ? part->value->type
                     : array_of(BASIC_TYPE(CHAR), part->size);
    store_once(filler, (Target){type, target.offset + part->offset - start, part->bit_field},
               part->value);
  }
  return true;
}

static Expr *keep_address(const Expr *address) {
  Expr *kept = keep_expr(address);
  kept->target = keep_expr(address->target);
  kept->origin = address->origin ? keep_expr(address->origin) : NULL;
  return kept;
}

static void store_static(Filler *filler, Target target, Expr *given) {
  for (; given->kind == EXPR_REINTERPRET && is_vector(target.type); given = given->left)
    target.type = given->left->type; // The bytes are the same.
  Expr *value = fold_fully(given, FOLD_INITIALIZER);
  if (!is_scalar(target.type))
    clear(filler, target);
  bool overlaps = claim(filler, target);
  check_overflow(given, given->position);
  if (is_pedantic() && (strip_conversions(given)->kind == EXPR_COMMA ||
                        (!is_scalar(target.type) && value->kind == EXPR_COMPOUND_LITERAL)))
    report_extension(given->position, "initializer element is not constant");
  if (is_constant(value) && prefers_image(filler, target, overlaps))
    write_constant(filler, target, value);
  else if (value->kind == EXPR_STRING)
    write_bytes(filler, target, value->text);
  else if (value->kind == EXPR_LINK_CONSTANT && !target.bit_field)
    add_part(filler, target, keep_address(value));
  else if (is_scalar(target.type) || !copy_initializer(filler, target, value))
    error_at(given->position, "initializer element is not constant");
}

// A null value clears the target.
static void store_once(Filler *filler, Target target, Expr *value) {
  if (!value) {
    clear(filler, target);
  } else if (filler->is_static) {
    store_static(filler, target, value);
  } else {
    bool overlaps = claim(filler, target);
    if (is_constant(value) && prefers_image(filler, target, overlaps))
      write_constant(filler, target, value);
    else
      add_part(filler, target, value);
  }
}

// ---- Unions ----

// Returns the member that the union held before.
static uint32_t record_choice(Filler *filler, UnionChoice choice) {
  __auto_type choices = &filler->result->choices;
  filler->tracks_unions = true;
  const uint64_t key[] = {choice.offset, (uintptr_t)choice.type->tag};
  uint32_t number = name_table_find(&filler->unions, (Text){(const char *)key, sizeof key});
  if (number == NO_NAME) {
    Text kept = {arena_copy(&tree_arena, key, sizeof key), sizeof key};
    number = name_table_intern(&filler->unions, kept);
    vector_push_in(filler->arena, choices, (UnionChoice){choice.type, choice.offset, 0});
  }
  SWAP(choices->items[number].member, choice.member);
  return choice.member;
}

// A later designator may go on filling a union that came as part of a whole value.
static void inherit_choices(Filler *filler, Target target, Expr *value) {
  uint64_t start;
  const Initializer *source = find_known_aggregate(value, &start);
  if (!source || source == filler->result)
    return;
  vector_each (choice, &source->choices)
    if (choice->offset >= start && choice->offset + choice->type->size <= start + target.type->size)
      record_choice(filler, (UnionChoice){choice->type, target.offset + choice->offset - start,
                                          choice->member});
}

// ---- Ranges ----

typedef void Action(Filler *filler, Target target, void *argument);

// Acts at each place that the ranges from `depth` on give the target.
static void repeat(Filler *filler, Target target, uint32_t depth, Action *action, void *argument) {
  if (depth == filler->repetitions.count) {
    action(filler, target, argument);
    return;
  }
  Repetition repetition = filler->repetitions.items[depth];
  if (!repetition.stride)
    repetition.count = 1;
  check_image_size(repetition.count * repetition.stride);
  target.offset -= (repetition.count - 1) * repetition.stride;
  for (uint64_t turn = 0; turn < repetition.count; turn++, target.offset += repetition.stride)
    repeat(filler, target, depth + 1, action, argument);
}

static void choose_once(Filler *filler, Target target, void *argument) {
  uint32_t member = *(uint32_t *)argument;
  if (record_choice(filler, (UnionChoice){target.type, target.offset, member}) != member)
    clear(filler, target);
}

void choose_member(Filler *filler, const Level *level) {
  repeat(filler, (Target){level->type, level->offset, NULL}, 0, choose_once,
         &(uint32_t){level->index});
}

// Only the first place evaluates a value that has effects. The others read it again.
typedef struct {
  Expr *next, *again;
} RepeatedValue;

static void store_next(Filler *filler, Target target, void *argument) {
  RepeatedValue *value = argument;
  store_once(filler, target, value->next);
  if (value->next && is_record(target.type))
    inherit_choices(filler, target, value->next);
  value->next = value->again;
}

void store_in(Filler *filler, Target target, Expr *value) {
  if (value && is_error(value->type))
    return;
  Expr *again = value;
  if (filler->repetitions.count && value && filler->is_static) {
    Expr *folded = fold_fully(value, FOLD_INITIALIZER);
    value = again = folded;
    if (is_scalar(folded->type) && !is_constant(folded) && folded->kind != EXPR_LINK_CONSTANT) {
      store_once(filler, target, value); // Reports it, once.
      return;
    }
  } else if (filler->repetitions.count && value && value->has_effects) {
    again = new_reference(new_hidden_variable(value->type->unqualified, value->position, false),
                          value->position);
    value = make_assignment(again, value, value->position);
  }
  repeat(filler, target, 0, store_next, &(RepeatedValue){value, again});
}

bool store_plain_integer(Filler *filler, Target target, uint64_t value) {
  if (first_bit(target) < filler->end_bit || !prefers_image(filler, target, false))
    return false;
  memcpy(image_at(filler, target.offset, target.type->size), &value, target.type->size);
  claim(filler, target);
  return true;
}

// ---- Starting and finishing ----

Filler start_filling(const Declaration *variable) {
  Arena *arena = variable->is_static ? &permanent_arena : &tree_arena;
  // A compound literal may overwrite a union that held another member, so it records even firsts.
  return (Filler){ARENA_NEW(arena, Initializer), arena, variable->type, variable->is_static,
                  .tracks_unions = !variable->name};
}

// Keeps the addresses that nothing later has overwritten, walking back from the last.
static void drop_overwritten(Initializer *initializer) {
  uint8_t *is_covered = arena_allocate(&tree_arena, initializer->size / 8 + 1);
  Part *parts = initializer->parts.items, *end = parts + initializer->parts.count, *kept = end;
  for (const Part *part = end; part-- > parts;) {
    bool survives = part->value;
    for (uint64_t byte = part->offset; byte < part->offset + part->size; byte++) {
      survives &= !(is_covered[byte / 8] >> byte % 8 & 1);
      is_covered[byte / 8] |= 1 << byte % 8;
    }
    if (survives)
      *--kept = *part;
  }
  initializer->parts.items = kept;
  initializer->parts.count = end - kept;
}

static void check_constexpr(const Declaration *variable) {
  vector_each (part, &variable->initializer->parts)
    if (part->value && is_scalar(part->value->type) &&
        !is_constant(fold_fully(part->value, FOLD_STRICTLY)))
      error_at(part->value->position, "initializer element is not constant");
}

void finish_filling(Filler *filler, Declaration *variable) {
  Initializer *result = variable->initializer = filler->result;
  Type *type = variable->type;
  result->size = type->size;
  if (is_open(type)) {
    variable->type = array_of(type->base, filler->open_length);
    result->size = variable->type->size;
  } else if (filler->open_length && is_record(type)) {
    const Type *flexible = type->tag->members[type->tag->count - 1].type;
    result->size += is_open(flexible) ? filler->open_length * flexible->base->size : 0;
  }
  result->size = MAX(result->size, (filler->end_bit + 7) / 8);
  result->needs_zeroing =
      filler->has_overlap || filler->bits_given < result->size * 8 || type->has_variable_size;
  if (filler->is_static && filler->has_overlap && result->parts.count)
    drop_overwritten(result);
  if (variable->is_constexpr)
    check_constexpr(variable);
  if (result->choices.count)
    name_table_free(&filler->unions);
}
