// .file and .loc, and the rows that they or -g add to the line table.
#include "as/diagnostics.h"
#include "as/directives.h"
#include "as/expression.h"
#include "as/lines.h"
#include "as/options.h"
#include "as/scan.h"
#include "common/base/names.h"
#include "common/base/paths.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

LineTable line_table;
bool instruction_needs_row;

static LineRow next_row = {.line = 1, .file = 1, .is_statement = true};
static bool describes_source;

enum { MOST_FILES = 1 << 24 };

void start_lines(void) {
  line_table.version = options.dwarf_version ?: 3;
  instruction_needs_row = describes_source = options.describes_source;
}

// $PWD, if it is right, keeps the symbolic links that the user came by.
const char *current_folder(void) {
  static const char *folder;
  if (folder)
    return folder;
  struct stat named, actual;
  folder = getenv("PWD");
  if (!folder || *folder != '/' || stat(folder, &named) != 0 || stat(".", &actual) != 0 ||
      named.st_ino != actual.st_ino || named.st_dev != actual.st_dev)
    folder = getcwd(NULL, 0) ?: ".";
  return folder;
}

// ---- Files ----

// Folder 0 is the one compiled in; only `.file 0` names it.
static uint32_t folder_number(Text folder, const char *compiled_in) {
  static NameTable known;
  static IndexVector numbers;
  if (text_ends_with(folder, TEXT("/")))
    folder.length--;
  if (!folder.length)
    return 0;
  uint32_t index = name_table_find(&known, folder);
  if (index != NO_NAME)
    return numbers.items[index];
  vector_resize(&line_table.folders, MAX(line_table.folders.count, 1));
  uint32_t number = line_table.folders.count;
  if (compiled_in && !line_table.folders.items[0].length) {
    if (text_equal(folder, text_of(compiled_in)) ||
        text_equal(text_of(compiled_in), (Text){folder.bytes, folder.length + 1}))
      number = 0;
    else
      folder_number(text_of(compiled_in), compiled_in);
  }
  name_table_intern(&known, folder);
  vector_push(&numbers, number);
  vector_resize(&line_table.folders, MAX(line_table.folders.count, number + 1));
  line_table.folders.items[number] = folder;
  return number;
}

static LineFile describe_file(const char *folder, const char *path, bool is_first) {
  const char *name = base_name(path);
  Text home = text_between(path, name);
  if (folder && (!is_first || name == path)) {
    home = text_of(folder);
    name = path;
  }
  const char *compiled_in = !is_first ? NULL : folder ?: current_folder();
  return (LineFile){text_of(name), .folder = folder_number(home, compiled_in)};
}

static void set_file(uint64_t number, LineFile file) {
  if (number >= MOST_FILES)
    reject("file number %lu is too big", number);
  vector_resize(&line_table.files, MAX(line_table.files.count, number + 1));
  LineFile *slot = &line_table.files.items[number];
  if (!slot->name.bytes)
    *slot = file;
  else if (!text_equal(text_of(base_name(slot->name.bytes)), text_of(base_name(file.name.bytes))))
    reject("file table slot %lu is already occupied by a different file (%s vs %s)", number,
           slot->name.bytes, file.name.bytes);
}

// A numbered file means that a compiler supplies the lines, and those made for -g must go.
static void stop_describing_source(void) {
  instruction_needs_row = describes_source = false;
  vector_each (section, &line_table.sections) {
    (*section)->has_lines = false;
    for (Subsection *part = (*section)->subsections; part; part = part->next)
      part->lines.count = 0;
  }
  line_table.sections.count = line_table.files.count = 0;
}

// .file "name"   or   .file number "folder" "name" md5 digest
void directive_file(int unused) {
  (void)unused;
  if (peek() == '"') {
    new_unlisted_symbol(text_of(parse_c_string()), SYMBOL_CONSTANT, STT_FILE);
    return;
  }
  int64_t number = parse_absolute();
  if (number < 0)
    reject("file number less than one");
  if (!number)
    line_table.version = 5;
  const char *folder = NULL, *path = parse_c_string();
  if (peek() == '"') {
    folder = path;
    path = parse_c_string();
  }
  if (describes_source)
    stop_describing_source();
  LineFile file = describe_file(folder, path, !number);
  file.has_digest = accept_word("md5");
  if (file.has_digest) {
    Uint128 digest = parse_wide_number();
    memcpy(file.digest, &digest, sizeof digest);
  }
  set_file(number, file);
}

// ---- Rows ----

// A view numbers the rows that share an address. Whether two rows do may be known only after
// layout, if there is nothing but padding between them.
static Value view_of_new_row(void) {
  if (!current->lines.count || next_row.resets_view)
    return constant(0);
  Place last = vector_last(&current->lines).place, here = current_place();
  if (last.offset != here.offset)
    return constant(0);
  if (LIKELY(last.fragment == here.fragment && is_constant(current->last_view)))
    return constant(current->last_view.addend + 1);
  Value next = combine(OPERATOR_ADD, current->last_view, constant(1));
  if (last.fragment == here.fragment)
    return next;
  Value is_same =
      combine(OPERATOR_EQUAL, (Value){.plus = label_at(here)}, (Value){.plus = label_at(last)});
  return combine(OPERATOR_AND, is_same, next);
}

static void add_row(void) {
  Section *section = current->section;
  instruction_needs_row = describes_source;
  if (next_row.line && section->flags & SHF_EXECINSTR) {
    if (!section->has_lines)
      vector_push(&line_table.sections, section);
    section->has_lines = true;
    current->last_view = view_of_new_row();
    LineRow *row = vector_extend(&current->lines);
    *row = next_row;
    row->place = current_place();
    row->starts_fragment = row->place.offset == current->fragment_start;
  } else if (next_row.line && !describes_source) {
    warning("dwarf line number information for %.*s ignored", TEXT_ARGUMENTS(section->key.name));
  }
  next_row.discriminator = 0;
  next_row.starts_block = next_row.ends_prologue = next_row.starts_epilogue = false;
  next_row.resets_view = false;
}

static uint32_t line_file_for(uint32_t source_file) {
  static IndexVector numbers;
  vector_resize(&numbers, MAX(numbers.count, source_file + 1));
  if (!numbers.items[source_file]) {
    numbers.items[source_file] = MAX(line_table.files.count, 1);
    set_file(numbers.items[source_file], describe_file(NULL, source_file_name(source_file), false));
  }
  return numbers.items[source_file];
}

void add_row_for_instruction(void) {
  if (describes_source) {
    static SourceLine last;
    SourceLine where = debugger_line();
    if (where.file == last.file && where.line == last.line)
      return;
    last = where;
    next_row.file = line_file_for(where.file);
    next_row.line = where.line;
  }
  add_row();
}

static uint32_t parse_unsigned_expression(void) {
  uint64_t number = parse_absolute();
  if (number > UINT32_MAX)
    reject("a number in .loc is negative or too large");
  return number;
}

// Nearly always plain digits, and these are the commonest numbers in a file with debug information.
static inline uint32_t parse_unsigned(void) {
  uint32_t number;
  const char *end = after_small_number(cursor + is_space(*cursor), &number);
  if (UNLIKELY(!end || (*end != '\n' && (*end != ' ' || !is_name_character(end[1]))))) {
    end = end ? after_many_spaces(end) : NULL;
    if (!end || !is_statement_end(*end))
      return parse_unsigned_expression();
  }
  cursor = end;
  return number;
}

// `view name` defines the name, `view 0` claims that the view is 0, and `view -0` makes it so.
static SymbolId parse_view(void) {
  if (is_name_start(peek()))
    return symbol_to_define(scan_word());
  next_row.resets_view = *cursor == '-';
  if (parse_absolute())
    reject("numeric view can only be asserted to zero");
  return 0;
}

static void parse_loc_option(Text word) {
  if (is_word(word, "is_stmt")) {
    uint32_t value = parse_unsigned();
    if (value > 1)
      reject("is_stmt value not 0 or 1");
    next_row.is_statement = value;
  } else if (is_word(word, "discriminator")) {
    next_row.discriminator = parse_unsigned();
  } else if (is_word(word, "prologue_end")) {
    next_row.ends_prologue = true;
  } else if (is_word(word, "epilogue_begin")) {
    next_row.starts_epilogue = true;
  } else if (is_word(word, "basic_block")) {
    next_row.starts_block = true;
  } else if (is_word(word, "isa")) {
    uint32_t value = parse_unsigned();
    if (value > UINT8_MAX)
      reject("an isa number above %d is not supported", UINT8_MAX);
    next_row.isa = value;
  } else {
    reject("unknown .loc sub-directive `%.*s'", TEXT_ARGUMENTS(word));
  }
}

// .loc file line column options
void directive_loc(int unused) {
  (void)unused;
  if (instruction_needs_row && !describes_source)
    add_row();
  uint32_t file = parse_unsigned();
  if (describes_source || file >= line_table.files.count ||
      !line_table.files.items[file].name.bytes)
    reject("unassigned file number %u", file);
  next_row.file = file;
  next_row.line = at_statement_end() ? 0 : parse_unsigned();
  if (is_digit(peek()))
    next_row.column = parse_unsigned();
  bool has_view = false;
  SymbolId view = 0;
  while (is_name_start(peek())) {
    Text word = scan_word();
    if (text_equal(word, TEXT("view"))) {
      has_view = true;
      view = parse_view();
    } else {
      parse_loc_option(word);
    }
  }
  line_table.has_loc = instruction_needs_row = true;
  if (has_view)
    add_row();
  if (view)
    assign_symbol(view, current->last_view);
}
