// Taking members from archives.
//
// The traditional search sweeps the index from top to bottom, loading each member that defines a
// wanted name, until a sweep loads nothing. Which of two definitions is taken depends on that
// order, so it is kept. But the entries worth visiting wait in a heap, ordered by sweep and then by
// position, so that a long chain of members does not cost a whole sweep for each link.
#include "ld/input/archives.h"

#include "common/base/input.h"
#include "common/base/paths.h"
#include "ld/input/libraries.h"
#include "ld/input/object.h"
#include "ld/input/symbols.h"
#include "ld/reports/reports.h"

#include <errno.h>

static void check(const char *path, ElfError error) {
  if (error)
    fatal("%s: %s", path, elf_error_text(error));
}

static void read_index(InputArchive *input) {
  const Archive *archive = &input->archive;
  input->mentions = NEW_ARRAY(Mention, archive->index_count);
  input->entries = NEW_ARRAY(IndexEntry, archive->index_count);
  Text names = archive->index_names;
  for (uint32_t position = 0; position < archive->index_count; position++) {
    uint64_t offset = archive_index_member(archive, position);
    if (!position || offset != vector_last(&input->members).offset)
      vector_push(&input->members, (IndexedMember){.offset = offset});
    input->entries[position].member = input->members.count - 1;
    input->mentions[position].hashed = hash_symbol_name(archive_take_index_name(&names).bytes);
  }
}

InputArchive *open_archive(FoundFile found) {
  InputArchive *archive = NEW(InputArchive);
  archive->path = found.path;
  archive->is_mapped = found.is_mapped;
  archive->error = archive_open(&archive->archive, found.contents);
  if (!archive->error)
    read_index(archive);
  return archive;
}

// ---- Members ----

static void read_thin_member(const InputArchive *archive, ArchiveMember *member) {
  const char *path = archive_member_path(archive->path, member->name);
  if (!map_file(path, &member->contents))
    fatal("%s: cannot open member %s: %s", archive->path, path, strerror(errno));
  if (member->nested_offset) {
    Archive nested;
    check(path, archive_open(&nested, member->contents));
    check(path, archive_read_member(&nested, member->nested_offset, member));
  }
}

static InputFile *open_read_member(const InputArchive *archive, const ArchiveMember *member) {
  bool is_mapped = archive->is_mapped && !archive->archive.is_thin;
  return open_object((FoundFile){archive->path, member->contents, is_mapped}, member->name);
}

static InputFile *open_member(const InputArchive *archive, uint64_t offset) {
  ArchiveMember member;
  check(archive->path, archive_read_member(&archive->archive, offset, &member));
  if (archive->archive.is_thin)
    read_thin_member(archive, &member);
  return open_read_member(archive, &member);
}

// --exclude-libs names archives with or without their ".a", or ALL.
static bool is_excluded(const Link *link, const InputArchive *archive) {
  const char *name = base_name(archive->path);
  vector_each (excluded, &link->options.excluded_archives)
    if (string_equal(*excluded, "ALL") || string_equal(*excluded, name) ||
        (string_starts_with(name, *excluded) && string_equal(name + strlen(*excluded), ".a")))
      return true;
  return false;
}

static void add_member(Link *link, const InputArchive *archive, InputFile *member) {
  member->is_excluded = is_excluded(link, archive);
  add_object(link, member);
}

void open_members_ahead(InputArchive *archive, const _Atomic bool *is_too_late) {
  for (uint32_t i = archive->members.count; i-- && !*is_too_late && !archive->archive.is_thin;) {
    IndexedMember *indexed = &archive->members.items[i];
    ArchiveMember member;
    if (!indexed->is_loaded && !archive_read_member(&archive->archive, indexed->offset, &member))
      indexed->opened = open_read_member(archive, &member);
  }
}

static InputFile *open_indexed_member(const InputArchive *archive, const IndexedMember *indexed) {
  InputFile *opened = indexed->opened;
  return opened ? opened : open_member(archive, indexed->offset);
}

void load_whole_archive(Link *link, InputArchive *archive) {
  if (archive->is_wholly_loaded)
    return;
  check(archive->path, archive->error);
  archive->is_wholly_loaded = true;
  ArchiveMember member;
  uint32_t next = 0;
  for (uint64_t at = archive->archive.first_member; at < archive->archive.contents.length;
       at = member.next) {
    check(archive->path, archive_read_member(&archive->archive, at, &member));
    bool is_indexed = next < archive->members.count && archive->members.items[next].offset == at;
    IndexedMember *indexed =
        is_indexed ? &archive->members.items[next++] : &(IndexedMember){.offset = at};
    if (!indexed->is_loaded) {
      indexed->is_loaded = true;
      add_member(link, archive, open_indexed_member(archive, indexed));
    }
  }
}

// ---- The index ----

// The hashing measured most names, and that spares reading them again.
static const char *take_name(Text *names, HashedName hashed) {
  if (hashed.has_at_sign || !names->length)
    return archive_take_index_name(names).bytes;
  const char *name = names->bytes;
  *names = text_after(*names, hashed.length + 1);
  return name;
}

static void intern_index(Link *link, InputArchive *input) {
  const Archive *archive = &input->archive;
  check(input->path, input->error);
  if (!archive->has_index && archive->first_member < archive->contents.length)
    fatal("%s: error adding symbols: archive has no index; run ranlib to add one", input->path);
  name_table_reserve(&link->symbols.names, (size_t)symbol_count(link) + archive->index_count);
  Text rest = archive->index_names;
  for (uint32_t start = 0; start < archive->index_count; start += NAMES_PER_BATCH) {
    const char *names[NAMES_PER_BATCH];
    uint32_t count = MIN(archive->index_count - start, NAMES_PER_BATCH);
    for (uint32_t i = 0; i < count; i++)
      names[i] = take_name(&rest, input->mentions[start + i].hashed);
    intern_mentions(link, input->mentions + start, names, count);
  }
}

// ---- The heap of entries to visit ----

// The number of a sweep in the high half, and a position in the index in the low half.
typedef Vector(uint64_t) Agenda;

static void agenda_push(Agenda *agenda, uint64_t visit) {
  uint32_t place = agenda->count;
  vector_push(agenda, visit);
  for (; place && agenda->items[(place - 1) / 2] > visit; place = (place - 1) / 2)
    agenda->items[place] = agenda->items[(place - 1) / 2];
  agenda->items[place] = visit;
}

static uint64_t agenda_pop(Agenda *agenda) {
  uint64_t first = agenda->items[0], moved = vector_pop(agenda);
  uint32_t place = 0;
  for (uint32_t child; (child = 2 * place + 1) < agenda->count; place = child) {
    child += child + 1 < agenda->count && agenda->items[child + 1] < agenda->items[child];
    if (moved <= agenda->items[child])
      break;
    agenda->items[place] = agenda->items[child];
  }
  agenda->items[place] = moved;
  return first;
}

// ---- The search ----

static bool is_in_index(const InputArchive *archive, const Symbol *symbol) {
  return symbol->archive_position < archive->archive.index_count &&
         archive->mentions[symbol->archive_position].symbol == symbol;
}

// Points each symbol at its first entry, and lists the entries that are wanted already.
static void start_search(InputArchive *archive, Agenda *agenda) {
  for (uint32_t position = archive->archive.index_count; position--;) {
    IndexEntry *entry = &archive->entries[position];
    if (archive->members.items[entry->member].is_loaded)
      continue;
    Symbol *symbol = archive->mentions[position].symbol;
    bool has_later = symbol->archive_position > position && is_in_index(archive, symbol);
    entry->next_same = has_later ? symbol->archive_position : 0;
    symbol->archive_position = position;
    if ((symbol->is_wanted && symbol->state == SYMBOL_UNDEFINED) || symbol->state == SYMBOL_COMMON)
      agenda_push(agenda, position);
  }
}

static void schedule_entries(const InputArchive *archive, const Symbol *symbol, uint64_t now,
                             Agenda *agenda) {
  uint32_t position = symbol->archive_position;
  do {
    uint64_t sweep = (now >> 32) + (position <= (uint32_t)now);
    agenda_push(agenda, sweep << 32 | position);
  } while ((position = archive->entries[position].next_same));
}

// A common symbol takes a member only for a definition that initialises it.
static bool initializes(const InputFile *member, const Symbol *symbol) {
  const ElfSymbols *symbols = &member->elf_symbols;
  for (uint32_t i = symbols->first_global; i < symbols->count; i++) {
    const ElfSymbol *entry = &symbols->items[i];
    if (string_equal(elf_symbol_name(symbols, i), symbol->name))
      return entry->st_shndx != SHN_UNDEF && !elf_symbol_is_common(entry) &&
             ELF64_ST_BIND(entry->st_info) == STB_GLOBAL &&
             ELF64_ST_TYPE(entry->st_info) != STT_FUNC;
  }
  return false;
}

static void visit_entry(Link *link, InputArchive *archive, uint32_t position,
                        bool is_looking_back) {
  Symbol *symbol = archive->mentions[position].symbol;
  IndexedMember *indexed = &archive->members.items[archive->entries[position].member];
  bool is_common = symbol->state == SYMBOL_COMMON && !is_looking_back;
  if (indexed->is_loaded || !(is_common || is_still_wanted(link, symbol, is_looking_back)))
    return;
  InputFile *member = open_indexed_member(archive, indexed);
  if (is_common && !initializes(member, symbol))
    return;
  if (is_looking_back)
    warn_of_backward_reference(link, symbol, member);
  indexed->is_loaded = true;
  member->loaded_for = symbol;
  member->loaded_by = symbol->file;
  add_member(link, archive, member);
}

void search_archive(Link *link, InputArchive *archive, bool is_looking_back) {
  if (archive->is_wholly_loaded)
    return;
  if (!archive->is_searched)
    intern_index(link, archive);
  archive->is_searched = true;
  Agenda agenda = {0};
  start_search(archive, &agenda);
  const SymbolVector *wanted = &link->symbols.wanted;
  for (uint32_t seen = wanted->count; agenda.count;) {
    uint64_t now = agenda_pop(&agenda);
    visit_entry(link, archive, (uint32_t)now, is_looking_back);
    for (; seen < wanted->count; seen++)
      if (is_in_index(archive, wanted->items[seen]))
        schedule_entries(archive, wanted->items[seen], now, &agenda);
  }
  vector_free(&agenda);
}
