#!/usr/bin/env bats
# Builds and runs every self-checking program in this folder. A line "// Options: ..." in one gives
# its further options.

run_all() {
  local source options failed=0
  cd "$BATS_TEST_TMPDIR" || return
  for source in "$BATS_TEST_DIRNAME"/*.c; do
    read -ra options < <(sed -n 's|^// Options: ||p' "$source" && echo)
    : >printed
    # A status would wrap around at 256 failures, so what the program prints counts too.
    if ! "$BIN/cc" "$@" -fverify-ir "$source" "${options[@]}" -o program || ! ./program >printed ||
      [[ -s printed ]]; then
      cat printed
      echo "failed: ${source##*/}"
      failed=1
    fi
  done
  return $failed
}

@test "every program checks itself at -O0" {
  run_all -O0
}

@test "every program checks itself at -O2" {
  run_all -O2
}
