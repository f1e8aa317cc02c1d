// Finding headers along the search path, and reading them.
#pragma once

#include "cpp/token.h"

typedef struct Folder {
  const char *path;
  struct Folder *next;
  Origin origin;
  bool is_standard;
  uint64_t has, lacks; // Subfolders that have been looked for, a bit for each.
} Folder;

// One way of reaching a file. As in GNU cpp, the same file under another name, or from another
// folder, is another header: that decides whether its line markers appear a second time.
typedef struct {
  const char *path;
  const Folder *folder; // Where it was found; null if there was no search.
  Folder *own_folder;   // Where its own #include "..." looks first; null until needed.
  int error;            // An errno value, if it could not be read.
  Text contents;        // Padded, and each line ends in a plain newline.
  uint32_t guard;       // A macro whose definition leaves the file empty, or 0.
  uint32_t times_entered;
  bool is_once_only;
} Header;

typedef struct {
  Text name;
  bool is_angled;
  bool is_next; // #include_next
} HeaderName;

// These never return null; see the header's `error`. The first searches from the current file.
Header *find_header(HeaderName name);
Header *find_command_line_header(const char *name);
Header *read_main_file(const char *path);

// The path of a file for #embed, or null.
const char *find_resource(HeaderName name);

// For `#pragma once`. Another name for the file, or a copy of it, counts as the same.
void mark_once_only(Header *header);
bool was_entered_once(const Header *header);

// A header on the search path whose name is close to `name`; empty if there is none.
Text suggest_header(HeaderName name);

// The end of what -H prints.
void list_unguarded_headers(void);
