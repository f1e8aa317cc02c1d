// Classifies each eightbyte of a C value, and cuts the value into the pieces of a signature.
//
// Each scalar in the value gives its class to the eightbytes that it touches. Where two share one,
// INTEGER wins over SSE, and MEMORY over all. So `struct { int a; float b; double c; }` travels in
// one general register and one vector register. Past 16 bytes, only a single vector stays in
// registers.
#include "cc1/x86/abi.h"

#include "cc1/front/machine.h"

typedef enum { NO_CLASS, INTEGER, SSE, SSE_UPPER, X87, X87_UPPER, MEMORY } Class;

enum { LARGEST_IN_REGISTERS = 64 };

typedef struct {
  Class classes[LARGEST_IN_REGISTERS / 8];
  FeatureSet features;
} Eightbytes;

IrType vector_ir_type(const Type *vector, FeatureSet features) {
  if (vector->size < 16 || vector->size > widest_vector(features) || vector->base->size > 8)
    return IR_VOID;
  return ir_vector_of(scalar_ir_type(vector->base), vector->size);
}

static Class merged(Class a, Class b) {
  if (a == b || b == NO_CLASS)
    return a;
  if (a == NO_CLASS)
    return b;
  if (a == MEMORY || b == MEMORY)
    return MEMORY;
  if (a == INTEGER || b == INTEGER)
    return INTEGER;
  return a >= X87 || b >= X87 ? MEMORY : SSE;
}

// The first eightbyte that the bytes touch joins `first`, and the others `rest`.
static void mark(Eightbytes *all, uint64_t offset, uint64_t size, Class first, Class rest) {
  for (uint64_t index = offset / 8; size && index <= (offset + size - 1) / 8; index++)
    all->classes[index] = merged(all->classes[index], index == offset / 8 ? first : rest);
}

static void mark_leaf(Eightbytes *all, const Type *type, uint64_t offset) {
  Class first = INTEGER, rest = INTEGER;
  if (is_vector(type) &&
      (type->size > widest_vector(all->features) ||
       (is_floating(type->base) && (type->length == 1 || type->base->size > 8)))) {
    first = MEMORY;
  } else if (is_floating(type) && scalar_ir_type(type) == IR_F80) {
    first = X87;
    rest = X87_UPPER;
  } else if (is_floating(type) ||
             (is_vector(type) && (type->size >= 8 || is_floating(type->base)))) {
    first = SSE;
    rest = SSE_UPPER;
  }
  uint64_t natural = type->kind == TYPE_BIT_INT ? MIN(type->size, 8) : type->size;
  mark(all, offset, type->size, offset % natural ? MEMORY : first, rest);
}

static void mark_object(Eightbytes *all, const Type *type, uint64_t offset);

// An aggregate whose own classes make no sense sends the whole to memory, wherever it is nested.
static void merge_nested(Eightbytes *all, const Eightbytes *nested) {
  for (size_t index = 0; index < COUNT_OF(all->classes); index++) {
    Class class = nested->classes[index], before = index ? nested->classes[index - 1] : NO_CLASS;
    if (class == X87_UPPER && before != X87)
      class = MEMORY;
    else if (class == SSE_UPPER && before != SSE && before != SSE_UPPER)
      class = SSE;
    all->classes[index] = merged(all->classes[index], class);
  }
}

static Eightbytes classify_members(const Type *record, uint64_t offset, FeatureSet features) {
  Eightbytes own = {.features = features};
  for (const Member *member = record->tag->members, *end = member + record->tag->count;
       member < end; member++) {
    if (!member->is_bit_field)
      mark_object(&own, member->type, offset + member->offset);
    else if (member->bit_width)
      mark(&own, offset + member->offset, (member->bit_offset + member->bit_width + 7) / 8, INTEGER,
           INTEGER);
  }
  return own;
}

// Nested unions can hold one type at one place in exponentially many ways, so results are kept.
static void mark_members(Eightbytes *all, const Type *record, uint64_t offset) {
  static struct {
    const Tag *tag;
    uint64_t offset;
    Eightbytes own;
  } recent[61];
  __auto_type known = &recent[((uintptr_t)record->tag + offset) % COUNT_OF(recent)];
  if (known->tag != record->tag || known->offset != offset ||
      known->own.features != all->features) {
    known->own = classify_members(record, offset, all->features);
    known->tag = record->tag;
    known->offset = offset;
  }
  merge_nested(all, &known->own);
}

static void mark_object(Eightbytes *all, const Type *type, uint64_t offset) {
  if (!type->size)
    return;
  if (is_record(type))
    mark_members(all, type, offset);
  else if (is_array(type) || is_complex(type))
    for (uint64_t done = 0; done < type->size; done += type->base->size)
      mark_object(all, type->base, offset + done);
  else
    mark_leaf(all, type, offset);
}

static void add_piece(Passing *passing, IrType type, unsigned offset, unsigned size) {
  passing->types[passing->count] = type;
  passing->offsets[passing->count] = offset;
  passing->sizes[passing->count++] = size;
}

void pass_in_memory(Passing *passing) {
  *passing = (Passing){.count = 1, .is_in_memory = true, .types = {IR_POINTER}};
}

static bool is_one_vector(const Eightbytes *all, uint64_t size) {
  for (uint64_t index = 1; index < size / 8; index++)
    if (all->classes[index] != SSE_UPPER)
      return false;
  return all->classes[0] == SSE && size >= 16 && is_power_of_two(size);
}

// Returns false if the value must go in memory.
static bool cut_into_pieces(Passing *passing, const Type *type, PassingRole role,
                            FeatureSet features) {
  uint64_t size = type->size;
  if (size > LARGEST_IN_REGISTERS)
    return false;
  Eightbytes all = {.features = features};
  mark_object(&all, type, 0);
  if (is_one_vector(&all, size)) {
    IrType own = is_vector(type) ? vector_ir_type(type, features) : IR_VOID;
    add_piece(passing, own ? own : ir_vector_of(IR_I64, size), 0, size);
    return size == 16 || role != AS_UNNAMED_ARGUMENT;
  }
  if (all.classes[0] == X87 && all.classes[1] == X87_UPPER && size == 16) {
    add_piece(passing, IR_F80, 0, 16);
    return role == AS_RESULT;
  }
  for (unsigned offset = 0; offset < size; offset += 8) {
    Class class = all.classes[offset / 8];
    unsigned bytes = MIN(size - offset, 8);
    if (size > 16 || class >= X87)
      return false;
    if (class == INTEGER)
      add_piece(passing, bytes <= 4 ? IR_I32 : IR_I64, offset, bytes);
    else if (class != NO_CLASS)
      add_piece(passing, bytes == 2 ? IR_F16 : bytes <= 4 ? IR_F32 : IR_F64, offset, bytes);
    passing->has_gap |= class == NO_CLASS;
  }
  return true;
}

Passing classify(const Type *type, PassingRole role, FeatureSet features) {
  Passing passing = {0};
  if (is_floating(type)) {
    add_piece(&passing, scalar_ir_type(type), 0, type->size);
  } else if (is_scalar(type) && !is_complex(type)) {
    for (unsigned offset = 0; offset < type->size; offset += 8)
      add_piece(&passing, type->size <= 4 ? IR_I32 : IR_I64, offset, MIN(type->size, 8));
  } else if (is_complex(type) && scalar_ir_type(type->base) == IR_F80 && role == AS_RESULT) {
    add_piece(&passing, IR_F80, 0, 16);
    add_piece(&passing, IR_F80, 16, 16);
  } else if (!is_void(type) && !cut_into_pieces(&passing, type, role, features)) {
    pass_in_memory(&passing);
  }
  return passing;
}

// What a typedef says of alignment does not count here.
uint32_t stack_alignment(const Type *type) {
  uint32_t natural = is_record(type)              ? type->tag->alignment
                     : type->kind == TYPE_BIT_INT ? 8
                     : is_complex(type)           ? type->base->size
                                                  : MIN(type->size, LARGEST_ALIGNMENT);
  return MAX(natural, 8);
}

void add_pieces(Signature *signature, const Type *type, const Passing *passing) {
  for (unsigned index = 0; index < passing->count; index++)
    signature->parameters[signature->parameter_count++] = (Piece){
        .type = passing->types[index],
        .joins_next = index + 1 < passing->count,
        .is_copy = passing->is_in_memory,
        .align_log2 = index ? 0 : floor_log2(stack_alignment(type)),
        .copy_size = passing->is_in_memory ? type->size : 0,
    };
}
