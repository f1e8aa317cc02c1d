// Choosing members, and showing them on standard output.
#pragma once

#include "ar/library.h"

typedef void MemberAction(const Library *library, const Member *member);

MemberAction list_member, print_member;

// Acts on the members with these names, up to a null; on all of them if there is no name.
void act_on_members(Library *library, char **names, MemberAction *action);
