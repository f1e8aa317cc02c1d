// Reports what is wrong with symbols and relocations, in GNU ld's words, which people search for
// and editors parse.
#include "ld/input/libraries.h"
#include "ld/input/symbols.h"
#include "ld/relocations/plan.h"
#include "ld/reports/reports.h"

#include <inttypes.h>

enum { MOST_REPORTS_IN_A_ROW = 5, MOST_OVERFLOWS = 10 };

const char bytecode_advice[] = "holds only link-time optimisation bytecode, and no machine code; "
                               "compile it with -ffat-lto-objects, or without -flto";

void refuse_bytecode(const InputFile *file) {
  fatal("%s: %s", file_name(file), bytecode_advice);
}

void warn_of_backward_reference(const Link *link, const Symbol *symbol, const InputFile *definer) {
  if (link->options.warn_backrefs)
    warn(link,
         "warning: backward reference: `%s' in %s is defined by %s, which comes earlier; GNU ld "
         "would fail, so move %s later",
         display_name(link, symbol), file_name(symbol->file), file_name(definer), definer->path);
}

// ---- Where a problem is ----

// "a.o: in function `f':\na.c:3". The first line is left out if the last message had the same.
static const char *locate(const Link *link, const InputSection *section, uint64_t offset) {
  static const char *last_heading = "";
  const char *function = function_at(link, section, offset), *place = source_place(section, offset);
  if (!function) {
    last_heading = "";
    return format_string("%s:%s", file_name(section->file), place);
  }
  const char *heading =
      format_string("%s: in function `%s':\n", file_name(section->file), function);
  bool is_repeated = string_equal(heading, last_heading);
  last_heading = heading;
  return is_repeated ? place : format_string("%s%s", heading, place);
}

static const char *locate_site(const Link *link, RelocationSite site) {
  return locate(link, site.section, site.relocation->r_offset);
}

static const char *target_name(const Link *link, RelocationSite site) {
  const InputFile *file = site.section->file;
  uint32_t index = ELF64_R_SYM(site.relocation->r_info);
  return index >= file->elf_symbols.first_global ? display_name(link, global_symbol(file, index))
                                                 : local_symbol_name(file, index);
}

// ---- Relocations ----

typedef struct {
  Link *link;
  SymbolVector undefined;
  NameTable undefined_names;
  const Symbol *last_undefined;
  unsigned in_a_row;
  const InputFile *last_file_with[PROBLEM_OVERFLOW + 1];
} Reporter;

static void note_undefined(Reporter *reporter, Symbol *symbol) {
  if (name_table_intern(&reporter->undefined_names, text_of(symbol->name)) ==
      reporter->undefined.count)
    vector_push(&reporter->undefined, symbol);
}

static void report_undefined(Reporter *reporter, RelocationSite site, Symbol *symbol) {
  const Link *link = reporter->link;
  reporter->in_a_row = symbol == reporter->last_undefined ? reporter->in_a_row + 1 : 0;
  reporter->last_undefined = symbol;
  note_undefined(reporter, symbol);
  if (reporter->in_a_row > MOST_REPORTS_IN_A_ROW)
    return;
  const char *form = reporter->in_a_row < MOST_REPORTS_IN_A_ROW
                         ? "undefined reference to `%s'"
                         : "more undefined references to `%s' follow";
  const char *message = format_string(form, display_name(link, symbol));
  if (link->options.only_warn_of_undefined)
    warn(link, "%s: warning: %s", locate_site(link, site), message);
  else
    report_error("%s: %s", locate_site(link, site), message);
}

static void report_needs_pic(const Link *link, RelocationSite site, Target target,
                             const char *type) {
  const Options *options = &link->options;
  const char *kind = !target.symbol                             ? ""
                     : target.symbol->state == SYMBOL_UNDEFINED ? "undefined symbol "
                                                                : "symbol ";
  report_error("%s: relocation %s against %s`%s' can not be used when making %s; recompile with %s",
               file_name(site.section->file), type, kind, target_name(link, site),
               options->shared ? "a shared object"
               : options->pie  ? "a PIE object"
                               : "an executable",
               options->pie && !target.is_preemptible && !target.is_absolute ? "-fPIE" : "-fPIC");
}

static void report_text_relocation(const Link *link, RelocationSite site) {
  static const Severity severities[] = {[CHOICE_DEFAULT] = SEVERITY_WARNING,
                                        [CHOICE_YES] = SEVERITY_NONE,
                                        [CHOICE_NO] = SEVERITY_ERROR};
  report_at(link, severities[link->options.allow_text_relocations],
            "%s: relocation against `%s' in read-only section `%s' makes the loader write to it "
            "(DT_TEXTREL); recompile with -fPIC",
            file_name(site.section->file), target_name(link, site), site.section->name);
}

static void report_overflow(const Link *link, RelocationSite site, Target target,
                            const char *type) {
  static unsigned count;
  if (++count > MOST_OVERFLOWS) {
    if (count == MOST_OVERFLOWS + 1)
      report_error("additional relocation overflows omitted from the output");
    return;
  }
  const char *home = target.section && target.section->file
                         ? format_string(" defined in %s section in %s", target.section->name,
                                         file_name(target.section->file))
                         : "";
  report_error("%s: relocation truncated to fit: %s against %s`%s'%s", locate_site(link, site),
               type, target.symbol ? "symbol " : "", target_name(link, site), home);
  if (count == 1 && is_loaded(site.section) &&
      relocation_types[relocation_type(site.relocation)].size == 4)
    report("note: its address, 0x%" PRIx64 ", is out of reach of a 32-bit field; compile with "
           "-mcmodel=medium for over 2 GiB of data, or -mcmodel=kernel or large for high addresses",
           target_address(target, 0));
}

static void report_discarded(const Link *link, RelocationSite site, Target target) {
  report_error("`%s' referenced in section `%s' of %s: defined in discarded section%s",
               target_name(link, site), site.section->name, file_name(site.section->file),
               target.section->file ? format_string(" `%s' of %s", target.section->name,
                                                    file_name(target.section->file))
                                    : "");
}

static void report_problem(Reporter *reporter, Problem problem) {
  Link *link = reporter->link;
  RelocationSite site = problem.site;
  const InputFile *file = site.section->file;
  // One example from each object is enough of a problem that recompiling it cures.
  bool is_first_in_file = reporter->last_file_with[problem.kind] != file;
  reporter->last_file_with[problem.kind] = file;
  if (problem.kind == PROBLEM_INVALID) {
    if (is_first_in_file)
      report_error("%s: section %s has an invalid relocation, of type %" PRIu32 " at 0x%" PRIx64,
                   file_name(file), site.section->name, relocation_type(site.relocation),
                   site.relocation->r_offset);
    return;
  }
  Target target = relocation_target(file, site.relocation);
  const char *type = relocation_types[relocation_type(site.relocation)].name;
  if (problem.kind == PROBLEM_UNDEFINED) {
    report_undefined(reporter, site, target.symbol);
  } else if (problem.kind == PROBLEM_WARNED_SYMBOL && target.symbol->has_warning &&
             target.symbol->file != file) {
    target.symbol->has_warning = false;
    warn(link, "%s: warning: %.*s", locate_site(link, site),
         TEXT_ARGUMENTS(warning_text(target.symbol)));
  } else if (problem.kind == PROBLEM_DISCARDED) {
    report_discarded(link, site, target);
  } else if (problem.kind == PROBLEM_NEEDS_PIC && is_first_in_file) {
    report_needs_pic(link, site, target, type);
  } else if (problem.kind == PROBLEM_TEXT_RELOCATION && is_first_in_file) {
    report_text_relocation(link, site);
  } else if (problem.kind == PROBLEM_TLS_MISMATCH) {
    report_error("%s: `%s' is declared thread-local in only one of this file and %s (%s)",
                 locate_site(link, site), target_name(link, site),
                 file_name(target.symbol ? target.symbol->file : file), type);
  } else if (problem.kind == PROBLEM_TLS_SEQUENCE) {
    report_error("%s: %s against `%s' is not in an instruction sequence that the psABI allows",
                 locate_site(link, site), type, target_name(link, site));
  } else if (problem.kind == PROBLEM_OVERFLOW) {
    report_overflow(link, site, target, type);
  }
}

void report_problems(Link *link, ProblemVector problems) {
  Reporter reporter = {.link = link};
  vector_each (problem, &problems)
    report_problem(&reporter, *problem);
}

// ---- Symbols ----

static void report_duplicate(const Link *link, const Duplicate *duplicate) {
  const Symbol *symbol = duplicate->symbol;
  const ElfSymbols *symbols = &duplicate->file->elf_symbols;
  uint32_t index = elf_symbol_section(symbols, duplicate->index);
  const InputSection *second = index ? duplicate->file->section_at[index] : NULL;
  if (second && second->rule && second->rule->output->command->is_discarded)
    return;
  const char *first = file_name(symbol->file);
  if (symbol->section && symbol->section->file)
    first = format_string("%s:%s", first, source_place(symbol->section, symbol->value));
  report_error("%s: multiple definition of `%s'; %s: first defined here",
               second && second->file
                   ? locate(link, second, symbols->items[duplicate->index].st_value)
                   : file_name(duplicate->file),
               display_name(link, symbol), first);
}

// A library's own undefined symbols would stop the program when it is run, so they are errors now.
static void check_library_references(Reporter *reporter) {
  Link *link = reporter->link;
  if (allows_library_undefined(&link->options) || link->has_missing_dependency)
    return;
  vector_each (file, &link->known_libraries) {
    vector_each (next, &(*file)->library->references) {
      Symbol *symbol = *next;
      if ((symbol->state == SYMBOL_DEFINED && !symbol->is_localized) ||
          is_defined_at_run_time(link, symbol))
        continue;
      if (symbol->state == SYMBOL_DEFINED) {
        report_error("hidden symbol `%s' in %s is referenced by DSO %s", display_name(link, symbol),
                     file_name(symbol->file), (*file)->path);
        continue;
      }
      (link->options.only_warn_of_undefined ? report : report_error)(
          "%s: undefined reference to `%s'", (*file)->path, display_name(link, symbol));
      note_undefined(reporter, symbol);
    }
  }
}

void report_symbol_problems(Link *link) {
  Reporter reporter = {.link = link};
  vector_each (duplicate, &link->duplicates)
    report_duplicate(link, duplicate);
  vector_each (file, &link->objects)
    vector_each (problem, &(*file)->problems)
      report_problem(&reporter, *problem);
  vector_each (name, &link->options.required)
    if (find_symbol(link, *name)->state == SYMBOL_UNDEFINED)
      report_error("required symbol `%s' not defined", *name);
  check_library_references(&reporter);
  if (reporter.undefined.count && error_count)
    advise(link, reporter.undefined);
}
