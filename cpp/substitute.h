// Putting a macro's arguments into its body, and applying #, ## and __VA_OPT__.
#pragma once

#include "cpp/expand.h"

// Fills `result`, and returns the gap after its last token.
Gap substitute(Invocation *invocation, TokenList *result);

// GCC gives a string made by # the origin of whichever token it made or read last. This tells of
// one that it makes, the value of a computed macro.
void note_made_token(Origin origin);
