// Writing members out as files.
#pragma once

#include "ar/library.h"

MemberAction extract_member;

// A head start for extracting all members: writes those whose files do not exist, on several
// threads. extract_member, called for each in turn, does the rest and all the talking.
void create_new_files(Library *library);
