// Shared libraries. Their definitions are never loaded: a name is looked up, when it is needed, in
// the hash table that the library keeps for the loader.
#pragma once

#include "ld/link.h"
#include "libelf-lite/versions.h"

typedef struct SharedLibrary {
  const char *soname; // What the output calls it.
  StringVector dependencies;
  const char *run_path;
  ElfVersions versions;
  Text gnu_hash, sysv_hash;
  SymbolVector references;    // The undefined symbols that this link must supply.
  bool is_needed;             // The output names it.
  bool is_dependency;         // Another library names it.
  bool is_loaded_at_run_time; // One or the other.
  uint32_t output_name;       // Where its soname is among the dynamic strings.
  uint16_t *output_versions;  // The indexes that its versions have in the output.
} SharedLibrary;

// ---- One file (shared_object.c) ----

// If it cannot be linked against, the file's `error` says why. `name` stands in for a soname.
InputFile *open_library(const char *path, const char *name, Text contents);

// The index of the library's definition of `name`, or 0. Without a version, it is the default one.
uint32_t find_in_library(const InputFile *file, Text name, uint32_t gnu_hash, const char *version);

// No undefined symbol has this index or a higher one.
uint32_t end_of_references(const InputFile *file);

// ---- The link's libraries (libraries.c) ----

// Returns the library of the same soname that the link already knows, or else this one.
InputFile *register_library(Link *link, InputFile *file);

// Makes the output depend on the library: always or, with `as_needed`, if it defines a wanted name.
void add_library(Link *link, InputFile *file, bool as_needed, bool is_looking_back);

// Enters the names that a library uses and does not define.
void add_library_references(Link *link, InputFile *file);

// Gives an undefined symbol to the first needed library that defines it.
void bind_to_libraries(Link *link, Symbol *symbol);

// Whether neither the files so far nor a script defines a wanted symbol.
bool is_still_wanted(Link *link, Symbol *symbol, bool is_looking_back);

// The version that a shared symbol has in its library; null if it has none.
const ElfVersion *imported_version(const Symbol *symbol);

// ---- Their dependencies (dependencies.c) ----

// Opens the libraries that the needed ones depend on, since they too may use the output's symbols.
void open_dependencies(Link *link);

// Whether the loader will bring in some library that defines the symbol.
bool is_defined_at_run_time(const Link *link, const Symbol *symbol);
