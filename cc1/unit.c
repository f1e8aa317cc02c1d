// Takes definitions from the front end. At -O0 a function is compiled at once and its memory
// reused, unless it is for inlining or may go unused; otherwise it is kept until the end of the
// file.
#include "cc1/unit.h"

#include "cc1/background.h"
#include "cc1/debug/debug.h"
#include "cc1/diagnostics.h"
#include "cc1/ir/copy.h"
#include "cc1/opt/passes.h"
#include "cc1/opt/whole_file.h"
#include "cc1/options.h"
#include "cc1/timing.h"
#include "cc1/x86/print/print.h"
#include "cc1/x86/register_names.h"
#include "common/base/message.h"

static const char *output_name;
static Output output;

void start_unit(const char *output_path) {
  check_pass_names();
  if (code_options.code_model == MODEL_KERNEL && code_options.pic)
    fatal("error: code model kernel does not support PIC mode; add -fno-pie");

  code_options.has_unwind_tables |= code_options.has_exceptions;
  output_name = output_path;
}

// The file's first line names the source, which only its first line marker tells.
static Output *opened_output(void) {
  if (!output.path) {
    output = output_open(output_name, OUTPUT_DATA);
    print_file_start(&output.buffer);
    if (annotates_code())
      print_debug_start(&output.buffer);
  }
  return &output;
}

static Buffer *assembly(void) {
  wait_for_background();
  output_flush_if_large(opened_output());
  return &output.buffer;
}

IrFunction *start_function(Global *global, const Signature *signature) {
  IrFunction *function = new_ir_function(next_function_arena(), global, signature);
  function->features = command_line_features();
  return function;
}

static bool calls_unseen_always_inline(const IrFunction *function) {
  if (function->calls_always_inline)
    vector_each (instruction, &function->instructions)
      if (instruction->opcode == IR_GLOBAL && instruction->global->is_always_inline &&
          (!instruction->global->body || instruction->global->body->calls_always_inline))
        return true;
  return false;
}

static bool must_be_kept(const IrFunction *function) {
  const Global *global = function->global;
  return code_options.level || global->is_always_inline || global->is_inline_only ||
         (global->is_inline && global->binding == BINDING_LOCAL) ||
         calls_unseen_always_inline(function);
}

void define_function(IrFunction *function) {
  static uint32_t count;
  Global *global = function->global;
  global->is_defined = true;
  global->number = count++;
  global->next_label = take_new_labels();
  global->body = NULL;
  end_phase("front end");
  if (error_count)
    return;
  if (code_options.debug_level)
    print_files_of(function, text_before_next_function(opened_output()));
  if (must_be_kept(function)) {
    remove_unreachable_blocks(function);
    global->body = freeze_function(function);
    arena_reset(&scratch_arena);
    end_phase("copying");
    return;
  }
  global->is_emitted = true;
  optimize_function(function);
  generate_in_turn(function, opened_output());
}

void define_object(Global *global, uint64_t size, InitialData data) {
  global->is_defined = true;
  global->size = size;
  global->data = data;
}

void define_alias(Global *global, Global *target) {
  global->is_defined = true;
  global->alias_target = target;
}

void define_assembly(Text text) {
  put_text(assembly(), text);
  put_char(assembly(), '\n');
}

static void print_global(Global *global, void *context) {
  (void)context;
  if (global->is_emitted && global->binding == BINDING_WEAK) // Perhaps only since it was written.
    print_declaration(global, assembly());
  if (!(global->is_needed || global->is_referenced) || global->is_emitted ||
      global->kind == GLOBAL_LABEL)
    return;
  if (global->is_defined && !global->alias_target && global->kind != GLOBAL_FUNCTION)
    print_object(global, assembly());
  else
    print_declaration(global, assembly());
}

// In Intel syntax nothing marks a register, so `call rax` cannot mean a function of that name.
static void refuse_intel_keyword(Global *global, void *context) {
  (void)context;
  if ((global->is_needed || global->is_referenced || global->is_emitted) &&
      is_intel_keyword(global->name))
    unsupported_at(global->position,
                   "a symbol named '%.*s' in Intel syntax, which reserves the word",
                   TEXT_ARGUMENTS(global->name));
}

void finish_unit(void) {
  end_phase("front end");
  if (error_count)
    return;
  assembly();
  compile_kept_functions(&output);
  if (code_options.intel_syntax) {
    set_diagnosed_function((Text){0});
    visit_globals(refuse_intel_keyword, NULL);
  }
  visit_globals(print_global, NULL);
  end_phase("data");
  if (code_options.debug_level)
    print_debug_info(assembly());
  print_file_end(assembly());
  if (!error_count)
    output_close(&output);
  end_phase("debugging information");
  if (code_options.reports_time)
    print_time_report();
}
