#!/usr/bin/env bats
# The tour in the manual.

load common

@test "every command of the tour runs, and prints what the tour shows" {
  local line printed count=0
  while IFS= read -r line; do
    if [[ $line == '$ '* ]]; then
      printed=$(PATH=$BIN:$PATH bash -e -o pipefail -c "${line#\$ }" </dev/null)
      printed=$(tr -s '\t ' ' ' <<<"$printed")
      count=$((count + 1))
    elif [[ $printed != *"$line"* ]]; then
      printf 'no "%s" in:\n%s\n' "$line" "$printed"
      return 1
    fi
  done < <(sed -n 's/^    //p' "$BATS_TEST_DIRNAME/../docs/tour.md")
  ((count > 10))
}
