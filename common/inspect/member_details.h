// Describing an archive's member, as `ls -l` does a file.
#pragma once

#include "common/base/buffer.h"
#include "libelf-lite/archive.h"

// A member's permissions, owner, size and date, as in `ar tv`.
void put_member_details(Buffer *out, const MemberFacts *member);
