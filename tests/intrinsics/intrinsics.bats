#!/usr/bin/env bats
# GCC's intrinsic headers and GNU C's vectors, with gcc as the judge.

load ../common

# compile OPTION... takes a function on standard input, and leaves out.s.
compile() {
  "$BIN/cc" -S -xc -include immintrin.h "$@" - -o out.s
}

@test "every intrinsic computes what it does under gcc" {
  run -0 "$BATS_TEST_DIRNAME/compare.sh" intrinsics 1 -O0 -O2 "-O0 -mavx2 -masm=intel" "-O2 -mavx2"
  ((${output% cases} > 1000))
}

@test "operators, shuffles and conversions compute what they do under gcc" {
  run -0 "$BATS_TEST_DIRNAME/compare.sh" operators 1 -O0 -O2 "-O2 -msse4.1" \
    "-O2 -mavx -masm=intel" "-O2 -mavx2" "-O2 -mavx512f"
  ((${output% cases} > 400))
}

@test "intrinsics survive a shortage of registers" {
  "$BATS_TEST_DIRNAME/compare.sh" pressure 1 -O0 -O2
}

@test "intrinsics with effects" {
  for level in -O0 -O2; do
    "$BIN/cc" $level "$BATS_TEST_DIRNAME/effects.c" -o effects
    ./effects
  done
}

@test "an immediate may become constant by inlining, but must end up one in range" {
  source='static inline __m128i mix(__m128i a, int n) { return _mm_shuffle_epi32(a, n); }
          __m128i f(__m128i a, int n) { return mix(a, N); }'
  compile -O1 -DN=27 <<<"$source"
  grep -F $'pshufd\t$27' out.s
  for bad in n 256; do
    run -1 compile -O1 -DN=$bad <<<"$source"
    [[ $output == *"'__builtin_ia32_pshufd' must be a constant from 0 to 255"* ]]
  done
}

@test "an intrinsic needs its feature, and one that is not there is refused by name" {
  run -1 compile <<<'__m128 f(__m128 a) { return _mm_round_ps(a, 1); }'
  [[ $output == *"'__builtin_ia32_roundps' needs isa option -msse4.1"* ]]
  run -1 compile <<<'__m128i f(__m128i a) { return _mm_abs_epi8(a); }'
  [[ $output == *"target specific option mismatch"* ]]
  run -1 compile -mavx512cd <<<'__m512i f(__m512i a) { return _mm512_conflict_epi32(a); }'
  [[ $output == *"sorry, unimplemented: '__builtin_ia32_vpconflictsi_512_mask'"* ]]
}

@test "equal intrinsics are merged, and take three operands and a load under AVX" {
  compile -O2 -mavx <<<'__m128i f(__m128i a, __m128i *p) { return _mm_avg_epu8(a, *p) + _mm_avg_epu8(a, *p); }'
  [[ $(grep -c pavgb out.s) == 1 ]]
  grep -E $'vpavgb\t\\(%rdi\\), %xmm0, %xmm' out.s
}

@test "vectors are built, multiplied and shuffled without the stack on SSE2" {
  compile -O2 <<'END'
__v4si f(__v4si v, int a, int b) {
  v[2] = a;
  return __builtin_shufflevector(v * (__v4si){a, b, b, a}, v, 6, 0, 1, 5);
}
END
  lacks -E '%r[sb]p' out.s
}
