// Files as the line table knows them.
#pragma once

#include "cc1/source.h"
#include "common/base/buffer.h"

void print_main_file(Buffer *out);

// Gives the file a number if it has none, and tells the assembler.
uint32_t number_file(SourceFile *file, Buffer *out);

// The path after the last -fdebug-prefix-map that fits it.
const char *debug_path(const char *path);
const char *compilation_directory(void);
