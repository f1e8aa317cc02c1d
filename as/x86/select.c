// Chooses the form of an instruction that fits its operands.
#include "as/diagnostics.h"
#include "as/x86/instruction.h"
#include "as/x86/nops.h"

// Why a form does not fit, from the least telling reason to the most.
typedef enum {
  WRONG_COUNT,
  WRONG_TYPE,
  WRONG_SIZE,
  WRONG_DECORATION,
  WRONG_MODE,
  FITS,
} Fit;

int64_t immediate_at_size(int64_t number, unsigned size) {
  if (size == 2 && number == (uint16_t)number)
    return (int16_t)number;
  if ((size == 2 || size == 4) && number == (uint32_t)number)
    return (int32_t)number;
  return number;
}

static bool immediate_fits(const Operand *operand, const OperandType *type, const Form *form) {
  int64_t number = immediate_at_size(operand->value.addend, form->size ?: 4);
  if (type->slot == SLOT_ONE)
    return is_known(operand) && number == 1;
  if (type->slot == SLOT_SIGNED_BYTE)
    return is_known(operand) && fits_int8(number);
  if (type->slot == SLOT_NIBBLE)
    return is_known(operand) && number >= 0 && number < 16;
  if (operand->specifier)
    return (type->size == 8 ? operand->specifier->type64 : operand->specifier->type32) != 0;
  // One as wide as the operation is cut to size, with a warning.
  if (!is_known(operand) || type->size == form->size || type->size == 8)
    return true;
  if (type->size == 4)
    return fits_int32(number) || (form->size != 8 && number == (uint32_t)number);
  return number >= -(1 << (type->size * 8 - 1)) && number < 1 << type->size * 8;
}

static bool memory_size_fits(const Instruction *instruction, const Operand *operand,
                             const OperandType *type, const Form *form) {
  if (instruction->broadcast)
    return form->broadcast && (!operand->size || operand->size == form->broadcast) &&
           (instruction->broadcast == BROADCAST_ANY ||
            instruction->broadcast * form->broadcast == type->size);
  return !operand->size || !type->size || operand->size == type->size ||
         form->flags & FORM_ANY_SIZE;
}

static Fit memory_fit(const Instruction *instruction, const Operand *operand,
                      const OperandType *type, const Form *form) {
  bool is_bare = is_bare_address(operand);
  if (type->slot == SLOT_RELATIVE)
    return is_bare && !operand->is_indirect ? FITS : WRONG_TYPE;
  if (form->flags & FORM_INDIRECT &&
      ((is_bare && !operand->is_indirect) || (operand->is_far && form->sizing == SIZING_STACK)))
    return WRONG_TYPE;
  // In 16-bit code, a jump through four bytes is a far one.
  if (form->flags & FORM_INDIRECT && form->sizing == SIZING_STACK &&
      operand->size == 2 * syntax.code_size && syntax.code_size == 2)
    return WRONG_TYPE;
  if (type->slot == SLOT_OFFSET &&
      (!is_bare || (form->address_size && !instruction->prefixes[KIND_ADDRESS_SIZE])))
    return WRONG_TYPE;
  if (type->slot == SLOT_VSIB ? operand->index.class != type->class
                              : is_vector_class(operand->index.class))
    return WRONG_TYPE;
  // An absolute address of over 32 bits needs one of the forms that hold all 64.
  if (type->slot == SLOT_RM && is_bare && syntax.code_size == 8 && is_constant(operand->value) &&
      !fits_int32(operand->value.addend) && !instruction->prefixes[KIND_ADDRESS_SIZE] &&
      !(type->size == 0 && form->size == 4))
    return WRONG_TYPE;
  return memory_size_fits(instruction, operand, type, form) ? FITS : WRONG_SIZE;
}

static inline Fit operand_fit(const Instruction *instruction, const Operand *operand,
                              const OperandType *type, const Form *form) {
  if (!(type->accepts & 1 << operand->class))
    return WRONG_TYPE;
  if (operand->class == CLASS_IMMEDIATE)
    return immediate_fits(operand, type, form) ? FITS : WRONG_TYPE;
  if (operand->class == CLASS_MEMORY)
    return memory_fit(instruction, operand, type, form);
  bool is_implied = type->slot == SLOT_FIXED || type->slot == SLOT_PORT;
  return !is_implied || operand->number == type->number ? FITS : WRONG_TYPE;
}

static bool needs_evex(const Instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if ((is_vector_class(operand->class) && operand->number >= 16) || operand->index.number >= 16)
      return true;
  }
  return instruction->mask || instruction->is_zeroing || instruction->broadcast ||
         instruction->rounding || instruction->encoding == WISH_EVEX;
}

static bool evex_decorations_fit(const Instruction *instruction, const Form *form) {
  bool has_memory = false, has_vector_index = false;
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    has_memory |= instruction->operands[i].class == CLASS_MEMORY;
    has_vector_index |= is_vector_class(instruction->operands[i].index.class);
  }
  uint32_t rounding_flag = instruction->rounding == ROUND_SAE ? FORM_SAE : FORM_ROUND;
  if (instruction->rounding && (has_memory || !(form->flags & rounding_flag)))
    return false;
  if (instruction->broadcast && !has_memory)
    return false;
  if (instruction->mask ? form->flags & FORM_NO_MASK : has_vector_index)
    return false;
  return !instruction->is_zeroing || (instruction->mask && !has_vector_index &&
                                      is_vector_class(operand_for(instruction, form, 0)->class));
}

static bool encoding_fits(const Instruction *instruction, const Form *form) {
  bool wants_vex = instruction->encoding == WISH_VEX || instruction->encoding == WISH_VEX3;
  if (form->encoding == ENCODING_EVEX)
    return !wants_vex && evex_decorations_fit(instruction, form);
  if (instruction->may_need_evex && needs_evex(instruction))
    return false;
  return wants_vex ? form->encoding != ENCODING_LEGACY : !(form->flags & FORM_EXPLICIT_VEX);
}

// In 64-bit mode 90 does nothing, but exchanging eax with itself must clear the top of rax.
static bool is_false_nop(const Instruction *instruction, const Form *form) {
  return form->opcode == NOP_OPCODE && form->map == MAP_PLAIN && form->size == 4 &&
         syntax.code_size == 8 && !instruction->operands[0].number &&
         !instruction->operands[1].number;
}

static inline Fit form_fit(const Instruction *instruction, const Form *form) {
  for (unsigned i = 0; i < form->operand_count; i++) {
    Fit fit =
        operand_fit(instruction, operand_for(instruction, form, i), form_operand(form, i), form);
    if (fit != FITS)
      return fit;
  }
  if (form->flags & (syntax.code_size == 8 ? FORM_NOT_64 : FORM_ONLY_64))
    return WRONG_MODE;
  if (UNLIKELY(is_false_nop(instruction, form)))
    return WRONG_TYPE;
  return encoding_fits(instruction, form) ? FITS : WRONG_DECORATION;
}

// Whether the operands leave no doubt that this size is meant.
static bool shows_size(const Instruction *instruction, const Form *form) {
  for (unsigned i = 0; i < form->operand_count; i++) {
    const Operand *operand = operand_for(instruction, form, i);
    const OperandType *type = form_operand(form, i);
    if (operand->class < REGISTER_CLASS_COUNT ? type->tells_size
                                              : operand->size && operand->size == type->size)
      return true;
  }
  return instruction->broadcast > BROADCAST_ANY;
}

static bool has_default_size(const Form *form) {
  if (form->sizing == SIZING_STACK)
    return form->size == syntax.stack_size;
  if (form->address_size)
    return form->address_size == syntax.code_size;
  return form->size == (syntax.code_size == 2 && form->sizing != SIZING_WIDE ? 2 : 4);
}

// Between two registers, a move or a sum can be encoded in either direction.
static bool has_wanted_direction(const Instruction *instruction, const Form *form) {
  if (LIKELY(!instruction->direction && !(form->flags & FORM_LOAD)) || form->operand_count < 2)
    return true;
  const Operand *to = operand_for(instruction, form, 0);
  const Operand *from = operand_for(instruction, form, form->operand_count - 1);
  if (instruction->direction)
    return (form_operand(form, 0)->slot == SLOT_RM) == (instruction->direction == DIRECTION_STORE);
  // Only ModRM.reg can name a high register under the short VEX prefix.
  return form->encoding != ENCODING_VEX || instruction->encoding == WISH_VEX3 ||
         from->class != to->class || from->number < 8 || to->number >= 8;
}

static _Noreturn void reject_operands(const Instruction *instruction, Fit fit) {
  const char *name = text_to_string(instruction->mnemonic);
  if (fit == WRONG_MODE)
    reject("`%s' with these operands is %s supported in 64-bit mode", name,
           syntax.code_size == 8 ? "not" : "only");
  static const char *const reasons[] = {
      [WRONG_COUNT] = "number of operands mismatch",
      [WRONG_TYPE] = "operand type mismatch",
      [WRONG_SIZE] = "operand size mismatch",
      [WRONG_DECORATION] = "unsupported register, masking, broadcast, rounding or encoding",
  };
  reject("%s for `%s'", reasons[fit], name);
}

static void complain_of_doubt(const Form *form) {
  if (form->sizing == SIZING_STACK || form->flags & (FORM_QUIET | FORM_SUFFIXED))
    return;
  const char *name = instruction_names + form->name;
  if (syntax.is_intel || form->flags & FORM_LENGTH_SUFFIX)
    reject("ambiguous operand size for `%s'", name);
  if (form->sizing != SIZING_WIDE && !form->prefix)
    warning("no instruction mnemonic suffix given and no register operands; using default for `%s'",
            name);
}

static inline uint32_t shape_of(const Instruction *instruction) {
  uint32_t shape = 0;
  for (unsigned i = 0, count = instruction->operand_count; i < count; i++)
    shape |= shape_bit(instruction->operands[i].class, syntax.is_intel ? i : count - 1 - i);
  return shape;
}

static bool has_operand_count(const Instruction *instruction) {
  for (unsigned i = 0; i < instruction->entry->count; i++)
    if (candidates[instruction->entry->first + i].operand_count == instruction->operand_count)
      return true;
  return false;
}

const Form *select_form(const Instruction *instruction) {
  const Candidate *candidate = &candidates[instruction->entry->first];
  const Form *backwards = NULL, *guess = NULL;
  bool is_in_doubt = false;
  Fit nearest = WRONG_TYPE;
  uint32_t shape = shape_of(instruction);
  for (const Candidate *end = candidate + instruction->entry->count; candidate < end; candidate++) {
    if (shape & ~candidate->shapes || candidate->operand_count != instruction->operand_count ||
        (syntax.is_intel ? candidate->att_only : candidate->intel_only))
      continue;
    const Form *form = &forms[candidate->form];
    Fit fit = form_fit(instruction, form);
    if (fit != FITS) {
      nearest = MAX(nearest, fit);
    } else if (!candidate->has_suffix && form->suffix[0] &&
               !(form->flags & FORM_BRANCH && has_default_size(form)) &&
               !shows_size(instruction, form)) {
      is_in_doubt |= guess && strcmp(guess->suffix, form->suffix) != 0;
      if (!guess || (has_default_size(form) && !has_default_size(guess)))
        guess = form;
    } else if (guess && !(form->flags & FORM_BRANCH)) {
      break;
    } else if (has_wanted_direction(instruction, form)) {
      return form;
    } else if (!backwards) {
      backwards = form;
    }
  }
  if (!guess && !backwards)
    reject_operands(instruction, has_operand_count(instruction) ? nearest : WRONG_COUNT);
  if (is_in_doubt)
    complain_of_doubt(guess);
  return backwards ?: guess;
}

typedef struct {
  const NameEntry *entry;
  const Form *form;
  uint8_t code_size, stack_size;
} BranchChoice;

// A branch to a symbol takes the same form as the last one with its mnemonic.
const Form *select_target_form(const Instruction *instruction) {
  static BranchChoice recent[128];
  if (is_constant(instruction->operands[0].value))
    return select_form(instruction);
  BranchChoice *choice = &recent[(instruction->entry - mnemonic_entries) % COUNT_OF(recent)];
  if (choice->entry == instruction->entry && choice->code_size == syntax.code_size &&
      choice->stack_size == syntax.stack_size)
    return choice->form;
  const Form *form = select_form(instruction);
  if (form_operand(form, 0)->slot == SLOT_RELATIVE)
    *choice = (BranchChoice){instruction->entry, form, syntax.code_size, syntax.stack_size};
  return form;
}
