// Getting IR values into registers and operands.
#include "cc1/x86/select/selector.h"

enum { MOST_HOISTED_PER_LOOP = 24 };

static VirtualRegister *virtual_at(const Selector *selector, Register reg) {
  return &selector->machine->virtuals.items[reg];
}

Register define(Selector *selector, Value value) {
  Register *reg = &selector->machine->value_registers[value];
  if (*reg)
    return *reg;
  const Instruction *instruction = look(selector, value);
  bool is_wide = instruction->type == IR_I128;
  *reg = selector->machine->virtuals.count;
  for (int half = 0; half <= is_wide; half++) {
    Register made = new_virtual(selector->machine, is_wide ? IR_I64 : instruction->type);
    virtual_at(selector, made)->crosses_blocks = instruction->opcode == IR_PHI;
  }
  return *reg;
}

bool is_private(const Selector *selector, Value value) {
  return look(selector, value)->block == selector->block && selector->facts[value].uses == 1;
}

bool is_foldable_load(const Selector *selector, Value value) {
  const Instruction *load = look(selector, value);
  return load->opcode == IR_LOAD && selector->facts[value].uses == 1 &&
         selector->facts[value].epoch == selector->epoch && !(load->flags & FLAG_VOLATILE) &&
         !load->order;
}

// ---- Constants and addresses ----

bool is_all_zeros(const Instruction *constant) {
  static const uint8_t zeros[LARGEST_VECTOR];
  return constant->opcode == IR_CONSTANT &&
         memcmp(constant_bytes(constant), zeros, ir_size(constant->type)) == 0;
}

// One instruction, with no sources, that puts a floating value in a register.
static Machine recipe_for(const Selector *selector, Value value, Register to) {
  const Instruction *floating = look(selector, value);
  IrType type = register_type(floating->type);
  Machine recipe = machine_of(M_MOVE, type, to, 0, 0);
  if (floating->opcode == IR_GLOBAL)
    return load_global_address(floating->global, to);
  if (floating->opcode == IR_UNDEFINED) {
    recipe.opcode = M_UNDEFINED;
  } else if (floating->opcode == IR_SLOT) {
    recipe.opcode = M_LEA;
    set_memory(&recipe, FIRST, slot_address(selector->ir, value));
  } else if (type <= IR_I64) {
    set_immediate(&recipe, floating->integer);
  } else if (is_all_zeros(floating)) {
    recipe.opcode = M_ZERO;
  } else {
    set_memory(&recipe, FIRST, constant_address(value));
  }
  return recipe;
}

static void emit_recipe(Selector *selector, Machine recipe) {
  const Machine *emitted = emit(selector, recipe);
  virtual_at(selector, recipe.registers[RESULT])->recipe = emitted - selector->machine->code.items;
}

// The block before the outermost loop that a constant is worth keeping in a register for; or 0.
static BlockId hoisting_block(const Selector *selector, const Machine *recipe) {
  const Loop *loop = selector->loops ? loop_of(selector->loops, selector->block) : NULL;
  if (!loop || recipe->opcode == M_UNDEFINED || recipe->place.kind == PLACE_SLOT ||
      (recipe->has_immediate && fits_int32(recipe->immediate)))
    return 0;
  float frequency = block_at(selector->ir, selector->block)->frequency;
  if (loop->has_call && (uses_vector_register(recipe->type) ||
                         frequency < 0.5f * block_at(selector->ir, loop->header)->frequency))
    return 0;
  while (loop->parent && !loop->parent->has_call)
    loop = loop->parent;
  BlockId before_loop = selector->loops->dominators.nodes[loop->header].parent;
  return frequency > 2 * block_at(selector->ir, before_loop)->frequency ? before_loop : 0;
}

static bool is_same_recipe(const Machine *a, const Machine *b) {
  return a->opcode == b->opcode && a->type == b->type && a->immediate == b->immediate &&
         a->place.kind == b->place.kind && a->place.offset == b->place.offset &&
         (a->place.kind >= PLACE_GLOBAL ? a->place.global == b->place.global
                                        : a->place.number == b->place.number);
}

static Register use_recipe(Selector *selector, Machine recipe) {
  BlockId home = hoisting_block(selector, &recipe);
  unsigned count = 0;
  for (const Hoisted *known = home ? selector->hoisted[home] : NULL; known;
       known = known->next, count++)
    if (is_same_recipe(&known->definition, &recipe))
      return known->definition.registers[RESULT];
  Register reg = recipe.registers[RESULT] = new_virtual(selector->machine, recipe.type);
  if (!home || count == MOST_HOISTED_PER_LOOP) {
    emit_recipe(selector, recipe);
    return reg;
  }
  Hoisted *hoisted = SCRATCH(Hoisted, 1);
  *hoisted = (Hoisted){selector->hoisted[home], recipe};
  selector->hoisted[home] = hoisted;
  virtual_at(selector, reg)->crosses_blocks = true;
  return reg;
}

void emit_hoisted_constants(Selector *selector) {
  if (selector->hoisted)
    for (const Hoisted *hoisted = selector->hoisted[selector->block]; hoisted;
         hoisted = hoisted->next)
      emit_recipe(selector, hoisted->definition);
}

// A lea ignores %fs, so the thread pointer has to be added in a register.
static Address without_segment(Selector *selector, Address address) {
  Register thread = load_thread_pointer(selector);
  address.base = address.base ? compute(selector, M_ADD, IR_POINTER, thread, address.base) : thread;
  address.place.kind = PLACE_TLS_OFFSET;
  return address;
}

Register use_address(Selector *selector, Address address) {
  if (address.place.kind == PLACE_TLS_DIRECT)
    address = without_segment(selector, address);
  if (address.place.kind == PLACE_REGISTERS && address.base && !address.index &&
      !address.place.offset)
    return address.base;
  Machine lea = machine_of(M_LEA, IR_POINTER, 0, 0, 0);
  set_memory(&lea, FIRST, address);
  if (!address.base && !address.index)
    return use_recipe(selector, lea);
  lea.registers[RESULT] = new_virtual(selector->machine, IR_POINTER);
  return emit(selector, lea)->registers[RESULT];
}

// ---- Computed values ----

// Writing a 32-bit register clears its upper half, and narrower loads are made to do the same. A
// value that only reaches its register by a move cannot count on that: the move may vanish.
static bool has_clear_upper_bits(const Selector *selector, Value value, int depth) {
  const Instruction *instruction = look(selector, value);
  if (instruction->opcode == IR_LOAD)
    return true;
  if (instruction->type != IR_I32)
    return false;
  switch (instruction->opcode) {
  case IR_CONSTANT:
  case IR_ADD ... IR_MULTIPLY:
  case IR_AND ... IR_COUNT_ONES:
  case IR_COMPARE ... IR_SELECT:
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND:
    return true;
  case IR_PHI:
    if (depth == 0 || instruction->list.count > 4)
      return false;
    each_operand (operand, selector->ir, instruction)
      if (*operand != value && !has_clear_upper_bits(selector, *operand, depth - 1))
        return false;
    return true;
  default:
    return false;
  }
}

bool is_free_extension(const Selector *selector, const Instruction *extension) {
  return extension->opcode == IR_ZERO_EXTEND && extension->type <= IR_I64 &&
         has_clear_upper_bits(selector, extension->operands[0], 2);
}

bool is_free_cast(const Selector *selector, const Instruction *cast) {
  return cast->opcode == IR_BITCAST && ir_is_vector(cast->type) &&
         ir_is_vector(look(selector, cast->operands[0])->type) &&
         look(selector, cast->operands[0])->block;
}

Value without_free_casts(const Selector *selector, Value value) {
  while (is_free_cast(selector, look(selector, value)) && is_private(selector, value))
    value = look(selector, value)->operands[0];
  return value;
}

// A phi's moves carry its whole register once it serves as its own extension.
static Register use_extended(Selector *selector, const Instruction *extension) {
  Register reg = use(selector, extension->operands[0]);
  if (extension->type == IR_I64)
    virtual_at(selector, reg)->type = IR_I64;
  return reg;
}

Register use(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  if (!instruction->block)
    return use_recipe(selector, recipe_for(selector, value, 0));
  if (instruction->opcode == IR_TRUNCATE && instruction->type <= IR_I64) {
    Value whole = instruction->operands[0];
    return selector->machine->value_registers[value] = look(selector, whole)->type == IR_I128
                                                           ? use_half(selector, whole, false)
                                                           : use(selector, whole);
  }
  if (instruction->opcode == IR_ZERO_EXTEND && is_free_extension(selector, instruction))
    return selector->machine->value_registers[value] = use_extended(selector, instruction);
  if (is_free_cast(selector, instruction))
    return selector->machine->value_registers[value] = use(selector, instruction->operands[0]);
  Register reg = define(selector, value);
  if (instruction->block != selector->block)
    for (int half = 0; half <= (instruction->type == IR_I128); half++)
      virtual_at(selector, reg + half)->crosses_blocks = true;
  return reg;
}

void copy_value(Selector *selector, Register to, Value value) {
  const Instruction *instruction = look(selector, value);
  if (!instruction->block)
    emit(selector, recipe_for(selector, value, to));
  else if (ir_size(instruction->type) >= 4 && is_foldable_load(selector, value))
    emit(selector, machine_load(instruction->type, to, address_of_access(selector, instruction)));
  else
    emit_move(selector, instruction->type, to, use(selector, value));
}

// Without VEX, a packed instruction faults on memory that is not aligned.
static bool fits_memory_operand(const Selector *selector, const Machine *machine, Role role,
                                const Instruction *source) {
  if (machine->memory != NOT_IN_MEMORY || operand_size(machine, role) != ir_size(source->type))
    return false;
  return source->opcode != IR_LOAD || ir_size(source->type) < 16 || source->align_log2 >= 4 ||
         selector->machine->uses_vex;
}

void set_source(Selector *selector, Machine *machine, Role role, Value value) {
  value = without_free_casts(selector, value);
  const Instruction *source = look(selector, value);
  bool is_pooled = source->opcode == IR_CONSTANT && source->type > IR_I128 && !is_all_zeros(source);
  machine->registers[role] = FIRST_VIRTUAL; // So that operand_size sees this operand.
  if (is_foldable_load(selector, value) && fits_memory_operand(selector, machine, role, source))
    set_memory(machine, role, address_of_access(selector, source));
  else if (is_pooled && fits_memory_operand(selector, machine, role, source) &&
           !hoisting_block(selector, &(Machine){M_MOVE, .type = source->type}))
    set_memory(machine, role, constant_address(value));
  else
    machine->registers[role] = use(selector, value);
}

void set_last_source(Selector *selector, Machine *machine, Role role, Value value) {
  int64_t immediate;
  if (is_immediate(selector, value, &immediate))
    set_immediate(machine, immediate);
  else
    set_source(selector, machine, role, value);
}
