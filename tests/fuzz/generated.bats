#!/usr/bin/env bats
# A short seeded run of each generator of programs.

@test "Csmith's programs agree with gcc" {
  FUNCTIONS=3 "$BATS_TEST_DIRNAME/compare.sh" csmith 1 10
}

@test "our own generated programs agree with gcc" {
  "$BATS_TEST_DIRNAME/compare.sh" own 1 20 -O0 -O2 -O3
}
