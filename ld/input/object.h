// Opening an object: the part of the work that does not depend on other files.
#pragma once

#include "ld/input/search.h"

// Checks the file, and hashes its global names. Any thread may call it. If the file cannot be
// linked, its `error` says why.
InputFile *open_object(FoundFile found, Text member);

// For "-b binary": an object whose data is `contents`, between _binary_PATH_start and _end.
Text wrap_raw_data(const char *path, Text contents);

static inline bool is_object(Text contents) {
  return is_elf(contents) && contents.length >= sizeof(Elf64_Ehdr) &&
         ((const ElfHeader *)contents.bytes)->e_type == ET_REL;
}

static inline bool is_llvm_bitcode(Text contents) {
  return text_starts_with(contents, TEXT("BC\xc0\xde"));
}
