# What all the bats files share. BIN names the folder of tools under test; a plain name is GNU's tool.

bats_require_minimum_version 1.5.0

enter_empty_folder() {
  cd "$BATS_TEST_TMPDIR" || return
  export LC_ALL=C
}

setup() {
  enter_empty_folder
}

# Shows its input unless that is exactly the argument.
is() { diff -u <(printf '%s\n' "$1") -; }

# grep finds nothing. One that fails, as on a missing file, does not count.
lacks() {
  local status=0
  grep "$@" || status=$?
  ((status == 1))
}

# repeat TEXT COUNT
repeat() {
  awk -v text="$1" -v count="$2" 'BEGIN { while (count--) printf "%s", text }'
}
