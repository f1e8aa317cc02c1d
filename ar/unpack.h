// The operations that only read an archive: t, p and x.
#pragma once

#include "ar/library.h"

typedef void MemberAction(const Library *library, const Member *member);

MemberAction list_member, print_member, extract_member;

// Acts on the members with these names, up to a null; on all of them if there is no name.
void act_on_members(Library *library, char **names, MemberAction *action);
