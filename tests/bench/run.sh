#!/usr/bin/env bash
# Measures each tool beside its peers. In brackets is how many times as much the peer takes.
#
#   run.sh [start] [cc] [cpp] [as] [ld] [tools] [optimizer] [code]     all of them by default
#
# BUILD is the absolute path of the build folder, as `make bench` gives it.
# The mold and lld that come first on PATH are the ones measured.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
bin=$BUILD/bin
measure=$BUILD/measure
duktape=/usr/share/duktape/duktape.c
libraries=/usr/lib/x86_64-linux-gnu
export LC_ALL=C
unset MAKEFLAGS MAKELEVEL
mkdir -p "$BUILD/bench"
cd "$BUILD/bench"

printf '#include <stdio.h>\nint main(void) { puts("Hello, world"); }\n' >hello.c
[[ -d zlib ]] || tar -xf /usr/src/binutils/binutils-2.40.tar.xz --strip-components=1 binutils-2.40/zlib
small=zlib/examples/gzappend.c # 500 lines, with the usual headers.
zlib=(zlib/{adler32,compress,crc32,deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c)

# compilers TITLE PEERS ARGUMENT...
# Each has its own output: replacing a file costs more if a peer has just had it written to disk.
compilers() {
  local peer commands=(baton "$bin/cc" -w "${@:3}" -o baton.out)
  for peer in $2; do
    commands+=(-- "$peer" "$peer" -w "${@:3}" -o "$peer.out")
  done
  "$measure" "$1" "${commands[@]}"
}

# Every tool of ours has to start, as this does.
bench_start() {
  echo 'int main(void) {}' | gcc -O2 -static -xc - -o empty
  "$measure" "An empty program" empty ./empty
}

bench_cc() {
  compilers "cc: hello world, source to executable" "tcc gcc clang" hello.c
  compilers "cc: 500 lines, source to executable" "tcc gcc clang" -Izlib "$small" -lz
  compilers "cc -c: Duktape" "tcc gcc clang" -c "$duktape"
  compilers "cc: Duktape, source to executable" tcc -I"${duktape%/*}" "$duktape" "$here/workloads/javascript.c" -lm
  "$measure" "cc -c: Duktape with other options" plain "$bin/cc" -c "$duktape" -o out \
    -- -g "$bin/cc" -g -c "$duktape" -o out -- -Wall "$bin/cc" -Wall -Wextra -c "$duktape" -o out \
    -- -fPIC "$bin/cc" -fPIC -c "$duktape" -o out
  local make=(make -s -j2 -B -C "$root" 'CFLAGS=-O0 -g' "BUILD=$PWD/project")
  "$measure" "make -j2: Baton itself, -O0 -g" baton "${make[@]}" "CC=$bin/cc" "AR=$bin/ar" -- gcc "${make[@]}" CC=gcc
}

bench_cpp() {
  local file
  for file in hello.c "$small" "$duktape"; do
    "$measure" "cpp: ${file##*/}" baton "$bin/cpp" -Izlib "$file" -o baton.i \
      -- tcc tcc -E -Izlib "$file" -o tcc.i -- GNU cpp -Izlib "$file" -o gnu.i
  done
  echo '#include <immintrin.h>' >intrinsics.c # tcc cannot read it.
  "$measure" "cpp: immintrin.h" baton "$bin/cpp" intrinsics.c -o baton.i -- GNU cpp intrinsics.c -o gnu.i
}

bench_as() {
  local file
  gcc -S hello.c
  [[ -e duktape-O0.s ]] || gcc -S "$duktape" -o duktape-O0.s
  [[ -e duktape-O2-g.s ]] || gcc -S -O2 -g "$duktape" -o duktape-O2-g.s
  "$bin/cc" -S "$duktape" -o duktape-cc1.s
  "$bin/cc" -S -g "$duktape" -o duktape-cc1-g.s
  for file in hello.s duktape-{O0,O2-g,cc1,cc1-g}.s; do
    "$measure" "as: $file" baton "$bin/as" "$file" -o baton.o -- GNU as "$file" -o gnu.o
  done
}

# linkers TITLE DRIVER ARGUMENT...: each linker gets the command line that gcc would give it.
linkers() {
  "$2" -### -fno-use-linker-plugin "${@:3}" -o out 2>&1 | sed -n 's/^ [^ ]*collect2 //p' >link.arguments
  "$measure" "ld: $1" baton "$bin/ld" @link.arguments -- mold mold @link.arguments \
    -- mold-no-fork mold --no-fork @link.arguments -- lld ld.lld @link.arguments \
    -- gold ld.gold @link.arguments -- GNU ld.bfd @link.arguments
  ld.bfd @link.arguments -o gnu.out
  "$bin/ld" @link.arguments
  echo "  output: $(stat -c %s out) bytes; GNU's, $(stat -c %s gnu.out)"
}

bench_ld() {
  gcc -c hello.c
  gcc -c -g -I"${duktape%/*}" "$duktape" "$here/workloads/javascript.c"
  gcc -c -I"$(llvm-config-14 --includedir)" "$root/tests/ld/programs/llvm_user.c"
  linkers "hello world" gcc hello.o
  linkers "hello world, static" gcc -static hello.o
  linkers "Duktape with -g" gcc duktape.o javascript.o -lm
  linkers "LLVM" g++ llvm_user.o -Wl,--start-group "$(llvm-config-14 --libdir)"/libLLVM*.a -Wl,--end-group \
    -lz -ltinfo -lxml2 -lffi -l:libz3.so.4 -l:libedit.so.2
}

# utilities TOOL ARGUMENT...
utilities() {
  local commands=(baton "$bin/$1" "${@:2}" -- GNU "$@" -- LLVM "llvm-$1-14" "${@:2}")
  [[ $1 == objdump ]] || commands+=(-- elfutils "eu-$1" "${@:2}")
  "$measure" "${*##*/}" "${commands[@]}"
}

bench_tools() {
  local file llvm=$libraries/libLLVM-14.so.1
  gcc -c hello.c
  for file in hello.o "$libraries/libc.a"; do
    MAY_FAIL=1 utilities nm -B "$file" 2>errors # eu-nm fails on a member with no symbols.
    utilities size "$file"
    utilities objdump -t "$file"
    utilities objdump -hr "$file"
  done
  utilities nm -B -D "$llvm"
  utilities nm -B -D -C "$llvm"
  utilities objdump -T "$llvm"
  utilities objdump -T -C "$llvm"
  utilities objdump -d hello.o
  utilities objdump -d "$libraries/libc.so.6"
  mkdir -p members
  (cd members && ar x "$libraries/libc.a" && printf 'members/%s\n' ./*.o) >libc-members
  rm -f small.a large.a
  utilities ar rcs small.a hello.o
  utilities ar t "$libraries/libc.a"
  IN_NEW_FOLDER=1 utilities ar x "$libraries/libc.a"
  rm -rf run-*
  "$measure" "ar rcs, of libc.a's members" baton "$bin/ar" rcs large.a @libc-members -- GNU ar rcs large.a @libc-members \
    -- LLVM llvm-ar-14 rcs large.a @libc-members
}

bench_optimizer() {
  compilers "cc -O2 -c: 500 lines" "gcc clang" -O2 -Izlib -c "$small"
  compilers "cc -O2 -c: zlib's inftrees.c, 300 lines" "gcc clang" -O2 -c zlib/inftrees.c
  compilers "cc -O2 -c: Duktape" "gcc clang" -O2 -c "$duktape"
}

# build_workloads FOLDER COMPILER
build_workloads() {
  local program
  mkdir -p "$1"
  "$2" -O2 -I"${duktape%/*}" "$duktape" "$here/workloads/javascript.c" -lm -o "$1/javascript"
  "$2" -O2 -w -Izlib "${zlib[@]}" "$here/workloads/compression.c" -o "$1/compression"
  for program in images fonts hashes; do
    "$2" -O2 "$here/workloads/$program.c" -lm -o "$1/$program"
  done
  make -s -C "$root" "CC=$2" CFLAGS=-O2 "BUILD=$PWD/$1/baton" "$PWD/$1/baton/bin/cc1" >/dev/null
  cp "$1/baton/bin/cc1" "$1"
}

workload() {
  cmp <("gcc/$2" "${@:3}") <("ours/$2" "${@:3}")
  "$measure" "$1" gcc "gcc/$2" "${@:3}" -- baton "ours/$2" "${@:3}" |
    awk -F '[(x]' -v title="$1" '/^  baton/ { printf "  %-24s %.2fx\n", title, $2 }'
}

code_size() {
  size -A "$@" | awk '$1 == ".text" { total += $2 } END { print total }'
}

bench_code() {
  local name programs=(javascript compression images fonts hashes)
  rm -rf ours
  build_workloads gcc gcc
  build_workloads ours "$bin/cc"
  "$bin/cpp" -O2 "$duktape" -o duktape.i
  echo "Run time of -O2 code, against gcc -O2's"
  {
    for name in numbers objects text; do
      workload "Duktape, $name.js" javascript "$here/workloads/$name.js" 10
    done
    workload "zlib, deflate" compression deflate "$duktape" 2
    workload "zlib, inflate" compression inflate "$duktape" 10
    workload "stb_image, PNG" images read-png 15
    workload "stb_image, JPEG" images read-jpg 40
    workload "stb_image_write, PNG" images write-png 3
    workload "stb_image_write, JPEG" images write-jpg 25
    workload "stb_image_resize" images resize 20
    workload "stb_truetype" fonts /usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf 40
    workload "xxHash" hashes "$duktape" 120
    BATON_THREADS=1 workload "Baton's cc1 on Duktape" cc1 -O2 duktape.i -o -
  } | awk '{ print; sum += log($NF) } END { printf "  %-24s %.3fx\n", "geometric mean", exp(sum / NR) }'
  echo "Size of -O2 code, against gcc -O2's"
  for name in "${programs[@]}" cc1; do
    echo "$name $(code_size "ours/$name") $(code_size "gcc/$name")"
  done | awk '{ printf "  %-24s %.2fx\n", $1, $2 / $3; sum += log($2 / $3) }
    END { printf "  %-24s %.3fx\n", "geometric mean", exp(sum / NR) }'
}

(($#)) || set -- start cc cpp as ld tools optimizer code
for part; do
  "bench_$part"
done
