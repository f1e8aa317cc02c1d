#!/usr/bin/env bash
# Links LLVM's static libraries into a program that compiles a function, in several ways, and runs
# each. It needs the package llvm-14-dev.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"
cd "$work"
mkdir ours
ln -s "$bin/ld" ours/ld

gcc -c -I"$(llvm-config-14 --includedir)" "$here/programs/llvm_user.c"
all=("$(llvm-config-14 --libdir)"/libLLVM*.a)
system=(-lz -ltinfo -lxml2 -lffi -l:libz3.so.4 -l:libedit.so.2)
# Four need curl, libpfm or Polly, which llvm-14-dev does not bring, so they cannot be taken whole.
mapfile -t complete < <(printf '%s\n' "${all[@]}" | grep -Ev 'LLVM(Debuginfod|Exegesis|Extensions|LTO)')
searched=('-Wl,--start-group' "${all[@]}" '-Wl,--end-group')
whole=('-Wl,--whole-archive' "${complete[@]}" '-Wl,--no-whole-archive' "${all[@]}")

try() {
  g++ -Bours/ llvm_user.o "${@:2}" "${system[@]}" -o program
  echo "$1: $(./program), $(stat -c %s program) bytes"
  [[ $(./program) == 42 ]]
}

try searched "${searched[@]}"
try whole "${whole[@]}"
try shrunk "${searched[@]}" -Wl,--gc-sections,--icf=safe,-O2,-z,pack-relative-relocs
try exported "${searched[@]}" -no-pie -rdynamic
"$bin/ld" -r llvm_user.o --start-group "${all[@]}" --end-group -o part.o
mv part.o llvm_user.o
try partial
