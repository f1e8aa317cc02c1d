// From IR to assembly: the one road that every level takes.
#include "cc1/x86/generate.h"

#include "cc1/code_options.h"
#include "cc1/opt/passes.h"
#include "cc1/timing.h"
#include "cc1/x86/allocate/allocate.h"
#include "cc1/x86/finish.h"
#include "cc1/x86/frame.h"
#include "cc1/x86/layout.h"
#include "cc1/x86/print/print.h"
#include "cc1/x86/select/select.h"

// The two large vectors keep their memory from one function to the next.
static _Thread_local MachineFunction current;

static MachineFunction *start_machine_function(IrFunction *ir, IndexVector order, bool optimizes) {
  current = (MachineFunction){ir,
                              current.code,
                              current.virtuals,
                              PER_BLOCK(MachineBlock, ir),
                              order,
                              .allocatable = GENERAL_REGISTERS | VECTOR_REGISTERS,
                              .uses_vex = has_feature(ir->features, FEATURE_AVX)};
  current.code.count = current.virtuals.count = 0;
  vector_resize(&current.code, 1);
  vector_resize(&current.virtuals, FIRST_VIRTUAL);
  current.frame.uses_frame_pointer = !optimizes || code_options.keeps_frame_pointer;
  choose_frame_shape(&current);
  return &current;
}

void generate_function(IrFunction *function, Buffer *out) {
  prepare_for_selection(function);
  bool optimizes = is_optimized(function);
  LoopForest forest, *loops = optimizes ? &forest : NULL;
  IndexVector order = remove_unreachable_blocks(function);
  uint32_t block_count = function->blocks.count;
  if (optimizes || function->has_opcode[IR_PHI])
    split_critical_edges(function, !optimizes);
  if (optimizes) {
    forest = find_loops(function);
    estimate_frequencies(function, loops);
  }
  if (function->blocks.count != block_count)
    order = reverse_postorder(function);

  MachineFunction *machine = start_machine_function(function, order, optimizes);
  select_instructions(machine, loops);
  reserve_frame_registers(machine);
  end_phase("selection");

  // After a longjmp, only the frame can be trusted to hold a value that did not change.
  if (!optimizes || function->calls_returns_twice || !allocate_by_priority(machine))
    allocate_quickly(machine);
  end_phase("allocation");

  finish_instructions(machine, optimizes);
  build_frame(machine, optimizes ? &loops->dominators : NULL);
  lay_out_blocks(machine, loops);
  end_phase("frame and layout");

  print_function(machine, out);
  arena_reset(&scratch_arena);
  end_phase("printing");
}
