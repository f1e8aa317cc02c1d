// The table of global symbols, and the rules for which definition a name gets.
#pragma once

#include "ld/link.h"

static inline HashedName hash_symbol_name(const char *name) {
  const char *end = strchrnul(name, '@');
  uint32_t length = end - name;
  uint32_t key_length = *end && end[1] != '@' ? length + strlen(end) : length;
  return (HashedName){length, key_length, hash_text((Text){name, key_length})};
}

// How many names ahead to start fetching the table's slots.
enum { PREFETCH_DISTANCE = 8 };

Symbol *intern_hashed_symbol(Link *link, const char *name, HashedName hashed);
Symbol *intern_symbol(Link *link, const char *name);
Symbol *find_symbol(const Link *link, const char *name);

// The VERSION of "name@VERSION" or "name@@VERSION"; null if there is none.
const char *symbol_version_name(const Symbol *symbol);

// Makes archives and --as-needed libraries supply a definition.
void want_symbol(Link *link, Symbol *symbol);

// As -u does: it is also kept, and listed in the output.
Symbol *request_symbol(Link *link, const char *name);

// Enters an object's COMDAT groups and global symbols, and adds it to the link.
void add_object(Link *link, InputFile *file);

// The words of a group section: its flags, then the indexes of its members.
typedef struct {
  const ElfWord *words;
  size_t count;
} GroupWords;

GroupWords group_words(const InputFile *file, uint32_t group);
Symbol *group_signature(Link *link, const InputFile *file, uint32_t group);
