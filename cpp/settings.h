// What each -f and -m option does to cpp's settings.
#pragma once

// A word that is unknown or refused is reported.
void apply_code_flag(const char *word);

// For -Ofast, once all options are read: it yields to any -f option, before it or after.
void use_fast_math_by_default(void);
