// Writes the rows of the line table between a function's instructions, and with -fverbose-asm the
// lines themselves.
//
// Without optimisation, every row is a place to stop. Optimised code mixes its statements, so only
// the rows where the lowering marked a statement's start are: there, each variable is as C says.
#include "cc1/debug/annotator.h"
#include "cc1/opt/passes.h"
#include "cc1/x86/print/printer.h"

CodePoint current_point(Annotator *annotator) {
  if (!annotator->is_at_label) {
    char *to = write_code_point(buffer_reserve(annotator->out, LONGEST_CODE_POINT),
                                annotator->ir->global->number, 2 * annotator->label_count++);
    buffer_commit(annotator->out, WRITE(to, ":\n"));
    annotator->is_at_label = true;
  }
  return 2 * (annotator->label_count - 1);
}

// ---- Rows ----

static void put_source_line(Annotator *annotator, Position position) {
  Location location = locate(position);
  const char *file = debug_path(location.file->name);
  put_format(annotator->out, "# %.*s:%u: ", (int)strcspn(file, "\n"), file, location.line);
  put_text(annotator->out, preprocessed_line(position, SIZE_MAX));
  put_char(annotator->out, '\n');
}

static void put_loc(Annotator *annotator, Location row, bool is_statement, bool ends_prologue) {
  char *to = WRITE(buffer_reserve(annotator->out, LONGEST_INSTRUCTION), "\t.loc ");
  to = write_unsigned(WRITE(write_unsigned(to, row.file->debug_number), " "), row.line);
  to = write_unsigned(WRITE(to, " "), row.column);
  if (is_statement != annotator->is_statement)
    to = is_statement ? WRITE(to, " is_stmt 1") : WRITE(to, " is_stmt 0");
  if (ends_prologue)
    to = WRITE(to, " prologue_end");
  buffer_commit(annotator->out, WRITE(to, "\n"));
  annotator->is_statement = is_statement;
}

static void put_row(Annotator *annotator, Position position, Location row, bool is_statement,
                    bool ends_prologue) {
  if (code_options.verbose_assembly && !is_same_line(row, annotator->row))
    put_source_line(annotator, position);
  if (row.file->debug_number) // Files have numbers only under -g.
    put_loc(annotator, row, is_statement, ends_prologue);
  annotator->position = position;
  annotator->row = row;
  annotator->needs_row = false;
  annotator->is_in_prologue &= !ends_prologue;
}

// Only where a program can fault or be in a backtrace is a column worth a row of its own.
static bool may_be_blamed(const Machine *machine) {
  return machine_has(machine, MACHINE_CALLS) || machine->opcode == M_SDIVIDE ||
         machine->opcode == M_UDIVIDE ||
         (machine->registers[BASE] && machine->place.kind == PLACE_REGISTERS &&
          machine->opcode != M_LEA);
}

static uint32_t frame_of(const Annotator *annotator, uint32_t scope) {
  return annotator->scopes[scope].frame;
}

// The prologue, and the storing of the parameters, have positions in the function's heading. In an
// inlined function, that makes them part of the call.
static Position position_of_code(const Annotator *annotator, const Machine *machine) {
  uint32_t frame = frame_of(annotator, machine->scope);
  const SourceFunction *function = annotator->ir->scopes.items[frame].origin;
  return !machine->position || machine->position > function->start ? machine->position
         : frame                                                   ? 0
                                                                   : function->start;
}

static void describe_position(Annotator *annotator, const Machine *machine, Position position) {
  if (position == annotator->position && !annotator->needs_row)
    return;
  Location row = locate(position);
  bool is_plain = !annotator->has_marks;
  bool ends_prologue =
      annotator->is_in_prologue && is_plain && position != annotator->source->start;
  if (annotator->needs_row || ends_prologue || !is_same_line(row, annotator->row) ||
      (annotator->follows_call && is_plain ? annotator->stop : may_be_blamed(machine)))
    put_row(annotator, position, row, is_plain, ends_prologue);
}

// ---- The starts of statements ----

// Of the statements that start at one address, only the last can be shown truly. The calls that
// it is inlined in have not ended, so their statements count too.
static void note_statement(Annotator *annotator, const Machine *mark) {
  uint32_t frame = frame_of(annotator, mark->scope), kept = 0;
  vector_each (start, &annotator->starts) {
    uint32_t outer = frame_of(annotator, start->scope);
    if (!start->is_overtaken && outer != frame && scope_contains(annotator->scopes, outer, frame))
      annotator->starts.items[kept++] = *start;
  }
  annotator->starts.count = kept;
  scratch_push(&annotator->starts, (StatementStart){mark->position, mark->scope});
  show_holdings(annotator, false);
}

static void note_binding(Annotator *annotator, const Machine *machine) {
  uint32_t variable = bind_of(annotator->ir, machine)->bound.variable;
  if (!variable && annotator->has_marks && code_options.debug_level)
    note_statement(annotator, machine);
  uint32_t frame = frame_of(annotator, annotator->ir->variables.items[variable].scope);
  vector_each (start, &annotator->starts)
    start->is_overtaken |= variable && frame_of(annotator, start->scope) == frame;
}

// An instruction that starts a statement is counted as part of it, wherever it came from. But a
// backtrace needs the true frame of a call.
static bool can_start(const Annotator *annotator, const Machine *machine, StatementStart start) {
  uint32_t outer = frame_of(annotator, start.scope), frame = frame_of(annotator, machine->scope);
  if (!machine->position || outer == frame)
    return true;
  return !machine_has(machine, MACHINE_CALLS) && scope_contains(annotator->scopes, outer, frame);
}

// Returns whether the instruction now has its row and its scope.
static bool describe_statements(Annotator *annotator, const Machine *machine) {
  while (annotator->starts.count && !can_start(annotator, machine, vector_last(&annotator->starts)))
    annotator->starts.count--;
  if (!annotator->starts.count)
    return false;
  vector_each (start, &annotator->starts)
    put_row(annotator, start->position, locate(start->position), true, annotator->is_in_prologue);
  enter_code_of_scope(annotator, vector_last(&annotator->starts).scope);
  annotator->starts.count = 0;
  return true;
}

// ---- Following the printer ----

static bool takes_room(const Machine *machine) {
  switch (machine->opcode) {
  case M_BIND:
  case M_DIRECTIVE:
  case M_LOCAL_LABEL:
  case M_UNREACHABLE:
    return false;
  case M_ASM:
  case M_TIED_ASM:
    return machine->implicit->statement->text.length;
  default:
    return true;
  }
}

// A call that copies a struct, say, has no IR_CALL.
static Position find_stop(Annotator *annotator, const Machine *call) {
  const Instruction *next;
  while ((next = instruction_at(annotator->ir, annotator->next_call))->next &&
         next->opcode != IR_CALL)
    annotator->next_call = next->next;
  if (next->opcode != IR_CALL || next->position != call->position)
    return 0;
  Position stop = stop_after_call(annotator->ir, annotator->next_call);
  annotator->next_call = next->next;
  return stop;
}

static void describe_instruction(Annotator *annotator, const Machine *machine) {
  if (!annotator->starts.count)
    show_holdings(annotator, false);
  Position position = position_of_code(annotator, machine);
  if (annotator->follows_call && annotator->stop && position == annotator->position)
    position = annotator->stop;
  if (!describe_statements(annotator, machine) && position) {
    describe_position(annotator, machine, position);
    enter_code_of_scope(annotator, machine->scope);
  }
  annotator->follows_call = machine->opcode == M_CALL;
  if (annotator->follows_call && !annotator->has_marks)
    annotator->stop = find_stop(annotator, machine);
  // A breakpoint on the function goes at the end of its prologue, which every call has to pass.
  annotator->is_in_prologue &= !(annotator->has_marks && machine_has(machine, MACHINE_ENDS));
}

void annotate_instruction(Annotator *annotator, const Machine *machine) {
  bool is_real = takes_room(machine);
  if (is_real)
    describe_instruction(annotator, machine);
  if (annotator->tracker.function)
    track_instruction(&annotator->tracker, machine);
  if (machine->opcode == M_BIND)
    note_binding(annotator, machine);
  // A backtrace looks a caller up by the last byte of its call, when the callee has already run.
  if (machine_has(machine, MACHINE_CALLS))
    show_holdings(annotator, true);
  annotator->is_at_label &= !is_real;
}

// A debugger that steps stops only at the start of a row, and so a jump must land on one.
void annotate_block(Annotator *annotator, BlockId block) {
  const MachineFunction *function = annotator->function;
  bool is_join = function->blocks[block].is_jumped_to;
  annotator->needs_row |= is_join && !annotator->has_marks;
  annotator->starts.count = 0;
  annotator->next_call = block_at(annotator->ir, block)->first;
  if (is_join && annotator->is_in_prologue && annotator->has_marks)
    annotator->is_in_prologue = false;
  if (annotator->tracker.function)
    track_block(&annotator->tracker, block);
}

Annotator *start_annotating(const MachineFunction *function, bool is_in_text, Buffer *out) {
  const IrFunction *ir = function->ir;
  Annotator *annotator = SCRATCH(Annotator, 1);
  SourceFunction *source = (SourceFunction *)ir->scopes.items[0].origin;
  // The assembler remembers is_stmt from the function before, which another thread may be writing.
  *annotator = (Annotator){function,
                           ir,
                           source,
                           out,
                           .is_statement = !code_options.level,
                           .is_in_prologue = true,
                           .has_marks = is_optimized(ir)};
  source->record = NEW(FunctionRecord);
  *source->record = (FunctionRecord){ir->global->number, is_in_text};
  start_scopes(annotator, &source->record->scope);
  start_variables(annotator);
  put_row(annotator, source->start, locate(source->start), true, false);
  return annotator;
}

void finish_annotating(Annotator *annotator) {
  finish_scopes(annotator);
  finish_variables(annotator);
}

Text variable_at(const IrFunction *function, const Place *place) {
  uint32_t variable = place->kind == PLACE_SLOT ? function->slots.items[place->number].variable : 0;
  const Name *name = variable ? source_of(function, variable)->name : NULL;
  return name ? name->text : (Text){0};
}
