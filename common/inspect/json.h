// Writing JSON Lines: one flat object on each line, which jq reads as a stream.
#pragma once

#include "common/base/buffer.h"
#include "common/inspect/symbols.h"

// Opens a record with the members "kind", "file" and, inside an archive, "archive".
void json_begin(Buffer *out, const char *kind, const Object *object);
void json_end(Buffer *out);

// Bytes that are not UTF-8 are read as Latin-1. A null string is JSON's null.
void json_text(Buffer *out, const char *key, Text value);
void json_string(Buffer *out, const char *key, const char *value);
void json_symbol_name(Buffer *out, const char *key, const char *name); // Demangled if that is on.
void json_number(Buffer *out, const char *key, int64_t value);
void json_bytes(Buffer *out, const char *key, Text bytes); // Two hexadecimal digits for each.
void json_boolean(Buffer *out, const char *key, bool value);

// A string such as "0x401000", since many readers round numbers to 53 bits.
void json_address(Buffer *out, const char *key, uint64_t value);

// What nm and objdump both say of a symbol.
void json_symbol_members(Buffer *out, const Object *object, const Symbol *symbol);
