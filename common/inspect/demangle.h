// Turning the mangled names of C++, Rust and others back into source form, with libiberty.
#pragma once

#include "common/base/buffer.h"

#include <libiberty/demangle.h>

// Whether put_symbol_name demangles, as -C asks, and libiberty's DMGL_ flags for doing it.
extern bool demangles_names;
extern int demangling_flags;

// Turns demangling on. The style, such as "rust", may be null; an unknown one is fatal.
void start_demangling(const char *style);

void limit_demangling_depth(bool is_limited);

// Appends nothing, and returns false, if `name` is not a mangled name.
bool put_demangled(Buffer *out, const char *name);

// Appends a name, demangled if that is on. A suffix such as "@plt" is kept.
void put_symbol_name(Buffer *out, const char *name);
