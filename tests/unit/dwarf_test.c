// The DWARF line reader, on hand-made bytes and on this program's own tables.
#include "common/base/input.h"
#include "common/dwarf/lines.h"
#include "tests/unit/unit.h"

UNIT_TEST(numbers_are_read_and_the_end_is_noticed) {
  DwarfCursor cursor = dwarf_cursor(TEXT("\xe5\x8e\x26\x7f\x01\x02name"), 0);
  assert_int_equal(dwarf_unsigned(&cursor), 624485);
  assert_int_equal(dwarf_signed(&cursor), -1);
  assert_int_equal(dwarf_fixed(&cursor, 2), 0x201);
  assert_false(cursor.has_failed);
  assert_string_equal(dwarf_string(&cursor), ""); // It has no terminator.
  assert_true(cursor.has_failed);
}

// clang-format off
static int own_line(void) { return __LINE__; }
// clang-format on

UNIT_TEST(a_function_is_found_on_its_line) {
  Text contents;
  ElfFile file;
  assert_true(map_file("/proc/self/exe", &contents));
  assert_int_equal(elf_open(&file, contents), ELF_OK);
  if (!elf_find_section(&file, ".debug_line"))
    skip();
  const ElfSection *text = elf_find_section(&file, ".text");
  DwarfLines *lines = dwarf_read_lines(&file, &permanent_arena);
  SourceLine found;
  assert_true(
      dwarf_find_line(lines, text - file.sections, (uintptr_t)own_line - text->sh_addr, &found));
  assert_int_equal(found.line, own_line());
  assert_true(text_ends_with(text_of(found.path), TEXT("/" __FILE__)));
  assert_false(dwarf_find_line(lines, text - file.sections, 1u << 30, &found));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_are_read_and_the_end_is_noticed),
      cmocka_unit_test(a_function_is_found_on_its_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
