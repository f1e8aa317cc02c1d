#!/usr/bin/env bats
# The System V calling convention and record layout, judged by gcc.

@test "random signatures pass between our code and gcc's" {
  COUNT=25 "$BATS_TEST_DIRNAME/abi.sh" 1 2
}

@test "random signatures pass between our optimised code and gcc's" {
  COUNT=25 "$BATS_TEST_DIRNAME/abi.sh" 3 3 -O2
}

@test "32-byte vectors travel in registers under -mavx" {
  grep -qw avx /proc/cpuinfo || skip "this processor has no AVX"
  COUNT=25 "$BATS_TEST_DIRNAME/abi.sh" 4 4 -mavx
}
