// The macros that describe the dialect, the target and the options.
#pragma once

#include "common/x86/features.h"

void define_predefined_macros(void);

// For `#pragma GCC target`.
void change_feature_macros(FeatureSet before, FeatureSet after);
