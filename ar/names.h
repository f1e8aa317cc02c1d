// Members' names: what is stored for a file, and which member a name means.
#pragma once

#include "ar/library.h"

// The name that a member made from this file would be stored under.
Text stored_name(const Library *library, const char *path);

// The first member that was read under that name, and that has not been taken. Null if none is
// left.
Member *find_member(Library *library, const char *name);

// The same, but it skips to the given instance, from 1, and no later search finds that member.
Member *take_member(Library *library, const char *name, long instance);

// Acts on the members with these names, up to a null; on all of them if there is no name.
void act_on_members(Library *library, char **names, MemberAction *action);
