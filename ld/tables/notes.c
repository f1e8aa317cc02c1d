// The notes that the linker writes: the whole program's properties, its build ID and its package.
#include "ld/reports/reports.h"
#include "ld/tables/tables.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>

// Both owners' names take four bytes, so they need no padding.
static Text make_note(const char owner[static 4], uint32_t type, Text description) {
  Buffer note = {0};
  put_bytes(&note, &(Elf64_Nhdr){4, description.length, type}, sizeof(Elf64_Nhdr));
  put_bytes(&note, owner, 4);
  put_text(&note, description);
  put_repeated(&note, 0, -description.length % 4);
  return buffer_text(&note);
}

// ---- Properties ----

// A property is a set of bits, and the range that its type is in says how sets combine.
typedef enum { COMBINE_UNKNOWN, COMBINE_AND, COMBINE_OR, COMBINE_OR_IF_IN_ALL } Combination;

static const struct {
  uint32_t first, last;
  Combination combination;
} property_ranges[] = {
    // For every processor.
    {0xb0000000, 0xb0007fff, COMBINE_AND},
    {0xb0008000, 0xb000ffff, COMBINE_OR},
    // For x86.
    {0xc0000002, 0xc0007fff, COMBINE_AND},
    {0xc0008000, 0xc000ffff, COMBINE_OR},
    {0xc0010000, 0xc0017fff, COMBINE_OR_IF_IN_ALL},
};

static Combination combination_of(uint32_t type) {
  for (size_t i = 0; i < COUNT_OF(property_ranges); i++)
    if (type >= property_ranges[i].first && type <= property_ranges[i].last)
      return property_ranges[i].combination;
  return COMBINE_UNKNOWN;
}

typedef struct {
  uint32_t type, bits;
  uint32_t file_count;
} Property;

typedef Vector(Property) Properties; // In order of type.

static Property *find_property(Properties *properties, uint32_t type) {
  uint32_t place = 0;
  while (place < properties->count && properties->items[place].type < type)
    place++;
  if (place == properties->count || properties->items[place].type != type) {
    vector_push(properties, (Property){0});
    Property *property = &properties->items[place];
    memmove(property + 1, property, (properties->count - 1 - place) * sizeof *property);
    *property = (Property){.type = type};
  }
  return &properties->items[place];
}

static void read_properties(Text notes, Properties *properties) {
  enum { NOTE_HEAD = sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU, PROPERTY_HEAD = 8 };
  for (uint64_t note = 0, end; note + NOTE_HEAD <= notes.length; note = align_up(end, 8)) {
    end = MIN(note + NOTE_HEAD + load32(notes.bytes + note + 4), notes.length);
    for (uint64_t at = note + NOTE_HEAD, size; at + PROPERTY_HEAD + 4 <= end;
         at += PROPERTY_HEAD + align_up(size, 8)) {
      uint32_t type = load32(notes.bytes + at);
      size = load32(notes.bytes + at + 4);
      if (size == 4 && combination_of(type))
        find_property(properties, type)->bits |= load32(notes.bytes + at + PROPERTY_HEAD);
    }
  }
}

static void report_missing_protection(Link *link, const InputFile *file, Properties *own) {
  uint32_t bits = find_property(own, GNU_PROPERTY_X86_FEATURE_1_AND)->bits;
  if (!(bits & GNU_PROPERTY_X86_FEATURE_1_IBT))
    report_at(link, link->options.cet_report, "%s: missing IBT property", file_name(file));
  if (!(bits & GNU_PROPERTY_X86_FEATURE_1_SHSTK))
    report_at(link, link->options.cet_report, "%s: missing SHSTK property", file_name(file));
}

static Properties combine_properties(Link *link) {
  Properties all = {0}, own = {0};
  for (uint32_t i = 1; i < link->objects.count; i++) {
    own.count = 0;
    read_properties(link->objects.items[i]->properties, &own);
    vector_each (property, &own) {
      Property *sum = find_property(&all, property->type);
      bool narrows = sum->file_count++ && combination_of(sum->type) == COMBINE_AND;
      sum->bits = narrows ? sum->bits & property->bits : sum->bits | property->bits;
    }
    if (link->options.cet_report)
      report_missing_protection(link, link->objects.items[i], &own);
  }
  vector_each (sum, &all)
    if (combination_of(sum->type) != COMBINE_OR && sum->file_count < link->objects.count - 1)
      sum->bits = 0;
  return all;
}

static void build_properties(Link *link) {
  const Options *options = &link->options;
  Properties all = combine_properties(link);
  find_property(&all, GNU_PROPERTY_X86_ISA_1_NEEDED)->bits |= options->needed_isa;
  Property *features = find_property(&all, GNU_PROPERTY_X86_FEATURE_1_AND);
  features->bits |= (options->branch_tracking ? GNU_PROPERTY_X86_FEATURE_1_IBT : 0) |
                    (options->shadow_stack ? GNU_PROPERTY_X86_FEATURE_1_SHSTK : 0);
  link->x86_features = features->bits;
  Buffer list = {0};
  vector_each (property, &all)
    if (property->bits)
      put_bytes(&list, (uint32_t[]){property->type, 4, property->bits, 0}, 4 * sizeof(uint32_t));
  if (list.length)
    set_table(link, TABLE_PROPERTIES,
              make_note(ELF_NOTE_GNU, NT_GNU_PROPERTY_TYPE_0, buffer_text(&list)));
}

// ---- The build ID ----

// The style chooses only the length. The digest is always xxHash's, which is many times faster.
size_t build_id_digest_size(const Options *options) {
  static const struct {
    const char *style;
    size_t size;
  } digests[] = {{"sha1", 20}, {"tree", 20}, {"md5", 16}, {"fast", 16}, {"sha256", 32}};
  for (size_t i = 0; i < COUNT_OF(digests) && options->build_id; i++)
    if (string_equal(options->build_id, digests[i].style))
      return digests[i].size;
  return 0;
}

static void put_hex_bytes(Buffer *id, const char *style) {
  for (const char *next = style + 2; *next;) {
    if (*next == '-' || *next == ':') {
      next++;
    } else if (isxdigit((unsigned char)next[0]) && isxdigit((unsigned char)next[1])) {
      put_char(id, strtol((char[]){next[0], next[1], '\0'}, NULL, 16));
      next += 2;
    } else {
      fatal("invalid --build-id `%s'", style);
    }
  }
}

static void build_build_id(Link *link) {
  enum { UUID_SIZE = 16 };
  const char *style = link->options.build_id;
  Buffer id = {0};
  put_repeated(&id, 0, build_id_digest_size(&link->options));
  if (string_starts_with(style, "0x"))
    put_hex_bytes(&id, style);
  if (string_equal(style, "uuid") && getrandom(buffer_extend(&id, UUID_SIZE), UUID_SIZE, 0) < 0)
    fatal("cannot make a random build ID: %s", strerror(errno));
  if (!id.length)
    fatal("invalid --build-id `%s'; use sha1, md5, uuid, none or 0xDIGITS", style);
  set_table(link, TABLE_BUILD_ID, make_note(ELF_NOTE_GNU, NT_GNU_BUILD_ID, buffer_text(&id)));
}

void build_notes(Link *link) {
  build_properties(link);
  if (link->options.build_id)
    build_build_id(link);
  const char *package = link->options.package_metadata;
  if (package && *package)
    set_table(link, TABLE_PACKAGE,
              make_note("FDO", NT_FDO_PACKAGING_METADATA, (Text){package, strlen(package) + 1}));
}
