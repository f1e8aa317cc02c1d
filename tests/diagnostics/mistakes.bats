#!/usr/bin/env bats
# Small mistakes, about each of which we must report what gcc reports.

load ../common

# A mistake that gcc lets pass would test nothing.
compare() {
  run -0 "$BATS_TEST_DIRNAME/compare.sh" "$BATS_TEST_DIRNAME/mistakes/$1.txt"
  [[ $output == *" ${2:-0 do not}"* ]]
}

@test "slips in the grammar" { compare syntax; }
@test "undeclared and repeated names" { compare names; }
@test "operands of the wrong type" { compare types; }
@test "unused names and values" { compare unused; }
@test "format strings" { compare formats; }
@test "suspicious operators" { compare operators; }
@test "the flow of control" { compare flow; }
@test "macros" { compare macros; }
@test "warnings outside -Wall and -Wextra" { compare optional; }
@test "correct programs draw no warning" { compare sound '0 draw a message'; }
