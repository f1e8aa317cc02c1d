// Putting a macro's arguments into its body, and applying #, ## and __VA_OPT__.
#pragma once

#include "cpp/expand.h"

// Fills `result`, and returns the gap after its last token.
Gap substitute(Invocation *invocation, TokenList *result);

// GCC gives a string made by # the origin of whichever token it read from the file or made last.
// This tells of one that it makes: the value of a computed macro, or the result of ##.
void note_made_token(Origin origin);
