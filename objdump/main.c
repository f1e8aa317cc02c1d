// objdump: shows what is in an object file.
#include "common/base/input.h"
#include "common/base/message.h"
#include "libelf-lite/archive.h"
#include "objdump/disassemble.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

static DisassemblyOptions options = DEFAULT_DISASSEMBLY_OPTIONS;
static bool is_binary;

enum { ONE_SYMBOL = 256, NO_BYTES, NO_ADDRESSES, START, STOP, JUMPS };

static void parse_options(int argc, char **argv) {
  static const struct option table[] = {{"disassemble", optional_argument, NULL, ONE_SYMBOL},
                                        {"no-show-raw-insn", no_argument, NULL, NO_BYTES},
                                        {"no-addresses", no_argument, NULL, NO_ADDRESSES},
                                        {"start-address", required_argument, NULL, START},
                                        {"stop-address", required_argument, NULL, STOP},
                                        {"visualize-jumps", no_argument, NULL, JUMPS},
                                        {0}};
  for (int option; (option = getopt_long(argc, argv, "dDrwzM:m:b:j:", table, NULL)) != -1;) {
    options.takes_all_sections |= option == 'D';
    options.shows_relocations |= option == 'r';
    options.is_wide |= option == 'w';
    options.shows_zeros |= option == 'z';
    options.hides_bytes |= option == NO_BYTES;
    options.hides_addresses |= option == NO_ADDRESSES;
    options.visualizes_jumps |= option == JUMPS;
    is_binary |= option == 'b';
    if (option == 'j')
      vector_push(&options.only_sections, optarg);
    else if (option == ONE_SYMBOL)
      options.only_symbol = optarg;
    else if (option == START || option == STOP)
      *(option == START ? &options.start_address : &options.stop_address) =
          strtoull(optarg, NULL, 0);
    else if (option == '?' || (option == 'M' && !set_disassembler_options(&options, optarg)) ||
             (option == 'm' && !set_disassembler_machine(&options, optarg)))
      fatal("bad option");
  }
}

static void dump_object(Output *output, Text name, Text contents) {
  ElfFile file;
  ElfError error = is_binary ? ELF_OK : elf_open(&file, contents);
  if (!error)
    put_format(&output->buffer, "\n%.*s:     file format %s\n\n", TEXT_ARGUMENTS(name),
               is_binary ? "binary" : "elf64-x86-64");
  if (is_binary)
    disassemble_binary(output, contents, &options);
  else if (error || (error = disassemble_elf(output, &file, &options)))
    report_error("%.*s: %s", TEXT_ARGUMENTS(name), elf_error_text(error));
}

int main(int argc, char **argv) {
  program_name = "objdump";
  parse_options(argc, argv);
  Output output = output_open("-", OUTPUT_DATA);
  for (char **path = argv + optind; *path; path++) {
    Text contents;
    Archive archive;
    ArchiveMember member;
    if (!map_file(*path, &contents)) {
      report_error("%s: %s", *path, strerror(errno));
    } else if (is_binary || !is_archive(contents) || archive_open(&archive, contents)) {
      dump_object(&output, text_of(*path), contents);
    } else {
      put_format(&output.buffer, "In archive %s:\n", *path);
      for (uint64_t at = archive.first_member;
           at < contents.length && !archive_read_member(&archive, at, &member); at = member.next)
        dump_object(&output, member.name, member.contents);
    }
  }
  output_close(&output);
  exit_program(error_count != 0);
}
