// The listing that -a asks for: each source line beside its address and bytes, and the symbols.
#include "as/listing.h"

#include "as/expression.h"
#include "as/macro_text.h"
#include "as/options.h"
#include "as/scan.h"
#include "common/base/input.h"
#include "common/base/output.h"

enum { BYTES_PER_LINE = 4, MOST_LINES_OF_BYTES = 5, LONGEST_SOURCE = 99, HEADER_LINES = 4 };

typedef struct {
  Text text;
  uint32_t number;
  unsigned depth; // Of macro expansion.
  Place start, end;
  bool is_hidden, starts_page;
  const char *title, *subtitle;
} Line;

// A source being read. An expansion has no text here, only the number of the line that began it.
typedef struct {
  Text unread;
  uint32_t lines_read;
  bool is_line_listed; // Already, because another source began in the middle of it.
} ListedSource;

static Vector(Line) lines;
static Vector(ListedSource) sources; // By depth.
static Text pushed_file;
static Vector(SourceLine) definitions; // By symbol.
static Line next_line = {.title = "", .subtitle = ""};
static const char *first_path;
static int hiding;
static bool is_skipping_lines;
static unsigned page_height = 60;

void list_file(const char *path, Text contents) {
  if (!options.listing.is_wanted)
    return;
  accept_source_text(&contents);
  first_path = first_path ?: path;
  pushed_file = (Text){text_to_string(contents), contents.length};
}

static Text take_file_line(ListedSource *file) {
  const char *start = file->unread.bytes, *limit = start + file->unread.length;
  const char *end = memchr(start, '\n', file->unread.length) ?: limit;
  file->unread = text_between(end + (end < limit), limit);
  file->lines_read++;
  return text_between(start, end - (end > start && end[-1] == '\r'));
}

static Text expansion_line(void) {
  const char *start = statement_start;
  Text line = squeeze_spaces(text_between(start, find_statement_end(start)));
  return text_of(format_string("%s%s", is_space(*start) ? " " : "", line.bytes));
}

// Bytes belong to the last line that is shown, and to the section that it ends in.
static void account_for_bytes(void) {
  static const Subsection *last_subsection;
  static Place last_place;
  Line *line = &vector_last(&lines);
  if (last_subsection == current || (!last_subsection && current->section->number == 0)) {
    if (!last_subsection)
      last_place = (Place){current->first_fragment, 0};
    bool is_empty = !memcmp(&line->start, &line->end, sizeof(Place));
    if (is_empty)
      line->start = last_place;
    if (is_empty || !memcmp(&line->end, &last_place, sizeof(Place)))
      line->end = current_place();
  }
  last_subsection = current;
  last_place = current_place();
}

static void add_line(Text text, uint32_t number) {
  next_line.text = text;
  next_line.number = number;
  next_line.depth = source_is_transient ? expansion_depth() : 0;
  next_line.is_hidden = hiding > 0 || (is_skipping_lines && options.listing.omits_false_conditions);
  vector_push(&lines, next_line);
  next_line.starts_page = false;
}

void list_line(void) {
  ListedSource *source = &sources.items[source_depth()];
  if (source_is_transient) {
    if (options.listing.has_expansions)
      add_line(expansion_line(), source->lines_read);
  } else if (!source->is_line_listed) {
    Text text = take_file_line(source);
    add_line(text, source->lines_read);
  }
  source->is_line_listed = false;
  if (lines.count)
    account_for_bytes();
}

void list_source_start(void) {
  unsigned depth = source_depth();
  vector_resize(&sources, MAX(sources.count, depth + 2));
  ListedSource *outer = &sources.items[depth];
  if (depth && !source_is_transient && cursor[-1] != '\n') {
    list_line();
    outer->is_line_listed = true;
  }
  outer[1] = (ListedSource){pushed_file, .lines_read = pushed_file.bytes ? 0 : outer->lines_read};
  pushed_file = (Text){0};
}

void list_source_end(void) {
  if (cursor < source_end)
    return;
  if (sources.items[source_depth()].unread.length) // The last line has no line end.
    list_line();
  else if (lines.count)
    account_for_bytes();
}

void list_definition(SymbolId id) {
  if (!options.listing.is_wanted)
    return;
  vector_resize(&definitions, MAX(definitions.count, id + 1));
  definitions.items[id] = debugger_line();
}

void list_skipping(bool is_skipping) {
  is_skipping_lines = is_skipping;
}

void directive_listing(int directive) {
  if (directive == LISTING_TITLE || directive == LISTING_SUBTITLE) {
    const char *text = peek() == '"' ? parse_c_string() : text_to_string(take_rest_of_statement());
    *(directive == LISTING_TITLE ? &next_line.title : &next_line.subtitle) = text;
  } else if (directive == LISTING_PAGE_SIZE) {
    page_height = parse_absolute();
    parse_optional_absolute(0);
  }
  next_line.starts_page |= directive == LISTING_EJECT;
  hiding += (directive == LISTING_OFF) - (directive == LISTING_ON);
}

// ---- Printing ----

typedef struct {
  Output output;
  unsigned page, lines_on_page;
  const Line *line;
} Printer;

static void start_line(Printer *printer, bool starts_page) {
  output_flush_if_large(&printer->output);
  bool is_full = printer->lines_on_page >= page_height;
  if (page_height && !options.listing.omits_pages && (is_full || starts_page || !printer->page)) {
    put_format(&printer->output.buffer, "%sGAS LISTING %s \t\t\tpage %u\n%s\n%s\n",
               printer->page ? "\f" : "", first_path, printer->page + 1, printer->line->title,
               printer->line->subtitle);
    printer->page++;
    printer->lines_on_page = HEADER_LINES - 1;
  }
  printer->lines_on_page++;
}

static void put_code(Buffer *out, const Section *section, uint64_t from, uint64_t to) {
  for (uint64_t at = from; at < MIN(to, from + BYTES_PER_LINE); at++)
    put_format(out, "%02X", section->contents ? (uint8_t)section->contents[at] : 0);
}

static void print_line(Printer *printer, const Line *line) {
  Buffer *out = &printer->output.buffer;
  const Section *section = section_of_fragment(line->start.fragment);
  uint64_t from = address_of(line->start), to = address_of(line->end);
  printer->line = line;
  start_line(printer, line->starts_page);
  put_format(out, "% 4d ", (int)line->number);
  if (from < to) {
    put_format(out, "%04lx ", from);
    put_code(out, section, from, to);
  }
  put_repeated(out, ' ',
               from < to ? 2 * (BYTES_PER_LINE - MIN(to - from, BYTES_PER_LINE)) + 1 : 13);
  put_char(out, '\t');
  put_repeated(out, '>', line->depth);
  put_string(out, line->depth ? " " : "");
  put_bytes(out, line->text.bytes, MIN(line->text.length, LONGEST_SOURCE));
  put_char(out, '\n');
  for (unsigned row = 1; row < MOST_LINES_OF_BYTES && (from += BYTES_PER_LINE) < to; row++) {
    start_line(printer, false);
    put_format(out, "% 4d      ", (int)line->number);
    put_code(out, section, from, to);
    put_string(out, to - from >= BYTES_PER_LINE ? " \n" : "\n");
  }
}

static void print_symbol(Printer *printer, SymbolId id) {
  const Symbol *symbol = symbol_at(id);
  Buffer *out = &printer->output.buffer;
  SourceLine where = id < definitions.count ? definitions.items[id] : (SourceLine){0};
  start_line(printer, false);
  const char *section = symbol->kind == SYMBOL_COMMON ? "*COM*" : "*ABS*";
  if (symbol->kind == SYMBOL_LABEL)
    section = text_to_string(section_of_fragment(symbol->fragment)->key.name);
  if (where.line)
    put_format(out, "%20s:%-5u  %s", source_file_name(where.file), where.line, section);
  else
    put_format(out, "%33s", section);
  put_format(out, ":%016lx %.*s\n", symbol_address(symbol), TEXT_ARGUMENTS(symbol_name(symbol)));
}

static void print_symbols(Printer *printer, bool wants_undefined) {
  const char *kind = wants_undefined ? "UNDEFINED" : "DEFINED";
  bool has_any = false;
  for (SymbolId id = 1; id < all_symbols.count; id++) {
    const Symbol *symbol = symbol_at(id);
    bool is_defined = symbol->kind == SYMBOL_LABEL || symbol->kind == SYMBOL_CONSTANT ||
                      symbol->kind == SYMBOL_COMMON;
    if (symbol->is_temporary || symbol->type == STT_SECTION ||
        (wants_undefined ? symbol->kind != SYMBOL_UNDEFINED : !is_defined))
      continue;
    if (!has_any) {
      start_line(printer, !wants_undefined);
      put_format(&printer->output.buffer, "%s SYMBOLS\n", kind);
    }
    has_any = true;
    if (wants_undefined)
      put_format(&printer->output.buffer, "%.*s\n", TEXT_ARGUMENTS(symbol_name(symbol)));
    else
      print_symbol(printer, id);
  }
  if (!has_any) {
    start_line(printer, !wants_undefined);
    put_format(&printer->output.buffer, "NO %s SYMBOLS\n", kind);
  }
}

void print_listing(void) {
  Printer printer = {output_open(options.listing.path ?: "-", OUTPUT_DATA), .line = &next_line};
  vector_each (line, &lines)
    if (options.listing.has_assembly && !line->is_hidden)
      print_line(&printer, line);
  if (options.listing.has_symbols) {
    print_symbols(&printer, false);
    put_char(&printer.output.buffer, '\n');
    print_symbols(&printer, true);
  }
  output_close(&printer.output);
}
