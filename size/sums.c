// size -B and -G: a line of sums for each object.
#include "size/sums.h"

#include "common/inspect/columns.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "size/fields.h"
#include "size/options.h"

enum { SUM_TEXT, SUM_DATA, SUM_BSS, SUM_ALL, SUM_COUNT };

static uint64_t total_sums[SUM_COUNT];

// A null object stands for the totals.
static void put_sums(Buffer *out, const uint64_t *sums, const Object *object) {
  if (options.json) {
    static const char *const keys[] = {"text", "data", "bss", "total"};
    json_begin(out, object ? "sums" : "totals", object);
    for (unsigned i = 0; i < SUM_COUNT; i++)
      json_number(out, keys[i], sums[i]);
    json_end(out);
    return;
  }
  bool is_gnu = options.format == FORMAT_GNU;
  for (unsigned i = 0; i < (is_gnu ? SUM_COUNT : SUM_ALL); i++) {
    put_size(out, sums[i], is_gnu ? 10 : 7);
    put_char(out, is_gnu ? ' ' : '\t');
  }
  if (!is_gnu) {
    put_number(out, sums[SUM_ALL], options.radix == 8 ? 8 : 10, 7, ' ');
    put_char(out, '\t');
    put_number(out, sums[SUM_ALL], 16, 7, ' ');
    put_char(out, '\t');
  }
  put_short_text(out, text_of(object ? object->name : "(TOTALS)"));
  if (object && object->archive_path)
    put_archive_note(out, object);
  put_char(out, '\n');
}

static void put_heading_once(Buffer *out) {
  static bool has_heading;
  if (has_heading || options.json)
    return;
  has_heading = true;
  if (options.format == FORMAT_GNU) {
    put_string(out, "      text       data        bss      total filename\n");
  } else {
    put_string(out, "   text\t   data\t    bss\t    ");
    put_string(out, options.radix == 8 ? "oct\t    hex\tfilename\n" : "dec\t    hex\tfilename\n");
  }
}

void print_sums(Object *object) {
  uint32_t text_flags = SECTION_CODE | (options.format == FORMAT_GNU ? 0 : SECTION_READ_ONLY);
  uint64_t sums[SUM_COUNT] = {[SUM_BSS] = common_size(object)};
  vector_each (section, &object->sections) {
    uint32_t flags = (*section)->flags;
    unsigned kind = flags & text_flags ? SUM_TEXT : flags & SECTION_CONTENTS ? SUM_DATA : SUM_BSS;
    sums[kind] += flags & SECTION_ALLOCATED ? (*section)->size : 0;
  }
  sums[SUM_ALL] = sums[SUM_TEXT] + sums[SUM_DATA] + sums[SUM_BSS];
  for (unsigned i = 0; i < SUM_COUNT; i++)
    total_sums[i] += sums[i];
  put_heading_once(&listing.buffer);
  put_sums(&listing.buffer, sums, object);
}

void print_total_sums(void) {
  put_sums(&listing.buffer, total_sums, NULL);
}
