// Demangling names straight into a buffer.
#include "common/inspect/demangle.h"

#include "common/base/message.h"

#include <stdlib.h>

bool demangles_names;
int demangling_flags = DMGL_PARAMS | DMGL_ANSI;

void start_demangling(const char *style) {
  demangles_names = true;
  if (style && cplus_demangle_set_style(cplus_demangle_name_to_style(style)) == unknown_demangling)
    fatal("unknown demangling style `%s'", style);
}

void limit_demangling_depth(bool is_limited) {
  demangling_flags &= ~DMGL_NO_RECURSE_LIMIT;
  demangling_flags |= is_limited ? 0 : DMGL_NO_RECURSE_LIMIT;
}

static void put_piece(const char *piece, size_t length, void *out) {
  put_bytes(out, piece, length);
}

// Rust's older names are also valid C++ ones, whose last part is "17h" and a hash.
static bool is_only_cxx(const char *name) {
  return current_demangling_style == auto_demangling && name[0] == '_' && name[1] == 'Z' &&
         !strstr(name, "17h");
}

bool put_demangled(Buffer *out, const char *name) {
  if (is_only_cxx(name)) { // The common case needs no allocation, and no try at other languages.
    size_t start = out->length;
    bool is_mangled = cplus_demangle_v3_callback(name, demangling_flags, put_piece, out);
    out->length = is_mangled ? out->length : start;
    return is_mangled;
  }
  char *plain = cplus_demangle(name, demangling_flags);
  if (!plain)
    return false;
  put_string(out, plain);
  free(plain);
  return true;
}

void put_symbol_name(Buffer *out, const char *name) {
  if (!demangles_names) {
    put_string(out, name);
    return;
  }
  for (; *name == '.' || *name == '$'; name++)
    put_char(out, *name);
  const char *suffix = strchrnul(name, '@');
  char *copy = *suffix ? strndup(name, suffix - name) : NULL;
  put_string(out, put_demangled(out, copy ? copy : name) ? suffix : name);
  free(copy);
}
