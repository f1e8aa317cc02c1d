// Lowering: turns the front end's trees into the IR, and hands that to the back end.
#pragma once

#include "cc1/front/front.h"

extern const Consumer lowering;
