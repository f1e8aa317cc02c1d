// nm's output formats.
#include "nm/print.h"

#include "common/base/message.h"
#include "common/inspect/batches.h"
#include "common/inspect/columns.h"
#include "common/inspect/demangle.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "common/inspect/thin_members.h"
#include "nm/late_names.h"
#include "nm/options.h"
#include "nm/places.h"

// One object of many has too few names to share among threads. They can wait for those of others,
// unless the rest of the line depends on them.
static bool names_can_wait(const Object *object) {
  return demangles_names && (object->archive_path || options.paths[1]) && !options.unicode &&
         !options.no_versions && options.format != FORMAT_SYSV;
}

static void put_name(Buffer *out, const char *name) {
  size_t start = out->length;
  put_symbol_name(out, name);
  if (options.unicode)
    restyle_unicode(out, start, options.unicode);
}

// ---- Headings ----

static void print_index(const char *path, const Archive *archive) {
  Buffer *out = &listing.buffer;
  put_string(out, "\nArchive index:\n");
  Text names = archive->index_names;
  for (uint32_t i = 0; i < archive->index_count; i++) {
    const char *name = archive_take_index_name(&names).bytes;
    ArchiveMember member;
    ElfError error = archive_read_member(archive, archive_index_member(archive, i), &member);
    if (error) {
      complain_and_fail("%s: %s", path, elf_error_text(error));
      return;
    }
    if (member.nested_offset)
      load_thin_member(path, &member, &(BinaryFile){0});
    else if (archive->is_thin)
      member.name = text_of(archive_member_path(path, member.name));
    put_name(out, name);
    put_string(out, " in ");
    put_text(out, member.name);
    put_char(out, '\n');
    flush_listing_if_large();
  }
}

void print_archive_heading(const char *path, const Archive *archive) {
  if (options.format == FORMAT_BSD && options.paths[1])
    put_format(&listing.buffer, "\n%s:\n", path);
  if (options.archive_index && archive->index_count && options.format != FORMAT_JSON)
    print_index(path, archive);
}

static void put_bracketed_name(Buffer *out, const Object *object) {
  if (object->archive_path) {
    put_string(out, object->archive_path);
    put_char(out, '[');
  }
  put_string(out, object->name);
  put_string(out, object->archive_path ? "]:" : ":");
}

void print_object_heading(const Object *object) {
  Buffer *out = &listing.buffer;
  bool is_wanted = (object->archive_path || options.paths[1]) && !options.file_on_each_line;
  if (options.format == FORMAT_SYSV) {
    put_string(out, options.only_undefined ? "\n\nUndefined symbols from " : "\n\nSymbols from ");
    put_bracketed_name(out, object);
    int more = object->is_link_time ? 0 : 8; // For the values' digits.
    put_format(out,
               "\n\nName                  Value   %*sClass        Type         Size     %*sLine  "
               "Section\n\n",
               more, "", more, "");
  } else if (options.format == FORMAT_POSIX && is_wanted) {
    put_bracketed_name(out, object);
    put_char(out, '\n');
  } else if (options.format == FORMAT_BSD && is_wanted) {
    put_char(out, '\n');
    put_string(out, object->name);
    put_string(out, ":\n");
  }
}

// ---- The parts of a line ----

static void put_file_prefix(Buffer *out, const Object *object) {
  if (options.format == FORMAT_POSIX) {
    put_bracketed_name(out, object);
    put_char(out, ' ');
    return;
  }
  if (object->archive_path) {
    put_string(out, object->archive_path);
    put_char(out, ':');
  }
  put_string(out, object->name);
  put_char(out, ':');
}

static void put_versioned_name(Buffer *out, const Object *object, const Symbol *symbol) {
  size_t start = out->length;
  if (names_can_wait(object) && symbol->name[0] == '_' && symbol->name[1] == 'Z')
    list_name_for_later(symbol->name);
  else
    put_name(out, symbol->name);
  if (options.no_versions) {
    const char *at = out->length > start ? memchr(out->bytes + start, '@', out->length - start) : 0;
    if (at)
      buffer_commit(out, at);
  } else if (symbol->is_dynamic) {
    SymbolVersion version = symbol_version(object, symbol, false);
    if (!version.name || !version.name[0])
      return;
    put_text(out, version.is_hidden || symbol_is_undefined(symbol) ? TEXT("@") : TEXT("@@"));
    put_string(out, version.name);
  }
}

// Blanks as wide as a value. Symbols from gcc -flto belong to no machine yet, and get 32 bits.
static Text no_value(const Object *object) {
  return (Text){"                ", object->is_link_time ? 8 : 16};
}

static void put_value(Buffer *out, const Object *object, uint64_t value) {
  unsigned width = options.format == FORMAT_POSIX ? 0 : no_value(object).length;
  if (options.radix == 16 && width == 16)
    put_address(out, value);
  else if (options.radix == 10 && (int64_t)value < 0)
    put_format(out, "%0*ld", width, (int64_t)value);
  else
    put_number(out, value, options.radix, width, '0');
}

static char letter_of(const Symbol *symbol) {
  char letter = symbol_letter(symbol);
  const char *own = options.ifunc_letters;
  if (letter != 'i' || !own || !own[0])
    return letter;
  return symbol->binding == STB_GLOBAL ? own[0] : own[1] ? own[1] : letter;
}

static const char *type_name(const Symbol *symbol) {
  static const char *const names[] = {
      [STT_NOTYPE] = "NOTYPE",   [STT_OBJECT] = "OBJECT", [STT_FUNC] = "FUNC",
      [STT_SECTION] = "SECTION", [STT_FILE] = "FILE",     [STT_COMMON] = "COMMON",
      [STT_TLS] = "TLS"};
  if (symbol->type < COUNT_OF(names))
    return names[symbol->type];
  return format_string("<%s>: %u",
                       symbol->type >= STT_LOPROC ? "processor specific"
                       : symbol->type >= STT_LOOS ? "OS specific"
                                                  : "unknown",
                       symbol->type);
}

// ---- A line in each format ----

static void put_bsd(Buffer *out, const Object *object, const Symbol *symbol) {
  if (symbol_is_undefined(symbol)) {
    put_text(out, no_value(object));
  } else {
    put_value(out, object,
              options.order == BY_SIZE && !options.sizes ? symbol->size : symbol->value);
    if (options.sizes && symbol->size) {
      put_char(out, ' ');
      put_value(out, object, symbol->size);
    }
  }
  put_bytes(out, (char[]){' ', letter_of(symbol), ' '}, 3);
  put_versioned_name(out, object, symbol);
}

static void put_posix(Buffer *out, const Object *object, const Symbol *symbol) {
  put_versioned_name(out, object, symbol);
  put_bytes(out, (char[]){' ', letter_of(symbol), ' '}, 3);
  if (symbol_is_undefined(symbol)) {
    put_repeated(out, ' ', 8);
    return;
  }
  put_value(out, object, symbol->value);
  put_char(out, ' ');
  if (symbol->size)
    put_value(out, object, symbol->size);
}

static void put_sysv(Buffer *out, const Object *object, const Symbol *symbol) {
  bool is_plain = !symbol->is_synthetic && symbol->type != STT_SECTION;
  size_t start = out->length;
  put_versioned_name(out, object, symbol);
  pad_from(out, start, 20);
  put_char(out, '|');
  if (symbol_is_undefined(symbol))
    put_text(out, no_value(object));
  else
    put_value(out, object, symbol->value);
  put_string(out, "|   ");
  put_char(out, letter_of(symbol));
  put_string(out, "  |");
  put_right_aligned(out, text_of(is_plain ? type_name(symbol) : ""), 18, ' ');
  put_char(out, '|');
  if (symbol->size)
    put_value(out, object, symbol->size);
  else
    put_text(out, no_value(object));
  put_string(out, "|     |");
  put_string(out, is_plain ? symbol->section->name : "");
}

static void put_json(Buffer *out, const Object *object, const Symbol *symbol, const Place *place) {
  json_begin(out, "symbol", object);
  json_symbol_members(out, object, symbol);
  if (place && place->path) {
    json_string(out, "source", place->path);
    json_number(out, "line", place->line);
  }
  json_end(out);
}

static void put_line(Buffer *out, const Object *object, const Symbol *symbol, const Place *place) {
  static void (*const formats[])(Buffer *, const Object *, const Symbol *) = {
      [FORMAT_BSD] = put_bsd,
      [FORMAT_POSIX] = put_posix,
      [FORMAT_SYSV] = put_sysv,
      [FORMAT_NAMES] = put_versioned_name,
  };
  if (options.format == FORMAT_JSON) {
    put_json(out, object, symbol, place);
    return;
  }
  if (options.file_on_each_line && options.format != FORMAT_NAMES)
    put_file_prefix(out, object);
  formats[options.format](out, object, symbol);
  if (place && place->path)
    put_format(out, "\t%s:%u", place->path, place->line);
  put_char(out, '\n');
}

// ---- All the lines ----

typedef struct {
  const Object *object;
  Lineup lineup;
  const Place *places; // Null without -l.
} Job;

static void put_lines(Buffer *out, const void *context, size_t start, size_t end) {
  const Job *job = context;
  for (size_t i = start; i < end; i++) {
    // Sorting has scattered the symbols and their names, so ask for both ahead of time.
    if (i + 16 < end) {
      __builtin_prefetch(lineup_symbol(job->lineup, i + 16));
      __builtin_prefetch(lineup_symbol(job->lineup, i + 8)->name);
    }
    put_line(out, job->object, lineup_symbol(job->lineup, i), job->places ? &job->places[i] : NULL);
  }
}

void print_symbols(Object *object, Lineup lineup) {
  bool has_places = options.line_numbers && !object->is_link_time;
  Job job = {object, lineup, has_places ? find_places(object, lineup) : NULL};
  list_records(lineup.count, demangles_names && !names_can_wait(object), put_lines, &job);
}
