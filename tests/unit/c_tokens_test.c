// The scanners and tables that cpp and cc1 share.
#include "common/c/literals.h"
#include "common/c/numbers.h"
#include "common/c/punctuators.h"
#include "common/c/warnings.h"
#include "common/x86/features.h"
#include "tests/unit/unit.h"

UNIT_TEST(scans_every_punctuator_whole) {
  for (Punctuator kind = PUNCTUATOR_NONE + 1; kind < PUNCTUATOR_COUNT; kind++) {
    const char *text = format_string("%s    ", punctuator_spellings[kind]);
    ScannedPunctuator found = scan_punctuator(text, SCAN_DIGRAPHS | SCAN_SCOPE);
    assert_int_equal(found.kind, kind);
    assert_int_equal(found.length, strlen(punctuator_spellings[kind]));
  }
  assert_int_equal(scan_punctuator("%:%:", SCAN_DIGRAPHS).kind, PUNCTUATOR_PASTE);
  assert_int_equal(scan_punctuator("%:%:", 0).kind, PUNCTUATOR_PERCENT);
}

UNIT_TEST(decodes_numbers) {
  Number number;
  assert_null(decode_number(TEXT("0xff'ffULL"), &number));
  assert_true(number.value == 0xffff && number.is_unsigned && number.long_count == 2);
  assert_null(decode_number(TEXT("340282366920938463463374607431768211456wb"), &number));
  assert_true(number.overflowed && number.is_bit_precise);
  assert_null(decode_number(TEXT("09.5e-3f"), &number));
  assert_true(number.is_floating && text_equal(number.suffix, TEXT("f")));
  assert_string_equal(decode_number(TEXT("09"), &number), "invalid digit \"9\" in octal constant");
  assert_string_equal(decode_number(TEXT("1lL"), &number),
                      "invalid suffix \"lL\" on integer constant");
}

UNIT_TEST(decodes_literals) {
  LiteralProblem problem = {0};
  Buffer units = {0};
  decode_string(TEXT("u\"\\U0001F600\\101\""), ENCODING_UTF16, &units, &problem);
  assert_true(text_equal(buffer_text(&units), TEXT("\x3d\xd8\x00\xde\x41\x00")));
  assert_int_equal(decode_character(TEXT("'\\377'"), false, &problem), -1);
  assert_int_equal(decode_character(TEXT("L'\xc3\xa9'"), false, &problem), 0xe9);
  assert_int_equal(problem.severity, LITERAL_FINE);
  assert_int_equal(decode_character(TEXT("'ab'"), false, &problem), 0x6162);
  assert_string_equal(problem.option, "multichar");
}

UNIT_TEST(a_named_feature_wins_over_the_processor) {
  TargetChoice choice = {0};
  assert_true(choose_target(&choice, TEXT("no-avx")));
  assert_true(choose_target(&choice, TEXT("arch=haswell")));
  assert_false(choose_target(&choice, TEXT("avx3")));
  FeatureSet features = chosen_features(&choice);
  assert_true(has_feature(features, FEATURE_BMI2) && has_feature(features, FEATURE_POPCNT));
  assert_false(has_feature(features, FEATURE_AVX2) || has_feature(features, FEATURE_FMA));
}

UNIT_TEST(a_named_warning_wins_over_its_group) {
  assert_true(accept_warning_option("-Wno-comment") && accept_warning_option("-Wall"));
  assert_false(is_warning_enabled(WARN_COMMENT));
  assert_true(is_warning_enabled(WARN_TRIGRAPHS));
  assert_true(accept_warning_option("-Werror=undef"));
  assert_int_equal(warning_severity(warning_settings, WARN_UNDEF, false), SEVERITY_PROMOTED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(scans_every_punctuator_whole),
      cmocka_unit_test(decodes_numbers),
      cmocka_unit_test(decodes_literals),
      cmocka_unit_test(a_named_feature_wins_over_the_processor),
      cmocka_unit_test(a_named_warning_wins_over_its_group),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
