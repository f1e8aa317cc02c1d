// The arguments of attributes, and what attributes do to declarations.
#include "cc1/front/parser.h"
#include "cc1/front/pragmas.h"
#include "cc1/front/semantics.h"
#include "common/c/characters.h"

_Static_assert(ATTRIBUTE_ACTION_COUNT <= 64, "an AttributeSet has a bit for each action");

// ---- Arguments ----

uint64_t integer_argument(const Attribute *attribute, uint32_t index) {
  Expr *value = fold_fully(to_value(attribute->arguments[index]), FOLD_STRICTLY);
  if (is_integer_constant(value) && !is_negative_constant(value))
    return value->constant.bits;
  if (!is_error(value->type))
    error_at(attribute->position, "'%s' attribute argument is not a non-negative integer constant",
             attribute->name);
  return 0;
}

// Null if there is no such argument, or after an error.
static const char *string_argument(const Attribute *attribute, uint32_t index) {
  if (index >= attribute->argument_count)
    return NULL;
  if (attribute->arguments[index]->kind == EXPR_STRING)
    return attribute->arguments[index]->text.bytes;
  error_at(attribute->position, "'%s' attribute argument is not a string", attribute->name);
  return NULL;
}

uint32_t check_alignment(Expr *given) {
  const Expr *value =
      require_integer_constant(given, "requested alignment is not an integer constant");
  if (!value || !value->constant.bits)
    return 0;
  int64_t alignment = (int64_t)value->constant.bits;
  if (is_negative_constant(value) || !is_power_of_two(alignment))
    error_at(given->position, "requested alignment '%ld' is not a positive power of 2", alignment);
  else if (value->constant.bits > LARGEST_ALIGNMENT)
    error_at(given->position, "requested alignment '%lu' exceeds maximum %d", alignment,
             LARGEST_ALIGNMENT);
  else
    return alignment;
  return 0;
}

static uint32_t alignment_argument(const Attribute *aligned) {
  return aligned->argument_count ? check_alignment(aligned->arguments[0])
                                 : DEFAULT_ATTRIBUTE_ALIGNMENT;
}

uint32_t requested_alignment(const Attribute *list) {
  uint32_t largest = 0;
  for (; list; list = list->next) {
    uint32_t alignment = list->action == ATTRIBUTE_ALIGNED ? alignment_argument(list) : 0;
    largest = MAX(largest, alignment);
  }
  return largest;
}

uint32_t last_alignment(const Attribute *list) {
  uint32_t last = 0;
  for (; list; list = list->next) {
    if (list->action == ATTRIBUTE_ALIGNED)
      last = alignment_argument(list);
    else if (list->action == ATTRIBUTE_MODE || list->action == ATTRIBUTE_VECTOR_SIZE)
      last = 0;
  }
  return last;
}

// ---- Declarations ----

const Details *details_of(const Declaration *declaration) {
  static const Details none;
  return declaration->details ? declaration->details : &none;
}

Details *edit_details(Declaration *declaration) {
  if (!declaration->details)
    declaration->details = NEW(Details);
  return declaration->details;
}

Text assembler_name_of(const Declaration *declaration) {
  const char *label = declaration->details->assembler_name;
  return text_of(label + (*label == '*'));
}

// Takes the text up to the next comma from the front of `words`.
static Text take_word(Text *words) {
  const char *comma = memchr(words->bytes, ',', words->length);
  Text word = comma ? text_between(words->bytes, comma) : *words;
  *words = text_after(*words, word.length + (comma != NULL));
  while (word.length && is_blank(*word.bytes))
    word = text_after(word, 1);
  return word;
}

void choose_targets(TargetChoice *choice, Text words, Position position) {
  while (words.length) {
    Text word = take_word(&words);
    bool only_tunes = text_starts_with(word, TEXT("tune=")) || text_equal(word, TEXT("default")) ||
                      text_starts_with(word, TEXT("prefer-vector-width=")) ||
                      text_equal(word, TEXT("fpmath=sse"));
    // What came along with SSE stays without it: GCC's own headers rely on that.
    if (text_equal(word, TEXT("general-regs-only")))
      choice->enabled |=
          chosen_features(choice) & (FEATURE_BIT(POPCNT) | FEATURE_BIT(CRC32) | FEATURE_BIT(MWAIT));
    if (word.length && !only_tunes && !choose_target(choice, word))
      error_at(position, "attribute 'target' argument '%.*s' is unknown", TEXT_ARGUMENTS(word));
  }
}

void choose_optimizations(OptimizeChoice *choice, Text words) {
  while (words.length) {
    Text word = take_word(&words);
    if (text_starts_with(word, TEXT("-")))
      word = text_after(word, text_starts_with(word, TEXT("-f")) ? 2 : 1);
    choice->wraps |=
        text_equal(word, TEXT("wrapv")) || text_equal(word, TEXT("no-strict-overflow"));
    choice->no_strict_aliasing |= text_equal(word, TEXT("no-strict-aliasing"));
    choice->is_unoptimized |= text_equal(word, TEXT("O0")) || text_equal(word, TEXT("0"));
  }
}

static void apply_options(Details *details, const Attribute *attribute) {
  if (attribute->action == ATTRIBUTE_TARGET) {
    const TargetChoice *earlier = details->target ? details->target : current_target();
    details->target = arena_copy(&permanent_arena, earlier, sizeof *earlier);
  }
  for (uint32_t index = 0; index < attribute->argument_count; index++) {
    const Expr *argument = attribute->arguments[index];
    if (attribute->action == ATTRIBUTE_OPTIMIZE && is_integer_constant(argument)) {
      details->optimize.is_unoptimized = !argument->constant.bits;
      continue;
    }
    const char *words = string_argument(attribute, index);
    if (words && attribute->action == ATTRIBUTE_TARGET)
      choose_targets(details->target, text_of(words), attribute->position);
    else if (words)
      choose_optimizations(&details->optimize, text_of(words));
  }
}

static uint32_t priority_argument(const Attribute *attribute) {
  uint64_t priority = attribute->argument_count ? integer_argument(attribute, 0) : DEFAULT_PRIORITY;
  if (priority > DEFAULT_PRIORITY)
    error_at(attribute->position, "%s priorities must be integers from 0 to %d inclusive",
             attribute->name, DEFAULT_PRIORITY);
  return priority;
}

// One more than the place of the argument among `words`, which end with a null; 0 after an error.
static unsigned choice_argument(const Attribute *attribute, const char *const *words) {
  const char *given = string_argument(attribute, 0);
  for (unsigned index = 0; given && words[index]; index++)
    if (string_equal(given, words[index]))
      return index + 1;
  if (given)
    error_at(attribute->position, "'%s' attribute argument \"%s\" is unknown", attribute->name,
             given);
  return 0;
}

static void apply_nonnull(Details *details, const Attribute *attribute) {
  if (!attribute->argument_count)
    details->nonnull = UINT64_MAX;
  for (uint32_t index = 0; index < attribute->argument_count; index++) {
    uint64_t number = integer_argument(attribute, index) - 1;
    details->nonnull |= number < 64 ? (uint64_t)1 << number : 0;
  }
}

static void apply_cleanup(Details *details, const Attribute *attribute) {
  details->cleanup = named_function(attribute->arguments[0]);
  if (!details->cleanup && !is_error(attribute->arguments[0]->type))
    error_at(attribute->position, "cleanup argument not a function");
}

// `copy` takes all but those that say which symbol this is, or how it is inlined.
static void apply_copy(Declaration *declaration, const Attribute *attribute) {
  const AttributeSet left_out =
      ATTRIBUTE_BIT(ALIAS) | ATTRIBUTE_BIT(IFUNC) | ATTRIBUTE_BIT(WEAK) | ATTRIBUTE_BIT(WEAKREF) |
      ATTRIBUTE_BIT(ALWAYS_INLINE) | ATTRIBUTE_BIT(GNU_INLINE) | ATTRIBUTE_BIT(NOINLINE) |
      ATTRIBUTE_BIT(DEPRECATED) | ATTRIBUTE_BIT(CONSTRUCTOR) | ATTRIBUTE_BIT(DESTRUCTOR);
  const Expr *source = attribute->arguments[0];
  source = source->kind == EXPR_ADDRESS ? source->left : source;
  if (source->kind != EXPR_NAME)
    return;
  declaration->attributes |= source->declaration->attributes & ~left_out;
  declaration->alignment = MAX(declaration->alignment, source->declaration->alignment);
  if (details_of(source->declaration)->section)
    edit_details(declaration)->section = details_of(source->declaration)->section;
}

// A later declaration may repeat a version.
static void add_version(Details *details, const char *version) {
  vector_each (earlier, &details->versions)
    if (version && string_equal(*earlier, version))
      return;
  if (version)
    vector_push_in(&permanent_arena, &details->versions, version);
}

static void record_symbol_detail(Details *details, const Attribute *attribute) {
  static const char *const tls_models[] = {"global-dynamic", "local-dynamic", "initial-exec",
                                           "local-exec", NULL};
  const char *name;
  switch (attribute->action) {
  case ATTRIBUTE_SECTION:
    details->section = string_argument(attribute, 0);
    break;
  case ATTRIBUTE_SYMVER:
    add_version(details, string_argument(attribute, 0));
    break;
  case ATTRIBUTE_VISIBILITY:
    details->visibility_plus_one = choice_argument(attribute, visibility_names);
    break;
  case ATTRIBUTE_TLS_MODEL:
    details->tls_model_plus_one = choice_argument(attribute, tls_models);
    break;
  default:
    name = string_argument(attribute, 0);
    details->alias_target = name ? name : details->alias_target;
  }
}

static void record_details(Declaration *declaration, const Attribute *attribute) {
  switch (attribute->action) {
  case ATTRIBUTE_ALIAS ... ATTRIBUTE_IFUNC:
  case ATTRIBUTE_WEAKREF ... ATTRIBUTE_TLS_MODEL:
    record_symbol_detail(edit_details(declaration), attribute);
    break;
  case ATTRIBUTE_CONSTRUCTOR:
    edit_details(declaration)->constructor_priority = priority_argument(attribute);
    break;
  case ATTRIBUTE_DESTRUCTOR:
    edit_details(declaration)->destructor_priority = priority_argument(attribute);
    break;
  case ATTRIBUTE_COPY:
    apply_copy(declaration, attribute);
    break;
  case ATTRIBUTE_TARGET ... ATTRIBUTE_OPTIMIZE:
    apply_options(edit_details(declaration), attribute);
    break;
  case ATTRIBUTE_ALLOC_SIZE:
    for (uint32_t index = 0; index < attribute->argument_count; index++)
      edit_details(declaration)->alloc_size[index] = integer_argument(attribute, index);
    break;
  case ATTRIBUTE_CLEANUP:
    apply_cleanup(edit_details(declaration), attribute);
    break;
  case ATTRIBUTE_DEPRECATED ... ATTRIBUTE_UNAVAILABLE:
    edit_details(declaration)->deprecation = string_argument(attribute, 0);
    break;
  case ATTRIBUTE_ERROR ... ATTRIBUTE_WARNING:
    edit_details(declaration)->call_message = string_argument(attribute, 0);
    break;
  case ATTRIBUTE_FORMAT:
    edit_details(declaration)->format_style = attribute->word;
    declaration->details->format_index = integer_argument(attribute, 0);
    declaration->details->first_formatted = integer_argument(attribute, 1);
    break;
  case ATTRIBUTE_FORMAT_ARG:
    edit_details(declaration)->format_arg = integer_argument(attribute, 0);
    break;
  case ATTRIBUTE_NONNULL:
    apply_nonnull(edit_details(declaration), attribute);
    break;
  case ATTRIBUTE_SENTINEL:
    edit_details(declaration)->sentinel =
        attribute->argument_count ? integer_argument(attribute, 0) : 0;
    break;
  default:
    break;
  }
}

static bool suits(const Declaration *declaration, const Attribute *attribute) {
  AttributeAction action = attribute->action;
  const Type *type = declaration->type;
  bool is_callable = is_function(type) || is_function_pointer(type);
  bool needs_symbol = action >= ATTRIBUTE_ALIAS && action <= ATTRIBUTE_NOCOMMON;
  bool needs_function =
      action >= ATTRIBUTE_CONSTRUCTOR && action <= ATTRIBUTE_ALLOC_SIZE && action != ATTRIBUTE_COPY;
  if (action == ATTRIBUTE_SECTION && !declaration->is_static)
    error_at(attribute->position, "section attribute cannot be specified for local variables");
  else if (action == ATTRIBUTE_WEAK && declaration->linkage != LINKAGE_EXTERNAL)
    error_at(declaration->position, "weak declaration of '%s' must be public",
             spell_name(declaration->name));
  else if ((needs_symbol && !declaration->is_static) || (needs_function && !is_callable) ||
           (action == ATTRIBUTE_PACKED && declaration->kind != DECLARED_VARIABLE))
    warning_at(WARN_ATTRIBUTES, attribute->position, "'%s' attribute ignored", attribute->name);
  else
    return true;
  return false;
}

void apply_declaration_attributes(Declaration *declaration, const Attribute *list) {
  if (is_error(declaration->type))
    return;
  uint32_t alignment = requested_alignment(list);
  declaration->alignment = MAX(declaration->alignment, alignment);
  for (; list; list = list->next) {
    if (!suits(declaration, list))
      continue;
    declaration->attributes |= (AttributeSet)1 << list->action;
    record_details(declaration, list);
  }
}
