#!/usr/bin/env bats
# Installing and packaging.

load common

root=$BATS_TEST_DIRNAME/..

setup() {
  enter_empty_folder
  printf '#include <stdio.h>\nint main(void) { puts("installed"); }\n' >hello.c
}

# Installs the tools under test as they are, however old. With no compiler, they cannot be replaced.
run_make() {
  make -s -C "$root" --assume-old=all CC=false "BUILD=$BATS_TEST_TMPDIR/build" "BIN=$BIN" "$@" >make.log
}

@test "an installed Baton works when it has been moved, with no other tools on PATH" {
  run_make install "DESTDIR=$PWD/staged tree" PREFIX=/opt
  mv "staged tree/opt" moved
  PATH=$PWD/moved/bin baton-cc hello.c -o hello
  [[ $(./hello) == installed ]]
  [[ $(moved/bin/baton-c++filt _Z1fi) == 'f(int)' ]]
  gcc -B moved/libexec/baton/for-gcc/ -Wl,--version 2>&1 | grep -q 'Baton ld'
  grep -Fx '.BR baton-ar (1),' moved/share/man/man1/baton-ranlib.1
  [[ ! -e moved/bin/ld ]]
}

@test "uninstalling leaves no file" {
  run_make install "PREFIX=$PWD/prefix"
  run_make uninstall "PREFIX=$PWD/prefix"
  [[ -z $(find prefix ! -type d) ]]
}

@test "the Debian package holds a Baton that works" {
  run_make deb "MAINTAINER=Zoë O'Neil <zoe@example.org>"
  [[ $(dpkg-deb --field build/baton_*.deb Maintainer) == "Zoë O'Neil <zoe@example.org>" ]]
  [[ $(dpkg-deb --field build/baton_*.deb Depends) == 'libc6-dev, libgcc-12-dev' ]]
  dpkg-deb --extract build/baton_*.deb unpacked
  unpacked/usr/bin/baton-cc hello.c -o hello
  [[ $(./hello) == installed ]]
}

@test "the tools that stand on glibc are linked with RELRO" {
  local tool
  for tool in cc1 ld nm objdump; do
    readelf -lW "$BIN/$tool" | grep GNU_RELRO
  done
}

@test "bash completes each tool's options" {
  # shellcheck source=driver/completion.bash
  source "$root/driver/completion.bash"
  _baton "$BIN/cc" --expl
  [[ ${COMPREPLY[*]} == --explain ]]
  _baton "$BIN/nm" --demang
  [[ ${COMPREPLY[*]} == --demangle* ]]
}
