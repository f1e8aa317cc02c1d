// Writes an asm statement: its template, with the operands filled in as GCC's modifiers ask.
#include "cc1/diagnostics.h"
#include "cc1/x86/print/printer.h"

#include <ctype.h>

// "%=" must give each statement in the file a number of its own.
enum { NUMBERS_PER_FUNCTION = 100000 };

typedef struct {
  Printer *printer;
  const Machine *machine;
  const AsmStatement *statement;
  uint32_t number;
} Template;

// The size that a modifier gives an operand, or 0.
static unsigned modified_size(char modifier) {
  static const uint8_t sizes[128] = {
      ['b'] = 1, ['w'] = 2, ['k'] = 4, ['q'] = 8, ['x'] = 16, ['t'] = 32, ['g'] = 64};
  return sizes[modifier & 127];
}

static char *write_constant(char *to, const AsmLocation *location, char modifier) {
  Global *global =
      location->address.place.kind == PLACE_GLOBAL ? location->address.place.global : NULL;
  bool is_bare = modifier && strchr("cnPpaX", modifier);
  if (!global)
    return is_bare ? write_signed(to, modifier == 'n' ? -location->immediate : location->immediate)
                   : write_immediate(to, location->immediate);
  if (!is_bare)
    to = code_options.intel_syntax ? WRITE(to, "OFFSET FLAT:") : WRITE(to, "$");
  to = write_global(to, global, location->immediate);
  if (modifier != 'a' || !code_options.pic)
    return to;
  return code_options.intel_syntax ? WRITE(to, "[rip]") : WRITE(to, "(%rip)");
}

static char *write_register_operand(const Template *template, char *to, Register hard,
                                    unsigned size, char modifier) {
  if (modifier == 'a')
    return write_address(template->printer, to, (Address){.base = hard}, 0);
  if (modifier == 'A' && !code_options.intel_syntax)
    return write_register(WRITE(to, "*"), hard, 8);
  char *end = write_register(to, hard, modifier == 'h' ? 1 : size);
  if (modifier == 'h' && hard > RBX)
    error_at(template->machine->position, "extended registers have no high halves");
  if (modifier == 'h')
    end[-1] = 'h';
  if (modifier == 'd' && template->printer->function->uses_vex) // As both result and first source.
    end = write_register(WRITE(end, ", "), hard, size);
  if (modifier == 'V' && *to == '%')
    memmove(to, to + 1, --end - to);
  return end;
}

// The letter that ends a mnemonic. The x87, which 'Z' asks for, has letters of its own.
static const char *size_suffix(IrType type, char modifier) {
  static const char *const general[] = {"b", "w", "l", "q"}, *const x87[] = {"", "s", "l", "q"};
  if (code_options.intel_syntax || !type)
    return "";
  if (ir_is_float(type))
    return type == IR_F80 ? "t" : type == IR_F64 ? "l" : "s";
  return (modifier == 'Z' ? x87 : general)[floor_log2(MIN(ir_size(type), 8))];
}

static void put_operand(const Template *template, uint32_t index, char modifier) {
  const AsmOperand *operand = &template->statement->operands[index];
  AsmLocation location = template->machine->implicit->locations[index];
  const Register *registers = template->machine->registers;
  unsigned size = modified_size(modifier) ? modified_size(modifier) : ir_size(operand->type);
  char *to = buffer_reserve(template->printer->out, room_for(&location.address.place));
  if (modifier == 'z' || modifier == 'Z') {
    bool is_stacked = operand->type == IR_F80 && location.kind != ASM_IN_MEMORY;
    to = stpcpy(to, is_stacked ? "" : size_suffix(operand->type, modifier));
  } else if (location.kind == ASM_IMMEDIATE) {
    to = write_constant(to, &location, modifier);
  } else if (location.kind == ASM_IN_MEMORY) {
    if (location.role == BASE) {
      location.address.base = registers[BASE];
      location.address.index = registers[INDEX];
    }
    location.address.place.offset += modifier == 'H' ? 8 : 0;
    to = write_address(template->printer, to, location.address,
                       operand->type == IR_F80 ? X87_STORED_SIZE : size);
  } else {
    Register hard = location.kind == ASM_IN_ROLE ? registers[location.role] : location.address.base;
    to = write_register_operand(template, to, hard, MAX(size, 1), modifier);
  }
  buffer_commit(template->printer->out, to);
}

// Label 0 is the end of the statement, and the others lead to its `goto` labels.
static void put_asm_label(const Template *template, uint32_t label) {
  put_label(template->printer, LABEL_ASM, template->number);
  put_char(template->printer->out, '_');
  put_unsigned(template->printer->out, label);
}

// Handles what follows a '%', and returns where that ends.
static const char *put_escape(const Template *template, const char *at, const char *end) {
  const AsmStatement *statement = template->statement;
  if (at < end && strchr("%{|}", *at)) {
    put_char(template->printer->out, *at);
    return at + 1;
  }
  if (at < end && *at == '=') {
    put_unsigned(template->printer->out,
                 (uint64_t) template->printer->function->ir->global->number * NUMBERS_PER_FUNCTION +
                     template->number);
    return at + 1;
  }
  if (at < end && *at == 'v') { // A mnemonic's VEX form, where the function uses those.
    put_repeated(template->printer->out, 'v', template->printer->function->uses_vex);
    return at + 1;
  }
  char modifier = at < end && isalpha((unsigned char)*at) ? *at++ : '\0';
  const char *digits = at;
  uint32_t index = 0;
  for (; at < end && isdigit((unsigned char)*at); at++)
    index = MIN(index * 10 + (*at - '0'), 1000);
  uint32_t reread = index - (statement->first_label - statement->reread_count);
  if (reread < statement->reread_count)
    index = statement->reread_outputs[reread];
  if (at == digits)
    error_at(template->machine->position, "invalid 'asm': operand number missing after %%-letter");
  else if (index - statement->first_label < statement->label_count)
    put_asm_label(template, index - statement->first_label + 1);
  else if (index >= statement->operand_count)
    error_at(template->machine->position, "invalid 'asm': operand number out of range");
  else if (modifier && !modified_size(modifier) && !strchr("aAcdnPpXzZhHV", modifier))
    error_at(template->machine->position, "invalid 'asm': invalid operand code '%c'", modifier);
  else
    put_operand(template, index, modifier);
  return at;
}

// "{a|b}" is `a` in AT&T syntax and `b` in Intel's.
static void put_template(const Template *template) {
  Text text = template->statement->text;
  int alternative = -1;
  for (const char *at = text.bytes, *end = at + text.length; at < end;) {
    char character = *at++;
    if (character == '{' || (alternative >= 0 && (character == '|' || character == '}')))
      alternative = character == '}' ? -1 : alternative + 1;
    else if (alternative >= 0 && alternative != code_options.intel_syntax)
      at += character == '%';
    else if (character == '%')
      at = put_escape(template, at, end);
    else
      put_char(template->printer->out, character);
  }
}

static void put_flag_outputs(const Template *template) {
  for (uint32_t i = 0; i < template->statement->operand_count; i++) {
    if (!template->statement->operands[i].flag_condition[0])
      continue;
    put_format(template->printer->out, "\tset%.4s\t",
               template->statement->operands[i].flag_condition);
    put_operand(template, i, 'b');
    put_char(template->printer->out, '\n');
  }
}

// Each way out of an `asm goto` notes its number and comes back together, for a switch to follow.
static void put_exits(const Template *template) {
  Buffer *out = template->printer->out;
  for (uint32_t label = 0; label <= template->statement->label_count; label++) {
    if (label) {
      put_string(out, "\tjmp\t");
      put_asm_label(template, 0);
      put_char(out, '\n');
      put_asm_label(template, label);
      put_string(out, ":\n");
    }
    Machine move = machine_of(M_MOVE, IR_I32, template->machine->implicit->label_register, 0, 0);
    set_immediate(&move, label);
    print_instruction(template->printer, &move);
  }
  put_asm_label(template, 0);
  put_string(out, ":\n");
}

void print_asm(Printer *printer, const Machine *machine) {
  Template template = {printer, machine, machine->implicit->statement, printer->asm_count++};
  if (template.statement->intrinsic && !template.statement->text.length)
    return;
  put_char(printer->out, '\t');
  if (template.statement->is_basic)
    put_text(printer->out, template.statement->text);
  else
    put_template(&template);
  put_char(printer->out, '\n');
  if (template.statement->label_count)
    put_exits(&template);
  put_flag_outputs(&template);
}
