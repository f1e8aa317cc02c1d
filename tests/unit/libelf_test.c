// libelf-lite and section compression, on this program's own file and on archives made here.
#include "common/base/input.h"
#include "common/compression.h"
#include "libelf-lite/archive.h"
#include "libelf-lite/relocation_types.h"
#include "libelf-lite/string_table.h"
#include "libelf-lite/versions.h"
#include "tests/unit/unit.h"

static ElfFile open_self(void) {
  Text contents;
  ElfFile file;
  assert_true(map_file("/proc/self/exe", &contents));
  assert_int_equal(elf_open(&file, contents), ELF_OK);
  return file;
}

UNIT_TEST(symbols_name_their_sections) {
  ElfFile file = open_self();
  ElfSymbols symbols;
  assert_int_equal(elf_read_symbols(&file, SHT_SYMTAB, &symbols), ELF_OK);
  uint32_t section = 0;
  for (uint32_t i = symbols.first_global; i < symbols.count; i++)
    if (string_equal(elf_symbol_name(&symbols, i), "main"))
      section = elf_symbol_section(&symbols, i);
  assert_string_equal(elf_section_name(&file, &file.sections[section]), ".text");
}

UNIT_TEST(needed_versions_carry_their_hashes) {
  ElfFile file = open_self();
  ElfVersions versions;
  assert_int_equal(elf_read_versions(&file, &permanent_arena, &versions), ELF_OK);
  assert_true(versions.needed.count > 0);
  vector_each (version, &versions.needed) {
    assert_int_equal(version->hash, elf_sysv_hash(text_of(version->name)));
    assert_ptr_equal(elf_version(&versions, version->index), version);
  }
}

UNIT_TEST(a_file_cut_short_is_refused) {
  Text whole = open_self().contents;
  ElfFile file;
  for (size_t length = 4; length < whole.length; length += length / 3)
    assert_int_equal(elf_open(&file, (Text){whole.bytes, length}), ELF_TRUNCATED);
  assert_int_equal(elf_open(&file, TEXT("hello")), ELF_NOT_ELF);
}

static void put_member(Buffer *archive, const char *name, Text contents) {
  put_format(archive, "%-48s%-10zu`\n", name, contents.length);
  put_text(archive, contents);
  put_repeated(archive, '\n', contents.length % 2);
}

UNIT_TEST(archives_give_long_names_and_the_index) {
  Buffer bytes = {0};
  put_string(&bytes, ARMAG);
  put_member(&bytes, "/", TEXT("\0\0\0\1\0\0\0\xa0one\0"));
  put_member(&bytes, "//", TEXT("a rather long name/\n"));
  put_member(&bytes, "/0", TEXT("odd"));
  put_member(&bytes, "b.o/", TEXT("even"));
  Archive archive;
  ArchiveMember member;
  assert_int_equal(archive_open(&archive, buffer_text(&bytes)), ELF_OK);
  assert_int_equal(archive_index_member(&archive, 0), archive.first_member);
  assert_string_equal(archive_take_index_name(&archive.index_names).bytes, "one");
  assert_int_equal(archive_read_member(&archive, archive.first_member, &member), ELF_OK);
  assert_true(text_equal(member.name, TEXT("a rather long name")));
  assert_int_equal(archive_read_member(&archive, member.next, &member), ELF_OK);
  assert_true(text_equal(member.name, TEXT("b.o")) && text_equal(member.contents, TEXT("even")));
  assert_int_equal(member.next, bytes.length);
}

UNIT_TEST(string_tables_share_suffixes) {
  StringTable table = {0};
  const char *names[] = {"", ".text", ".rela.text", ".data", ".text", "xt"};
  const uint32_t offsets[] = {0, 6, 1, 12, 6, 9};
  uint32_t handles[COUNT_OF(names)];
  for (size_t i = 0; i < COUNT_OF(names); i++)
    handles[i] = string_table_add(&table, text_of(names[i]));
  string_table_finish(&table);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_int_equal(string_table_offset(&table, handles[i]), offsets[i]);
  assert_int_equal(table.size, sizeof "\0.rela.text\0.data");
}

UNIT_TEST(large_string_tables_keep_every_string) {
  StringTable table = {0};
  for (unsigned i = 0; i < 10000; i++)
    string_table_add(&table, text_of(format_string("%u_with_a_common_ending", i)));
  string_table_finish(&table);
  assert_int_equal(table.size, 1 + 9000 * sizeof "1000_with_a_common_ending");
  char *bytes = allocate(table.size);
  string_table_write(&table, bytes);
  for (unsigned i = 0; i < 10000; i++)
    assert_string_equal(bytes + string_table_offset(&table, i), table.strings.items[i].bytes);
}

UNIT_TEST(relocation_ranges_have_exact_edges) {
  assert_true(relocation_fits(find_relocation_type(R_X86_64_32), UINT32_MAX));
  assert_false(relocation_fits(find_relocation_type(R_X86_64_32), -1));
  assert_true(relocation_fits(find_relocation_type(R_X86_64_32S), INT32_MIN));
  assert_false(relocation_fits(find_relocation_type(R_X86_64_32S), 1ull << 31));
  assert_null(find_relocation_type(200));
}

UNIT_TEST(compressed_sections_come_back) {
  Text original = open_self().section_names;
  for (Compression format = COMPRESSION_ZLIB; format <= COMPRESSION_ZSTD; format++) {
    Buffer stored = {0};
    compress_section(&stored, original, 8, format);
    ElfFile file = {.contents = buffer_text(&stored)};
    Elf64_Shdr section = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_COMPRESSED};
    section.sh_size = stored.length;
    SectionContents contents;
    assert_null(read_section_contents(&file, &section, &permanent_arena, &contents));
    assert_true(text_equal(contents.bytes, original) && contents.alignment == 8);
    section.sh_size -= 5;
    assert_non_null(read_section_contents(&file, &section, &permanent_arena, &contents));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(symbols_name_their_sections),
      cmocka_unit_test(needed_versions_carry_their_hashes),
      cmocka_unit_test(a_file_cut_short_is_refused),
      cmocka_unit_test(archives_give_long_names_and_the_index),
      cmocka_unit_test(string_tables_share_suffixes),
      cmocka_unit_test(large_string_tables_keep_every_string),
      cmocka_unit_test(relocation_ranges_have_exact_edges),
      cmocka_unit_test(compressed_sections_come_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
