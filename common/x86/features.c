// The tables of features and processors, and how features imply one another.
#include "common/x86/features.h"

#include <cpuid.h>

const FeatureInfo feature_table[FEATURE_COUNT] = {
#define FEATURE(id, name, macro, needs) {needs, name, macro},
#include "common/x86/features.def"
#undef FEATURE
};

#define F FEATURE_BIT
#define LEVEL_2 (F(SSE4_2) | F(CX16) | F(SAHF))
#define AVX2_ERA (F(AVX2) | F(FMA) | F(BMI) | F(BMI2) | F(LZCNT) | F(MOVBE))
#define LEVEL_3 (LEVEL_2 | AVX2_ERA | F(F16C))
#define AVX512 (F(AVX512CD) | F(AVX512BW) | F(AVX512DQ) | F(AVX512VL))
#define CORE2 (F(SSSE3) | F(CX16) | F(SAHF))
#define WESTMERE (LEVEL_2 | F(PCLMUL))
#define SANDY_BRIDGE (WESTMERE | F(AVX) | F(XSAVEOPT))
#define IVY_BRIDGE (SANDY_BRIDGE | F(FSGSBASE) | F(RDRND) | F(F16C))
#define HASWELL (IVY_BRIDGE | AVX2_ERA | F(HLE))
#define BROADWELL (HASWELL | F(ADX) | F(RDSEED) | F(PRFCHW))
#define CLIENT (BROADWELL | F(AES) | F(CLFLUSHOPT) | F(XSAVEC) | F(XSAVES))
#define SERVER (CLIENT | AVX512 | F(PKU) | F(CLWB))
#define CANNON_LAKE (CLIENT | AVX512 | F(SGX) | F(PKU) | F(AVX512VBMI) | F(AVX512IFMA) | F(SHA))
#define WIDE_CRYPTO (F(GFNI) | F(VAES) | F(VPCLMULQDQ))
#define ICE_LAKE                                                                  \
  (CANNON_LAKE | WIDE_CRYPTO | F(AVX512VNNI) | F(AVX512VBMI2) | F(AVX512BITALG) | \
   F(AVX512VPOPCNTDQ) | F(RDPID))
#define ICE_LAKE_SERVER (ICE_LAKE | F(PCONFIG) | F(WBNOINVD) | F(CLWB))
#define DIRECT_STORES (F(MOVDIRI) | F(MOVDIR64B))
#define COVE (DIRECT_STORES | F(CLDEMOTE) | F(PTWRITE) | F(WAITPKG) | F(SERIALIZE) | F(AVXVNNI))
#define SAPPHIRE_RAPIDS                                                                      \
  (ICE_LAKE_SERVER | COVE | F(ENQCMD) | F(TSXLDTRK) | F(UINTR) | F(AMX_TILE) | F(AMX_INT8) | \
   F(AMX_BF16) | F(AVX512BF16) | F(AVX512FP16) | F(AVX512VP2INTERSECT))
#define ALDER_LAKE                                                                            \
  (CLIENT | COVE | WIDE_CRYPTO | F(SHA) | F(SGX) | F(RDPID) | F(CLWB) | F(PKU) | F(PCONFIG) | \
   F(WIDEKL) | F(HRESET))
#define SILVERMONT (WESTMERE | F(MOVBE) | F(RDRND) | F(PRFCHW))
#define GOLDMONT                                                                    \
  (SILVERMONT | F(AES) | F(SHA) | F(RDSEED) | F(XSAVEC) | F(XSAVES) | F(XSAVEOPT) | \
   F(CLFLUSHOPT) | F(FSGSBASE))
#define BULLDOZER (WESTMERE | F(XOP) | F(ABM) | F(AES) | F(LWP) | F(PRFCHW))
#define JAGUAR \
  (WESTMERE | F(F16C) | F(SSE4A) | F(ABM) | F(AES) | F(BMI) | F(MOVBE) | F(XSAVEOPT) | F(PRFCHW))
#define ZEN (CLIENT | F(SSE4A) | F(ABM) | F(SHA) | F(MWAITX) | F(CLZERO))
#define ZEN_2 (ZEN | F(CLWB) | F(RDPID) | F(WBNOINVD))

static const Processor processors[] = {
    {0, "x86-64", "k8"},
    {LEVEL_2, "x86-64-v2", "k8"},
    {LEVEL_3, "x86-64-v3", "k8"},
    {LEVEL_3 | AVX512, "x86-64-v4", "k8"},
    {F(SSE3) | F(CX16), "nocona", "nocona"},
    {CORE2, "core2", "core2"},
    {LEVEL_2, "nehalem", "corei7 nehalem"},
    {LEVEL_2, "corei7", "corei7 nehalem"},
    {WESTMERE, "westmere", "corei7 nehalem"},
    {SANDY_BRIDGE, "sandybridge", "corei7_avx sandybridge"},
    {SANDY_BRIDGE, "corei7-avx", "corei7_avx sandybridge"},
    {IVY_BRIDGE, "ivybridge", "corei7_avx sandybridge"},
    {IVY_BRIDGE, "core-avx-i", "corei7_avx sandybridge"},
    {HASWELL, "haswell", "core_avx2 haswell"},
    {HASWELL, "core-avx2", "core_avx2 haswell"},
    {BROADWELL, "broadwell", "core_avx2 haswell"},
    {CLIENT | F(SGX), "skylake", "skylake"},
    {SERVER, "skylake-avx512", "skylake_avx512"},
    {SERVER | F(AVX512VNNI), "cascadelake", "cascadelake"},
    {SERVER | F(AVX512VNNI) | F(AVX512BF16), "cooperlake", "cooperlake"},
    {CANNON_LAKE, "cannonlake", "cannonlake"},
    {ICE_LAKE, "icelake-client", "icelake_client"},
    {ICE_LAKE & ~F(SGX), "rocketlake", "rocketlake"},
    {ICE_LAKE_SERVER, "icelake-server", "icelake_server"},
    {ICE_LAKE | DIRECT_STORES | F(CLWB) | F(AVX512VP2INTERSECT) | F(WIDEKL), "tigerlake",
     "tigerlake"},
    {SAPPHIRE_RAPIDS, "sapphirerapids", "sapphirerapids"},
    {ALDER_LAKE, "alderlake", "alderlake"},
    {CORE2 | F(MOVBE), "atom", "atom bonnell"},
    {CORE2 | F(MOVBE), "bonnell", "atom bonnell"},
    {SILVERMONT, "silvermont", "slm silvermont"},
    {GOLDMONT, "goldmont", "goldmont"},
    {F(3DNOWA), "k8", "k8"},
    {F(3DNOWA), "opteron", "k8"},
    {F(3DNOWA), "athlon64", "k8"},
    {F(3DNOWA) | F(SSE4A) | F(CX16) | F(ABM) | F(PRFCHW) | F(SAHF), "amdfam10", "amdfam10"},
    {BULLDOZER, "bdver1", "bdver1"},
    {BULLDOZER | F(BMI) | F(TBM) | F(F16C) | F(FMA), "bdver2", "bdver2"},
    {JAGUAR, "btver2", "btver2"},
    {ZEN, "znver1", "znver1"},
    {ZEN_2, "znver2", "znver2"},
    {ZEN_2 | F(VAES) | F(VPCLMULQDQ) | F(PKU), "znver3", "znver3"},
};

// Where CPUID reports the features that -march=native turns on.
enum { LEAF_1_ECX, LEAF_7_EBX, LEAF_7_ECX, EXTENDED_ECX, CPUID_WORDS };
static const struct {
  uint8_t feature, word, bit;
} cpuid_bits[] = {
    {FEATURE_SSE3, LEAF_1_ECX, 0},    {FEATURE_PCLMUL, LEAF_1_ECX, 1},
    {FEATURE_SSSE3, LEAF_1_ECX, 9},   {FEATURE_FMA, LEAF_1_ECX, 12},
    {FEATURE_CX16, LEAF_1_ECX, 13},   {FEATURE_SSE4_1, LEAF_1_ECX, 19},
    {FEATURE_SSE4_2, LEAF_1_ECX, 20}, {FEATURE_MOVBE, LEAF_1_ECX, 22},
    {FEATURE_POPCNT, LEAF_1_ECX, 23}, {FEATURE_AES, LEAF_1_ECX, 25},
    {FEATURE_XSAVE, LEAF_1_ECX, 26},  {FEATURE_AVX, LEAF_1_ECX, 28},
    {FEATURE_F16C, LEAF_1_ECX, 29},   {FEATURE_RDRND, LEAF_1_ECX, 30},
    {FEATURE_BMI, LEAF_7_EBX, 3},     {FEATURE_AVX2, LEAF_7_EBX, 5},
    {FEATURE_BMI2, LEAF_7_EBX, 8},    {FEATURE_RDSEED, LEAF_7_EBX, 18},
    {FEATURE_ADX, LEAF_7_EBX, 19},    {FEATURE_SHA, LEAF_7_EBX, 29},
    {FEATURE_RDPID, LEAF_7_ECX, 22},  {FEATURE_SAHF, EXTENDED_ECX, 0},
    {FEATURE_LZCNT, EXTENDED_ECX, 5}, {FEATURE_PRFCHW, EXTENDED_ECX, 8},
};

static FeatureSet with_needed_features(FeatureSet set) {
  FeatureSet grown = set;
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
    if (has_feature(set, feature))
      grown |= feature_table[feature].needs;
  return grown == set ? set : with_needed_features(grown);
}

static FeatureSet with_dependent_features(FeatureSet set) {
  FeatureSet grown = set;
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
    if (feature_table[feature].needs & set)
      grown |= (FeatureSet)1 << feature;
  return grown == set ? set : with_dependent_features(grown);
}

// It stops at AVX2: with AVX-512's macros defined, programs would reach for intrinsics that cc1
// has only some of.
static const Processor *native_processor(void) {
  enum { SYSTEM_SAVES_AVX_STATE = 1 << 27 };
  static Processor native = {.name = "native"};
  unsigned words[CPUID_WORDS] = {0}, unused[3];
  __get_cpuid(1, &unused[0], &unused[1], &words[LEAF_1_ECX], &unused[2]);
  __get_cpuid_count(7, 0, &unused[0], &words[LEAF_7_EBX], &words[LEAF_7_ECX], &unused[1]);
  __get_cpuid(0x80000001, &unused[0], &unused[1], &words[EXTENDED_ECX], &unused[2]);
  for (size_t i = 0; i < COUNT_OF(cpuid_bits); i++)
    if (words[cpuid_bits[i].word] >> cpuid_bits[i].bit & 1)
      native.features |= (FeatureSet)1 << cpuid_bits[i].feature;
  if (!(words[LEAF_1_ECX] & SYSTEM_SAVES_AVX_STATE))
    native.features &= ~with_dependent_features(F(XSAVE));
  return &native;
}

const Processor *find_processor(Text name) {
  if (text_equal(name, TEXT("native")))
    return native_processor();
  for (size_t i = 0; i < COUNT_OF(processors); i++)
    if (text_equal(name, text_of(processors[i].name)))
      return &processors[i];
  return NULL;
}

static FeatureSet find_feature(Text name, bool is_negated) {
  if (text_equal(name, TEXT("sse4")))
    return is_negated ? F(SSE4_1) : F(SSE4_2);
  for (int feature = 0; feature < FEATURE_COUNT; feature++)
    if (text_equal(name, text_of(feature_table[feature].name)))
      return (FeatureSet)1 << feature;
  return 0;
}

bool choose_target(TargetChoice *choice, Text word) {
  if (text_starts_with(word, TEXT("arch="))) {
    const Processor *processor = find_processor(text_after(word, strlen("arch=")));
    if (processor)
      choice->processor = processor;
    return processor;
  }
  bool is_negated = text_starts_with(word, TEXT("no-"));
  FeatureSet named = find_feature(is_negated ? text_after(word, strlen("no-")) : word, is_negated);
  if (text_equal(word, TEXT("general-regs-only"))) {
    named = F(MMX) | F(SSE);
    is_negated = true;
  }
  FeatureSet changed = is_negated ? with_dependent_features(named) : with_needed_features(named);
  choice->enabled = is_negated ? choice->enabled & ~changed : choice->enabled | changed;
  choice->disabled = is_negated ? choice->disabled | changed : choice->disabled & ~changed;
  return named != 0;
}

FeatureSet chosen_features(const TargetChoice *choice) {
  FeatureSet set = DEFAULT_FEATURES;
  if (choice->processor)
    set |= with_needed_features(choice->processor->features);
  set = (set | choice->enabled) & ~choice->disabled;

  // These come along unless they are turned off, and turning them off takes nothing else away.
  if (set & F(SSE4_2))
    set |= F(POPCNT) | F(CRC32);
  if (set & F(SSE3))
    set |= F(MWAIT);
  if (set & F(ABM))
    set |= F(LZCNT);
  return set & ~choice->disabled;
}
