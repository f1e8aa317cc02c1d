// Writes a function: its blocks, the jumps between them, and its constants and tables.
#include "cc1/opt/passes.h"
#include "cc1/x86/frame.h"
#include "cc1/x86/layout.h"
#include "cc1/x86/print/printer.h"

// These jumps are for the block's last instruction.
static void put_jump(Printer *printer, BlockId from, const char *condition, BlockId target) {
  annotate(printer, machine_at(printer->function, printer->function->blocks[from].last));
  char *to = stpcpy(WRITE(buffer_reserve(printer->out, LONGEST_INSTRUCTION), "\tj"), condition);
  buffer_commit(printer->out,
                WRITE(write_label(printer, WRITE(to, "\t"), LABEL_BLOCK, target), "\n"));
}

static void go_to(Printer *printer, BlockId from, BlockId target, BlockId next) {
  const MachineFunction *function = printer->function;
  if (target == next)
    return;
  if (!is_repeated_tail(function, target) ||
      function->blocks[from].ends_with_frame != function->blocks[target].starts_with_frame) {
    put_jump(printer, from, "mp", target);
    return;
  }
  if (printer->annotator)
    annotate_block(printer->annotator, target);
  each_machine (id, function, target)
    print_instruction(printer, machine_at(function, id));
}

static void print_branch(Printer *printer, BlockId block, ConditionCode code, BlockId next) {
  const MachineFunction *function = printer->function;
  BlockId taken = final_target(function, block, 0), other = final_target(function, block, 1);
  const IrFunction *ir = function->ir;
  bool other_is_likelier = block_at(ir, successor_of(ir, block, 1))->frequency >
                           block_at(ir, successor_of(ir, block, 0))->frequency;
  if (taken == next || (other != next && other_is_likelier)) {
    SWAP(taken, other);
    code = negate_code(code);
  }
  if (code >= CC_E_AND_NP) {
    put_jump(printer, block, "p", code == CC_E_AND_NP ? other : taken);
    code = code == CC_E_AND_NP ? CC_E : CC_NE;
  }
  if (taken != other)
    put_jump(printer, block, condition_names[code], taken);
  go_to(printer, block, other, next);
}

static void print_instead(Printer *printer, const Machine *machine, MachineOpcode opcode) {
  Machine other = machine_of(opcode, IR_VOID, 0, 0, 0);
  other.position = machine->position;
  other.scope = machine->scope;
  print_instruction(printer, &other);
}

// Without optimisation, a jump of the source leaves an instruction for a debugger to stop at.
static void print_jump(Printer *printer, BlockId block, const Machine *jump, BlockId next) {
  BlockId target = final_target(printer->function, block, 0);
  if (target == next && jump->position && !is_optimized(printer->function->ir))
    print_instead(printer, jump, M_NO_OPERATION);
  go_to(printer, block, target, next);
}

static void print_block(Printer *printer, BlockId block, BlockId next) {
  const MachineFunction *function = printer->function;
  if (function->blocks[block].align_log2)
    put_string(printer->out, "\t.p2align 4,,10\n\t.p2align 3\n");
  if (function->blocks[block].is_jumped_to)
    define_label(printer, LABEL_BLOCK, block);
  if (printer->annotator)
    annotate_block(printer->annotator, block);
  each_machine (id, function, block) {
    const Machine *machine = machine_at(function, id);
    if (machine->opcode == M_JUMP)
      print_jump(printer, block, machine, next);
    else if (machine->opcode == M_BRANCH)
      print_branch(printer, block, machine->condition, next);
    else if (machine->opcode == M_RETURN && function->ir->global->is_naked)
      print_instead(printer, machine, M_TRAP);
    else
      print_instruction(printer, machine);
  }
}

static void print_blocks(Printer *printer) {
  const MachineFunction *function = printer->function;
  bool has_frame = false;
  for (uint32_t i = 0; i < function->order.count; i++) {
    BlockId block = function->order.items[i];
    if (function->blocks[block].starts_with_frame != has_frame && describes_frames())
      describe_frame(function, !has_frame, printer->out);
    has_frame = function->blocks[block].ends_with_frame;
    print_block(printer, block, i + 1 < function->order.count ? function->order.items[i + 1] : 0);
  }
}

// A label whose block is gone still has an address, which nothing jumps to.
static void print_label_addresses(Printer *printer) {
  const MachineFunction *function = printer->function;
  const Global *owner = function->ir->global;
  for (Global *label = owner->next_label; label; label = label->next_label)
    label->number = 0;
  if (owner->next_label)
    each_block (block, function->ir)
      if (block_at(function->ir, block)->label)
        block_at(function->ir, block)->label->number =
            function->blocks[block].forwarded_to ? function->blocks[block].forwarded_to : block;
  for (const Global *label = owner->next_label; label; label = label->next_label) {
    put_format(printer->out, "\t.set\t%.*s,", TEXT_ARGUMENTS(label->name));
    put_label(printer, label->number ? LABEL_BLOCK : LABEL_END, label->number);
    put_char(printer->out, '\n');
  }
}

static void print_table(Printer *printer, BlockId block) {
  const Global *owner = printer->function->ir->global;
  const JumpTable *table = terminator_of(printer->function->ir, block)->table;
  put_section(printer->out, &(Global){.name = owner->name}, ".rodata", "a",
              code_options.function_sections);
  put_alignment(printer->out, 2);
  define_label(printer, LABEL_TABLE, block);
  for (uint32_t i = 0; i < table->count; i++) {
    char *to = WRITE(buffer_reserve(printer->out, LONGEST_INSTRUCTION), "\t.long\t");
    to = write_label(printer, to, LABEL_BLOCK,
                     final_target(printer->function, block, table->successors[i]));
    buffer_commit(printer->out,
                  WRITE(write_label(printer, WRITE(to, "-"), LABEL_TABLE, block), "\n"));
  }
}

// The linker merges equal constants in these sections.
static void print_constants(Printer *printer) {
  const IrFunction *ir = printer->function->ir;
  bool *is_printed = printer->constants.count ? PER_VALUE(bool, ir) : NULL;
  unsigned section_size = 0;
  vector_each (value, &printer->constants) {
    if (is_printed[*value])
      continue;
    is_printed[*value] = true;
    unsigned size = MAX(ir_size(type_of_value(ir, *value)), 4);
    if (size != section_size) {
      put_format(printer->out, "\t.section\t.rodata.cst%u,\"aM\",@progbits,%u\n", size, size);
      put_alignment(printer->out, floor_log2(size));
      section_size = size;
    }
    define_label(printer, LABEL_CONSTANT, *value);
    put_data(printer->out, constant_bytes(instruction_at(ir, *value)), size, 4);
  }
}

static void print_startup_entry(Buffer *out, const Global *global, const char *section,
                                unsigned priority) {
  put_format(out, "\t.section\t%s", section);
  if (priority)
    put_format(out, ".%05u", priority);
  put_string(out, ",\"aw\"\n");
  put_alignment(out, 3);
  put_directive(out, ".quad", global->name);
}

static void print_function_start(Printer *printer) {
  const Global *global = printer->function->ir->global;
  Buffer *out = printer->out;
  bool is_set_apart = code_options.level >= 2 && global->is_cold;
  put_section(out, global, is_set_apart ? ".text.unlikely" : ".text", "ax",
              code_options.function_sections);
  bool is_padded = code_options.level >= 2 && !code_options.for_size && !global->is_cold;
  put_alignment(out, MAX(global->align_log2, is_padded ? 4 : 0));
  put_symbol_start(out, global);
  bool is_in_text = !is_set_apart && !has_own_section(global, code_options.function_sections);
  if (annotates_code())
    printer->annotator = start_annotating(printer->function, is_in_text, out);
  if (describes_frames())
    put_string(out, "\t.cfi_startproc\n");
  if (printer->function->frame.cleanup_list)
    start_landing_pad(printer);
  if (code_options.control_flow_protection & PROTECT_BRANCHES && !global->is_naked)
    print_instead(printer, &(Machine){0}, M_END_BRANCH);
}

void print_function(const MachineFunction *function, Buffer *out) {
  Printer printer = {function, out};
  const Global *global = function->ir->global;
  print_function_start(&printer);
  print_blocks(&printer);
  if (function->frame.cleanup_list)
    print_landing_pad(&printer);
  if (printer.annotator)
    finish_annotating(printer.annotator);
  if (global->next_label)
    define_label(&printer, LABEL_END, 0);
  put_string(out, describes_frames() ? "\t.cfi_endproc\n\t.size\t" : "\t.size\t");
  put_text(out, global->name);
  put_string(out, ", .-");
  put_text(out, global->name);
  put_char(out, '\n');

  print_label_addresses(&printer);
  if (function->ir->has_opcode[IR_TABLE_JUMP])
    vector_each (block, &function->order)
      if (terminator_of(function->ir, *block)->opcode == IR_TABLE_JUMP)
        print_table(&printer, *block);
  print_constants(&printer);
  if (function->frame.cleanup_list)
    print_call_table(&printer);
  if (global->is_constructor)
    print_startup_entry(out, global, ".init_array", global->constructor_priority);
  if (global->is_destructor)
    print_startup_entry(out, global, ".fini_array", global->destructor_priority);
}
