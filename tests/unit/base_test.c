// Tests of common/base.
#include "common/base/buffer.h"
#include "common/base/names.h"
#include "common/base/options.h"
#include "common/base/threads.h"
#include "tests/unit/unit.h"

UNIT_TEST(arena_memory_is_zero_again_after_a_reset) {
  Arena arena = {0};
  for (int round = 0; round < 3; round++) {
    for (size_t size = 1; size < 3 * MIB; size = size * 3 + round) {
      char *bytes = arena_allocate(&arena, size);
      assert_int_equal(bytes[0] | bytes[size / 2] | bytes[size - 1], 0);
      assert_int_equal((uintptr_t)bytes % (size % 16 ? 8 : 16), 0);
      memset(bytes, 0xff, size);
    }
    arena_reset(&arena);
  }
}

UNIT_TEST(vector_keeps_its_items_as_it_grows_past_a_huge_page) {
  IndexVector numbers = {0};
  for (uint32_t i = 0; i < 5000000; i++)
    vector_push(&numbers, i);
  uint32_t misplaced = 0;
  vector_each (number, &numbers)
    misplaced += *number != number - numbers.items;
  assert_int_equal(misplaced, 0);
  vector_free(&numbers);
}

UNIT_TEST(numbers_are_written_in_full) {
  Buffer buffer = {0};
  put_signed(&buffer, INT64_MIN);
  put_char(&buffer, ' ');
  put_unsigned(&buffer, UINT64_MAX);
  put_char(&buffer, ' ');
  put_hex(&buffer, 0xbeef, 6);
  put_uleb128(&buffer, 300);
  put_sleb128(&buffer, -65);
  put_char(&buffer, '\0');
  assert_string_equal(buffer.bytes,
                      "-9223372036854775808 18446744073709551615 00beef\xac\x02\xbf\x7f");
}

UNIT_TEST(names_are_numbered_in_order_of_arrival) {
  NameTable table = {0};
  assert_int_equal(name_table_find(&table, TEXT("n0")), NO_NAME);
  for (unsigned i = 0; i < 2000; i++)
    assert_int_equal(name_table_intern(&table, text_of(format_string("n%u", i % 1000))), i % 1000);
  assert_int_equal(name_table_find(&table, TEXT("n999")), 999);
  assert_int_equal(name_table_find(&table, TEXT("n1000")), NO_NAME);
}

UNIT_TEST(the_nearest_word_is_suggested) {
  Suggestion suggestion = {.word = TEXT("pritnf")};
  suggestion_consider(&suggestion, TEXT("puts"));
  assert_int_equal(suggestion.best.length, 0);
  suggestion_consider(&suggestion, TEXT("sprintf"));
  suggestion_consider(&suggestion, TEXT("printf"));
  assert_true(text_equal(suggestion.best, TEXT("printf")));
}

UNIT_TEST(the_longest_option_name_wins) {
  static const Option table[] = {{"-W", OPTION_JOINED, 1, 0},
                                 {"-Wl,", OPTION_JOINED, 2, 0},
                                 {"-o", OPTION_JOINED_OR_SEPARATE, 3, 0}};
  OptionReader reader = {table, COUNT_OF(table), (char *[]){"-Wl,-s", "-o", "out", "-z", NULL}};
  Argument argument;
  assert_true(next_argument(&reader, &argument));
  assert_int_equal(argument.option->id, 2);
  assert_true(next_argument(&reader, &argument));
  assert_string_equal(argument.value, "out");
  assert_true(next_argument(&reader, &argument));
  assert_true(is_unknown_option(&argument));
  assert_false(next_argument(&reader, &argument));
}

static void add_index(void *total, size_t index) {
  *(_Atomic size_t *)total += index;
}

UNIT_TEST(a_parallel_loop_takes_each_turn_once) {
  _Atomic size_t total = 0;
  parallel_for(1000, true, add_index, &total);
  assert_int_equal(total, 499500);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arena_memory_is_zero_again_after_a_reset),
      cmocka_unit_test(vector_keeps_its_items_as_it_grows_past_a_huge_page),
      cmocka_unit_test(numbers_are_written_in_full),
      cmocka_unit_test(names_are_numbered_in_order_of_arrival),
      cmocka_unit_test(the_nearest_word_is_suggested),
      cmocka_unit_test(the_longest_option_name_wins),
      cmocka_unit_test(a_parallel_loop_takes_each_turn_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
