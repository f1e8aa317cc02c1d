// objdump -a and -f: what describes the file as a whole.
#include "common/inspect/columns.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "common/inspect/member_details.h"
#include "objdump/flags.h"
#include "objdump/options.h"

void print_archive_header(const Object *object) {
  Buffer *out = &listing.buffer;
  MemberFacts facts = object->member ? archive_member_facts(object->member) : (MemberFacts){0};
  if (command.json && object->member) {
    json_begin(out, "member", object);
    json_number(out, "size", facts.size);
    json_number(out, "date", facts.date);
    json_number(out, "mode", facts.mode);
    json_end(out);
  } else if (!command.json) {
    if (object->member)
      put_member_details(out, &facts);
    put_string(out, object->name);
    put_char(out, '\n');
  }
}

void print_file_header(const Object *object) {
  enum { RELOCATIONS = 1, EXECUTABLE = 2, SYMBOLS = 0x10, DYNAMIC = 0x40, PAGED = 0x100 };
  static const FlagName names[] = {{RELOCATIONS, "HAS_RELOC"}, {EXECUTABLE, "EXEC_P"},
                                   {SYMBOLS, "HAS_SYMS"},      {DYNAMIC, "DYNAMIC"},
                                   {PAGED, "D_PAGED"},         {0}};
  const ElfFile *file = &object->elf;
  bool has_symbols =
      elf_find_section_of_type(file, SHT_SYMTAB) || elf_find_section_of_type(file, SHT_DYNSYM);
  uint32_t flags = (object->has_relocations ? RELOCATIONS : 0) | (has_symbols ? SYMBOLS : 0) |
                   (file->header->e_type == ET_EXEC ? EXECUTABLE : 0) |
                   (file->header->e_type == ET_DYN ? DYNAMIC : 0) |
                   (file->segment_count ? PAGED : 0);
  Buffer *out = &listing.buffer;
  if (command.json) {
    json_begin(out, "header", object);
    json_string(out, "format", OBJECT_FORMAT);
    json_flags(out, flags, names);
    json_address(out, "entry", file->header->e_entry);
    json_end(out);
    return;
  }
  put_string(out, "architecture: i386:x86-64, flags 0x");
  put_hex(out, flags, 8);
  put_string(out, ":\n");
  put_flags(out, flags, names);
  put_string(out, "\nstart address 0x");
  put_address(out, file->header->e_entry);
  put_char(out, '\n');
}
