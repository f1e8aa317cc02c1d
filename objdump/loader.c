// objdump -p: what the kernel and the dynamic loader read. Segments, dynamic entries and versions.
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "objdump/dump.h"
#include "objdump/options.h"

typedef struct {
  uint64_t number;
  const char *name;
  bool takes_string;
} Named;

// What no row names is shown as its number.
static Named look_up(const Named *table, size_t count, uint64_t number) {
  for (size_t i = 0; i < count; i++)
    if (table[i].number == number)
      return table[i];
  return (Named){number, format_string("%#lx", number)};
}

// ---- Segments ----

enum { SEGMENT_SIMPLE_FRAMES = 0x6474e554 };

static const Named segment_types[] = {
    {PT_NULL, "NULL"},       {PT_LOAD, "LOAD"},       {PT_DYNAMIC, "DYNAMIC"},
    {PT_INTERP, "INTERP"},   {PT_NOTE, "NOTE"},       {PT_SHLIB, "SHLIB"},
    {PT_PHDR, "PHDR"},       {PT_TLS, "TLS"},         {PT_GNU_EH_FRAME, "EH_FRAME"},
    {PT_GNU_STACK, "STACK"}, {PT_GNU_RELRO, "RELRO"}, {SEGMENT_SIMPLE_FRAMES, "SFRAME"},
};

static void put_segment(Buffer *out, const Object *object, const ElfSegment *segment) {
  const char *type = look_up(segment_types, COUNT_OF(segment_types), segment->p_type).name;
  uint32_t flags = segment->p_flags, other_flags = flags & ~(PF_R | PF_W | PF_X);
  char access[] = {flags & PF_R ? 'r' : '-', flags & PF_W ? 'w' : '-', flags & PF_X ? 'x' : '-', 0};
  if (command.json) {
    json_begin(out, "segment", object);
    json_string(out, "type", type);
    json_number(out, "offset", segment->p_offset);
    json_address(out, "address", segment->p_vaddr);
    json_address(out, "load_address", segment->p_paddr);
    json_number(out, "file_size", segment->p_filesz);
    json_number(out, "size", segment->p_memsz);
    json_number(out, "alignment", segment->p_align);
    json_string(out, "access", access);
    json_end(out);
    return;
  }
  put_format(out, "%8s off    0x%016lx vaddr 0x%016lx paddr 0x%016lx align 2**%u\n", type,
             segment->p_offset, segment->p_vaddr, segment->p_paddr,
             segment->p_align > 1 ? floor_log2(segment->p_align - 1) + 1 : 0);
  put_format(out, "         filesz 0x%016lx memsz 0x%016lx flags %s", segment->p_filesz,
             segment->p_memsz, access);
  if (other_flags)
    put_format(out, " %x", other_flags);
  put_char(out, '\n');
}

// ---- The dynamic section ----

#define NUMBER(name) \
  { DT_##name, #name, false }
#define STRING(name) \
  { DT_##name, #name, true }

static const Named dynamic_tags[] = {
    STRING(NEEDED),
    STRING(SONAME),
    STRING(RPATH),
    STRING(RUNPATH),
    STRING(AUXILIARY),
    STRING(FILTER),
    STRING(CONFIG),
    STRING(AUDIT),
    STRING(DEPAUDIT),
    NUMBER(PLTRELSZ),
    NUMBER(PLTGOT),
    NUMBER(HASH),
    NUMBER(STRTAB),
    NUMBER(SYMTAB),
    NUMBER(RELA),
    NUMBER(RELASZ),
    NUMBER(RELAENT),
    NUMBER(STRSZ),
    NUMBER(SYMENT),
    NUMBER(INIT),
    NUMBER(FINI),
    NUMBER(SYMBOLIC),
    NUMBER(REL),
    NUMBER(RELSZ),
    NUMBER(RELENT),
    NUMBER(RELR),
    NUMBER(RELRSZ),
    NUMBER(RELRENT),
    NUMBER(PLTREL),
    NUMBER(DEBUG),
    NUMBER(TEXTREL),
    NUMBER(JMPREL),
    NUMBER(BIND_NOW),
    NUMBER(INIT_ARRAY),
    NUMBER(FINI_ARRAY),
    NUMBER(INIT_ARRAYSZ),
    NUMBER(FINI_ARRAYSZ),
    NUMBER(FLAGS),
    NUMBER(FLAGS_1),
    NUMBER(PREINIT_ARRAY),
    NUMBER(PREINIT_ARRAYSZ),
    NUMBER(CHECKSUM),
    NUMBER(PLTPADSZ),
    NUMBER(PLTPAD),
    NUMBER(MOVEENT),
    NUMBER(MOVESZ),
    NUMBER(MOVETAB),
    NUMBER(POSFLAG_1),
    NUMBER(SYMINSZ),
    NUMBER(SYMINENT),
    NUMBER(SYMINFO),
    NUMBER(RELACOUNT),
    NUMBER(RELCOUNT),
    NUMBER(VERSYM),
    NUMBER(VERDEF),
    NUMBER(VERDEFNUM),
    NUMBER(VERNEED),
    NUMBER(VERNEEDNUM),
    NUMBER(GNU_HASH),
};

static void put_dynamic_entry(Buffer *out, const Object *object, const ElfDynamic *entry,
                              Text strings) {
  Named tag = look_up(dynamic_tags, COUNT_OF(dynamic_tags), entry->d_tag);
  const char *value = tag.takes_string ? elf_string(strings, entry->d_un.d_val)
                                       : format_string("0x%016lx", entry->d_un.d_val);
  if (!command.json) {
    put_format(out, "  %-20s %s\n", tag.name, value);
    return;
  }
  json_begin(out, "dynamic", object);
  json_string(out, "tag", tag.name);
  json_string(out, "value", value);
  json_end(out);
}

// ---- Versions ----

static void put_json_version(Buffer *out, const Object *object, const ElfVersion *version) {
  json_begin(out, "version", object);
  json_string(out, "name", version->name);
  json_number(out, "index", version->index);
  json_string(out, "needed_from", version->file);
  json_end(out);
}

static void put_defined_version(Buffer *out, const ElfVersion *version) {
  put_format(out, "%u 0x%02x 0x%08x %s\n", version->index, version->flags, version->hash,
             version->name);
  vector_each (parent, &version->parents)
    put_format(out, "%s%s ", parent == version->parents.items ? "\t" : "", *parent);
  put_repeated(out, '\n', version->parents.count != 0);
}

static void put_versions(Buffer *out, const Object *object) {
  const ElfVersions *versions = &object->versions;
  if (command.json) {
    vector_each (version, &versions->defined)
      put_json_version(out, object, version);
    vector_each (version, &versions->needed)
      put_json_version(out, object, version);
    return;
  }
  put_string(out, versions->defined.count ? "\nVersion definitions:\n" : "");
  vector_each (version, &versions->defined)
    put_defined_version(out, version);
  put_string(out, versions->needed.count ? "\nVersion References:\n" : "");
  vector_each (version, &versions->needed) {
    if (version == versions->needed.items || version->file != version[-1].file)
      put_format(out, "  required from %s:\n", version->file);
    put_format(out, "    0x%08x 0x%02x %02u %s\n", version->hash, version->flags, version->index,
               version->name);
  }
}

void print_private_headers(Object *object) {
  Buffer *out = &listing.buffer;
  const ElfFile *file = &object->elf;
  if (file->segment_count && !command.json)
    put_string(out, "\nProgram Header:\n");
  for (uint32_t i = 0; i < file->segment_count; i++)
    put_segment(out, object, &file->segments[i]);

  ElfDynamicEntries entries = elf_dynamic_entries(file);
  if (entries.items && !command.json)
    put_string(out, "\nDynamic Section:\n");
  for (size_t i = 0; i < entries.count; i++)
    put_dynamic_entry(out, object, &entries.items[i], entries.strings);

  ElfError error = elf_read_versions(file, object->arena, &object->versions);
  if (error)
    complain_and_fail("%s: %s", object->name, elf_error_text(error));
  else
    put_versions(out, object);
}
