// ar -M. Each line is a command and its words; "*" and ";" start comments, and "+" joins lines.
#include "ar/script.h"

#include "ar/edit.h"
#include "ar/extract.h"
#include "ar/names.h"
#include "ar/options.h"
#include "ar/save.h"
#include "ar/show.h"
#include "common/base/input.h"
#include "common/base/paths.h"
#include "common/inspect/listing.h"

#include <errno.h>
#include <strings.h>

// The members of one name, in the archive's order, linked through `namesake`.
typedef struct {
  Member *first, *last;
} Namesakes;

static Library *current;
static NameTable member_names;
static Vector(Namesakes) members_by_name;

static Namesakes *namesakes_of(const char *name) {
  uint32_t number = name_table_intern(&member_names, text_of(name));
  vector_resize(&members_by_name, member_names.names.count);
  return &members_by_name.items[number];
}

static void index_at_front(Member *member) {
  Namesakes *namesakes = namesakes_of(member->name);
  if (!namesakes->first)
    namesakes->last = member;
  member->namesake = namesakes->first;
  namesakes->first = member;
}

static void index_members_after(const Member *old_last) {
  for (Member *member = old_last->next; member != &current->end; member = member->next) {
    Namesakes *namesakes = namesakes_of(member->name);
    *(namesakes->first ? &namesakes->last->namesake : &namesakes->first) = member;
    namesakes->last = member;
    member->namesake = NULL;
  }
}

static void make_current(Library *library) {
  current = library;
  member_names = (NameTable){0};
  members_by_name.count = 0;
  index_members_after(&library->end);
}

static Library *load(const char *path) {
  BinaryFile *file = NEW(BinaryFile);
  if (!open_binary_file(file, path))
    fatal("%s: %s", path, strerror(errno));
  Library *library = read_library(path, file);
  stop_if_errors();
  if (library->is_thin)
    each_member (member, library)
      member->stored = member_from_text(base_name(member->name), member->contents)->stored;
  library->is_thin = false;
  return library;
}

static void create(char **words) {
  make_current(new_library(words[0], false));
}

static void create_thin(char **words) {
  make_current(new_library(words[0], true));
}

static void open_existing(char **words) {
  make_current(load(words[0]));
}

// As with GNU ar, new members go in front of those that are there.
static void add_modules(char **words) {
  Member *after = &current->end;
  for (; *words; words++, after = after->next)
    insert_member(current, member_from_file(current, *words), after);
  for (; after != &current->end; after = after->previous)
    index_at_front(after);
}

static void add_copy(const Library *source, const Member *member) {
  (void)source;
  insert_member(current, arena_copy(&permanent_arena, member, sizeof *member), &current->end);
  index_at_front(current->end.next);
}

static void add_library(char **words) {
  if (current->is_thin) {
    const Member *old_last = current->end.previous;
    add_files(current, (char *[]){words[0], NULL}, false);
    index_members_after(old_last);
  } else {
    act_on_members(load(words[0]), words + 1, add_copy);
  }
}

static Member *require_member(const char *name) {
  Member *member = namesakes_of(name)->first;
  if (!member)
    fatal("can't find module file %s", name);
  return member;
}

static void remove_first_of_name(Member *member) {
  namesakes_of(member->name)->first = member->namesake;
  remove_member(current, member);
}

static void delete_modules(char **words) {
  for (; *words; words++)
    remove_first_of_name(require_member(*words));
}

static void replace_modules(char **words) {
  for (; *words; words++) {
    Member *old = require_member(*words), *member = member_from_file(current, *words);
    insert_member(current, member, old);
    remove_first_of_name(old);
    index_at_front(member);
  }
}

static void extract_modules(char **words) {
  for (; *words; words++)
    extract_member(current, require_member(*words));
}

static void list(char **words) {
  (void)words;
  put_format(&listing.buffer, "Current open archive is %s\n", current->path);
  options.verbose = true;
  act_on_members(current, (char *[]){NULL}, list_member);
  options.verbose = false;
}

static void clear(char **words) {
  (void)words;
  make_current(new_library(current->path, current->is_thin));
}

static void save(char **words) {
  (void)words;
  save_library(current);
  current = NULL;
}

static void end(char **words) {
  (void)words;
  finish_listing(error_count != 0);
}

static const struct {
  const char *name;
  void (*run)(char **words);
  bool needs_word, needs_archive;
} commands[] = {
    {"CREATE", create, .needs_word = true},
    {"CREATETHIN", create_thin, .needs_word = true},
    {"OPEN", open_existing, .needs_word = true},
    {"ADDMOD", add_modules, .needs_archive = true},
    {"ADDLIB", add_library, .needs_word = true, .needs_archive = true},
    {"DELETE", delete_modules, .needs_archive = true},
    {"REPLACE", replace_modules, .needs_archive = true},
    {"EXTRACT", extract_modules, .needs_archive = true},
    {"LIST", list, .needs_archive = true},
    {"CLEAR", clear, .needs_archive = true},
    {"SAVE", save, .needs_archive = true},
    {"END", end},
};

static void run_command(char **words, unsigned line) {
  size_t i = 0;
  while (strcasecmp(words[0], commands[i].name) != 0)
    if (++i == COUNT_OF(commands))
      fatal("line %u: the command %s is not supported", line, words[0]);
  if (commands[i].needs_word && !words[1])
    fatal("line %u: %s needs the name of an archive", line, commands[i].name);
  if (commands[i].needs_archive && !current)
    fatal("line %u: no open output archive", line);
  commands[i].run(words + 1);
}

void run_script(void) {
  Text script;
  const char *problem = read_file("-", &script) ? accept_source_text(&script) : strerror(errno);
  if (problem)
    fatal("standard input: %s", problem);
  Vector(char *) words = {0};
  char *rest = text_to_string(script);
  for (unsigned number = 1; rest; number++) {
    char *line = strsep(&rest, "\n");
    line[strcspn(line, "*;")] = '\0';
    for (char *word; (word = strsep(&line, " \t\r,()"));)
      if (*word)
        vector_push(&words, word);
    if (words.count && string_equal(vector_last(&words), "+")) {
      words.count--;
    } else if (words.count) {
      vector_push(&words, NULL);
      run_command(words.items, number);
      words.count = 0;
    }
  }
}
