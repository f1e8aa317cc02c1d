// Finding, for each input section, the first rule of the script that names it.
#pragma once

#include "ld/link.h"

void index_patterns(Link *link);

// Also discards the sections that the script does.
void match_sections(const Link *link, InputFile *file);
