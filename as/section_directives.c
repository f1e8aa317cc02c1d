// The directives that create sections and move between them.
#include "as/diagnostics.h"
#include "as/directives.h"
#include "as/expression.h"
#include "as/scan.h"

typedef struct {
  Subsection *current, *previous;
} SectionState;

static Subsection *previous;
static Vector(SectionState) stack;

// The type and flags that a section has by its name alone.
typedef struct {
  const char *name;
  enum { EXACT, DOTTED, PREFIX } match; // DOTTED also matches the name, a dot and anything.
  uint32_t type;
  uint64_t flags;
} SpecialSection;

enum { READ_WRITE = SHF_ALLOC | SHF_WRITE, READ_EXECUTE = SHF_ALLOC | SHF_EXECINSTR };

static const SpecialSection special_sections[] = {
    {".text", DOTTED, SHT_PROGBITS, READ_EXECUTE},
    {".rodata", DOTTED, SHT_PROGBITS, SHF_ALLOC},
    {".data", DOTTED, SHT_PROGBITS, READ_WRITE},
    {".bss", DOTTED, SHT_NOBITS, READ_WRITE},
    {".tdata", DOTTED, SHT_PROGBITS, READ_WRITE | SHF_TLS},
    {".tbss", DOTTED, SHT_NOBITS, READ_WRITE | SHF_TLS},
    {".lrodata", DOTTED, SHT_PROGBITS, SHF_ALLOC | SHF_LARGE},
    {".ldata", DOTTED, SHT_PROGBITS, READ_WRITE | SHF_LARGE},
    {".lbss", DOTTED, SHT_NOBITS, READ_WRITE | SHF_LARGE},
    {".rodata1", EXACT, SHT_PROGBITS, SHF_ALLOC},
    {".data1", EXACT, SHT_PROGBITS, READ_WRITE},
    {".init", EXACT, SHT_PROGBITS, READ_EXECUTE},
    {".fini", EXACT, SHT_PROGBITS, READ_EXECUTE},
    {".plt", EXACT, SHT_PROGBITS, READ_EXECUTE},
    {".got", EXACT, SHT_PROGBITS, READ_WRITE},
    {".init_array", DOTTED, SHT_INIT_ARRAY, READ_WRITE},
    {".fini_array", DOTTED, SHT_FINI_ARRAY, READ_WRITE},
    {".preinit_array", DOTTED, SHT_PREINIT_ARRAY, READ_WRITE},
    {".noinit", DOTTED, SHT_NOBITS, READ_WRITE},
    {".persistent", DOTTED, SHT_PROGBITS, READ_WRITE},
    {".gnu.linkonce.b", DOTTED, SHT_NOBITS, READ_WRITE},
    {".gnu.lto_", PREFIX, SHT_PROGBITS, SHF_EXCLUDE},
    {".note.GNU-stack", EXACT, SHT_PROGBITS, 0},
    {".note", PREFIX, SHT_NOTE, 0},
};

static const SpecialSection *find_special_section(Text name) {
  for (size_t i = 0; i < COUNT_OF(special_sections); i++) {
    const SpecialSection *row = &special_sections[i];
    size_t length = strlen(row->name);
    if (text_starts_with(name, text_of(row->name)) &&
        (name.length == length || row->match == PREFIX ||
         (row->match == DOTTED && name.bytes[length] == '.')))
      return row;
  }
  return NULL;
}

// What a .section directive says.
typedef struct {
  SectionKey key;
  uint32_t type;
  uint64_t flags, entry_size;
  bool is_comdat;
} Request;

static bool is_pointer_array(uint32_t type) {
  return type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY;
}

static void complete_from_name(Request *request) {
  Text name = request->key.name;
  const SpecialSection *special = find_special_section(name);
  if (!special)
    return;
  if (!request->type || is_pointer_array(special->type))
    request->type = special->type;
  else if (request->type != special->type && special->type != SHT_NOTE &&
           request->type < SHT_LOPROC)
    warning("setting incorrect section type for %.*s", TEXT_ARGUMENTS(name));

  uint64_t always_allowed = SHF_GROUP | SHF_LINK_ORDER | SHF_MASKOS | SHF_MASKPROC;
  if (name.length > strlen(special->name))
    always_allowed |= SHF_MERGE | SHF_STRINGS;
  if (!(request->flags & ~always_allowed & ~special->flags))
    request->flags |= special->flags;
  else if (special->flags && !request->key.group.length)
    warning("setting incorrect section attributes for %.*s", TEXT_ARGUMENTS(name));
}

static void check_unchanged(const Section *section, const Request *request) {
  const uint64_t compared = READ_WRITE | SHF_EXECINSTR | SHF_MERGE | SHF_STRINGS | SHF_TLS;
  Text name = section->key.name;
  const SpecialSection *special = find_special_section(name);
  uint64_t flags = request->flags | (special ? special->flags : 0);
  void (*complain)(const char *, ...) = special ? warning : error;
  const char *verb = special ? "ignoring changed" : "changed";
  if (request->type && request->type != section->type && !is_pointer_array(section->type))
    complain("%s section type for %.*s", verb, TEXT_ARGUMENTS(name));
  if (request->flags && (flags ^ section->flags) & compared)
    complain("%s section attributes for %.*s", verb, TEXT_ARGUMENTS(name));
  if (request->flags & SHF_MERGE && request->entry_size != section->entry_size)
    error("changed section entity size for %.*s", TEXT_ARGUMENTS(name));
}

static Section *requested_section(Request *request) {
  Section *section = find_section(request->key);
  if (section) {
    if (request->type || request->flags)
      check_unchanged(section, request);
    return section;
  }
  complete_from_name(request);
  section = create_section(request->key, request->type ?: SHT_PROGBITS, request->flags);
  section->entry_size = is_pointer_array(section->type) ? 8 : request->entry_size;
  section->is_comdat = request->is_comdat;
  // A later section of the same name gets its symbol only when a relocation needs it.
  if (symbol_at(symbol_named(section->key.name))->type != STT_SECTION)
    section_symbol(section);
  return section;
}

static void enter(Section *section, int64_t subsection) {
  previous = current;
  current = subsection_of(section, subsection);
}

static Text parse_section_name(void) {
  if (peek() == '"')
    return text_of(parse_c_string());
  const char *start = cursor;
  cursor = after_name(cursor);
  while (!is_statement_end(*cursor) && !is_space(*cursor) && *cursor != ',')
    cursor++;
  if (cursor == start)
    reject("missing name");
  return text_between(start, cursor);
}

static void parse_flags(Request *request) {
  static const char letters[] = "awxMSGToRel";
  static const uint64_t flags[] = {SHF_ALLOC,      SHF_WRITE,   SHF_EXECINSTR, SHF_MERGE,
                                   SHF_STRINGS,    SHF_GROUP,   SHF_TLS,       SHF_LINK_ORDER,
                                   SHF_GNU_RETAIN, SHF_EXCLUDE, SHF_LARGE};
  for (cursor++; *cursor != '"';) {
    const char *letter = *cursor ? strchr(letters, *cursor) : NULL;
    if (is_digit(*cursor)) {
      request->flags |= (uint64_t)parse_wide_number();
      continue;
    }
    if (letter) {
      request->flags |= flags[letter - letters];
    } else if (*cursor == '?') {
      request->key.group = current->section->key.group;
      request->is_comdat = current->section->is_comdat;
    } else {
      reject("bad .section directive: want a,l,w,x,M,S,G,T,o,R,e or a number in string");
    }
    cursor++;
  }
  cursor++;
}

static uint32_t parse_type(void) {
  static const struct {
    const char *name;
    uint32_t type;
  } types[] = {{"progbits", SHT_PROGBITS},
               {"nobits", SHT_NOBITS},
               {"note", SHT_NOTE},
               {"init_array", SHT_INIT_ARRAY},
               {"fini_array", SHT_FINI_ARRAY},
               {"preinit_array", SHT_PREINIT_ARRAY},
               {"unwind", SHT_X86_64_UNWIND}};
  bool is_quoted = *cursor++ == '"';
  if (is_digit(*cursor))
    return (uint32_t)parse_wide_number();
  Text name = scan_word();
  if (is_quoted)
    expect('"');
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (is_word(name, types[i].name))
      return types[i].type;
  warning("unrecognized section type");
  return SHT_NULL;
}

static bool accept_keyword(const char *word) {
  const char *start = cursor;
  if (accept(',') && accept_word(word))
    return true;
  cursor = start;
  return false;
}

// "flags", @type, entry size, linked symbol, group, comdat, unique, number
static void parse_attributes(Request *request) {
  if (peek() != '"')
    reject("expected section flags in quotes");
  parse_flags(request);
  if (peek() == ',' && strchr("@%\"", *after_spaces(cursor + 1) ?: ' ')) {
    cursor = after_spaces(cursor + 1);
    request->type = parse_type();
  }
  if (request->flags & SHF_MERGE && accept(',')) {
    request->entry_size = parse_absolute();
  } else if (request->flags & SHF_MERGE) {
    warning("entity size for SHF_MERGE not specified");
    request->flags &= ~SHF_MERGE;
  }
  if (request->flags & SHF_LINK_ORDER && accept(','))
    request->key.linked_to = parse_section_name();
  if (request->flags & SHF_GROUP && accept(',')) {
    request->key.group = parse_section_name();
    request->is_comdat = accept_keyword("comdat");
  } else if (request->flags & SHF_GROUP) {
    warning("group name for SHF_GROUP not specified");
  }
  request->flags &= ~SHF_GROUP; // The key says that.
  request->key.is_retained = request->flags & SHF_GNU_RETAIN;
  if (accept_keyword("unique")) {
    expect(',');
    request->key.unique = (uint32_t)parse_absolute() + 1l;
  }
}

void directive_section(int pushes) {
  Request request = {.key.name = parse_section_name()};
  int64_t subsection = 0;
  bool has_more = accept(',');
  if (has_more && pushes && is_digit(peek())) {
    subsection = parse_absolute();
    has_more = accept(',');
  }
  if (has_more)
    parse_attributes(&request);
  if (pushes)
    vector_push(&stack, (SectionState){current, previous});
  enter(requested_section(&request), subsection);
}

void directive_standard_section(int which) {
  enter(sections.items[which], at_statement_end() ? 0 : parse_absolute());
}

void directive_subsection(int unused) {
  (void)unused;
  enter(current->section, parse_absolute());
}

void directive_previous(int unused) {
  (void)unused;
  if (previous)
    SWAP(current, previous);
  else
    warning(".previous without corresponding .section; ignored");
}

void directive_popsection(int unused) {
  (void)unused;
  if (!stack.count) {
    warning(".popsection without corresponding .pushsection; ignored");
    return;
  }
  SectionState state = vector_pop(&stack);
  current = state.current;
  previous = state.previous;
}

void directive_struct(int unused) {
  previous = current;
  enter_own_section("*ABS*", SHT_NOBITS, 0)->is_absolute = true;
  directive_origin(unused);
}

void directive_attach_to_group(int unused) {
  (void)unused;
  Text group = lasting_text(parse_section_name());
  if (current->section->key.group.length)
    warning("section already has a group");
  else
    current->section->key.group = group;
}

void directive_ident(int unused) {
  (void)unused;
  Subsection *saved = current;
  Section *comment = enter_own_section(".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS);
  comment->entry_size = 1;
  if (section_is_empty(comment))
    emit_byte(0);
  directive_string(1);
  current = saved;
}

void directive_version(int unused) {
  (void)unused;
  const char *version = parse_c_string();
  size_t size = strlen(version) + 1;
  Subsection *saved = current;
  enter_own_section(".note", SHT_NOTE, 0);
  emit_number(size, 4);
  emit_number(0, 4);
  emit_number(NT_VERSION, 4);
  put_bytes(&current->bytes, version, size);
  emit_alignment(4, 0, 1, 0, 0);
  current = saved;
}
