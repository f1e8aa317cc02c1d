# Writes loops that keep more vectors alive than there are registers, so that intrinsics of every
# shape meet spills and copies. In an operation, each of A, B and C stands for some variable.

BEGIN {
  print "#include <immintrin.h>"
  print "#define PS(x) _mm256_cvtepi32_ps(_mm256_srai_epi32(x, 20))"
  print "#define LOW _mm256_castsi256_si128"
  operation_count = split("A ^ B;_mm256_add_epi16(A, B);_mm256_avg_epu8(A, B);" \
    "_mm256_blendv_epi8(A, B, C);_mm256_unpacklo_epi16(A, B);_mm256_alignr_epi8(A, B, 5);" \
    "_mm256_cvtps_epi32(_mm256_fmadd_ps(PS(A), PS(B), PS(C)));_mm256_cvtepu8_epi16(LOW(A));" \
    "_mm256_set_m128i(_mm_maddubs_epi16(LOW(A), LOW(B)), LOW(C));" \
    "_mm256_insert_epi16(A, _mm256_testc_si256(B, C) + _mm256_extract_epi8(C, 21), 3);" \
    "_mm256_i32gather_epi32((int *)memory, _mm256_srli_epi32(A, 25), 4);" \
    "_mm256_set1_epi32(_mm256_movemask_epi8(A) + _mm_cmpistri(LOW(B), LOW(C), 12))", operations, ";")
  for (n = 0; n < 12; n++)
    write_case(4 + 2 * n)
  finish()
}

function write_case(count,    i, operation) {
  start_case(count " vectors", "__attribute__((target(\"avx2,fma\")))")
  print "  draw(memory, sizeof memory, BITS);"
  for (i = 0; i < count; i++)
    declare("__m256i", "drawn" i, "BITS")
  for (i = 0; i < count; i++)
    printf "  __m256i v%d = drawn%d;\n", i, i
  print "  for (int turn = memory[0] % 4; turn >= 0; turn--) {"
  for (i = 0; i < 2 * count; i++) {
    operation = operations[1 + pick(operation_count)]
    gsub(/A/, "v" pick(count), operation)
    gsub(/B/, "v" pick(count), operation)
    gsub(/C/, "v" pick(count), operation)
    printf "    %sv%d ^= %s;\n", pick(8) ? "" : "if (turn % 2) ", pick(count), operation
  }
  print "  }"
  for (i = 0; i < count; i++)
    record("__m256i", "v" i)
  print "}"
}
