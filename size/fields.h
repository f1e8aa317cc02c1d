// What several of size's formats print.
#pragma once

#include "common/base/buffer.h"
#include "common/inspect/object.h"

// In the chosen radix, with its prefix, at the right of `width` columns.
void put_size(Buffer *out, uint64_t size, size_t width);

// The columns that put_size needs.
size_t size_width(uint64_t size);

// The room that an object's common symbols take; 0 without --common.
uint64_t common_size(const Object *object);

// " (ex ARCHIVE)", after a member's name.
void put_archive_note(Buffer *out, const Object *object);
