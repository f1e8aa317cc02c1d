// Types written as C, for messages.
#pragma once

#include "cc1/front/types.h"

// The name of a type that one or more keywords make, such as "long unsigned int".
const char *basic_type_name(TypeKind kind);

// "struct", "union" or "enum".
const char *tag_keyword(const Type *type);

// "const volatile"
const char *spell_qualifiers(unsigned qualifiers);

// size_t *
const char *spell_type(const Type *type);

// 'size_t *' {aka 'long unsigned int *'}
const char *quote_type(const Type *type);
