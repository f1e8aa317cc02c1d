// Lowers statements to blocks and branches.
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"
#include "cc1/options.h"

// Where `break` or `continue` goes.
typedef struct {
  BlockId block;
  const Guard *guard;
} Exit;

static Exit break_exit, continue_exit;

// ---- Scopes ----

// Each way out of a scope has its own copy of the cleanups, so the code can grow as a square.
enum { MOST_GUARDS_LEFT = 500 * 1000 };

void leave_guards(const Guard *target) {
  for (const Guard *guard = lowered.guard; guard; guard = guard->outer) {
    while (target && target->depth > guard->depth)
      target = target->outer;
    if (guard == target)
      break;
    if (++lowered.guards_left > MOST_GUARDS_LEFT)
      fatal_at(builder.position,
               "the ways out of this function's scopes run more than the limit of %d cleanups",
               MOST_GUARDS_LEFT);
    unlist_cleanup(guard);
    if (guard->cleanup)
      lower_effects(guard->cleanup);
    if (guard->saved_stack && !guard->keeps_stack)
      build_restore_stack(&builder, build_load(&builder, IR_POINTER, guard->saved_stack,
                                               (Access){.align_log2 = 3}));
  }
}

// Both addresses are kept in slots, since a computed goto may seem to bypass the declaration.
static void allocate_variable_array(Declaration *array, Guard *guard) {
  const Access pointer = {.align_log2 = 3};
  guard->saved_stack = new_slot(builder.function, 8, 3);
  build_store(&builder, guard->saved_stack, build_query(&builder, IR_SAVE_STACK), pointer);
  Value size = lower_scalar(make_size_of(array->type, array->position));
  build_store(&builder, array->address,
              build_alloca(&builder, size, floor_log2(MAX(declared_alignment(array), 16))),
              pointer);
}

static void start_variable(Declaration *variable, Guard *guard) {
  builder.position = variable->position;
  if (variable->type->has_variable_size)
    allocate_variable_array(variable, guard);
  if (variable->initializer)
    initialize(variable);
  else if (variable->is_register && variable->details)
    read_named_register(variable);
  else if (language.starting_value)
    fill_variable(variable, language.starting_value == START_ZEROED ? 0 : 0xfe);
}

static void lower_declaration(Stmt *stmt) {
  Declaration *declaration = stmt->declaration;
  bool is_variable = declaration->kind == DECLARED_VARIABLE;
  bool is_automatic = is_variable && !declaration->is_static;
  if (stmt->expression || (is_automatic && declaration->initializer))
    start_statement_at(stmt->position);
  if (stmt->expression)
    lower_effects(stmt->expression);
  if (is_variable)
    (is_automatic ? allocate_variable : define_variable)(declaration);
  record_declaration(declaration);
  if (is_automatic)
    start_variable(declaration, stmt->guard);
  if (stmt->guard)
    list_cleanup(lowered.guard = stmt->guard);
}

// Returns the value of the last statement if it is asked to.
static Operand lower_block(Stmt *block, Type *value_type) {
  Guard *outer = lowered.guard;
  uint32_t outer_scope = builder.scope;
  Operand value = {0};
  record_scope(block);
  for (Stmt *stmt = block->body; stmt; stmt = stmt->next) {
    if (stmt->next || !value_type) {
      lower_statement(stmt);
    } else {
      start_statement_at(stmt->position);
      value = snapshot(lower(stmt->expression), value_type);
    }
  }
  if (lowered.guard != outer && builder.block) {
    builder.position = block->end;
    leave_guards(outer);
  }
  lowered.guard = outer;
  builder.scope = outer_scope;
  return value;
}

Operand lower_statement_expression(Expr *expr) {
  return lower_block(expr->block, is_void(expr->type) ? NULL : expr->type);
}

// ---- Jumps ----

static BlockId block_of(Label *label) {
  return label->block ? label->block : (label->block = new_block());
}

static void start_label(BlockId block) {
  go_on_in(block);
  if (lowered.guard)
    relist_cleanups();
}

static void jump_out(Exit exit) {
  Position position = builder.position;
  leave_guards(exit.guard);
  builder.position = position;
  build_jump(&builder, exit.block);
}

void jump_to_label(Label *label) {
  jump_out((Exit){block_of(label), label->guard});
}

static void lower_computed_goto(Stmt *stmt) {
  if (!lowered.dispatch) {
    lowered.dispatch = new_block();
    lowered.dispatch_slot = new_slot(builder.function, 8, 3);
  }
  build_store(&builder, lowered.dispatch_slot, lower_scalar(stmt->expression),
              (Access){.align_log2 = 3});
  build_jump(&builder, lowered.dispatch);
}

void finish_computed_gotos(void) {
  IndexVector landings = {0};
  for (Label *label = lowered.body->labels; label; label = label->next) {
    if (!label->is_addressed)
      continue;
    if (!block_at(builder.function, block_of(label))->last) { // It is in code that was folded away.
      go_on_in(label->block);
      build_stop(&builder, IR_UNREACHABLE);
    }
    BlockId landing = new_block();
    block_at(builder.function, landing)->label = global_for_label(label);
    builder.position = label->position;
    go_on_in(landing);
    build_jump(&builder, block_of(label));
    vector_push_in(&tree_arena, &landings, landing);
  }
  if (!lowered.dispatch)
    return;
  go_on_in(lowered.dispatch);
  build_indirect_jump(
      &builder, build_load(&builder, IR_POINTER, lowered.dispatch_slot, (Access){.align_log2 = 3}),
      landings.items, landings.count);
}

// ---- Selection ----

static bool runs_once(const Stmt *stmt) {
  return stmt->kind == STMT_DO && is_constant(stmt->expression) &&
         !is_nonzero_constant(stmt->expression);
}

// Such a list is what a macro for logging or checking leaves when it is switched off.
static bool does_nothing(const Stmt *list) {
  for (const Stmt *stmt = list; stmt; stmt = stmt->next)
    if (stmt->kind == STMT_BLOCK || runs_once(stmt)
            ? !does_nothing(stmt->body)
            : stmt->kind != STMT_EMPTY &&
                  (stmt->kind != STMT_EXPRESSION || stmt->expression->has_effects))
      return false;
  return true;
}

static bool is_idle_test(const Stmt *stmt) {
  return !stmt->expression->has_effects && does_nothing(stmt->body) &&
         does_nothing(stmt->otherwise);
}

// A chain of else-ifs is a loop, with one block after them all.
static void lower_if(Stmt *stmt) {
  BlockId done = new_block();
  // A debugger stops at a label that a failed test leads straight to.
  Position label = stmt->next && stmt->next->kind == STMT_LABEL ? stmt->next->position : 0;
  for (; stmt && stmt->kind == STMT_IF; stmt = stmt->otherwise) {
    if (is_idle_test(stmt))
      continue;
    BlockId then = new_block(), otherwise = stmt->otherwise || label ? new_block() : done;
    start_statement_at(stmt->expression_start);
    lower_branch(stmt->expression, then, otherwise, EXPECT_NOTHING);
    go_on_in(then);
    lower_statement(stmt->body);
    if (otherwise == done)
      continue;
    go_on_to(done);
    go_on_in(otherwise);
    builder.position = label;
    if (!stmt->otherwise)
      build_jump(&builder, done);
  }
  if (stmt)
    lower_statement(stmt);
  go_on_in(done);
}

static bool is_switch_label(const Stmt *stmt) {
  return stmt && (stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT);
}

// Labels in a row share a block.
static BlockId block_of_case(Stmt *label) {
  Stmt *last = label;
  while (!last->block && is_switch_label(last->next))
    last = last->next;
  BlockId block = last->block ? last->block : new_block();
  for (; label != last; label = label->next)
    label->block = block;
  return last->block = block;
}

// The back end's switch stops at 64 bits.
static void compare_with_each_case(const Cases *cases, Value value, BlockId otherwise) {
  vector_each (each, &cases->sorted) {
    Value least = lower_scalar((*each)->expression);
    Value span = build_binary(&builder, IR_SUBTRACT, lower_scalar((*each)->last_value), least);
    Value is_inside = build_compare(&builder, IF_BELOW_OR_EQUAL,
                                    build_binary(&builder, IR_SUBTRACT, value, least), span);
    BlockId next = new_block();
    build_branch(&builder, is_inside, block_of_case(*each), next, EXPECT_NOTHING);
    go_on_in(next);
  }
  build_jump(&builder, otherwise);
}

static void choose_case(const Cases *cases, Value value, BlockId otherwise) {
  IrType type = type_of(value);
  CaseTarget *targets = ARENA_ARRAY(&tree_arena, CaseTarget, cases->sorted.count);
  for (uint32_t index = 0; index < cases->sorted.count; index++) {
    Stmt *label = cases->sorted.items[index];
    targets[index] =
        (CaseTarget){(int64_t)integer_constant(type, label->expression->constant.bits).bits,
                     (int64_t)integer_constant(type, label->last_value->constant.bits).bits,
                     block_of_case(label)};
  }
  build_switch(&builder, value, targets, cases->sorted.count, otherwise);
}

static void lower_switch(Stmt *stmt) {
  Value value = lower_scalar(stmt->expression);
  Exit outer = break_exit;
  break_exit = (Exit){new_block(), lowered.guard};
  BlockId otherwise =
      stmt->cases->fallback ? block_of_case(stmt->cases->fallback) : break_exit.block;
  builder.position = stmt->position;
  (type_of(value) == IR_I128 ? compare_with_each_case : choose_case)(stmt->cases, value, otherwise);
  lower_statement(stmt->body);
  go_on_in(break_exit.block);
  break_exit = outer;
}

// ---- Loops ----

static void lower_loop_body(Stmt *body, BlockId on_break, BlockId on_continue) {
  Exit outer_break = break_exit, outer_continue = continue_exit;
  break_exit = (Exit){on_break, lowered.guard};
  continue_exit = (Exit){on_continue, lowered.guard};
  lower_statement(body);
  break_exit = outer_break;
  continue_exit = outer_continue;
}

static void go_on_in_if_used(BlockId block) {
  if (block_at(builder.function, block)->predecessors.count)
    go_on_in(block);
}

static void lower_loop_test(Expr *condition, BlockId body, BlockId done) {
  if (!is_constant(condition))
    start_statement_at(position_of_result(condition));
  lower_branch(condition, body, done, EXPECT_NOTHING);
}

static void lower_while_or_for(Stmt *loop) {
  BlockId test = new_block(), body = new_block(), done = new_block();
  BlockId step = new_block();
  // A breakpoint on the loop's line is at this jump, and so stops once, not at each test.
  bool is_tested = loop->expression && !is_constant(loop->expression);
  if (is_tested)
    build_jump(&builder, test);
  go_on_in(test);
  if (loop->expression)
    lower_loop_test(loop->expression, body, done);
  go_on_in(body);
  lower_loop_body(loop->body, done, step);
  go_on_in_if_used(step);
  if (loop->step) {
    start_statement_at(loop->step->position);
    lower_effects(loop->step);
  }
  builder.position = is_tested ? first_position_in(test) : position_of_repetition(loop->body);
  build_jump(&builder, test);
  go_on_in(done);
}

// Macros make `do ... while (0)` common, and most of its blocks would be empty.
static void lower_do(Stmt *loop) {
  BlockId done = new_block();
  if (runs_once(loop)) {
    lower_loop_body(loop->body, done, done);
    go_on_in_if_used(done);
    return;
  }
  BlockId body = new_block(), test = new_block();
  go_on_in(body);
  lower_loop_body(loop->body, done, test);
  go_on_in(test);
  lower_loop_test(loop->expression, body, done);
  go_on_in(done);
}

// The others run no code of their own, or mark the places to stop themselves.
static bool is_simple_statement(StmtKind kind) {
  return kind == STMT_EXPRESSION || kind == STMT_SWITCH || kind >= STMT_GOTO;
}

void lower_statement(Stmt *stmt) {
  builder.position = stmt->position;
  if (is_simple_statement(stmt->kind))
    start_statement_at(stmt->position);
  switch (stmt->kind) {
  case STMT_EMPTY ... STMT_FALLTHROUGH:
    break;
  case STMT_EXPRESSION:
    lower_effects(stmt->expression);
    break;
  case STMT_DECLARATION:
    lower_declaration(stmt);
    break;
  case STMT_BLOCK:
    lower_block(stmt, NULL);
    break;
  case STMT_IF:
    lower_if(stmt);
    break;
  case STMT_WHILE:
  case STMT_FOR:
    lower_while_or_for(stmt);
    break;
  case STMT_DO:
    lower_do(stmt);
    break;
  case STMT_SWITCH:
    lower_switch(stmt);
    break;
  case STMT_CASE ... STMT_DEFAULT:
    if (!is_switch_label(stmt->next) || stmt->next->block != stmt->block)
      start_label(stmt->block);
    break;
  case STMT_LABEL:
    start_label(block_of(stmt->label));
    break;
  case STMT_GOTO:
    jump_to_label(stmt->label);
    break;
  case STMT_COMPUTED_GOTO:
    lower_computed_goto(stmt);
    break;
  case STMT_BREAK ... STMT_CONTINUE:
    jump_out(stmt->kind == STMT_BREAK ? break_exit : continue_exit);
    break;
  case STMT_RETURN:
    lower_return(stmt->expression);
    break;
  case STMT_ASM:
    lower_asm(stmt);
    break;
  }
}
