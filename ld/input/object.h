// Opening an object: the part of the work that does not depend on other files.
#pragma once

#include "ld/input/search.h"

// Checks the file, and hashes its global names. Any thread may call it. If the file cannot be
// linked, its `error` says why.
InputFile *open_object(FoundFile found, Text member);

static inline bool is_object(Text contents) {
  return is_elf(contents) && contents.length >= sizeof(Elf64_Ehdr) &&
         ((const ElfHeader *)contents.bytes)->e_type == ET_REL;
}

static inline bool is_llvm_bitcode(Text contents) {
  return text_starts_with(contents, TEXT("BC\xc0\xde"));
}
