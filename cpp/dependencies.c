// The rule for make that -M and its family write.
#include "cpp/dependencies.h"

#include "common/base/input.h"
#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/paths.h"
#include "cpp/options.h"

#include <stdlib.h>

enum { LINE_WIDTH = 72 };

static StringVector prerequisites;

// DEPENDENCIES_OUTPUT is "FILE" or "FILE TARGET", and acts as -MMD.
static void read_environment(void) {
  const char *value = getenv("DEPENDENCIES_OUTPUT");
  if (!value)
    return;
  Text file = {value, strcspn(value, " ")};
  options.dependencies.scope = DEPEND_ON_USER_HEADERS;
  options.dependencies.append = true;
  options.dependencies.file = options.dependencies.file ?: text_to_string(file);
  if (value[file.length])
    vector_push(&options.dependencies.targets, value + file.length + 1);
}

void settle_dependency_options(void) {
  __auto_type rule = &options.dependencies;
  if (!rule->scope)
    read_environment();
  if (!rule->scope && (rule->file || rule->targets.count || rule->add_phony_rules))
    report_error("error: to generate dependencies you must specify either '-M' or '-MM'");
  if (rule->allow_missing && !rule->replace_output)
    report_error("error: '-MG' may only be used with '-M' or '-MM'");
  if (!rule->scope)
    return;
  const char *input = base_name(options.input);
  bool is_named = !string_equal(options.output, "-");
  if (!rule->file && !rule->replace_output)
    rule->file = with_suffix(is_named ? options.output : input, ".d");
  if (!rule->targets.count)
    vector_push(&rule->targets,
                string_equal(input, "-") ? "-" : quote_for_make(with_suffix(input, ".o")));
}

static const char *without_leading_dots(const char *path) {
  while (path[0] == '.' && path[1] == '/')
    path += 1 + strspn(path + 1, "/");
  return path;
}

void add_dependency(const char *path, bool is_system) {
  if (options.dependencies.scope > (is_system ? DEPEND_ON_USER_HEADERS : DEPEND_ON_NOTHING))
    vector_push(&prerequisites, quote_for_make(without_leading_dots(path)));
}

bool excuse_missing_header(Header *header, bool is_system) {
  bool is_left_out = is_system && options.dependencies.scope == DEPEND_ON_USER_HEADERS;
  if (options.dependencies.allow_missing && !header->times_entered++)
    add_dependency(header->path, is_system);
  return options.dependencies.allow_missing || (is_left_out && options.dependencies.replace_output);
}

// Returns the new column.
static size_t put_word(Buffer *out, const char *word, size_t column) {
  if (column && column + strlen(word) > LINE_WIDTH) {
    put_string(out, " \\\n ");
    column = 1;
  } else if (column) {
    put_char(out, ' ');
    column++;
  }
  put_string(out, word);
  return column + strlen(word);
}

static void put_rule(Buffer *out) {
  if (!prerequisites.count)
    return;
  size_t column = 0;
  vector_each (target, &options.dependencies.targets)
    column = put_word(out, without_leading_dots(*target), column);
  put_char(out, ':');
  column++;
  vector_each (path, &prerequisites)
    column = put_word(out, *path, column);
  put_char(out, '\n');
  for (size_t i = 1; options.dependencies.add_phony_rules && i < prerequisites.count; i++) {
    put_string(out, prerequisites.items[i]);
    put_string(out, ":\n");
  }
}

void write_dependencies(Buffer *output) {
  const char *path = options.dependencies.file;
  if (!options.dependencies.scope)
    return;
  if (!path || string_equal(path, options.output)) {
    put_rule(output);
    return;
  }
  Text earlier = {0};
  if (options.dependencies.append && !string_equal(path, "-") && !read_file(path, &earlier))
    earlier.length = 0;
  Output file = output_open(path, OUTPUT_DATA);
  put_text(&file.buffer, earlier);
  put_rule(&file.buffer);
  output_close(&file);
}
