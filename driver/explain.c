// --explain: what each stage made.
#include "driver/explain.h"

#include "common/base/input.h"
#include "common/base/names.h"
#include "common/base/paths.h"
#include "driver/process.h"
#include "driver/programs.h"
#include "driver/summary.h"

#include <unistd.h>

enum { MOST_NAMED = 12 };

// What the objects made in this run define and need. Those needed and not defined are traced.
static NameTable defined_names, needed_names;

static const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

static void put_items(Buffer *out, const char *heading, ItemList items, const char *unit) {
  if (!items.count)
    return;
  put_format(out, "    %s:", heading);
  for (size_t i = 0; i < MIN(items.count, (size_t)MOST_NAMED); i++) {
    put_format(out, "%s %s", i ? "," : "", items.items[i].name);
    if (unit)
      put_format(out, " (%lu %s%s)", items.items[i].amount, unit, plural(items.items[i].amount));
  }
  if (items.count > MOST_NAMED)
    put_format(out, " and %u more", items.count - MOST_NAMED);
  put_char(out, '\n');
}

static void explain_preprocessed(Buffer *out, Text text) {
  ItemList headers = list_headers(text), direct = {0};
  size_t lines = count_lines(text);
  put_format(out, "%zu line%s, from %u header%s\n", lines, plural(lines), headers.count,
             plural(headers.count));
  vector_each (header, &headers)
    if (header->amount)
      vector_push(&direct, *header);
  put_items(out, "included directly", direct, NULL);
}

static void explain_assembly(Buffer *out, Text text) {
  ItemList functions = list_functions(text);
  size_t lines = count_lines(text);
  put_format(out, "%zu line%s, %u function%s\n", lines, plural(lines), functions.count,
             plural(functions.count));
  put_items(out, "functions", functions, "instruction");
}

static void explain_object(Buffer *out, Text object) {
  ItemList defined = list_symbols(object, true), needed = list_symbols(object, false);
  put_format(out, "%zu bytes\n", object.length);
  put_items(out, "sections", list_sections(object), "byte");
  put_items(out, "defines", defined, NULL);
  put_items(out, "needs", needed, NULL);
  vector_each (symbol, &defined)
    name_table_intern(&defined_names, text_of(symbol->name));
  vector_each (symbol, &needed)
    name_table_intern(&needed_names, text_of(symbol->name));
}

// Links once more, to nowhere, asking ld for lines of the form "FILE: definition of NAME".
static Text trace_needed_names(const Step *link) {
  Step trace = {.stage = STAGE_LD, .output = "/dev/null"};
  push_all(&trace.options, &link->options);
  vector_each (name, &needed_names.names)
    if (name_table_find(&defined_names, *name) == NO_NAME)
      vector_push(&trace.options, format_string("--trace-symbol=%s", name->bytes));
  Text lines = TEXT("");
  if (trace.options.count == link->options.count)
    return lines;
  int capture = create_nameless_file();
  run_timed(&stage_program(STAGE_LD)->words, &trace, capture);
  lseek(capture, 0, SEEK_SET);
  read_descriptor(capture, &lines);
  close(capture);
  return lines;
}

static void explain_link(Buffer *out, const Step *step, Text program) {
  const Text mark = TEXT(": definition of ");
  put_format(out, "%zu bytes\n", program.length);
  NameTable explained = {0};
  Text trace = trace_needed_names(step);
  for (Text line; take_line(&trace, &line);) {
    const char *found = memmem(line.bytes, line.length, mark.bytes, mark.length);
    if (!found)
      continue;
    const char *colon = memmem(line.bytes, found - line.bytes, ": ", 2);
    Text name = text_between(found + mark.length, line.bytes + line.length);
    Text file = text_between(colon ? colon + 2 : line.bytes, found);
    uint32_t known = explained.names.count;
    if (name_table_intern(&explained, name) == known)
      put_format(out, "    %.*s comes from %.*s\n", TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(file));
  }
}

void put_explanation(Buffer *out, const Step *step, double milliseconds) {
  put_format(out, "    took %.1f ms", milliseconds);
  if (!is_ordinary_file(step->output)) {
    put_char(out, '\n');
    return;
  }
  put_format(out, " and made %s: ", step->output);
  Text result = read_result(step->output);
  if (step->stage == STAGE_CPP)
    explain_preprocessed(out, result);
  else if (step->stage == STAGE_CC1)
    explain_assembly(out, result);
  else if (step->stage == STAGE_AS)
    explain_object(out, result);
  else
    explain_link(out, step, result);
}
