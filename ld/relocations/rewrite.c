// Rewrites the instruction sequences that the psABI lets a linker improve. Each replacement is
// exactly as long as the original, so nothing moves.
#include "ld/relocations/plan.h"

// ---- Calls of __tls_get_addr ----

// A sequence, by its bytes before the relocated field and those after it.
typedef struct {
  uint32_t type;
  Text before, after;
  uint8_t length;
} TlsCall;

static const TlsCall tls_calls[] = {
#define BYTES(literal) \
  { literal, sizeof(literal) - 1 }
    // lea x@tlsgd(%rip), %rdi; then a padded call through the PLT, the GOT, or a register.
    {R_X86_64_TLSGD, BYTES("\x66\x48\x8d\x3d"), BYTES("\x66\x66\x48\xe8"), 16},
    {R_X86_64_TLSGD, BYTES("\x66\x48\x8d\x3d"), BYTES("\x66\x48\xff\x15"), 16},
    {R_X86_64_TLSGD, BYTES("\x48\x8d\x3d"), BYTES("\x48\xb8"), 22},
    // lea x@tlsld(%rip), %rdi; then the same three calls, not padded.
    {R_X86_64_TLSLD, BYTES("\x48\x8d\x3d"), BYTES("\xe8"), 12},
    {R_X86_64_TLSLD, BYTES("\x48\x8d\x3d"), BYTES("\xff\x15"), 13},
    {R_X86_64_TLSLD, BYTES("\x48\x8d\x3d"), BYTES("\x48\xb8"), 22},
#undef BYTES
};

static const TlsCall *find_tls_call(RelocationSite site) {
  const InputSection *section = site.section;
  uint64_t offset = site.relocation->r_offset;
  if (site.relocation + 1 == section->relocations + section->relocation_count)
    return NULL;
  for (const TlsCall *call = tls_calls; call < tls_calls + COUNT_OF(tls_calls); call++) {
    uint64_t start = offset - call->before.length;
    if (call->type == relocation_type(site.relocation) && offset >= call->before.length &&
        start + call->length <= section->size &&
        site.relocation[1].r_offset == offset + 4 + call->after.length &&
        memcmp(section->bytes + start, call->before.bytes, call->before.length) == 0 &&
        memcmp(section->bytes + offset + 4, call->after.bytes, call->after.length) == 0)
      return call;
  }
  return NULL;
}

static char *put_code(char *to, Text code) {
  return mempcpy(to, code.bytes, code.length);
}

static char *rewrite_tls_call(const TlsCall *call, Plan plan, char *place) {
  char *start = place - call->before.length, *field = NULL;
  char *next = put_code(start, TEXT("\x64\x48\x8b\x04\x25\0\0\0\0")); // mov %fs:0, %rax
  if (call->type == R_X86_64_TLSGD) {
    field = put_code(next, plan == PLAN_TO_LOCAL_EXEC
                               ? TEXT("\x48\x8d\x80")   // lea x@tpoff(%rax), %rax
                               : TEXT("\x48\x03\x05")); // add x@gottpoff(%rip), %rax
    next = field + 4;
  }
  // What is left becomes no-ops: nopl (%rax), and xchg %ax, %ax with as many prefixes as fit.
  char *end = start + call->length;
  while (end - next > 4)
    next = put_code(next, TEXT("\x0f\x1f\x00"));
  if (next < end) {
    memset(next, 0x66, end - next);
    end[-1] = '\x90';
  }
  return field;
}

// ---- Single instructions ----

enum {
  REX_W = 0x48,
  REX_R = 0x04, // Extends ModRM's register field,
  REX_B = 0x01, // and this its other operand.
  OPCODE_ADD = 0x03,
  OPCODE_ADDRESS_SIZE = 0x67,
  OPCODE_ADD_IMMEDIATE = 0x81,
  OPCODE_MOV = 0x8b,
  OPCODE_LEA = 0x8d,
  OPCODE_NOP = 0x90,
  OPCODE_MOV_IMMEDIATE = 0xc7,
  OPCODE_CALL = 0xe8,
  OPCODE_JMP = 0xe9,
  OPCODE_INDIRECT = 0xff,
  MODRM_CALL = 0x15,
  MODRM_JMP = 0x25,
  MODRM_REGISTER = 0xc0,
};

static bool is_rip_relative(uint8_t modrm) {
  return (modrm & 0xc7) == 0x05;
}

bool can_rewrite(RelocationSite site) {
  uint64_t offset = site.relocation->r_offset;
  const uint8_t *field = (const uint8_t *)site.section->bytes + offset;
  bool is_last_field = offset >= 2 && site.relocation->r_addend == -4 && is_rip_relative(field[-1]);
  bool is_wide = is_last_field && offset >= 3 && (field[-3] & ~REX_R) == REX_W;
  switch (relocation_type(site.relocation)) {
  case R_X86_64_GOTPCRELX:
    return is_last_field &&
           (field[-2] == OPCODE_MOV ||
            (field[-2] == OPCODE_INDIRECT && (field[-1] == MODRM_CALL || field[-1] == MODRM_JMP)));
  case R_X86_64_REX_GOTPCRELX:
    return is_last_field && field[-2] == OPCODE_MOV;
  case R_X86_64_GOTTPOFF:
    return is_wide && (field[-2] == OPCODE_MOV || field[-2] == OPCODE_ADD);
  case R_X86_64_GOTPC32_TLSDESC:
    return is_wide && field[-2] == OPCODE_LEA;
  case R_X86_64_TLSDESC_CALL: // call *(%rax)
    return offset + 2 <= site.section->size && field[0] == OPCODE_INDIRECT && field[1] == 0x10;
  default:
    return find_tls_call(site);
  }
}

static char *bypass_got(uint8_t *field) {
  if (field[-2] == OPCODE_MOV) {
    field[-2] = OPCODE_LEA;
  } else if (field[-1] == MODRM_CALL) {
    field[-2] = OPCODE_ADDRESS_SIZE; // A prefix that changes nothing takes up the spare byte.
    field[-1] = OPCODE_CALL;
  } else {
    field[-2] = OPCODE_JMP;
    field[3] = OPCODE_NOP;
    field--;
  }
  return (char *)field;
}

// A memory operand becomes an immediate, and the register moves to ModRM's other field.
static void use_immediate(uint8_t *field) {
  field[-3] = field[-3] & REX_R ? REX_W | REX_B : REX_W;
  field[-2] = field[-2] == OPCODE_ADD ? OPCODE_ADD_IMMEDIATE : OPCODE_MOV_IMMEDIATE;
  field[-1] = MODRM_REGISTER | (field[-1] >> 3 & 7);
}

char *rewrite_code(RelocationSite site, Plan plan, char *place) {
  uint32_t type = relocation_type(site.relocation);
  uint8_t *field = (uint8_t *)place;
  if (plan == PLAN_BYPASS_GOT)
    return bypass_got(field);
  if (type == R_X86_64_TLSGD || type == R_X86_64_TLSLD)
    return rewrite_tls_call(find_tls_call(site), plan, place);
  if (type == R_X86_64_TLSDESC_CALL) {
    put_code(place, TEXT("\x66\x90")); // %rax holds the offset already.
    return NULL;
  }
  if (plan == PLAN_TO_LOCAL_EXEC)
    use_immediate(field);
  else
    field[-2] = OPCODE_MOV;
  return place;
}
