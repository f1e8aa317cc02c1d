// Where statements come from: a stack of files, macro expansions and repeated blocks.
#pragma once

#include "common/base/buffer.h"
#include "common/base/vector.h"

typedef struct {
  uint32_t file, line;
} SourceLine;

// The line being read, as messages and -g name it: line markers change it.
extern SourceLine source_line;

// The end of the text being read. Zero bytes follow it.
extern const char *source_end;

// The text will be reused, so a name in it must be copied if it is to be kept.
extern bool source_is_transient;

// Every file read, for --MD.
extern StringVector files_read;

const char *source_file_name(uint32_t file);

// Reads a file as named, or else from the -I folders. Rejects the statement if there is none.
Text read_included_file(const char *name, const char **path);

// These start on new text when the current statement ends, and come back after it.
void push_file(const char *path, Text contents);

typedef enum { SOURCE_FILE, SOURCE_MACRO, SOURCE_REPEAT } SourceKind;

// Gives up if an expansion of that size would pass the limit.
void check_expansion_size(Uint128 size);

// Takes `text`, to be read `count` times. Its lines count from `origin`, and start again at each
// zero byte.
void push_expansion(SourceKind kind, Buffer text, uint64_t count, SourceLine origin);

// Whether a push is waiting, and the call that obeys it.
extern bool has_pushed_source;
void enter_pushed_source(void);

// At a zero byte: whether that was only the end of what a pipe had delivered.
bool lengthen_source(void);

// At a zero byte: goes on to whatever text follows. Returns false when the outermost file ends.
bool continue_after_zero(void);

// Abandons the innermost macro or repeat. Returns false if there is none.
bool leave_expansion(void);

// How many sources are open, and how many of them are expansions.
unsigned source_depth(void);
unsigned expansion_depth(void);

// Where the macro `level` steps out from the innermost was invoked; false if there is none.
bool macro_invocation(unsigned level, SourceLine *where);

// The line that -g records: that of the outermost macro's invocation, if there is one.
SourceLine debugger_line(void);

// Obeys `# 12 "file"`, which the cursor is at, if that is what the comment says.
void read_line_marker(void);
