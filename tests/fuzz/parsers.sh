#!/usr/bin/env bash
# Fuzzes our parsers with libFuzzer, starting from the inputs of our own tests.
# Usage: parsers.sh BUILD SECONDS [TARGET...], where BUILD holds the fuzzers that `make fuzz` links.
# BIN names the folder of the ordinary tools.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"

tests=${here%/*}
build=$(realpath "$1")
seconds=$2
shift 2
seeds=$build/fuzz/seeds

# Each target's kind of seed and its tool, and then a line of arguments for each way to run that.
declare -A targets=(
  [elf]='objects objdump
    -x -d -r -s input
    -D -w -C -Mintel --disassembler-color=on --visualize-jumps input
    -T -R -p -d --json input'
  [symbols]='objects nm
    -a -S -C input
    -D --synthetic --format=sysv --size-sort input
    -l --json input'
  [link]='objects ld
    -shared --eh-frame-hdr --gc-sections -o output input
    -shared --icf=all --emit-relocs -O2 --build-id -z pack-relative-relocs -Map map -o output input
    -pie --unresolved-symbols=ignore-all --compress-debug-sections=zlib -o output input
    --warn-unresolved-symbols -o output ../seeds/user.o input
    -r -o output input input'
  [archive]='archives nm
    -s input'
  [lines]='debug objdump
    -d -l --inlines input
    -S -r input'
  [linker-script]='linker-scripts ld
    -T input -o output ../seeds/small.o
    -T input -shared --gc-sections -Map map -o output ../seeds/objects/groups.o
    -T input -r -o output ../seeds/small.o
    input --oformat binary -o output ../seeds/small.o'
  [version-script]='version-scripts ld
    -shared --version-script input -o output ../seeds/small.o ../seeds/objects/groups.o
    -shared --dynamic-list input -o output ../seeds/small.o'
  [as]='assembly as
    -o output input
    -g --compress-debug-sections -o output input
    -als -o output input'
  [cpp]='sources cpp
    input -o output
    -std=c2x -CC -dD -Wall -Wundef -pedantic input -o output
    -std=c89 -P -MD input -o output
    -x assembler-with-cpp input -o output'
  [cc1]='preprocessed cc1
    -O2 -g -Wall -Wextra -fverify-ir input -o output
    -O0 -g -pedantic -std=c2x -fverify-ir input -o output
    -O3 -w -fPIC -fexceptions -march=x86-64-v3 -fverify-ir input -o output'
)
(($#)) || set -- "${!targets[@]}"

# Writes each here-document of the bats files that matches PATTERN to a file in FOLDER.
extract_documents() {
  awk -v folder="$1" -v pattern="$2" '
    inside && /^(E|END|EOF)$/ {
      inside = 0
      if (text ~ pattern) { file = folder "/" ++count; printf "%s", text >file; close(file) }
    }
    inside { text = text $0 "\n" }
    /<<.E/ { inside = 1; text = "" }' "${@:3}"
}

make_seeds() {
  mkdir -p "$seeds"/{objects,archives,debug,linker-scripts,version-scripts,assembly,sources,preprocessed}
  cd "$seeds"
  extract_documents linker-scripts 'SECTIONS|MEMORY|PHDRS' "$tests"/ld/*.bats
  extract_documents version-scripts 'global:|local:' "$tests"/ld/*.bats
  extract_documents assembly . "$tests"/as/*.bats
  extract_documents sources . "$tests"/cpp/*.bats
  extract_documents preprocessed '^[^#]*$' "$tests"/{cc1,diagnostics}/*.bats
  awk -v RS= '{ file = "preprocessed/mistake-" NR; print >file; close(file) }' "$tests"/diagnostics/mistakes/*
  for program in "$tests"/programs/*.c; do
    grep -v '#include <' "$program" | tee "sources/${program##*/}" |
      gcc -E -P -w -I"$tests/programs" - -o "preprocessed/${program##*/}"
  done
  cp "$tests"/ld/kernel/*.ld linker-scripts
  cp "$tests"/ld/kernel/*.s assembly
  echo 'V1 { global: _start; extern "C++" { "f()"; }; local: *; }; V2 { c[a-z]*; } V1;' >version-scripts/small
  echo '{ _start; extern "C++" { pick*; }; };' >version-scripts/list
  cat >preprocessed/small.c <<'SOURCE'
_Thread_local int depth;
int count = 1;
static inline int twice(int value) { return 2 * value; }
const char *_start(void) { return twice(count + depth) ? "yes" : "no"; }
SOURCE
  gcc -fPIC -c preprocessed/small.c -o objects/small.o
  gcc -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro objects/small.o -o objects/small.so
  gcc -fPIC -c -gdwarf-4 preprocessed/small.c -o debug/4.o
  gcc -fPIC -c -gdwarf-5 preprocessed/small.c -o debug/5.o
  gcc -fPIC -c -O2 -g -gz -w "$tests/programs/control.c" -o debug/compressed.o
  gcc -shared -nostdlib -Wl,-z,noseparate-code debug/5.o -o debug/5.so
  clang -fPIC -c -O2 -gdwarf-5 -ffunction-sections preprocessed/small.c -o debug/indexes.o
  gcc -fPIC -S -O2 -g preprocessed/small.c -o assembly/small.s
  gcc -fPIC -S -masm=intel preprocessed/small.c -o assembly/intel.s
  gcc -fPIC -O2 -fcommon -fcf-protection -ffunction-sections -c -xc++ - -o objects/groups.o <<'SOURCE'
template <class T> __attribute__((noinline)) T pick(T a) { static T last; try { throw a; } catch (T b) { last += b; } return last; }
static thread_local int own;
const char *name(double x) { return pick(x) + pick(own++) > 1.5 ? "large" : "very large"; }
SOURCE
  gcc -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro,--hash-style=both,--default-symver \
    objects/groups.o -lstdc++ -o objects/versions.so
  for source in assembly/*; do # Some are meant to fail.
    as "$source" -o "objects/${source##*/}.o" 2>/dev/null || :
  done
  find objects -size +16k -delete
  "$bin/ld" -shared --verbose | sed '1,/^===/d; /^===/,$d' >linker-scripts/default
  cp objects/small.o a-member-with-a-long-name.o
  cp debug/[45].o debug/compressed.o objects
  ar rcs archives/plain.a objects/small.o a-member-with-a-long-name.o
  ar rcsT archives/thin.a objects/small.o
  cp objects/small.o .
  echo 'extern _Thread_local int depth; extern int count; void _start(void), name(void);
    void *user(void) { return count + depth ? _start : name; }' | gcc -fno-pie -c -xc - -o user.o
}

# libFuzzer cannot guess a word that is looked up by its hash, so the tool's own words are given.
write_dictionary() {
  grep -rhoE --include='*.c' --include='*.def' '"[A-Za-z_.#@%/][A-Za-z0-9_.#@%/-]{1,30}"' "$tests/../$1" "$tests/../common/c" |
    grep -v '\.h"$' | sort -u >dictionary
}

# Runs the ordinary tool, in each of its ways, on each input that the fuzzer cut short.
check_slow_inputs() {
  local slow way status
  for slow in slow-*; do
    [[ -e $slow ]] || return 0
    mv "$slow" input
    for way; do
      status=0
      # shellcheck disable=SC2086 # A way is several words.
      (ulimit -t 10 && exec "$bin"/$way) >/dev/null 2>messages || status=$?
      ((status < 128)) && ! grep -q 'internal error' messages && continue
      echo "ERROR: $way ended with status $status, or ran for 10 seconds"
      return 1
    done
  done
}

# The corpus and any failing input stay in BUILD/fuzz/TARGET.
fuzz() {
  local kind tool arguments ways=()
  {
    read -r kind tool
    while read -r arguments; do ways+=("$tool $arguments"); done
  } <<<"${targets[$1]:?no such target}"
  mkdir -p "$build/fuzz/$1/corpus"
  cd "$build/fuzz/$1"
  write_dictionary "$tool"
  # shellcheck disable=SC2068 # A way is several words.
  if {
    "$build/fuzzers/$tool" -max_total_time="$seconds" "${fuzzer_options[@]}" corpus "$seeds/$kind" \
      ${ways[@]/#/-- } && check_slow_inputs "${ways[@]}"
  } </dev/null >log 2>&1; then
    echo "ok     $1: $(tail -n 1 log)"
  else
    tail -n 60 log
    echo "FAILED $1: in $PWD, one of these repeats it:"
    printf '  %s\n' "${ways[@]/#/$build/bin/}"
    return 1
  fi
}

fuzzer_options=(-entropic=0 -dict=dictionary -close_fd_mask=3 -print_funcs=0 -timeout=60 -rss_limit_mb=6000 -handle_xfsz=0)
export ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1:halt_on_error=1 LC_ALL=C
# An input may ask for an output of gigabytes, which then fails as on a full disk. ASan must know
# from the start how deep the stack may grow.
trap '' XFSZ
ulimit -S -f 16384 -s 262144
[[ -e $seeds/small.o ]] || make_seeds
status=0
for target; do
  fuzz "$target" || status=1
done
exit $status
