// --compare. cpp and as have one right output, so theirs are compared byte for byte; those of cc1
// and ld may differ, and are measured.
#include "driver/compare.h"

#include "common/base/input.h"
#include "common/base/names.h"
#include "common/base/paths.h"
#include "driver/process.h"
#include "driver/programs.h"
#include "driver/summary.h"
#include "libelf-lite/reader.h"

#include <unistd.h>

enum { MOST_ROWS = 20, LONGEST_QUOTE = 160 };

static void compare_lines(Buffer *out, Text ours, Text theirs) {
  Text our_line, their_line;
  size_t number = 0;
  do
    number++;
  while ((take_line(&ours, &our_line) & take_line(&theirs, &their_line)) &&
         text_equal(our_line, their_line));
  put_format(out, "    first difference at line %zu\n      ours: %.*s\n      GNU:  %.*s\n", number,
             (int)MIN(our_line.length, (size_t)LONGEST_QUOTE), our_line.bytes,
             (int)MIN(their_line.length, (size_t)LONGEST_QUOTE), their_line.bytes);
}

static size_t first_difference(Text ours, Text theirs) {
  size_t offset = 0;
  while (offset < MIN(ours.length, theirs.length) && ours.bytes[offset] == theirs.bytes[offset])
    offset++;
  return offset;
}

// A difference in a section moves the ELF header's offsets too, so the sections are tried first.
static void compare_objects(Buffer *out, Text ours, Text theirs) {
  ElfFile our_file, their_file;
  bool are_elf = elf_open(&our_file, ours) == ELF_OK && elf_open(&their_file, theirs) == ELF_OK;
  for (uint32_t i = 0; are_elf && i < MIN(our_file.section_count, their_file.section_count); i++) {
    Text our_bytes = elf_section_bytes(&our_file, &our_file.sections[i]);
    Text their_bytes = elf_section_bytes(&their_file, &their_file.sections[i]);
    if (!text_equal(our_bytes, their_bytes)) {
      put_format(out, "    first difference at offset %#zx of section %s\n",
                 first_difference(our_bytes, their_bytes),
                 elf_section_name(&our_file, &our_file.sections[i]));
      return;
    }
  }
  put_format(out, "    first difference at offset %#zx\n", first_difference(ours, theirs));
}

static void put_row(Buffer *out, const char *name, const char *ours, const char *theirs) {
  put_format(out, "    %-32s %10s %10s\n", name, ours, theirs);
}

static const char *cell(uint64_t amount) {
  return format_string("%lu", amount);
}

static void put_table(Buffer *out, const char *heading, ItemList ours, ItemList theirs) {
  typedef struct {
    const char *cells[2];
  } Row;
  NameTable names = {0};
  Vector(Row) rows = {0};
  const ItemList sides[] = {ours, theirs};
  for (size_t side = 0; side < COUNT_OF(sides); side++)
    vector_each (item, &sides[side]) {
      uint32_t number = name_table_intern(&names, text_of(item->name));
      if (number == rows.count)
        vector_push(&rows, (Row){{"-", "-"}});
      rows.items[number].cells[side] = cell(item->amount);
    }
  put_row(out, heading, "ours", "GNU");
  for (uint32_t i = 0; i < MIN(rows.count, (uint32_t)MOST_ROWS); i++)
    put_row(out, format_string("  %s", names.names.items[i].bytes), rows.items[i].cells[0],
            rows.items[i].cells[1]);
  if (rows.count > MOST_ROWS)
    put_format(out, "      and %u more\n", rows.count - MOST_ROWS);
}

static void compare_results(Buffer *out, Stage stage, Text ours, Text theirs) {
  if (text_equal(ours, theirs)) {
    put_string(out, "    identical\n");
  } else if (stage == STAGE_CPP) {
    compare_lines(out, ours, theirs);
  } else if (stage == STAGE_AS) {
    compare_objects(out, ours, theirs);
  } else if (stage == STAGE_CC1) {
    put_table(out, "instructions", list_functions(ours), list_functions(theirs));
    put_row(out, "lines in all", cell(count_lines(ours)), cell(count_lines(theirs)));
  } else {
    put_table(out, "section sizes", list_sections(ours), list_sections(theirs));
    put_table(out, "symbol sizes", list_symbols(ours, true), list_symbols(theirs, true));
    put_row(out, "bytes in all", cell(ours.length), cell(theirs.length));
  }
}

void put_comparison(Buffer *out, const Step *step, double milliseconds) {
  bool can_reread = step->stage == STAGE_LD || is_ordinary_file(step->input);
  if (!can_reread || !is_ordinary_file(step->output)) {
    put_string(out, "    not compared: its input and output must both be ordinary files\n");
    return;
  }
  Step gnu_step = *step;
  gnu_step.output = make_temporary_file("");
  Program program = gnu_program(step->stage);
  int messages = create_nameless_file(); // Ours has given the warnings already.
  Outcome outcome = run_timed(&program.words, &gnu_step, messages);
  Text complaint;
  if (outcome.status == 0) {
    put_format(out, "    ours took %.1f ms, GNU's %.1f ms\n", milliseconds, outcome.milliseconds);
    compare_results(out, step->stage, read_result(step->output), read_result(gnu_step.output));
  } else if (lseek(messages, 0, SEEK_SET) == 0 && read_descriptor(messages, &complaint)) {
    put_format(out, "    not compared: GNU's failed\n%.*s", TEXT_ARGUMENTS(complaint));
  }
  close(messages);
}
