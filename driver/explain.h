// --explain: how long a stage took, and what it made.
#pragma once

#include "driver/plan.h"

void put_explanation(Buffer *out, const Step *step, double milliseconds);
