// Writing an archive, with the index of its members' symbols.
#include "ar/save.h"

#include "ar/options.h"
#include "common/inspect/listing.h"
#include "common/inspect/symbols.h"

#include <stdlib.h>
#include <time.h>

// Appends the names that a member defines for others. Returns whether it is an object.
static bool index_member(const Member *member, NewMember *stored, Buffer *names) {
  static Arena arena;
  arena_reset(&arena);
  Object object = {.name = member->name, .arena = &arena};
  SymbolList symbols;
  ElfError error = object_open(&object, member->contents);
  if (!error && !read_link_time_symbols(&object, &symbols))
    error = read_symbols(&object, SHT_SYMTAB, &symbols);
  if (error && error != ELF_NOT_ELF)
    complain("%s: %s; its symbols are not in the index", member->name, elf_error_text(error));
  if (error)
    return false;
  vector_each (symbol, &symbols) {
    if (!symbol_is_undefined(symbol) &&
        (symbol->binding != STB_LOCAL || symbol_is_common(symbol))) {
      put_bytes(names, symbol->name, strlen(symbol->name) + 1);
      stored->symbol_count++;
    }
  }
  return true;
}

static NewArchive describe(const Library *library) {
  Vector(NewMember) members = {0};
  Buffer names = {0};
  bool has_index = false;
  each_member (member, library) {
    if (member->problem)
      fatal("%s: %s", member->name, member->problem);
    vector_push(&members, (NewMember){member->stored});
    if (!options.no_index)
      has_index |= index_member(member, &vector_last(&members), &names);
    release_part(member->file, member->contents);
  }
  return (NewArchive){.members = members.items,
                      .member_count = members.count,
                      .is_thin = library->is_thin,
                      .has_index = has_index,
                      .index_date = options.real_details ? time(NULL) : 0,
                      .index_names = buffer_text(&names)};
}

void save_library(const Library *library) {
  flush_listing();
  NewArchive archive = describe(library);
  // A symbolic link stays, and the archive that it leads to is replaced.
  const char *target = string_equal(library->path, "-") ? NULL : realpath(library->path, NULL);
  Output output = output_open(target ? target : library->path, OUTPUT_PRECIOUS);
  archive_lay_out(&archive, &output.buffer);
  const NewMember *stored = archive.members;
  each_member (member, library) {
    put_bytes(&output.buffer, &stored++->header, sizeof(struct ar_hdr));
    if (!library->is_thin) {
      write_contents(&output, member);
      put_repeated(&output.buffer, '\n', member->contents.length % 2);
    }
    output_flush_blocks(&output, LISTING_BLOCK);
  }
  output_close(&output);
}
