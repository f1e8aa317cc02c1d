// Prints a decoded instruction: the prefixes that nothing else shows, its name, and its operands.
#include "objdump/x86/print.h"

#include "common/base/buffer.h"
#include "objdump/x86/operands.h"

enum { NAME_COLUMN_WIDTH = 7, LONGEST_NAME = 32, LONGEST_OPERANDS = 160 };

// ---- Prefixes ----

static char *write_rex(char *to, uint8_t rex) {
  to = rex == REX ? WRITE(to, "rex") : WRITE(to, "rex.");
  for (unsigned i = 0; i < 4; i++)
    if (rex & REX_W >> i)
      *to++ = "WRXB"[i];
  return to;
}

// Writes nothing for a byte that is no prefix.
static char *write_prefix(char *to, uint8_t byte, unsigned code_size) {
  const uint8_t *segment = memchr(segment_prefixes, byte, sizeof segment_prefixes);
  if (segment)
    return stpcpy(to, register_names[CLASS_SEGMENT][segment - segment_prefixes]);
  switch (byte) {
  case PREFIX_OPERAND_SIZE:
    return stpcpy(to, code_size == 2 ? "data32" : "data16");
  case PREFIX_ADDRESS_SIZE:
    return stpcpy(to, code_size == 4 ? "addr16" : "addr32");
  case PREFIX_REP:
    return WRITE(to, "repz");
  case PREFIX_REPNE:
    return WRITE(to, "repnz");
  case PREFIX_LOCK:
    return WRITE(to, "lock");
  case PREFIX_WAIT:
    return WRITE(to, "fwait");
  default:
    return (byte & 0xf0) == REX && code_size == 8 ? write_rex(to, byte) : to;
  }
}

// Any relative branch but xbegin (C7), call and jmp (E8 to EB).
static bool is_conditional_branch(const Form *form) {
  return form->operand_count && form_operand(form, 0)->slot == SLOT_RELATIVE &&
         form->opcode != 0xc7 && (form->opcode < 0xe8 || form->opcode > 0xeb);
}

static bool has_prefix(const Decoded *decoded, unsigned segment) {
  return memchr(decoded->bytes, segment_prefixes[segment], decoded->prefix_count);
}

// A conditional branch with one of cs and ds is said to be unlikely or likely.
static bool has_hint(const Printer *printer) {
  const Decoded *decoded = printer->decoded;
  return decoded->prefixes.last_segment != NO_POSITION && !printer->is_intel &&
         is_conditional_branch(decoded->form) &&
         has_prefix(decoded, SEGMENT_CS) != has_prefix(decoded, SEGMENT_DS);
}

static bool is_untracked(const Decoded *decoded) {
  const Form *form = decoded->form;
  return decoded->prefixes.last_segment != NO_POSITION && form->flags & FORM_INDIRECT &&
         form->sizing == SIZING_STACK && has_prefix(decoded, SEGMENT_DS) &&
         (decoded->code_size != 8 || decoded->prefixes.last_operand_size == NO_POSITION);
}

// What the last F2 or F3 means before this instruction; null for its plain name.
static const char *repeat_meaning(const Decoded *decoded, bool is_rep) {
  const Form *form = decoded->form;
  const PrefixPositions *positions = &decoded->prefixes;
  if (form->prefix == (is_rep ? MANDATORY_F3 : MANDATORY_F2) && form->encoding == ENCODING_LEGACY)
    return "";
  if (is_rep && form->flags & FORM_REP && form->map == MAP_PLAIN && form->opcode != 0x90)
    return "rep";
  if (!is_rep && form->flags & FORM_BRANCH)
    return "bnd";
  bool is_exchange = form->map == MAP_PLAIN && (form->opcode & ~1) == 0x86;
  bool is_locked = form->flags & FORM_LOCK && (is_exchange || positions->last_lock != NO_POSITION);
  bool is_last = (int8_t)positions->last_rep > (int8_t)positions->last_repne;
  if (decoded->mod != 3 && (is_locked || (is_rep && is_last && form->flags & FORM_RELEASE)))
    return is_rep ? "xrelease" : "xacquire";
  return NULL;
}

static bool uses_operand_size(const Decoded *decoded) {
  const Form *form = decoded->form;
  bool is_sized = form->sizing != SIZING_NONE && form->sizing != SIZING_WIDE;
  return form->encoding == ENCODING_LEGACY &&
         (form->prefix == MANDATORY_66 ||
          (is_sized && (!(decoded->rex & REX_W) || (form->opcode == 0x90 && !decoded->rm))));
}

static bool shows_address_size(const Printer *printer) {
  const Form *form = printer->decoded->form;
  bool is_offset = form->map == MAP_PLAIN && (form->opcode & ~3) == 0xa0;
  return form->address_size && !is_offset &&
         !(printer->is_intel && (form->suffix[0] || form->flags & FORM_SAME_ORDER));
}

// What to call the prefix at `position`: "" if the rest of the text shows it, null for its own
// name.
static const char *prefix_meaning(const Printer *printer, unsigned position) {
  const Decoded *decoded = printer->decoded;
  const PrefixPositions *last = &decoded->prefixes;
  if (position == last->last_rex)
    return decoded->bytes[position] == printer->rex_used ? "" : NULL;
  if (decoded->bytes[position] == PREFIX_WAIT)
    return "";
  if (position == last->last_segment && printer->uses_segment)
    return "";
  if (position == last->last_address_size && printer->uses_address_size)
    return "";
  if (decoded->result != DECODED_FORM)
    return position == decoded->mandatory_position ? "" : NULL;
  if (position == last->last_segment)
    return has_hint(printer) ? "" : is_untracked(decoded) ? "notrack" : NULL;
  if (position == last->last_address_size)
    return shows_address_size(printer) ? "" : NULL;
  if (position == last->last_operand_size)
    return uses_operand_size(decoded) ? "" : NULL;
  if (position == last->last_rep || position == last->last_repne)
    return repeat_meaning(decoded, position == last->last_rep);
  return NULL;
}

static inline char *write_prefixes(char *to, const Printer *printer) {
  const Decoded *decoded = printer->decoded;
  // Nearly always there is none, or only a REX that the operands show.
  if (LIKELY(decoded->prefix_count ==
             ((printer->rex_used != 0) & (decoded->bytes[0] == printer->rex_used))))
    return to;
  for (unsigned position = 0; position < decoded->prefix_count; position++) {
    const char *meaning = prefix_meaning(printer, position);
    if (meaning && !*meaning)
      continue;
    to = meaning ? stpcpy(to, meaning)
                 : write_prefix(to, decoded->bytes[position], decoded->code_size);
    *to++ = ' ';
  }
  return to;
}

// ---- The name ----

static bool has_default_size(const Decoded *decoded) {
  const Form *form = decoded->form;
  if (form->address_size && form->sizing == SIZING_NONE)
    return form->address_size == decoded->code_size;
  if (form->sizing == SIZING_STACK)
    return form->size == decoded->code_size;
  return form->sizing == SIZING_NONE || form->size == MIN(decoded->code_size, 4);
}

// Intel syntax has a suffix only where no operand can show the size.
static bool needs_intel_suffix(const Printer *printer, bool is_quiet, bool is_asked_for) {
  const Form *form = printer->decoded->form;
  const OperandType *first = form_operand(form, 0);
  if (form->flags & FORM_SUFFIXED)
    return form->name == form->att_name;
  bool has_sized_memory = form->operand_count && first->slot < SLOT_FIXED && first->size;
  bool is_far_pointer = form->operand_count == 2 && form->flags & FORM_QUIET;
  if (!is_quiet || has_sized_memory || is_far_pointer || printer->shows_size ||
      form->sizing == SIZING_NONE)
    return false;
  return is_asked_for || !has_default_size(printer->decoded);
}

// Whether -M suffix leaves it alone: it has only one size, or takes a suffix only out of habit.
static bool is_never_suffixed(const Form *form) {
  bool is_swap = form->map == MAP_0F && form->opcode == 0xc8;
  bool is_control_move = form->map == MAP_0F && (form->opcode & ~3) == 0x20;
  return is_swap || (form->flags & FORM_QUIET && form->map != MAP_PLAIN && !is_control_move &&
                     (form->sizing == SIZING_NONE || form->sizing == SIZING_WIDE));
}

static inline bool needs_suffix(const Printer *printer, X86Dialect dialect) {
  const Decoded *decoded = printer->decoded;
  const Form *form = decoded->form;
  bool is_quiet = form->flags & FORM_QUIET || form->sizing == SIZING_STACK;
  if (dialect.is_intel)
    return needs_intel_suffix(printer, is_quiet, dialect.always_has_suffix);
  if (form->flags & FORM_SUFFIXED || (dialect.always_has_suffix && !is_never_suffixed(form)))
    return true;
  if (form->prefix && form->suffix[0] == 'l' && form->sizing != SIZING_NARROW &&
      decoded->code_size != 8)
    return false; // It has no other size here.
  return !printer->shows_size && !(is_quiet && has_default_size(decoded));
}

// An EVEX instruction that uses nothing of EVEX would be assembled as VEX.
static bool could_be_vex(const Decoded *decoded) {
  return decoded->form->flags & FORM_HAS_VEX_TWIN && !decoded->mask &&
         !decoded->has_broadcast_bit && decoded->vector_length < 2 &&
         !((decoded->reg | decoded->rm | decoded->vvvv) & 16);
}

// Between two registers, whether this is the direction that an assembler would not choose.
static bool is_reversed_encoding(const Decoded *decoded) {
  const Form *form = decoded->form;
  uint8_t opcode = form->opcode;
  if (decoded->mod != 3)
    return false;
  if (form->map == MAP_PLAIN)
    return (opcode & 0xc6) == 0x02 || (opcode & ~1) == 0x8a;
  return (form->map == MAP_0F || form->map == 5) && form_operand(form, 0)->slot == SLOT_RM &&
         (opcode == 0x11 || opcode == 0x29 || opcode == 0x7f || opcode == 0xd6);
}

static inline char *write_name(char *to, const Printer *printer, X86Dialect dialect) {
  const Decoded *decoded = printer->decoded;
  const Form *form = decoded->form;
  if (UNLIKELY(form->encoding != ENCODING_LEGACY))
    to = form->flags & FORM_EXPLICIT_VEX ? WRITE(to, "{vex} ")
         : could_be_vex(decoded)         ? WRITE(to, "{evex} ")
                                         : to;
  const char *name = instruction_names + (dialect.is_intel ? form->name : form->att_name);
  if (UNLIKELY(decoded->prefixes.last_wait != NO_POSITION) && string_starts_with(name, "fn") &&
      !string_equal(name, "fnop")) {
    *to++ = 'f'; // With the wait, fnstsw is fstsw.
    name += 2;
  }
  memcpy(to, name, LONGEST_NAME); // The names have that much room after the last.
  to += strlen(name);
  if (form->suffix[0] && needs_suffix(printer, dialect)) {
    *to++ = dialect.is_intel && form->suffix[0] == 'l'   ? 'd'
            : form->suffix[0] == 's' && dialect.is_intel ? 'w'
                                                         : form->suffix[0];
    *to = form->suffix[1];
    to += form->suffix[1] != '\0';
  }
  if (UNLIKELY(form->opcode == 0xdb && (form->modrm & ~5) == 0xe0)) // feni, fdisi, fsetpm, frstpm
    to = stpcpy(to, form->modrm & 4 ? "(287 only)" : "(8087 only)");
  if (UNLIKELY(dialect.always_has_suffix) && is_reversed_encoding(decoded))
    to = WRITE(to, ".s");
  if (UNLIKELY(has_hint(printer)))
    to = stpcpy(to, has_prefix(decoded, SEGMENT_DS) ? ",pt" : ",pn");
  return to;
}

// ---- Whole instructions ----

static char *write_leftover(char *to, const Decoded *decoded) {
  if (decoded->result == DECODED_CUT_SHORT) {
    char *end = write_prefix(to, decoded->bytes[0], decoded->code_size);
    return end > to ? end : write_hex(WRITE(to, ".byte 0x"), decoded->bytes[0], 1);
  }
  for (unsigned i = 0; i < decoded->prefix_count; i++)
    if (decoded->bytes[i] != PREFIX_WAIT)
      to = WRITE(write_prefix(to, decoded->bytes[i], decoded->code_size), " ");
  return to - 1;
}

static inline bool uses_w(const Form *form) {
  return form->w && form->encoding == ENCODING_LEGACY;
}

char *print_instruction(char *to, const Decoded *decoded, X86Dialect dialect, uint64_t address,
                        Reference *reference) {
  reference->is_present = false;
  if (UNLIKELY(decoded->result >= DECODED_PREFIXES))
    return write_leftover(to, decoded);

  // The operands come first, because they decide which prefixes and suffix are needed.
  Printer printer = {decoded, .is_intel = dialect.is_intel};
  Decoded untracked;
  char operands[LONGEST_OPERANDS + 64], *operands_end = operands, *start = to;
  bool has_memory = decoded->mod != 3 && decoded->result != DECODED_BAD;
  if (LIKELY(decoded->result == DECODED_FORM)) {
    if (UNLIKELY(is_untracked(decoded))) {
      untracked = *decoded;
      untracked.segment = NO_REGISTER;
      printer.decoded = &untracked;
    }
    printer.rex_used = uses_w(decoded->form) ? REX | REX_W : 0;
    operands_end = write_operands(operands, &printer);
    to = write_name(write_prefixes(to, &printer), &printer, dialect);
    reference->is_present = find_branch_target(decoded, address, &reference->address);
  } else {
    if (has_memory)
      operands_end = write_memory(operands, &printer, &(OperandType){.slot = SLOT_RM});
    operands_end = write_mask(operands_end, &printer);
    to = WRITE(write_prefixes(to, &printer), "(bad)");
  }
  if (operands_end == operands && !reference->is_present)
    return to;
  memset(to, ' ', 8);
  to = MAX(to + 1, start + NAME_COLUMN_WIDTH);
  size_t length = operands_end - operands;
  memcpy(to, operands, 64);
  if (UNLIKELY(length > 64))
    memcpy(to, operands, length);
  to += length;
  if (has_memory && decoded->address.is_rip_relative) {
    *reference = (Reference){true, address + decoded->length + decoded->address.displacement};
    to = WRITE(to, "        # ");
  }
  return to;
}
