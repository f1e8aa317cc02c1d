// Turns slots into SSA values, so that variables can live in registers and the other passes see
// them.
//
// The front end gives every variable a slot in the frame. If its address is used only to load,
// store and copy at fixed offsets, nothing else can touch it. Such a slot is cut into parts,
// usually one for each member; loads and stores become reads and assignments of the parts; and
// make_ssa does the rest.
#include "cc1/opt/passes.h"

#include "cc1/ir/sort.h"
#include "cc1/ir/ssa.h"
#include "cc1/opt/alias.h"
#include "cc1/opt/value_bytes.h"

enum { LARGEST_SLOT = 256, LARGEST_SPLIT_COPY = 128, MOST_PARTS = 40 };

typedef struct {
  uint32_t offset, size;
  IrType type;
  Value reader; // A member of its variable that stands for reading it.
} Part;

typedef struct {
  bool is_pinned;       // It has to stay in memory.
  IndexVector accesses; // Loads and stores.
  Vector(Part) parts;
} Candidate;

typedef struct {
  IrFunction *function;
  Candidate *candidates; // By slot.
  IndexVector copies;    // And fills.
  Variables variables;
} Promoter;

static Candidate *candidate_at(const Promoter *promoter, Value base) {
  const Instruction *slot = instruction_at(promoter->function, base);
  return slot->opcode == IR_SLOT && !promoter->candidates[slot->index].is_pinned
             ? &promoter->candidates[slot->index]
             : NULL;
}

static MemoryRange range_of(const Promoter *promoter, Value access) {
  return range_of_access(promoter->function, instruction_at(promoter->function, access));
}

static IrType accessed_type(const IrFunction *function, Value access) {
  const Instruction *instruction = instruction_at(function, access);
  return instruction->opcode == IR_LOAD ? instruction->type
                                        : type_of_value(function, instruction->operands[1]);
}

// ---- Finding the candidates ----

static void note_use(Promoter *promoter, Value user, const Value *operand) {
  const IrFunction *function = promoter->function;
  const Instruction *instruction = instruction_at(function, user);
  MemoryRange pointer = place_of(function, *operand);
  Candidate *candidate = candidate_at(promoter, pointer.base);
  if (!candidate ||
      (instruction->opcode == IR_OFFSET && place_of(function, user).base == pointer.base))
    return;
  bool is_address = operand == instruction->operands ||
                    (instruction->opcode == IR_COPY_BYTES && operand == instruction->operands + 1);
  if (!is_access_opcode(instruction->opcode) || !is_address || !is_plain_access(instruction)) {
    candidate->is_pinned = true;
    return;
  }
  pointer.offset += instruction->access.offset;
  pointer.size = range_of(promoter, user).size;
  candidate->is_pinned = !is_always_readable(function, pointer) ||
                         pointer.size > LARGEST_SPLIT_COPY ||
                         (instruction->opcode == IR_FILL_BYTES &&
                          opcode_of(function, instruction->operands[1]) != IR_CONSTANT);
  if (instruction->opcode <= IR_STORE)
    scratch_push(&candidate->accesses, user);
  else if (!promoter->copies.count || vector_last(&promoter->copies) != user)
    scratch_push(&promoter->copies, user);
}

static void find_candidates(Promoter *promoter) {
  const IrFunction *function = promoter->function;
  for (uint32_t i = 0; i < function->slots.count; i++)
    promoter->candidates[i].is_pinned = function->slots.items[i].size > LARGEST_SLOT;
  for (Value value = 1; value < function->instructions.count; value++)
    if (instruction_at(function, value)->block)
      each_operand (operand, function, instruction_at(function, value))
        if (opcode_of(function, *operand) == IR_SLOT || opcode_of(function, *operand) == IR_OFFSET)
          note_use(promoter, value, operand);
}

// ---- Copies become loads and stores, shaped like the other accesses to either side ----

// `shape` has, at each offset, the widest type that is accessed there. Returns whether any is.
static bool add_shape(const Promoter *promoter, MemoryRange side, IrType *shape) {
  const Candidate *candidate = candidate_at(promoter, side.base);
  bool has_any = false;
  for (uint32_t i = 0; candidate && i < MIN(candidate->accesses.count, 4 * MOST_PARTS); i++) {
    MemoryRange access = range_of(promoter, candidate->accesses.items[i]);
    IrType type = accessed_type(promoter->function, candidate->accesses.items[i]);
    if (!range_covers(side, access))
      continue;
    has_any = true;
    // The x87 does not move every pattern of bits, nor the padding.
    if (ir_size(type) > ir_size(shape[access.offset - side.offset]) && type != IR_F80)
      shape[access.offset - side.offset] = type;
  }
  return has_any;
}

// The widest type that fits the bytes from `offset` up to the next that has a shape.
static IrType gap_type(const IrFunction *function, const IrType *shape, uint32_t offset,
                       uint32_t size) {
  uint32_t length = 1;
  while (offset + length < size && !shape[offset + length])
    length++;
  if (length >= 16 && size > 16 && has_feature(function->features, FEATURE_SSE2))
    return ir_vector_of(IR_I64, 16);
  return ir_integer_of_size(1u << MIN(floor_log2(length), (unsigned)__builtin_ctz(offset | 8)));
}

static void note_new_access(Promoter *promoter, Value before) {
  Value access = instruction_at(promoter->function, before)->previous;
  Candidate *candidate = candidate_at(promoter, range_of(promoter, access).base);
  if (candidate)
    scratch_push(&candidate->accesses, access);
}

static void split_copy(Promoter *promoter, Value copy, bool needs_shape) {
  IrFunction *function = promoter->function;
  Instruction instruction = *instruction_at(function, copy);
  bool is_fill = instruction.opcode == IR_FILL_BYTES;
  MemoryRange to = range_of(promoter, copy),
              from = range_at(function, instruction.operands[1], 0, to.size, to.tag);
  IrType shape[LARGEST_SPLIT_COPY] = {0};
  if (!candidate_at(promoter, to.base) && !candidate_at(promoter, from.base))
    return;
  if (!(add_shape(promoter, to, shape) | add_shape(promoter, from, shape)) && needs_shape)
    return;
  Builder builder = builder_before(function, copy);
  for (uint32_t offset = 0; offset < to.size;) {
    IrType type = shape[offset] ? shape[offset] : gap_type(function, shape, offset, to.size);
    Access access = {.offset = (int32_t)offset};
    Value value = is_fill ? filled_value(function, type, &instruction)
                          : build_load(&builder, type, instruction.operands[1], access);
    if (!is_fill)
      note_new_access(promoter, copy);
    build_store(&builder, instruction.operands[0], value, access);
    note_new_access(promoter, copy);
    offset += ir_size(type);
  }
  delete_instruction(function, copy);
}

// ---- Cutting a slot into parts ----

// Accesses that overlap. They are keyed by offset, size and the instruction.
typedef struct {
  const uint64_t *first, *end;
  uint32_t from, to;
} Group;

static uint64_t key_for(MemoryRange range, Value access) {
  return (uint64_t)range.offset << 48 | range.size << 32 | access;
}

static uint32_t key_offset(uint64_t key) {
  return key >> 48;
}

static uint32_t key_size(uint64_t key) {
  return (uint16_t)(key >> 32);
}

static void add_part(Candidate *candidate, uint32_t offset, uint32_t size, IrType type) {
  scratch_push(&candidate->parts, (Part){offset, size, type});
}

// Up to 8 bytes that are mostly written in pieces are cut wherever an access starts or ends.
static void cut_finely(Candidate *candidate, Group group) {
  unsigned cuts = 0;
  for (const uint64_t *key = group.first; key < group.end; key++)
    cuts |= (1u | 1u << key_size(*key)) << (key_offset(*key) - group.from);
  for (uint32_t offset = 0, size; group.from + offset < group.to; offset += size) {
    size = 1u << floor_log2(__builtin_ctz(cuts >> (offset + 1)) + 1);
    add_part(candidate, group.from + offset, size, ir_integer_of_size(size));
  }
}

// Returns false if the accesses cannot be done on registers.
static bool cut_group(const IrFunction *function, Candidate *candidate, Group group) {
  uint32_t size = group.to - group.from;
  IrType whole = IR_VOID;
  int balance = 0; // Stores of pieces, less stores of the whole.
  bool are_lanes = true, has_x87 = false, has_other = false;
  for (const uint64_t *key = group.first; key < group.end; key++) {
    IrType type = accessed_type(function, (Value)*key);
    if (key_size(*key) == size &&
        (!whole || (type > whole && opcode_of(function, (Value)*key) == IR_STORE)))
      whole = type;
    if (opcode_of(function, (Value)*key) == IR_STORE)
      balance += key_size(*key) == size ? -1 : 1;
    are_lanes &= key_size(*key) == size ||
                 (key_size(*key) <= 8 && (key_offset(*key) - group.from) % key_size(*key) == 0);
    has_x87 |= type == IR_F80;
    has_other |= type != IR_F80;
  }
  if (has_x87 && (has_other || size != X87_STORED_SIZE))
    return false;
  // More than 8 bytes must be one value, whose smaller accesses are lanes of it.
  if (!has_x87 && size > 8 &&
      !(whole && are_lanes && has_feature(function->features, FEATURE_SSE2)))
    return false;
  if (size <= 8 && (balance > 0 || !whole))
    cut_finely(candidate, group);
  else
    add_part(candidate, group.from, size, whole);
  return true;
}

static bool cut_slot(const Promoter *promoter, Candidate *candidate) {
  uint32_t count = candidate->accesses.count;
  uint64_t *keys = SCRATCH(uint64_t, count);
  for (uint32_t i = 0; i < count; i++) {
    MemoryRange range = range_of(promoter, candidate->accesses.items[i]);
    keys[i] = key_for(range, candidate->accesses.items[i]);
  }
  sort_keys(keys, count);
  for (Group group = {.end = keys}; group.end < keys + count;) {
    group = (Group){group.end, group.end, key_offset(*group.end), key_offset(*group.end) + 1};
    for (; group.end < keys + count && key_offset(*group.end) < group.to; group.end++)
      group.to = MAX(group.to, key_offset(*group.end) + key_size(*group.end));
    if (!cut_group(promoter->function, candidate, group))
      return false;
  }
  return candidate->parts.count <= MOST_PARTS;
}

// ---- Rewriting the accesses ----

static Value read_part(Builder *builder, const Part *part) {
  return build_instruction(builder, (Instruction){IR_COPY, part->type, .operands = {part->reader}});
}

static void rewrite_load(Builder *builder, Value load, MemoryRange range, const Part *part) {
  IrType type = type_of_value(builder->function, load);
  Value value = 0;
  for (uint32_t done = 0; done < range.size; done += part++->size) {
    Value piece =
        part->size >= range.size
            ? extract_bytes(builder, read_part(builder, part), range.offset - part->offset, type)
            : shifted_bytes(builder, ir_as_integer(type), read_part(builder, part), done);
    value = value ? build_binary(builder, IR_OR, value, piece) : piece;
  }
  replace_value(builder->function, load, build_bitcast(builder, type, value));
}

static void rewrite_store(Promoter *promoter, Builder *builder, Value store, MemoryRange range,
                          const Part *part) {
  Value stored = resolve(builder->function, instruction_at(builder->function, store)->operands[1]);
  for (uint32_t done = 0; done < range.size; done += part++->size) {
    Value value = part->size <= range.size ? extract_bytes(builder, stored, done, part->type)
                                           : insert_bytes(builder, read_part(builder, part),
                                                          range.offset - part->offset, stored);
    Value assignment =
        build_instruction(builder, (Instruction){IR_COPY, part->type, .operands = {value}});
    add_member(&promoter->variables, assignment,
               membership_of(&promoter->variables, part->reader) - 1);
  }
  delete_instruction(builder->function, store);
}

static uint32_t describe_part(IrFunction *function, const Slot *slot, const Part *part) {
  if (!slot->variable || ir_size(part->type) == slot->size)
    return slot->variable;
  IrVariable piece = function->variables.items[slot->variable];
  piece.offset = part->offset;
  piece.size = part->size;
  vector_push_in(function->arena, &function->variables, piece);
  return function->variables.count - 1;
}

static void promote_slot(Promoter *promoter, Candidate *candidate, const Slot *slot) {
  IrFunction *function = promoter->function;
  vector_each (part, &candidate->parts) {
    part->reader = add_instruction(function, &(Instruction){IR_DELETED, .type = part->type});
    Variable variable = {part->type, !slot->is_set_before_use, describe_part(function, slot, part)};
    add_member(&promoter->variables, part->reader, add_variable(&promoter->variables, variable));
  }
  vector_each (access, &candidate->accesses) {
    MemoryRange range = range_of(promoter, *access);
    const Part *part = candidate->parts.items;
    while (part->offset + part->size <= range.offset)
      part++;
    Builder builder = builder_before(function, *access);
    if (opcode_of(function, *access) == IR_LOAD)
      rewrite_load(&builder, *access, range, part);
    else
      rewrite_store(promoter, &builder, *access, range, part);
  }
}

bool promote_slots(IrFunction *function) {
  enum { SHAPING_ROUNDS = 3 };
  // C lets a longjmp lose changes to variables that are not volatile, but programs rely on them.
  if (!function->slots.count || function->calls_returns_twice)
    return false;
  remove_unreachable_blocks(function);
  Promoter promoter = {function, SCRATCH(Candidate, function->slots.count)};
  find_candidates(&promoter);
  // A copy waits for a shape, which splitting another copy may give it; in the last round it goes
  // anyway.
  for (int round = 1; round <= SHAPING_ROUNDS; round++)
    vector_each (copy, &promoter.copies)
      if (instruction_at(function, *copy)->block)
        split_copy(&promoter, *copy, round < SHAPING_ROUNDS);
  for (uint32_t i = 0; i < function->slots.count; i++) {
    Candidate *candidate = &promoter.candidates[i];
    if (!candidate->is_pinned && cut_slot(&promoter, candidate))
      promote_slot(&promoter, candidate, &function->slots.items[i]);
  }
  if (!promoter.variables.variables.count)
    return false;
  make_ssa(function, &promoter.variables);
  return true;
}
