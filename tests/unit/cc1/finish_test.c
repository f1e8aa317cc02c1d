// Tests of x86/finish.c, on code that the allocator makes too seldom for a C program to ask for it.
#include "cc1/x86/finish.h"
#include "tests/unit/unit.h"

// Finishes a block that compares %rax with %rcx before and after an instruction.
static unsigned comparisons_left_around(Machine between) {
  MachineBlock blocks[ENTRY_BLOCK + 1] = {0};
  MachineFunction function = {.blocks = blocks, .order = {(BlockId[]){ENTRY_BLOCK}, 1, 1}};
  vector_resize(&function.code, 1);
  Machine compare = machine_of(M_COMPARE, IR_I64, 0, RAX, RCX);
  insert_machine(&function, ENTRY_BLOCK, 0, compare);
  insert_machine(&function, ENTRY_BLOCK, 0, between);
  insert_machine(&function, ENTRY_BLOCK, 0, compare);
  finish_instructions(&function, true);
  unsigned count = 0;
  each_machine (id, &function, ENTRY_BLOCK)
    count += machine_at(&function, id)->opcode == M_COMPARE;
  vector_free(&function.code);
  return count;
}

UNIT_TEST(a_repeated_comparison_goes_unless_an_operand_has_changed) {
  assert_int_equal(comparisons_left_around(machine_of(M_MOVE, IR_I64, RDX, RCX, 0)), 1);
  assert_int_equal(comparisons_left_around(machine_of(M_MOVE, IR_I64, RCX, RDX, 0)), 2);
}

UNIT_TEST(an_exchange_changes_its_second_register_too) {
  assert_int_equal(comparisons_left_around(machine_of(M_EXCHANGE, IR_I64, RDX, RDX, RCX)), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_repeated_comparison_goes_unless_an_operand_has_changed),
      cmocka_unit_test(an_exchange_changes_its_second_register_too),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
