#!/usr/bin/env bats
# Real libraries from Debian's packages, built by Baton, give what gcc's builds give.

workloads=$BATS_TEST_DIRNAME/../bench/workloads

# build_and_run COMPILER OPTION...
build_and_run() {
  local script task
  "$@" -I/usr/share/duktape /usr/share/duktape/duktape.c "$workloads/javascript.c" -lm -o javascript
  "$@" "$workloads/images.c" -lm -o images
  "$@" "$workloads/fonts.c" -lm -o fonts
  for script in "$workloads"/*.js; do
    ./javascript "$script" 1
  done
  for task in read-png read-jpg resize; do
    ./images "$task" 1
  done
  ./fonts /usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf 2
}

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  build_and_run gcc >expected
  [[ $(wc -l <expected) == 8 ]]
}

agrees() {
  cd "$BATS_TEST_TMPDIR" || return
  build_and_run "$BIN/cc" "$@" >actual
  diff -u "$BATS_FILE_TMPDIR/expected" actual
}

@test "Duktape and stb at -O0" {
  agrees -O0 -fverify-ir
}

@test "Duktape and stb at -O2" {
  agrees -O2 -fverify-ir
}

@test "Duktape and stb linked statically" {
  agrees -static
}

@test "Duktape and stb with Debian's hardening flags" {
  agrees -O2 -fPIC -fstack-protector-strong -fstack-clash-protection -fcf-protection -D_FORTIFY_SOURCE=2
}

@test "Duktape and stb in Intel syntax, for size" {
  agrees -Os -masm=intel -fno-pie -no-pie
}

@test "Duktape and stb with GNU's cpp" {
  agrees --use cpp=gnu
}

@test "Duktape and stb with GNU's cc1" {
  agrees --use cc1=gnu
}

@test "Duktape and stb with GNU's as" {
  agrees --use as=gnu
}

@test "Duktape and stb with GNU's ld" {
  agrees --use ld=gnu
}
