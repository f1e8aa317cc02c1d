#!/usr/bin/env bats
# cc's command line: where options go, which are refused, and the answers to probes.

load helpers

@test "each option reaches only the stages that it concerns" {
  local options=(-DA -I inc -O2 -g -Wall -fPIC -ffast-math -funroll-loops -flto '-Wa,--noexecstack' '-Wl,-z,now' hello.c)
  [[ $(command_for cpp "${options[@]}") == *' -DA -I inc -O2 -Wall -fPIC -ffast-math -g '* ]]
  [[ $(command_for cc1 "${options[@]}") == *'/cc1 -O2 -g -Wall -fPIC -ffast-math /'* ]]
  [[ $(command_for as "${options[@]}") == *' --gdwarf-5 -I inc --noexecstack '* ]]
  [[ $(command_for ld "${options[@]}") == *' -z now '* ]]
  no_temporary_files
}

@test "start files and libraries are gcc's, for each kind of output" {
  local kind
  runtime() { tr -d '"' | tr ' ' '\n' | grep -E 'crt.*\.o$|^-l' | sed 's|.*/||'; }
  for kind in -pie -no-pie -static -static-pie -shared -nostdlib -nostartfiles -pthread -static-libgcc -r; do
    diff -u <(gcc -### $kind a.o -lm 2>&1 | grep collect2 | runtime) <(command_for ld $kind a.o -lm | runtime)
  done
}

@test "unknown options are errors, with a suggestion" {
  run -1 cc -Wshorten-64-to-32 -c hello.c
  run -1 cc -Werror=unknown-warning-option -c hello.c
  run -1 cc -Qunused-arguments -c hello.c
  run -1 cc -march=z80 -c hello.c
  run -1 cc -fwarpv -c hello.c
  [[ $output == *"unrecognized command-line option '-fwarpv'; did you mean '-fwrapv'?" ]]
  run -1 cc -Wshadwo -c hello.c
  [[ $output == *"did you mean '-Wshadow'?" ]]
  [ ! -e hello.o ]
}

@test "what Baton leaves out is refused by name" {
  local option
  for option in -m32 -fsanitize=address -fopenmp -ftrapv -pg --coverage -fshort-wchar; do
    run -1 cc $option -c hello.c
    [[ $output == *"'$option' is not supported"* ]]
  done
  run -1 cc -c hello.cpp
  [[ $output == *'only C and assembly'* ]]
}

@test "options that real builds pass are taken in silence" {
  run -0 cc -c hello.c -Wno-such-warning -Wformat=2 -Wshadow=local -Wstack-usage=262144 -Wc++-compat \
    -Werror=format-security -Wdate-time -Winvalid-pch -flto=auto -ffat-lto-objects -fno-common \
    -fno-strict-aliasing -fvisibility=hidden -fno-omit-frame-pointer -falign-loops=32 -mtune=generic \
    -ffile-prefix-map="$PWD"=. -fstack-protector-strong -fdiagnostics-color=never -ggdb -g3 -pipe
  [ -z "$output" ]
}

@test "probes get gcc's answers" {
  local probe
  for probe in -dumpversion -dumpfullversion -dumpmachine -print-multiarch -print-multi-os-directory \
    -print-sysroot -print-libgcc-file-name -print-file-name=include -print-file-name=absent; do
    [ "$(cc $probe)" = "$(gcc $probe)" ]
  done
  [ "$(cc --print-prog-name liblto_plugin.so)" = liblto_plugin.so ]
  [ "$(cc --print-file-name liblto_plugin.so)" = liblto_plugin.so ]
  [ "$(cc -print-prog-name=ld)" -ef "$BIN/ld" ]
  cc --version | grep -q 'Baton.*Free Software Foundation'
  cc --print-search-dirs | grep -q '^libraries: =.*/lib/x86_64-linux-gnu/'
  cc --help=warnings | grep -q -e '-Wundef'
  [[ $(cc -v 2>&1 | grep ' version ') == 'gcc version 12.2.0 '*Baton* ]]
  cc -xc -E -v - </dev/null 2>&1 | grep -q '^End of search list.'
  cc -Wl,--version | grep -q GNU
}

@test "git's probe for dependency files prints nothing" {
  run -0 cc -c -MF /dev/null -MQ /dev/null -MMD -MP -x c /dev/null -o /dev/null
  [ -z "$output" ]
}

@test "dependency files and kept files are named as gcc names them" {
  local options compiler
  for options in '-c -MD' '-c -MMD -o sub/x.o' '-MMD -o sub/x' '-MMD' '-E -MMD -o sub/x.i' \
    '-c -save-temps -o sub/x.o' '-save-temps' '-save-temps -o hello' '-c -Wp,-MMD,sub/x.dep'; do
    for compiler in gcc cc; do
      rm -rf "$compiler.dir" && mkdir -p "$compiler.dir/sub"
      # shellcheck disable=SC2086 # Several words.
      (cd "$compiler.dir" && $compiler $options ../hello.c && find . -type f | sort &&
        find . -name '*.d*' -type f -exec cat {} +) >"$compiler.list"
    done
    diff -u gcc.list cc.list
  done
}

@test "options that contend rank as they do for gcc" {
  local options
  echo '__ASSEMBLER__ X _REENTRANT __FAST_MATH__ __NO_MATH_ERRNO__ __OPTIMIZE__' >a.S
  for options in '-pthread -U_REENTRANT' -Ofast '-Ofast -O2' '-fmath-errno -Ofast' -O01 '-Wp,-DX -UX' \
    '-Xpreprocessor -DX -UX' '-Wp,-D -Wp,X' '-Xpreprocessor -MD -Xpreprocessor a.d'; do
    # shellcheck disable=SC2086 # Several words.
    [ "$(cc -E -P $options -xc a.S)" = "$(gcc -E -P $options -xc a.S)" ]
  done
  echo 'double sqrt(double); double f(double x) { return sqrt(x); }' >a.c
  [[ $(cc -S -Ofast -O2 a.c -o -) == *'sqrt@PLT'* && $(cc -S -O2 -Ofast a.c -o -) != *'sqrt@PLT'* ]]
  echo 'int printf(const char *, ...); void f(char *s) { printf(s, 1); }' >a.c
  run -1 cc -c -Werror -Wformat -Wformat=2 a.c
  cc -c -Werror -Wformat=2 -Wformat -Xpreprocessor -P a.c
}
