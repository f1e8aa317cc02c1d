// COMDAT groups. Each object that uses an inline function or a template has a copy of it, in a
// group of sections, and only the first group of each name is kept.
#pragma once

#include "ld/link.h"

// The words of a group section: its flags, then the indexes of its members.
typedef struct {
  const ElfWord *words;
  size_t count;
} GroupWords;

GroupWords group_words(const InputFile *file, uint32_t group);

// Lists and checks an object's groups, on any thread. Returns null, or what is wrong.
const char *find_groups(InputFile *file);

// As the object joins the link: drops the groups that an earlier one has.
void choose_groups(Link *link, InputFile *file);

// Leaves only the kept groups in the object's list.
void separate_repeated_groups(InputFile *file);

// Once all sections are read: points at the kept copies of debugging data.
void redirect_repeated_groups(Link *link);
