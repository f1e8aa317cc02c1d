// Decides how code reaches a global.
//
// One that is sure to be in this module is at a fixed distance from the code. Any other may be in
// another module, so the loader writes its address in the global offset table, and the code loads
// it from there. A thread-local is at an offset from the thread pointer, %fs:0; the less is known
// of that offset before run time, the more it costs to find.
#include "cc1/x86/select/selector.h"

bool is_reached_directly(const Global *global) {
  if (code_options.code_model == MODEL_LARGE && code_options.pic == PIC_NONE)
    return global->kind == GLOBAL_LABEL;
  if (may_be_far(global))
    return false;
  if (binds_locally(global))
    return true;
  if (global->binding == BINDING_WEAK || global->is_weak_reference ||
      !code_options.reaches_externals_directly)
    return false;
  // The linker copies a library's object into the executable.
  return code_options.pic == PIC_NONE ||
         (code_options.pic == PIC_EXECUTABLE && global->kind == GLOBAL_OBJECT);
}

Machine load_global_address(Global *global, Register to) {
  bool is_direct = is_reached_directly(global);
  Machine machine = machine_of(is_direct ? M_LEA : M_MOVE, IR_POINTER, to, 0, 0);
  machine.place = (Place){is_direct ? PLACE_GLOBAL : PLACE_GOT, .global = global};
  if (!is_direct && code_options.code_model >= MODEL_KERNEL && code_options.pic == PIC_NONE)
    machine.opcode = M_MOVE_ABSOLUTE;
  else
    machine.memory = FIRST;
  return machine;
}

TlsModel tls_model_of(const Global *global) {
  TlsModel provable = code_options.pic == PIC_LIBRARY ? TLS_GLOBAL_DYNAMIC
                      : binds_locally(global)         ? TLS_LOCAL_EXEC
                                                      : TLS_INITIAL_EXEC;
  TlsModel promised = global->tls_model ? global->tls_model : (TlsModel)code_options.tls_model;
  return MAX(provable, promised);
}

Register load_thread_pointer(Selector *selector) {
  Register thread = new_virtual(selector->machine, IR_POINTER);
  emit(selector, machine_load(IR_POINTER, thread, (Address){{.kind = PLACE_THREAD}}));
  return thread;
}

void select_thread_local(Selector *selector, Value value) {
  Global *global = look(selector, value)->global;
  TlsModel model = tls_model_of(global);
  Register result = define(selector, value);
  if (model <= TLS_LOCAL_DYNAMIC) {
    emit_operation(selector, M_TLS_CALL, IR_VOID, 0, 0, 0)->place =
        (Place){PLACE_GLOBAL, .global = global};
    emit_move(selector, IR_POINTER, result, RAX);
    selector->machine->frame.makes_calls = true;
    return;
  }
  Register thread = load_thread_pointer(selector);
  Machine add = machine_of(M_ADD, IR_POINTER, result, thread, 0);
  set_memory(&add, SECOND, (Address){{PLACE_TLS_GOT, .global = global}});
  if (model == TLS_INITIAL_EXEC)
    emit(selector, add);
  else
    emit_with_memory(selector, M_LEA, IR_POINTER, result, FIRST,
                     (Address){{PLACE_TLS_OFFSET, .global = global}, thread});
}
