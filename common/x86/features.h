// The optional parts of the x86-64 instruction set, as -m, -march= and `target` name them.
#pragma once

#include "common/base/text.h"

typedef enum {
#define FEATURE(id, name, macro, needs) FEATURE_##id,
#include "common/x86/features.def"
#undef FEATURE
  FEATURE_COUNT
} Feature;

typedef Uint128 FeatureSet;

#define FEATURE_BIT(id) ((FeatureSet)1 << FEATURE_##id)
#define DEFAULT_FEATURES \
  (FEATURE_BIT(MMX) | FEATURE_BIT(SSE) | FEATURE_BIT(SSE2) | FEATURE_BIT(FXSR))

static inline bool has_feature(FeatureSet set, Feature feature) {
  return set >> feature & 1;
}

typedef struct {
  FeatureSet needs;
  char name[20];  // "sse4.1"
  char macro[40]; // "__SSE4_1__", or empty.
} FeatureInfo;

extern const FeatureInfo feature_table[FEATURE_COUNT];

typedef struct {
  FeatureSet features; // Without those that they need.
  char name[16];
  char macros[24]; // Each word is defined as __WORD and __WORD__.
} Processor;

// What the command line or a `target` string has asked for. Starts as `{0}`. As in GCC, a feature
// that is named wins over the processor, whichever comes first.
typedef struct {
  const Processor *processor; // Null for the default, x86-64.
  FeatureSet enabled, disabled;
} TargetChoice;

// Takes what follows "-m", or one word of a `target` string: "avx2", "no-sse4", "arch=haswell",
// "arch=native", "general-regs-only". Returns false if it names no feature or processor.
bool choose_target(TargetChoice *choice, Text word);

FeatureSet chosen_features(const TargetChoice *choice);

// Null for an unknown name.
const Processor *find_processor(Text name);
