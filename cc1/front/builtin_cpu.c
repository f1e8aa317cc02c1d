// __builtin_cpu_supports and its kin, which read what libgcc found out at start-up.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "common/c/words.h"

// In the order of libgcc's bits.
static const char feature_bits[] =
    "cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f bmi "
    "bmi2 aes pclmul avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma "
    "avx5124vnniw avx5124fmaps avx512vpopcntdq avx512vbmi2 gfni vpclmulqdq avx512vnni avx512bitalg "
    "avx512bf16 avx512vp2intersect 3dnow 3dnowp adx abm cldemote clflushopt clwb clzero cmpxchg16b "
    "cmpxchg8b enqcmd f16c fsgsbase fxsave hle ibt lahf_lm lm lwp lzcnt movbe movdir64b movdiri "
    "mwaitx osxsave pconfig pku prefetchwt1 prfchw ptwrite rdpid rdrnd rdseed rtm serialize sgx "
    "sha shstk tbm tsxldtrk vaes waitpkg wbnoinvd xsave xsavec xsaveopt xsaves amx-tile amx-int8 "
    "amx-bf16 uintr hreset kl aeskle widekl avxvnni avx512fp16 x86-64 x86-64-v2 x86-64-v3 "
    "x86-64-v4";

// The values, from 1, of the first three words of __cpu_model: vendor, family and model.
static const char *const processor_names[] = {
    "intel amd",
    "bonnell core2 corei7 amdfam10h amdfam15h silvermont knl btver1 btver2 amdfam17h knm goldmont "
    "goldmont-plus tremont amdfam19h",
    "nehalem westmere sandybridge barcelona shanghai istanbul bdver1 bdver2 bdver3 bdver4 znver1 "
    "ivybridge haswell broadwell skylake skylake-avx512 cannonlake icelake-client icelake-server "
    "znver2 cascadelake tigerlake cooperlake sapphirerapids alderlake znver3 rocketlake",
};

// The place of a word in a list with spaces between, or -1.
static int find_word(const char *list, Text word) {
  Text listed;
  for (int place = 0; next_listed_word(&list, &listed); place++)
    if (text_equal(listed, word))
      return place;
  return -1;
}

static Expr *read_word(const char *symbol, unsigned index, Position position) {
  Name *key = intern_name(text_of(format_string("<%s>", symbol)));
  if (!key->linked) {
    key->linked = new_hidden_variable(array_of(BASIC_TYPE(INT), 4), 0, true);
    key->linked->name = intern_name(text_of(symbol));
    key->linked->linkage = LINKAGE_EXTERNAL;
    key->linked->is_defined = false;
    key->linked->alignment = 4;
  }
  return make_subscript(new_reference(key->linked, position),
                        new_integer(BASIC_TYPE(INT), index, position), position);
}

static Expr *test_feature(int bit, Position position) {
  enum { FEATURES_IN_MODEL = 3 };
  Expr *word = bit < 32 ? read_word("__cpu_model", FEATURES_IN_MODEL, position)
                        : read_word("__cpu_features2", bit / 32 - 1, position);
  word = make_binary(EXPR_SHIFT_RIGHT, word, new_integer(BASIC_TYPE(INT), bit % 32, position),
                     position);
  return make_binary(EXPR_BIT_AND, word, new_integer(BASIC_TYPE(INT), 1, position), position);
}

Expr *make_cpu_builtin(BuiltinCall *call) {
  Position position = call->position;
  if (call->builtin->action == BUILTIN_CPU_INIT)
    return call_library("__cpu_indicator_init", "int()", NULL, 0, position);
  Text name;
  if (!find_constant_string(call->arguments[0], &name))
    return refuse_builtin(call, "parameter to '%s' must be a string constant or literal");
  if (call->builtin->action == BUILTIN_CPU_SUPPORTS) {
    int bit = find_word(feature_bits, name);
    if (bit >= 0)
      return test_feature(bit, position);
  } else {
    name = text_equal(name, TEXT("atom"))  ? TEXT("bonnell")
           : text_equal(name, TEXT("slm")) ? TEXT("silvermont")
                                           : name;
    for (unsigned word = 0; word < COUNT_OF(processor_names); word++) {
      int place = find_word(processor_names[word], name);
      if (place >= 0)
        return make_binary(EXPR_EQUAL, read_word("__cpu_model", word, position),
                           new_integer(BASIC_TYPE(INT), place + 1, position), position);
    }
  }
  error_at(position, "parameter to builtin not valid: %.*s", TEXT_ARGUMENTS(name));
  return new_error(position);
}
