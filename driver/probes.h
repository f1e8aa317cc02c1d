// The questions that people and build systems ask cc about itself.
#pragma once

_Noreturn void answer_probe(void);

// What -v prints first.
void print_identity(void);
