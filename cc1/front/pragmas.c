// Obeys pragmas as the scanner meets them. They are read from the text, word by word, so that one
// can stand anywhere without disturbing the parser.
#include "cc1/front/pragmas.h"

#include "cc1/code_options.h"
#include "cc1/front/parser.h"
#include "common/base/names.h"
#include "common/c/characters.h"
#include "common/c/literals.h"

#include <stdlib.h>

Pragmas pragmas;

void initialize_pragmas(void) {
  pragmas.most_alignment = language.most_alignment;
}

const TargetChoice *current_target(void) {
  return pragmas.target ? pragmas.target : &code_options.target;
}

// ---- Reading ----

// Takes a name, a number, a string with its quotes, or one other character. Empty at the end.
static Text take(Text *line) {
  const char *start = line->bytes, *limit = start + line->length;
  while (start < limit && (is_blank(*start) || *start == '\r'))
    start++;
  const char *end = start == limit              ? start
                    : is_name_character(*start) ? skip_name_characters(start)
                    : *start == '"'             ? MIN(find_closing_quote(start, limit) + 1, limit)
                                                : start + 1;
  *line = text_between(end, limit);
  return text_between(start, end);
}

static bool is_word(Text word, const char *spelling) {
  return text_equal(word, text_of(spelling));
}

static bool is_string(Text word) {
  return word.length >= 2 && word.bytes[0] == '"';
}

static Text unquote(Text word) {
  return is_string(word) ? (Text){word.bytes + 1, word.length - 2} : word;
}

static void report_malformed(Text line, const char *name) {
  warning_at(WARN_PRAGMAS, position_of(line.bytes), "malformed '#pragma %s' - ignored", name);
}

// ---- pack ----

typedef struct {
  Text name;
  uint32_t most_alignment;
} SavedPacking;

static Vector(SavedPacking) packings;

static void pop_packing(Text name, Position position) {
  uint32_t count = packings.count;
  while (name.length && count && !text_equal(packings.items[count - 1].name, name))
    count--;
  packings.count = count ? count : packings.count;
  if (packings.count)
    pragmas.most_alignment = vector_pop(&packings).most_alignment;
  else
    warning_at(WARN_PRAGMAS, position,
               "'#pragma pack (pop)' encountered without matching '#pragma pack (push)'");
}

// pack([N]), pack(push [, NAME] [, N]), pack(pop [, NAME])
static void obey_pack(Text line) {
  Position position = position_of(line.bytes);
  Text action = {0}, name = {0}, word = take(&line);
  long alignment = -1;
  bool is_well_formed = is_word(word, "(");
  while ((word = take(&line)).length && !is_word(word, ")")) {
    if (is_digit(word.bytes[0]))
      alignment = strtol(word.bytes, NULL, 0);
    else if (is_name_start(word.bytes[0]))
      *(action.length ? &name : &action) = word;
  }
  if (!is_well_formed || !word.length ||
      (action.length && !is_word(action, "push") && !is_word(action, "pop"))) {
    report_malformed(line, "pack");
  } else if (alignment > 0 && (!is_power_of_two(alignment) || alignment > 16)) {
    warning_at(WARN_PRAGMAS, position, "alignment must be a small power of two, not %ld",
               alignment);
  } else if (is_word(action, "pop")) {
    pop_packing(name, position);
  } else {
    if (action.length)
      vector_push(&packings, (SavedPacking){name, pragmas.most_alignment});
    if (alignment >= 0 || !action.length)
      pragmas.most_alignment = alignment >= 0 ? alignment : language.most_alignment;
  }
}

// ---- weak and redefine_extname ----

// What has been said of a name that may not be declared yet.
typedef struct {
  Name *name;
  Position position;
  bool is_weak;
  const char *alias_target, *assembler_name;
} Wish;

static NameTable wished_names;
static Vector(Wish) wishes;

static void grant(const Wish *wish, Declaration *declaration) {
  if (declaration->linkage != LINKAGE_EXTERNAL)
    return;
  declaration->attributes |= wish->is_weak ? ATTRIBUTE_BIT(WEAK) : 0;
  if (wish->assembler_name)
    rename_symbol(declaration, wish->assembler_name);
  if (declaration->global)
    emit_update(declaration);
}

static Wish *wish_for(Text name) {
  uint32_t number = name_table_intern(&wished_names, name);
  if (number == wishes.count)
    vector_push(&wishes, (Wish){.name = intern_name(name), .position = position_of(name.bytes)});
  return &wishes.items[number];
}

// weak NAME [= TARGET], redefine_extname NAME SYMBOL
static void obey_symbol_pragma(Text line, bool is_weak) {
  Text name = take(&line), other = take(&line);
  if (is_weak && is_word(other, "="))
    other = take(&line);
  if (!name.length || !is_name_start(name.bytes[0]) ||
      (other.length ? !is_name_start(other.bytes[0]) : !is_weak)) {
    report_malformed(line, is_weak ? "weak" : "redefine_extname");
    return;
  }
  Wish *wish = wish_for(name);
  wish->is_weak |= is_weak;
  if (other.length)
    *(is_weak ? &wish->alias_target : &wish->assembler_name) = text_to_string(other);
  if (wish->name->linked)
    grant(wish, wish->name->linked);
}

static void obey_weak(Text line) {
  obey_symbol_pragma(line, true);
}

static void obey_redefine_extname(Text line) {
  obey_symbol_pragma(line, false);
}

void finish_pragmas(void) {
  vector_each (wish, &wishes) {
    if (!wish->alias_target)
      continue;
    Declaration *alias = wish->name->linked;
    if (!alias) {
      const Declaration *target = intern_name(text_of(wish->alias_target))->linked;
      alias = new_hidden_variable(target ? target->type : BASIC_TYPE(CHAR), wish->position, true);
      alias->kind = target ? target->kind : DECLARED_VARIABLE;
      alias->name = wish->name;
      alias->linkage = LINKAGE_EXTERNAL;
      alias->is_defined = false;
      grant(wish, alias);
    }
    edit_details(alias)->alias_target = wish->alias_target;
    remember_alias(alias);
  }
}

// ---- GCC's ----

static void obey_visibility(Text line) {
  static Vector(uint8_t) saved;
  Text action = take(&line);
  if (is_word(action, "pop") && saved.count) {
    pragmas.visibility_plus_one = vector_pop(&saved);
    return;
  }
  bool is_push = is_word(action, "push") && is_word(take(&line), "(");
  Text name = take(&line);
  for (unsigned index = 0; is_push && visibility_names[index]; index++) {
    if (is_word(name, visibility_names[index])) {
      vector_push(&saved, pragmas.visibility_plus_one);
      pragmas.visibility_plus_one = index + 1;
      return;
    }
  }
  report_malformed(line, "GCC visibility");
}

static void obey_diagnostic(Text line) {
  Position position = position_of(line.bytes);
  Text action = take(&line);
  if (!apply_diagnostic_pragma(position, action, unquote(take(&line))))
    warning_at(WARN_PRAGMAS, position,
               "expected [error|warning|ignored|push|pop] after '#pragma GCC diagnostic'");
}

static void obey_target(Text line) {
  pragmas.target = arena_copy(&permanent_arena, current_target(), sizeof(TargetChoice));
  for (Text word; (word = take(&line)).length;)
    if (is_string(word))
      choose_targets(pragmas.target, unquote(word), position_of(word.bytes));
}

static void obey_optimize(Text line) {
  for (Text word; (word = take(&line)).length;)
    choose_optimizations(&pragmas.optimize, unquote(word));
}

static Vector(Pragmas) saved_options;

static void obey_push_options(Text line) {
  (void)line;
  vector_push(&saved_options, pragmas);
}

static void restore_options(Pragmas from) {
  pragmas.target = from.target;
  pragmas.optimize = from.optimize;
}

static void obey_pop_options(Text line) {
  if (saved_options.count)
    restore_options(vector_pop(&saved_options));
  else
    warning_at(WARN_PRAGMAS, position_of(line.bytes),
               "'#pragma GCC pop_options' without a corresponding '#pragma GCC push_options'");
}

static void obey_reset_options(Text line) {
  (void)line;
  restore_options((Pragmas){0});
}

// ---- The rest ----

static void obey_message(Text line) {
  Position position = position_of(line.bytes);
  Buffer message = {0};
  for (Text word; (word = take(&line)).length;)
    if (is_string(word))
      decode_string(word, ENCODING_PLAIN, &message, &(LiteralProblem){0});
  if (!is_in_system_header(position))
    note_at(position, "'#pragma message: %.*s'", TEXT_ARGUMENTS(buffer_text(&message)));
  buffer_free(&message);
}

static void obey_storage_order(Text line) {
  Text order = take(&line);
  if (is_word(order, "big"))
    unsupported_at(position_of(order.bytes), "'#pragma scalar_storage_order big-endian'");
}

void obey_ident(Text line) {
  Text string = take(&line);
  if (is_string(string) && code_options.writes_ident)
    emit_assembly(text_of(format_string("\t.ident\t%.*s", TEXT_ARGUMENTS(string))));
}

// A null action marks a pragma that only advises, or that cpp has obeyed.
static const struct {
  const char *family, *name;
  void (*obey)(Text line);
} known_pragmas[] = {
    {"", "pack", obey_pack},
    {"", "weak", obey_weak},
    {"", "redefine_extname", obey_redefine_extname},
    {"", "message", obey_message},
    {"", "scalar_storage_order", obey_storage_order},
    {"", "once", NULL},
    {"GCC", "diagnostic", obey_diagnostic},
    {"GCC", "visibility", obey_visibility},
    {"GCC", "target", obey_target},
    {"GCC", "optimize", obey_optimize},
    {"GCC", "push_options", obey_push_options},
    {"GCC", "pop_options", obey_pop_options},
    {"GCC", "reset_options", obey_reset_options},
    {"GCC", "unroll", NULL},
    {"GCC", "ivdep", NULL},
    {"GCC", "system_header", NULL},
    {"GCC", "pch_preprocess", NULL},
};

void obey_pragma(Text line) {
  Text family = {0}, name = take(&line);
  Position position = position_of(name.bytes);
  if (is_word(name, "GCC")) {
    family = name;
    name = take(&line);
  }
  for (size_t index = 0; index < COUNT_OF(known_pragmas); index++) {
    if (is_word(family, known_pragmas[index].family) && is_word(name, known_pragmas[index].name)) {
      if (known_pragmas[index].obey)
        known_pragmas[index].obey(line);
      return;
    }
  }
  Text first = family.length ? family : name, second = family.length ? name : take(&line);
  warning_at(WARN_UNKNOWN_PRAGMAS, position, "ignoring '#pragma %.*s %.*s'", TEXT_ARGUMENTS(first),
             TEXT_ARGUMENTS(second));
}

void apply_pragmas(Declaration *declaration) {
  if (pragmas.visibility_plus_one && !details_of(declaration)->visibility_plus_one)
    edit_details(declaration)->visibility_plus_one = pragmas.visibility_plus_one;
  OptimizeChoice optimize = pragmas.optimize;
  if (declaration->kind == DECLARED_FUNCTION) {
    if (pragmas.target && !has_attribute(declaration, ATTRIBUTE_TARGET))
      edit_details(declaration)->target = pragmas.target;
    if ((optimize.wraps || optimize.no_strict_aliasing || optimize.is_unoptimized) &&
        !has_attribute(declaration, ATTRIBUTE_OPTIMIZE))
      edit_details(declaration)->optimize = optimize;
  }
  uint32_t number =
      wishes.count ? name_table_find(&wished_names, declaration->name->text) : NO_NAME;
  if (number != NO_NAME)
    grant(&wishes.items[number], declaration);
}
