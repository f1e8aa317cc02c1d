# What the linker's tests share.

load ../common

setup() {
  enter_empty_folder
  mkdir ours
  ln -s "$BIN/ld" ours/ld
}

# gcc and g++, with our linker.
link() { gcc -Bours/ "$@"; }
link++() { g++ -Bours/ "$@"; }

# compile NAME [OPTION...]: makes NAME.o from the C, C++ or assembly on standard input.
compile() { cat >"$1.c" && gcc -c "$1.c" "${@:2}"; }
compile++() { cat >"$1.cc" && g++ -c "$1.cc" "${@:2}"; }
assemble() { cat >"$1.s" && as --noexecstack "$1.s" -o "$1.o"; }

# The command must fail with status 1. Its messages go to the file "errors".
refused() {
  local status=0
  "$@" 2>errors || status=$?
  cat errors
  ((status == 1))
}

exported() { nm -D --defined-only "$1" | awk '$2 != "A" { print $3 }' | sort | xargs; }

# eu-elflint's complaints, without the numbers that differ between two linkers' outputs.
complaints() { eu-elflint --gnu-ld -q "$1" 2>&1 | sed -E 's/\[ *[0-9]+\]|[0-9]+//g' | sort -u; }

# checked DRIVER OUTPUT ARGUMENT...: links with both linkers; ours may draw no complaint of its own.
checked() {
  "$1" -o "$2.gnu" "${@:3}"
  "$1" -Bours/ -o "$2" "${@:3}"
  comm -23 <(complaints "$2") <(complaints "$2.gnu") | lacks .
}

# The loaded sections' names, addresses, load addresses and sizes, then the symbols.
layout() {
  objdump -hw "$1" | awk '/ALLOC/ { print $2, $3, $4, $5 }'
  nm "$1" | awk '{ print $1, $3 }'
}

# same_layout ARGUMENT...: links "out" with our ld, and requires GNU ld's addresses.
same_layout() {
  ld "$@" -o out.gnu
  "$BIN/ld" "$@" -o out
  diff -u <(layout out.gnu) <(layout out)
}
