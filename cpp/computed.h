// The macros whose values are worked out at each use: __LINE__, __has_include and their like.
#pragma once

void define_computed_macros(void);
