// Writing rules for make, as cpp and ld do to list their inputs.
#pragma once

// A file name as make reads it: spaces, "$" and "#" are escaped.
const char *quote_for_make(const char *name);
