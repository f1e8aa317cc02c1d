// The macros that describe the dialect, the target and the options, in GCC 12's order.
//
// They are put together as text, a definition to a line, and then read like any #define.
#include "cpp/predefined.h"

#include "common/base/input.h"
#include "cpp/macro.h"
#include "cpp/options.h"

#define SET(name) options.settings[SETTING_##name]

static Buffer text;

static void define_if(bool condition, const char *lines) {
  if (condition)
    put_string(&text, lines);
}

static void define(const char *lines) {
  define_if(true, lines);
}

static void define_number(const char *name, int value) {
  put_string(&text, name);
  put_char(&text, ' ');
  put_signed(&text, value);
  put_char(&text, '\n');
}

static void define_standard_macros(void) {
  static const char *const versions[] = {
      [STANDARD_C94] = "199409L\n", [STANDARD_C99] = "199901L\n", [STANDARD_C11] = "201112L\n",
      [STANDARD_C17] = "201710L\n", [STANDARD_C23] = "202000L\n",
  };
  define("__STDC__ 1\n");
  define_if(options.is_assembly, "__ASSEMBLER__ 1\n");
  if (options.dialect.standard > STANDARD_C89) {
    define("__STDC_VERSION__ ");
    define(options.is_final_c23 ? "202311L\n" : versions[options.dialect.standard]);
  }
  define_if(dialect_has_unicode_literals(options.dialect),
            "__STDC_UTF_16__ 1\n__STDC_UTF_32__ 1\n");
  define_number("__STDC_HOSTED__", !SET(FREESTANDING));
  define_if(options.is_final_c23, "__STDC_EMBED_NOT_FOUND__ 0\n__STDC_EMBED_FOUND__ 1\n"
                                  "__STDC_EMBED_EMPTY__ 2\n__BITINT_MAXWIDTH__ 128\n");
}

static void define_compiler_macros(void) {
  define("__GNUC__ 12\n__GNUC_MINOR__ 2\n__GNUC_PATCHLEVEL__ 0\n__VERSION__ \"12.2.0\"\n"
         "__ATOMIC_RELAXED 0\n__ATOMIC_SEQ_CST 5\n__ATOMIC_ACQUIRE 2\n__ATOMIC_RELEASE 3\n"
         "__ATOMIC_ACQ_REL 4\n__ATOMIC_CONSUME 1\n");
  if (SET(PIC)) {
    define_number("__pic__", SET(PIC));
    define_number("__PIC__", SET(PIC));
  }
  if (SET(PIE)) {
    define_number("__pie__", SET(PIE));
    define_number("__PIE__", SET(PIE));
  }
  define_if(options.optimization == 's' || options.optimization == 'z', "__OPTIMIZE_SIZE__ 1\n");
  define_if(options.optimization != '0', "__OPTIMIZE__ 1\n");
  define_if(SET(UNSAFE_MATH) && SET(FINITE_MATH) && SET(NO_MATH_ERRNO) && SET(NO_SIGNED_ZEROS) &&
                SET(NO_TRAPPING_MATH),
            "__FAST_MATH__ 1\n");
  define_if(SET(SIGNALING_NANS), "__SUPPORT_SNAN__ 1\n");
  define_if(SET(NO_MATH_ERRNO), "__NO_MATH_ERRNO__ 1\n");
  define_if(SET(RECIPROCAL_MATH), "__RECIPROCAL_MATH__ 1\n");
  define_if(SET(NO_SIGNED_ZEROS), "__NO_SIGNED_ZEROS__ 1\n");
  define_if(SET(NO_TRAPPING_MATH), "__NO_TRAPPING_MATH__ 1\n");
  define_if(SET(ASSOCIATIVE_MATH), "__ASSOCIATIVE_MATH__ 1\n");
  define_if(SET(ROUNDING_MATH), "__ROUNDING_MATH__ 1\n");
  define_number("__FINITE_MATH_ONLY__", SET(FINITE_MATH));
}

// ---- Integer types ----

// Each integer type's name, greatest value, width and suffix, under its width and signedness.
#define TYPE_8 "signed char"
#define TYPE_16 "short int"
#define TYPE_32 "int"
#define TYPE_64 "long int"
#define TYPE_U8 "unsigned char"
#define TYPE_U16 "short unsigned int"
#define TYPE_U32 "unsigned int"
#define TYPE_U64 "long unsigned int"
#define MAX_8 "0x7f"
#define MAX_16 "0x7fff"
#define MAX_32 "0x7fffffff"
#define MAX_64 "0x7fffffffffffffffL"
#define MAX_U8 "0xff"
#define MAX_U16 "0xffff"
#define MAX_U32 "0xffffffffU"
#define MAX_U64 "0xffffffffffffffffUL"

#define TYPE(name, kind) "__" #name "_TYPE__ " TYPE_##kind "\n"
#define GREATEST(name, kind) "__" #name "_MAX__ " MAX_##kind "\n"
#define WIDTH(name, bits) "__" #name "_WIDTH__ " #bits "\n"
#define LEAST(name) "__" #name "_MIN__ (-__" #name "_MAX__ - 1)\n"
#define CONSTANT(name, paste) "__" #name "_C(c) c" paste "\n"
#define SIZE(name, bytes) "__SIZEOF_" #name "__ " #bytes "\n"
#define LOCK_FREE(name) "__GCC_ATOMIC_" #name "_LOCK_FREE 2\n"

// clang-format off
#define EACH_WIDTH(X, name, u) X(name##8, u##8) X(name##16, u##16) X(name##32, u##32) X(name##64, u##64)
#define EACH_FAST_WIDTH(X, name, u) X(name##8, u##8) X(name##16, u##64) X(name##32, u##64) X(name##64, u##64)
#define RANGE(name, bits) GREATEST(name, bits) WIDTH(name, bits)

static const char basic_sizes[] =
    "_LP64 1\n__LP64__ 1\n"
    SIZE(INT, 4) SIZE(LONG, 8) SIZE(LONG_LONG, 8) SIZE(SHORT, 2)
    SIZE(FLOAT, 4) SIZE(DOUBLE, 8) SIZE(LONG_DOUBLE, 16) SIZE(SIZE_T, 8)
    "__CHAR_BIT__ 8\n";

static const char byte_order_and_types[] =
    "__ORDER_LITTLE_ENDIAN__ 1234\n__ORDER_BIG_ENDIAN__ 4321\n__ORDER_PDP_ENDIAN__ 3412\n"
    "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__\n__FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__\n"
    SIZE(POINTER, 8)
    "__GNUC_EXECUTION_CHARSET_NAME \"UTF-8\"\n__GNUC_WIDE_EXECUTION_CHARSET_NAME \"UTF-32LE\"\n"
    TYPE(SIZE, U64) TYPE(PTRDIFF, 64) TYPE(WCHAR, 32) TYPE(WINT, U32)
    TYPE(INTMAX, 64) TYPE(UINTMAX, U64) TYPE(CHAR16, U16) TYPE(CHAR32, U32) TYPE(SIG_ATOMIC, 32)
    EACH_WIDTH(TYPE, INT, ) EACH_WIDTH(TYPE, UINT, U)
    EACH_WIDTH(TYPE, INT_LEAST, ) EACH_WIDTH(TYPE, UINT_LEAST, U)
    EACH_FAST_WIDTH(TYPE, INT_FAST, ) EACH_FAST_WIDTH(TYPE, UINT_FAST, U)
    TYPE(INTPTR, 64) TYPE(UINTPTR, U64);

static const char integer_limits[] =
    "__GXX_ABI_VERSION 1017\n"
    GREATEST(SCHAR, 8) GREATEST(SHRT, 16) GREATEST(INT, 32) GREATEST(LONG, 64)
    "__LONG_LONG_MAX__ " MAX_64 "L\n"
    GREATEST(WCHAR, 32) LEAST(WCHAR) GREATEST(WINT, U32) "__WINT_MIN__ 0U\n"
    GREATEST(PTRDIFF, 64) GREATEST(SIZE, U64)
    WIDTH(SCHAR, 8) WIDTH(SHRT, 16) WIDTH(INT, 32) WIDTH(LONG, 64) WIDTH(LONG_LONG, 64)
    WIDTH(WCHAR, 32) WIDTH(WINT, 32) WIDTH(PTRDIFF, 64) WIDTH(SIZE, 64)
    GREATEST(INTMAX, 64) CONSTANT(INTMAX, " ## L")
    GREATEST(UINTMAX, U64) CONSTANT(UINTMAX, " ## UL") WIDTH(INTMAX, 64)
    GREATEST(SIG_ATOMIC, 32) LEAST(SIG_ATOMIC) WIDTH(SIG_ATOMIC, 32)
    EACH_WIDTH(GREATEST, INT, ) EACH_WIDTH(GREATEST, UINT, U)
    GREATEST(INT_LEAST8, 8)     CONSTANT(INT8, "")        WIDTH(INT_LEAST8, 8)
    GREATEST(INT_LEAST16, 16)   CONSTANT(INT16, "")       WIDTH(INT_LEAST16, 16)
    GREATEST(INT_LEAST32, 32)   CONSTANT(INT32, "")       WIDTH(INT_LEAST32, 32)
    GREATEST(INT_LEAST64, 64)   CONSTANT(INT64, " ## L")  WIDTH(INT_LEAST64, 64)
    GREATEST(UINT_LEAST8, U8)   CONSTANT(UINT8, "")
    GREATEST(UINT_LEAST16, U16) CONSTANT(UINT16, "")
    GREATEST(UINT_LEAST32, U32) CONSTANT(UINT32, " ## U")
    GREATEST(UINT_LEAST64, U64) CONSTANT(UINT64, " ## UL")
    EACH_FAST_WIDTH(RANGE, INT_FAST, ) EACH_FAST_WIDTH(GREATEST, UINT_FAST, U)
    RANGE(INTPTR, 64) GREATEST(UINTPTR, U64);

static const char atomics[] =
    LOCK_FREE(BOOL) LOCK_FREE(CHAR) LOCK_FREE(CHAR16_T) LOCK_FREE(CHAR32_T) LOCK_FREE(WCHAR_T)
    LOCK_FREE(SHORT) LOCK_FREE(INT) LOCK_FREE(LONG) LOCK_FREE(LLONG)
    "__GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1\n__GCC_DESTRUCTIVE_SIZE 64\n__GCC_CONSTRUCTIVE_SIZE 64\n"
    LOCK_FREE(POINTER) "__HAVE_SPECULATION_SAFE_VALUE 1\n";

static const char other_sizes[] = SIZE(INT128, 16) SIZE(WCHAR_T, 4) SIZE(WINT_T, 4) SIZE(PTRDIFF_T, 8);
// clang-format on

static void define_integer_macros(FeatureSet features) {
  define(basic_sizes);
  define_number("__BIGGEST_ALIGNMENT__", has_feature(features, FEATURE_AVX512F) ? 64
                                         : has_feature(features, FEATURE_AVX)   ? 32
                                                                                : 16);
  define(byte_order_and_types);
  define_if(SET(EXCEPTIONS), "__EXCEPTIONS 1\n");
  define(integer_limits);
}

// ---- Floating types ----

typedef struct {
  const char *counts[7], *values[5];
} FloatFormat;

static const char *const count_names[] = {"MANT_DIG", "DIG",        "MIN_EXP",    "MIN_10_EXP",
                                          "MAX_EXP",  "MAX_10_EXP", "DECIMAL_DIG"};
static const char *const value_names[] = {"MAX", "NORM_MAX", "MIN", "EPSILON", "DENORM_MIN"};

#define VALUES(max, min, epsilon, least) \
  { max, max, min, epsilon, least }

static const FloatFormat binary16 = {
    {"11", "3", "(-13)", "(-4)", "16", "4", "5"},
    VALUES("6.55040000000000000000000000000000000e+4", "6.10351562500000000000000000000000000e-5",
           "9.76562500000000000000000000000000000e-4", "5.96046447753906250000000000000000000e-8")};
static const FloatFormat binary32 = {{"24", "6", "(-125)", "(-37)", "128", "38", "9"},
                                     VALUES("3.40282346638528859811704183484516925e+38",
                                            "1.17549435082228750796873653722224568e-38",
                                            "1.19209289550781250000000000000000000e-7",
                                            "1.40129846432481707092372958328991613e-45")};
static const FloatFormat binary64 = {{"53", "15", "(-1021)", "(-307)", "1024", "308", "17"},
                                     VALUES("1.79769313486231570814527423731704357e+308",
                                            "2.22507385850720138309023271733240406e-308",
                                            "2.22044604925031308084726333618164062e-16",
                                            "4.94065645841246544176568792868221372e-324")};
static const FloatFormat extended80 = {{"64", "18", "(-16381)", "(-4931)", "16384", "4932", "21"},
                                       VALUES("1.18973149535723176502126385303097021e+4932",
                                              "3.36210314311209350626267781732175260e-4932",
                                              "1.08420217248550443400745280086994171e-19",
                                              "3.64519953188247460252840593361941982e-4951")};
static const FloatFormat binary128 = {{"113", "33", "(-16381)", "(-4931)", "16384", "4932", "36"},
                                      VALUES("1.18973149535723176508575932662800702e+4932",
                                             "3.36210314311209350626267781732175260e-4932",
                                             "1.92592994438723585305597794258492732e-34",
                                             "6.47517511943802511092443895822764655e-4966")};

typedef struct {
  const char *prefix;
  const FloatFormat *format;
  const char *before, *after; // What surrounds each of its values.
  const char *fused_macro;    // Announces a fused multiply-add for it.
} FloatType;

static const FloatType float_types[] = {
    {"__FLT_", &binary32, "", "F", "__FP_FAST_FMAF 1\n"},
    {"__DBL_", &binary64, "((double)", "L)", "__FP_FAST_FMA 1\n"},
    {"__LDBL_", &extended80, "", "L", ""},
    {"__FLT16_", &binary16, "", "F16", ""},
    {"__FLT32_", &binary32, "", "F32", "__FP_FAST_FMAF32 1\n"},
    {"__FLT64_", &binary64, "", "F64", "__FP_FAST_FMAF64 1\n"},
    {"__FLT128_", &binary128, "", "F128", ""},
    {"__FLT32X_", &binary64, "", "F32x", "__FP_FAST_FMAF32x 1\n"},
    {"__FLT64X_", &extended80, "", "F64x", ""},
};

static void define_property(const FloatType *type, const char *name, const char *value) {
  define(type->prefix);
  define(name);
  define("__ ");
  define(value);
}

static void define_float_type(const FloatType *type, bool has_fused) {
  for (size_t i = 0; i < COUNT_OF(count_names); i++) {
    define_if(i + 1 == COUNT_OF(count_names) && string_equal(type->prefix, "__LDBL_"),
              "__DECIMAL_DIG__ 21\n");
    define_property(type, count_names[i], type->format->counts[i]);
    define("\n");
  }
  for (size_t i = 0; i < COUNT_OF(value_names); i++) {
    define_property(type, value_names[i], type->before);
    define(type->format->values[i]);
    define(type->after);
    define("\n");
  }
  define_property(type, "HAS_DENORM", "1\n");
  define_property(type, "HAS_INFINITY", "1\n");
  define_property(type, "HAS_QUIET_NAN", "1\n");
  define_if(has_fused, type->fused_macro);
  define_property(type, "IS_IEC_60559", "2\n");
}

#define DECIMAL(bits, digits, least_exponent, most_exponent, min, max, epsilon, least)      \
  "__DEC" #bits "_MANT_DIG__ " #digits "\n__DEC" #bits "_MIN_EXP__ (" #least_exponent ")\n" \
  "__DEC" #bits "_MAX_EXP__ " #most_exponent "\n__DEC" #bits "_MIN__ " min "\n"             \
  "__DEC" #bits "_MAX__ " max "\n__DEC" #bits "_EPSILON__ " epsilon "\n"                    \
  "__DEC" #bits "_SUBNORMAL_MIN__ " least "\n"

static void define_float_macros(FeatureSet features) {
  bool has_sse = has_feature(features, FEATURE_SSE), has_sse2 = has_feature(features, FEATURE_SSE2);
  bool conforms = !(SET(FINITE_MATH) || SET(UNSAFE_MATH) || SET(RECIPROCAL_MATH) ||
                    SET(NO_SIGNED_ZEROS) || SET(ASSOCIATIVE_MATH) || (SET(NO_X87) && !has_sse));
  int evaluation = has_sse2 || SET(NO_X87) ? 0 : has_sse ? -1 : 2;
  define_number("__GCC_IEC_559", conforms ? 2 : 0);
  define_number("__GCC_IEC_559_COMPLEX", conforms && !SET(LIMITED_COMPLEX) ? 2 : 0);
  define_number("__FLT_EVAL_METHOD__", evaluation);
  define_number("__FLT_EVAL_METHOD_TS_18661_3__", evaluation);
  define("__DEC_EVAL_METHOD__ 2\n__FLT_RADIX__ 2\n");
  bool has_fused = features & (FEATURE_BIT(FMA) | FEATURE_BIT(FMA4) | FEATURE_BIT(AVX512F));
  for (const FloatType *type = float_types; type < float_types + COUNT_OF(float_types); type++)
    if (type->format != &binary16 || has_sse2)
      define_float_type(type, has_fused);
  define(DECIMAL(32, 7, -94, 97, "1E-95DF", "9.999999E96DF", "1E-6DF", "0.000001E-95DF"));
  define(DECIMAL(64, 16, -382, 385, "1E-383DD", "9.999999999999999E384DD", "1E-15DD",
                 "0.000000000000001E-383DD"));
  define(DECIMAL(128, 34, -6142, 6145, "1E-6143DL", "9.999999999999999999999999999999999E6144DL",
                 "1E-33DL", "0.000000000000000000000000000000001E-6143DL"));
}

// ---- Code generation and the processor ----

static bool is_strict_c(void) {
  return options.dialect.strict && !options.is_assembly;
}

static void define_code_macros(FeatureSet features) {
  static const char *const protectors[] = {"", "__SSP__ 1\n", "__SSP_ALL__ 2\n",
                                           "__SSP_STRONG__ 3\n", "__SSP_EXPLICIT__ 4\n"};
  bool is_before_c99 = options.dialect.standard < STANDARD_C99 && !options.is_assembly;
  define("__REGISTER_PREFIX__\n__USER_LABEL_PREFIX__\n");
  define(SET(GNU89_INLINE) || is_before_c99 ? "__GNUC_GNU_INLINE__ 1\n"
                                            : "__GNUC_STDC_INLINE__ 1\n");
  define_if(options.optimization == '0' || SET(NO_INLINE), "__NO_INLINE__ 1\n");
  define_if(is_strict_c(), "__STRICT_ANSI__ 1\n");
  define_if(SET(UNSIGNED_CHAR), "__CHAR_UNSIGNED__ 1\n");
  define("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 1\n__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 1\n"
         "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 1\n__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1\n");
  define_if(has_feature(features, FEATURE_CX16), "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16 1\n");
  define(atomics);
  define_if(SET(ASYNCHRONOUS_UNWIND_TABLES) || SET(UNWIND_TABLES) || SET(EXCEPTIONS) ||
                options.debug_level,
            "__GCC_HAVE_DWARF2_CFI_ASM 1\n");
  define("__PRAGMA_REDEFINE_EXTNAME 1\n");
  define(protectors[SET(STACK_PROTECTOR)]);
  define(other_sizes);
}

// Some processors go by two names, and have macros under both.
static void define_processor(const Processor *processor, bool is_tuning) {
  const char *word = processor->macros;
  for (int length; (length = strcspn(word, " ")); word += length + (word[length] == ' ')) {
    if (is_tuning)
      put_format(&text, "__tune_%.*s__ 1\n", length, word);
    else
      put_format(&text, "__%.*s 1\n__%.*s__ 1\n", length, word, length, word);
  }
}

static void define_features(FeatureSet features) {
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
    if (feature == FEATURE_CLFLUSHOPT) {
      define_if(has_feature(features, FEATURE_SSE), "__SSE_MATH__ 1\n");
      define_if(has_feature(features, FEATURE_SSE2), "__SSE2_MATH__ 1\n");
    }
    define_if(feature == FEATURE_ENQCMD && has_feature(features, FEATURE_SSE2),
              "__MMX_WITH_SSE__ 1\n");
    if (has_feature(features, feature) && feature != FEATURE_CX16 && *feature_table[feature].macro)
      define_number(feature_table[feature].macro, 1);
  }
}

static void define_target_macros(FeatureSet features) {
  const Processor *processor = options.target.processor, *tuning = options.tuning ?: processor;
  define("__amd64 1\n__amd64__ 1\n__x86_64 1\n__x86_64__ 1\n");
  define_if(SET(NO_X87), "_SOFT_FLOAT 1\n");
  define("__SIZEOF_FLOAT80__ 16\n__SIZEOF_FLOAT128__ 16\n__ATOMIC_HLE_ACQUIRE 65536\n"
         "__ATOMIC_HLE_RELEASE 131072\n__GCC_ASM_FLAG_OUTPUTS__ 1\n");
  if (processor)
    define_processor(processor, false);
  else
    define("__k8 1\n__k8__ 1\n");
  if (tuning && !string_starts_with(tuning->name, "x86-64"))
    define_processor(tuning, true);
  define("__code_model_");
  define(options.code_model);
  define("__ 1\n");
  define_features(features);
  define("__SEG_FS 1\n__SEG_GS 1\n");
  if (SET(CONTROL_FLOW))
    define_number("__CET__", SET(CONTROL_FLOW));
  define("__gnu_linux__ 1\n__linux 1\n__linux__ 1\n");
  define_if(!is_strict_c(), "linux 1\n");
  define("__unix 1\n__unix__ 1\n");
  define_if(!is_strict_c(), "unix 1\n");
  define("__ELF__ 1\n__DECIMAL_BID_FORMAT__ 1\n__BATON__ 1\n");
}

void define_predefined_macros(void) {
  buffer_reserve(&text, 15 * KIB);
  define_standard_macros();
  if (!options.omits_predefined) {
    FeatureSet features = chosen_features(&options.target);
    define_compiler_macros();
    define_integer_macros(features);
    define_float_macros(features);
    define_code_macros(features);
    define_target_macros(features);
  }
  memset(buffer_reserve(&text, INPUT_PADDING), 0, INPUT_PADDING);
  define_from_lines(buffer_text(&text));
}

void change_feature_macros(FeatureSet before, FeatureSet after) {
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
    const char *macro = feature_table[feature].macro;
    if (!*macro || !has_feature(before ^ after, feature))
      continue;
    if (has_feature(after, feature))
      define_from_text(text_of(format_string("%s 1", macro)));
    else
      undefine_from_text(text_of(macro));
  }
}
