#!/usr/bin/env bash
# Links LLVM's static libraries into a program that compiles a function, in several ways, and runs
# each. It needs the package llvm-14-dev. BIN names the folder of tools under test.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
linker=$(realpath "${BIN:-$here/../../build/bin}/ld")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir ours
ln -s "$linker" ours/ld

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
"$linker" -r llvm_user.o --start-group "${all[@]}" --end-group -o part.o
mv part.o llvm_user.o
try partial
