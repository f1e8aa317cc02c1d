// Writes the directives that place and describe symbols, and those that frame the file.
#include "cc1/x86/print/printer.h"

#include "common/base/paths.h"

void put_directive(Buffer *out, const char *directive, Text operand) {
  put_char(out, '\t');
  put_string(out, directive);
  put_char(out, '\t');
  put_text(out, operand);
  put_char(out, '\n');
}

void put_alignment(Buffer *out, unsigned align_log2) {
  if (!align_log2)
    return;
  put_string(out, "\t.align ");
  put_unsigned(out, (uint64_t)1 << align_log2);
  put_char(out, '\n');
}

// The assembler knows each section's type from its name.
void put_section(Buffer *out, const Global *global, const char *usual, const char *flags,
                 bool is_separate) {
  is_separate |= global->is_retained;
  bool has_own_directive =
      string_equal(usual, ".text") || string_equal(usual, ".data") || string_equal(usual, ".bss");
  if (!global->section.length && !is_separate && has_own_directive) {
    put_char(out, '\t');
    put_string(out, usual);
    put_char(out, '\n');
    return;
  }
  put_string(out, "\t.section\t");
  put_text(out, global->section.length ? global->section : text_of(usual));
  if (!global->section.length && is_separate) {
    put_char(out, '.');
    put_text(out, global->name);
  }
  if (global->section.length || is_separate || !string_equal(usual, ".rodata")) {
    put_string(out, ",\"");
    put_string(out, flags);
    put_string(out, global->is_retained ? "R\"" : "\"");
  }
  put_char(out, '\n');
}

static void put_attributes(Buffer *out, const Global *global) {
  static const char *const visibilities[] = {[VISIBILITY_PROTECTED] = ".protected",
                                             [VISIBILITY_HIDDEN] = ".hidden",
                                             [VISIBILITY_INTERNAL] = ".internal"};
  if (global->binding == BINDING_WEAK)
    put_directive(out, ".weak", global->name);
  else if (global->binding == BINDING_GLOBAL && global->is_defined && !global->is_inline_only)
    put_directive(out, ".globl", global->name);
  if (global->visibility && global->binding != BINDING_LOCAL)
    put_directive(out, visibilities[global->visibility], global->name);
  vector_each (version, &global->versions)
    put_format(out, "\t.symver\t%.*s, %s\n", TEXT_ARGUMENTS(global->name), *version);
}

static void put_type(Buffer *out, const Global *global, const char *type) {
  put_string(out, "\t.type\t");
  put_text(out, global->name);
  put_string(out, type);
}

void put_symbol_start(Buffer *out, const Global *global) {
  if (global->kind != GLOBAL_STRING) {
    put_attributes(out, global);
    put_type(out, global, global->kind == GLOBAL_FUNCTION ? ", @function\n" : ", @object\n");
  }
  if (global->kind == GLOBAL_OBJECT) {
    put_string(out, "\t.size\t");
    put_text(out, global->name);
    put_string(out, ", ");
    put_unsigned(out, global->size);
    put_char(out, '\n');
  }
  put_text(out, global->name);
  put_string(out, ":\n");
}

void print_declaration(const Global *global, Buffer *out) {
  if (!global->is_weak_reference)
    put_attributes(out, global);
  if (global->is_ifunc)
    put_type(out, global, ", @gnu_indirect_function\n");
  if (global->alias_target)
    put_format(out, "\t%s\t%.*s,%.*s\n", global->is_weak_reference ? ".weakref" : ".set",
               TEXT_ARGUMENTS(global->name), TEXT_ARGUMENTS(global->alias_target->name));
}

void print_file_start(Buffer *out) {
  put_string(out, "\t.file\t");
  put_quoted(out, text_of(base_name(main_source_file()->name)));
  put_string(out, code_options.intel_syntax ? "\n\t.intel_syntax noprefix\n" : "\n");
  if (describes_frames() && !code_options.has_unwind_tables)
    put_string(out, "\t.cfi_sections\t.debug_frame\n");
}

// The note tells the linker, and through it the loader, that this code is fit to be checked.
static void put_protection_note(Buffer *out) {
  // The sizes of its name and data, NT_GNU_PROPERTY_TYPE_0, the name, and then one property:
  // GNU_PROPERTY_X86_FEATURE_1_AND, its size, its bits and padding.
  put_format(out,
             "\t.section\t.note.gnu.property,\"a\"\n\t.align 8\n"
             "\t.long\t4, 16, 5\n\t.string\t\"GNU\"\n\t.long\t0xc0000002, 4, %d, 0\n",
             code_options.control_flow_protection);
}

void print_file_end(Buffer *out) {
  print_personality(out);
  if (code_options.writes_ident)
    put_string(out, "\t.ident\t\"Baton " BATON_VERSION "\"\n");
  put_string(out, "\t.section\t.note.GNU-stack,\"\",@progbits\n");
  if (code_options.control_flow_protection)
    put_protection_note(out);
}
