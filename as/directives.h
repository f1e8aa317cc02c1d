// Directives: the table that finds them, and the functions that it names.
//
// Each function is called with the cursor after the directive's name, and with the table's
// argument.
#pragma once

#include "common/base/text.h"

// Returns false if there is no such directive.
bool obey_directive(Text name);
_Noreturn void reject_directive(Text name);

// ---- data_directives.c ----

enum { NOT_TERMINATED = 0 };     // Otherwise the argument is the width of a string's characters.
enum { FLOAT_BFLOAT16 = 1 };     // Otherwise the argument is the size of the number.
enum { ALIGN_BY_LOGARITHM = 8 }; // Added to the size of the pattern.

void directive_integers(int size);
void directive_octa(int unused);
void directive_leb128(int is_signed);
void directive_floats(int format);
void directive_string(int width);
void directive_space(int unit);
void directive_fill(int unused);
void directive_nops(int unused);
void directive_nop(int unused);
void directive_align(int pattern_size);
void directive_origin(int unused);
void directive_incbin(int unused);
void directive_reloc(int unused);

// ---- section_directives.c ----

enum { STANDARD_TEXT, STANDARD_DATA, STANDARD_BSS };

void directive_section(int pushes);
void directive_standard_section(int which);
void directive_subsection(int unused);
void directive_previous(int unused);
void directive_popsection(int unused);
void directive_struct(int unused);
void directive_attach_to_group(int unused);
void directive_ident(int unused);
void directive_version(int unused);

// ---- symbol_directives.c ----

typedef enum { ASSIGN_FREELY, ASSIGN_ONCE, ASSIGN_DEFERRED } Assignment;
typedef enum { COMMON_PLAIN, COMMON_LOCAL, COMMON_LARGE, COMMON_THREAD } CommonKind;

// `name = value`, with the cursor at the sign.
void assemble_assignment(Text name);
void directive_set(int assignment);
void directive_binding(int binding);
void directive_visibility(int visibility);
void directive_type(int unused);
void directive_size(int unused);
void directive_common(int kind);
void directive_weakref(int unused);
void directive_symver(int unused);

// Gives the versioned names of .symver their values, once those are known.
void define_versioned_symbols(void);

// ---- line_directives.c ----

void directive_file(int unused);
void directive_loc(int unused);
