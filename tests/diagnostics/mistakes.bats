#!/usr/bin/env bats
# Small mistakes, about each of which we must report what gcc reports.

compare() {
  "$BATS_TEST_DIRNAME/compare.sh" "$BATS_TEST_DIRNAME/mistakes/$1.txt"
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
@test "correct programs draw no warning" { compare sound; }
