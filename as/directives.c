// The table of directives, and the few that belong to no family.
#include "as/directives.h"

#include "as/conditionals.h"
#include "as/diagnostics.h"
#include "as/expression.h"
#include "as/frames.h"
#include "as/listing.h"
#include "as/macros.h"
#include "as/scan.h"
#include "as/statements.h"
#include "as/x86/syntax.h"
#include "common/base/names.h"

#include <stdio.h>

static void directive_ignored(int unused) {
  (void)unused;
  take_rest_of_statement();
}

static void directive_unsupported(int unused) {
  (void)unused;
  const char *name = after_spaces(statement_start);
  reject("`%.*s' is not supported", (int)(after_name(name) - name), name);
}

static void directive_include(int unused) {
  (void)unused;
  const char *path;
  Text contents = read_included_file(parse_c_string(), &path);
  list_file(path, contents);
  push_file(path, contents);
}

static void directive_end(int unused) {
  (void)unused;
  stop_assembling();
}

static void directive_err(int unused) {
  (void)unused;
  reject(".err encountered");
}

static void directive_abort(int unused) {
  (void)unused;
  give_up(".abort detected.  Abandoning ship.");
}

static void directive_fail(int unused) {
  (void)unused;
  enum { LEAST_THAT_WARNS = 500 };
  int64_t number = parse_absolute();
  (number >= LEAST_THAT_WARNS ? warning : error)(".fail %ld encountered", number);
}

static void directive_print(int unused) {
  (void)unused;
  puts(parse_c_string());
  fflush(stdout);
}

static void directive_message(int is_error) {
  void (*say)(const char *, ...) = is_error ? error : warning;
  if (at_statement_end())
    say(".%s directive invoked in source file", is_error ? "error" : "warning");
  else
    say("%s", parse_c_string());
}

typedef struct {
  char name[24]; // Without the dot.
  void (*obey)(int argument);
  int argument;
} Directive;

static const Directive directives[] = {
    {"byte", directive_integers, 1},
    {"short", directive_integers, 2},
    {"value", directive_integers, 2},
    {"word", directive_integers, 2},
    {"hword", directive_integers, 2},
    {"2byte", directive_integers, 2},
    {"long", directive_integers, 4},
    {"int", directive_integers, 4},
    {"slong", directive_integers, 4},
    {"4byte", directive_integers, 4},
    {"quad", directive_integers, 8},
    {"8byte", directive_integers, 8},
    {"dc", directive_integers, 2},
    {"dc.b", directive_integers, 1},
    {"dc.w", directive_integers, 2},
    {"dc.l", directive_integers, 4},
    {"dc.a", directive_integers, 8},
    {"octa", directive_octa, 0},
    {"uleb128", directive_leb128, false},
    {"sleb128", directive_leb128, true},
    {"bfloat16", directive_floats, FLOAT_BFLOAT16},
    {"hfloat", directive_floats, 2},
    {"float", directive_floats, 4},
    {"single", directive_floats, 4},
    {"ffloat", directive_floats, 4},
    {"dc.s", directive_floats, 4},
    {"double", directive_floats, 8},
    {"dfloat", directive_floats, 8},
    {"dc.d", directive_floats, 8},
    {"tfloat", directive_floats, 10},
    {"dc.x", directive_floats, 10},
    {"ascii", directive_string, NOT_TERMINATED},
    {"asciz", directive_string, 1},
    {"string", directive_string, 1},
    {"string8", directive_string, 1},
    {"string16", directive_string, 2},
    {"string32", directive_string, 4},
    {"string64", directive_string, 8},
    {"zero", directive_space, 1},
    {"skip", directive_space, 1},
    {"space", directive_space, 1},
    {"ds", directive_space, 2},
    {"ds.b", directive_space, 1},
    {"ds.w", directive_space, 2},
    {"ds.l", directive_space, 4},
    {"ds.s", directive_space, 4},
    {"ds.d", directive_space, 8},
    {"dcb", directive_space, 2},
    {"dcb.b", directive_space, 1},
    {"dcb.w", directive_space, 2},
    {"dcb.l", directive_space, 4},
    {"fill", directive_fill, 0},
    {"nops", directive_nops, 0},
    {"nop", directive_nop, 0},
    {"align", directive_align, 1},
    {"balign", directive_align, 1},
    {"balignw", directive_align, 2},
    {"balignl", directive_align, 4},
    {"p2align", directive_align, 1 + ALIGN_BY_LOGARITHM},
    {"p2alignw", directive_align, 2 + ALIGN_BY_LOGARITHM},
    {"p2alignl", directive_align, 4 + ALIGN_BY_LOGARITHM},
    {"org", directive_origin, 0},
    {"incbin", directive_incbin, 0},
    {"reloc", directive_reloc, 0},

    {"text", directive_standard_section, STANDARD_TEXT},
    {"data", directive_standard_section, STANDARD_DATA},
    {"bss", directive_standard_section, STANDARD_BSS},
    {"section", directive_section, false},
    {"sect", directive_section, false},
    {"pushsection", directive_section, true},
    {"popsection", directive_popsection, 0},
    {"previous", directive_previous, 0},
    {"subsection", directive_subsection, 0},
    {"struct", directive_struct, 0},
    {"offset", directive_struct, 0},
    {"attach_to_group", directive_attach_to_group, 0},
    {"ident", directive_ident, 0},
    {"version", directive_version, 0},

    {"set", directive_set, ASSIGN_FREELY},
    {"equ", directive_set, ASSIGN_FREELY},
    {"equiv", directive_set, ASSIGN_ONCE},
    {"eqv", directive_set, ASSIGN_DEFERRED},
    {"globl", directive_binding, STB_GLOBAL},
    {"global", directive_binding, STB_GLOBAL},
    {"weak", directive_binding, STB_WEAK},
    {"local", directive_binding, STB_LOCAL},
    {"hidden", directive_visibility, STV_HIDDEN},
    {"internal", directive_visibility, STV_INTERNAL},
    {"protected", directive_visibility, STV_PROTECTED},
    {"type", directive_type, 0},
    {"size", directive_size, 0},
    {"comm", directive_common, COMMON_PLAIN},
    {"common", directive_common, COMMON_PLAIN},
    {"lcomm", directive_common, COMMON_LOCAL},
    {"largecomm", directive_common, COMMON_LARGE},
    {"tls_common", directive_common, COMMON_THREAD},
    {"weakref", directive_weakref, 0},
    {"symver", directive_symver, 0},

    {"file", directive_file, 0},
    {"loc", directive_loc, 0},
    {"cfi_startproc", directive_cfi_startproc, 0},
    {"cfi_endproc", directive_cfi_endproc, 0},
    {"cfi_sections", directive_cfi_sections, 0},
    {"cfi_personality", directive_cfi_pointer, POINTER_TO_PERSONALITY},
    {"cfi_lsda", directive_cfi_pointer, POINTER_TO_LSDA},
    {"cfi_def_cfa", directive_cfi, CFI_DEF_CFA},
    {"cfi_def_cfa_register", directive_cfi, CFI_DEF_CFA_REGISTER},
    {"cfi_def_cfa_offset", directive_cfi, CFI_DEF_CFA_OFFSET},
    {"cfi_adjust_cfa_offset", directive_cfi, CFI_ADJUST_CFA_OFFSET},
    {"cfi_offset", directive_cfi, CFI_OFFSET},
    {"cfi_rel_offset", directive_cfi, CFI_REL_OFFSET},
    {"cfi_val_offset", directive_cfi, CFI_VAL_OFFSET},
    {"cfi_register", directive_cfi, CFI_REGISTER},
    {"cfi_restore", directive_cfi, CFI_RESTORE},
    {"cfi_undefined", directive_cfi, CFI_UNDEFINED},
    {"cfi_same_value", directive_cfi, CFI_SAME_VALUE},
    {"cfi_remember_state", directive_cfi, CFI_REMEMBER_STATE},
    {"cfi_restore_state", directive_cfi, CFI_RESTORE_STATE},
    {"cfi_return_column", directive_cfi, CFI_RETURN_COLUMN},
    {"cfi_signal_frame", directive_cfi, CFI_SIGNAL_FRAME},
    {"cfi_window_save", directive_cfi, CFI_WINDOW_SAVE},
    {"cfi_escape", directive_cfi, CFI_ESCAPE},
    {"cfi_val_encoded_addr", directive_cfi, CFI_VAL_ENCODED_ADDR},
    {"cfi_label", directive_cfi, CFI_LABEL},

    {"macro", directive_macro, 0},
    {"purgem", directive_purgem, 0},
    {"exitm", directive_exitm, 0},
    {"endm", directive_stray_end, true},
    {"endr", directive_stray_end, false},
    {"altmacro", directive_altmacro, true},
    {"noaltmacro", directive_altmacro, false},
    {"rept", directive_rept, 0},
    {"rep", directive_rept, 0},
    {"irp", directive_irp, false},
    {"irep", directive_irp, false},
    {"irpc", directive_irp, true},
    {"irepc", directive_irp, true},
    {"if", directive_if, IF_NOT_ZERO},
    {"ifne", directive_if, IF_NOT_ZERO},
    {"ifeq", directive_if, IF_NOT_ZERO | IF_NEGATED},
    {"iflt", directive_if, IF_NEGATIVE},
    {"ifge", directive_if, IF_NEGATIVE | IF_NEGATED},
    {"ifgt", directive_if, IF_POSITIVE},
    {"ifle", directive_if, IF_POSITIVE | IF_NEGATED},
    {"ifdef", directive_if, IF_DEFINED},
    {"ifndef", directive_if, IF_DEFINED | IF_NEGATED},
    {"ifnotdef", directive_if, IF_DEFINED | IF_NEGATED},
    {"ifb", directive_if, IF_BLANK},
    {"ifnb", directive_if, IF_BLANK | IF_NEGATED},
    {"ifc", directive_if, IF_SAME_TEXT},
    {"ifnc", directive_if, IF_SAME_TEXT | IF_NEGATED},
    {"ifeqs", directive_if, IF_SAME_STRING},
    {"ifnes", directive_if, IF_SAME_STRING | IF_NEGATED},
    {"else", directive_else, false},
    {"elsec", directive_else, false},
    {"elseif", directive_else, true},
    {"endif", directive_endif, 0},
    {"endc", directive_endif, 0},
    {"include", directive_include, 0},
    {"end", directive_end, 0},

    {"att_syntax", directive_syntax, false},
    {"intel_syntax", directive_syntax, true},
    {"code16", directive_code, 2},
    {"code16gcc", directive_code, CODE_16_WITH_32_BIT_STACK},
    {"code32", directive_code, 4},
    {"code64", directive_code, 8},

    {"err", directive_err, 0},
    {"error", directive_message, true},
    {"warning", directive_message, false},
    {"fail", directive_fail, 0},
    {"print", directive_print, 0},
    {"abort", directive_abort, 0},
    {"list", directive_listing, LISTING_ON},
    {"nolist", directive_listing, LISTING_OFF},
    {"title", directive_listing, LISTING_TITLE},
    {"sbttl", directive_listing, LISTING_SUBTITLE},
    {"psize", directive_listing, LISTING_PAGE_SIZE},
    {"eject", directive_listing, LISTING_EJECT},

    // These add checks or hints, and change no byte of a correct program.
    {"addrsig", directive_ignored, 0},
    {"addrsig_sym", directive_ignored, 0},
    {"allow_index_reg", directive_ignored, 0},
    {"disallow_index_reg", directive_ignored, 0},
    {"arch", directive_ignored, 0},
    {"att_mnemonic", directive_ignored, 0},
    {"intel_mnemonic", directive_ignored, 0},
    {"endfunc", directive_ignored, 0},
    {"extern", directive_ignored, 0},
    {"func", directive_ignored, 0},
    {"line", directive_ignored, 0},
    {"noopt", directive_ignored, 0},
    {"operand_check", directive_ignored, 0},
    {"optim", directive_ignored, 0},
    {"sse_check", directive_ignored, 0},

    {"bundle_align_mode", directive_unsupported, 0},
    {"gnu_attribute", directive_unsupported, 0},
    {"linkonce", directive_unsupported, 0},
    {"loc_mark_labels", directive_unsupported, 0},
    {"mri", directive_unsupported, 0},
    {"stabd", directive_unsupported, 0},
    {"stabn", directive_unsupported, 0},
    {"stabs", directive_unsupported, 0},
    {"vtable_entry", directive_unsupported, 0},
    {"vtable_inherit", directive_unsupported, 0},
};

static bool has_name(const Directive *directive, Text name) {
  return name.length < sizeof directive->name && is_word(name, directive->name);
}

// A source uses few directives, many times each. So the table is searched once for each, and
// there is no index to build at start-up.
static const Directive *find_directive(Text name) {
  static const Directive *recent[256];
  // Most names fit a word, which is then all there is to hash and compare.
  bool is_short = name.length < sizeof(uint64_t);
  uint64_t word = load64(name.bytes) & (is_short ? ~(-1ull << name.length * 8) : -1ull);
  const Directive **slot = &recent[(word + name.length) * 0x9e3779b97f4a7c15 >> 56];
  if (LIKELY(*slot && load64((*slot)->name) == word &&
             (is_short || text_equal(name, text_of((*slot)->name)))))
    return *slot;
  for (const Directive *row = directives; row < directives + COUNT_OF(directives); row++)
    if (has_name(row, name))
      return *slot = row;
  return NULL;
}

bool obey_directive(Text name) {
  const Directive *directive = find_directive(text_after(name, 1));
  if (directive)
    directive->obey(directive->argument);
  return directive;
}

void reject_directive(Text name) {
  Suggestion suggestion = {.word = text_after(name, 1)};
  for (size_t i = 0; i < COUNT_OF(directives); i++)
    suggestion_consider(&suggestion, text_of(directives[i].name));
  if (suggestion.best.length)
    suggestion.best = text_of(format_string(".%s", suggestion.best.bytes));
  reject("unknown pseudo-op: `%.*s'%s", TEXT_ARGUMENTS(name), did_you_mean(&suggestion));
}
