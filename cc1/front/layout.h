// Where the members of a struct or union go, and finding one by its name.
#pragma once

#include "cc1/front/types.h"

typedef struct {
  uint32_t least_alignment;  // From an `aligned` attribute on the whole.
  uint32_t most_alignment;   // From #pragma pack; 0 for no limit.
  bool microsoft_bit_fields; // The ms_struct attribute.
} LayoutRules;

// Places the members and completes the type. Returns false if it is too large to exist.
bool lay_out_record(Type *record, LayoutRules rules);

// The member called `name`, or the anonymous struct or union that holds it. Null if there is none.
const Member *find_member(const Type *record, const Name *name);

// Calls `visit` for each named member, including those of anonymous structs and unions.
void visit_named_members(const Tag *tag, void visit(const Member *, void *), void *context);
