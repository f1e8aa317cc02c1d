// --compare: giving a step's input to GNU's tool too, and setting the results side by side.
#pragma once

#include "driver/plan.h"

// `step` has just been run, in that many milliseconds.
void put_comparison(Buffer *out, const Step *step, double milliseconds);
