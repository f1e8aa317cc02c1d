// The table of global symbols, and the rules for which definition a name gets.
#pragma once

#include "ld/link.h"

static inline HashedName hash_symbol_name(const char *name) {
  const char *end = strchrnul(name, '@');
  uint32_t length = end - name + (*end && end[1] != '@' ? strlen(end) : 0);
  return (HashedName){hash_text((Text){name, length}), length, *end == '@'};
}

// Turns a batch of hashed mentions into symbols, which is much quicker than one by one.
void intern_mentions(Link *link, Mention *mentions, const char *const *names, uint32_t count);

Symbol *intern_symbol(Link *link, const char *name);
Symbol *find_symbol(const Link *link, const char *name);

// The VERSION of "name@VERSION" or "name@@VERSION"; null if there is none.
const char *symbol_version_name(const Symbol *symbol);

// Makes archives and --as-needed libraries supply a definition.
void want_symbol(Link *link, Symbol *symbol);

// As -u does: it is also kept, and listed in the output.
Symbol *request_symbol(Link *link, const char *name);

// Marks the symbols whose definers ask, in a .gnu.warning section, that their users be warned
// (warnings.c).
void mark_warned_symbols(Link *link);
Text warning_text(const Symbol *symbol);

// Enters an object's COMDAT groups and global symbols, and adds it to the link.
void add_object(Link *link, InputFile *file);
