// Writes what runs a function's cleanups when an exception, or a thread's end, unwinds its frame.
//
// The unwinder asks libgcc's personality routine about each frame. That looks the call up in the
// function's table and sends the unwinder to the landing pad, with the exception in %rax.
#include "cc1/x86/cleanups.h"
#include "cc1/x86/print/printer.h"
#include "common/dwarf/constants.h"

#include <stddef.h>

// The labels of the kind LABEL_UNWINDING. The ends of the calls follow these.
enum { FUNCTION_START, LANDING_PAD, TABLE, ROWS_START, ROWS_END, FIRST_CALL };

#define PERSONALITY "DW.ref.__gcc_personality_v0"

static _Atomic bool needs_personality;

void start_landing_pad(Printer *printer) {
  needs_personality = true;
  put_format(printer->out, "\t.cfi_personality %#x," PERSONALITY "\n\t.cfi_lsda %#x,",
             DW_EH_PE_indirect | DW_EH_PE_pcrel | DW_EH_PE_sdata4,
             DW_EH_PE_pcrel | DW_EH_PE_sdata4);
  put_label(printer, LABEL_UNWINDING, TABLE);
  put_char(printer->out, '\n');
  define_label(printer, LABEL_UNWINDING, FUNCTION_START);
}

void mark_end_of_call(Printer *printer) {
  define_label(printer, LABEL_UNWINDING, FIRST_CALL + printer->call_count++);
}

static void print_copy(Printer *printer, Machine machine) {
  machine.position = printer->function->ir->end_position;
  print_instruction(printer, &machine);
}

static void print_local(Printer *printer, MachineOpcode opcode, ConditionCode condition,
                        uint32_t label) {
  print_copy(printer, (Machine){opcode, .condition = condition, .immediate = label});
}

static Address in_record(size_t offset) {
  return (Address){{.offset = (int32_t)offset}, RAX};
}

static Address in_list(const Printer *printer, size_t offset) {
  Address list = slot_address(printer->function->ir, printer->function->frame.cleanup_list);
  list.place.offset = (int32_t)offset;
  return list;
}

void print_landing_pad(Printer *printer) {
  uint32_t again = printer->function->local_label_count, done = again + 1;
  Address first = in_list(printer, offsetof(CleanupList, first));
  Address exception = in_list(printer, offsetof(CleanupList, exception));
  Machine call = {M_CALL, IR_POINTER, .implicit = &(Implicit){.writes = CALLER_SAVED}};
  uint32_t call_count = printer->call_count;

  define_label(printer, LABEL_UNWINDING, LANDING_PAD);
  if (printer->annotator)
    annotate_block(printer->annotator, 0);
  if (code_options.control_flow_protection & PROTECT_BRANCHES)
    print_copy(printer, machine_of(M_END_BRANCH, IR_VOID, 0, 0, 0));
  print_copy(printer, machine_store(IR_POINTER, exception, RAX));
  print_local(printer, M_LOCAL_LABEL, 0, again);
  print_copy(printer, machine_load(IR_POINTER, RAX, first));
  print_copy(printer, machine_of(M_TEST, IR_POINTER, 0, RAX, RAX));
  print_local(printer, M_LOCAL_JUMP, CC_E, done);
  print_copy(printer, machine_load(IR_POINTER, RDX, in_record(offsetof(CleanupRecord, next))));
  print_copy(printer, machine_store(IR_POINTER, first, RDX));
  print_copy(printer, machine_load(IR_POINTER, RDI, in_record(offsetof(CleanupRecord, argument))));
  Machine cleanup = call;
  set_memory(&cleanup, FIRST, in_record(offsetof(CleanupRecord, function)));
  print_copy(printer, cleanup);
  print_local(printer, M_JUMP_TO_LOCAL, 0, again);

  print_local(printer, M_LOCAL_LABEL, 0, done);
  print_copy(printer, machine_load(IR_POINTER, RDI, exception));
  call.memory = NOT_IN_MEMORY;
  call.place = (Place){PLACE_GLOBAL, .global = runtime_function("_Unwind_Resume")};
  print_copy(printer, call);
  printer->call_count = call_count; // Unwinding passes the pad's own calls by.
}

static void put_distance(const Printer *printer, uint32_t to, const char *less, uint32_t from) {
  put_string(printer->out, "\t.uleb128\t");
  put_label(printer, LABEL_UNWINDING, to);
  put_string(printer->out, less);
  put_label(printer, LABEL_UNWINDING, from);
  put_char(printer->out, '\n');
}

// A row is a start, a length, a landing pad and an action. Calls are looked up by their last byte.
void print_call_table(Printer *printer) {
  put_string(printer->out, "\t.section\t.gcc_except_table,\"a\",@progbits\n");
  define_label(printer, LABEL_UNWINDING, TABLE);
  put_format(printer->out, "\t.byte\t%#x, %#x, %#x\n", DW_EH_PE_omit, DW_EH_PE_omit,
             DW_EH_PE_uleb128);
  put_distance(printer, ROWS_END, "-", ROWS_START);
  define_label(printer, LABEL_UNWINDING, ROWS_START);
  for (uint32_t call = 0; call < printer->call_count; call++) {
    put_distance(printer, FIRST_CALL + call, "-1-", FUNCTION_START);
    put_string(printer->out, "\t.byte\t1\n");
    put_distance(printer, LANDING_PAD, "-", FUNCTION_START);
    put_string(printer->out, "\t.byte\t0\n");
  }
  define_label(printer, LABEL_UNWINDING, ROWS_END);
}

// The unwind tables are read-only, so they reach the routine through a pointer that objects share.
void print_personality(Buffer *out) {
  if (needs_personality)
    put_string(out,
               "\t.hidden\t" PERSONALITY "\n\t.weak\t" PERSONALITY "\n"
               "\t.section\t.data.rel.local." PERSONALITY ",\"awG\",@progbits," PERSONALITY
               ",comdat\n\t.align 8\n\t.type\t" PERSONALITY ", @object\n"
               "\t.size\t" PERSONALITY ", 8\n" PERSONALITY ":\n\t.quad\t__gcc_personality_v0\n");
}
