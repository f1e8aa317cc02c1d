#!/usr/bin/env bats
# A project with a static and a shared library, under each build system, with only CC set.

load helpers

write_project() {
  export CC=$BIN/cc
  echo 'int fixed(void) { return 40; }' >fixed.c
  printf '#include <zlib.h>\nint shared(void) { return zlibVersion()[0] == ZLIB_VERSION[0] ? 2 : 0; }\n' >shared.c
  echo 'int fixed(void), shared(void); int main(void) { return fixed() + shared(); }' >main.c
}

@test "CMake" {
  write_project
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(sample C)
find_library(ZLIB z REQUIRED)
add_library(fixed STATIC fixed.c)
add_library(shared SHARED shared.c)
target_link_libraries(shared ${ZLIB})
add_executable(main main.c)
target_link_libraries(main fixed shared)
END
  cmake -B out | grep 'The C compiler identification is GNU 12.2.0'
  cmake --build out
  run -42 out/main
}

@test "Meson" {
  write_project
  cat >meson.build <<'END'
project('sample', 'c')
zlib = meson.get_compiler('c').find_library('z')
executable('main', 'main.c', link_with: [static_library('fixed', 'fixed.c'),
                                         shared_library('shared', 'shared.c', dependencies: zlib)])
END
  meson setup out
  ninja -C out
  run -42 out/main
}

@test "autoconf and libtool" {
  write_project
  cat >configure.ac <<'END'
AC_INIT([sample], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CHECK_LIB([z], [zlibVersion])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
  cat >Makefile.am <<'END'
noinst_LIBRARIES = libfixed.a
libfixed_a_SOURCES = fixed.c
lib_LTLIBRARIES = libshared.la
libshared_la_SOURCES = shared.c
bin_PROGRAMS = main
main_LDADD = libfixed.a libshared.la
END
  autoreconf --install
  ./configure
  make
  [ -e .libs/libshared.so ]
  run -42 ./main
}

@test "ccache finds its second compilation cached" {
  export CCACHE_DIR=$PWD/cache
  ln -s "$BIN/cc" baton-cc
  ccache ./baton-cc -g -MD -c hello.c -o first.o
  ccache ./baton-cc -g -MD -c hello.c -o first.o
  ccache --print-stats | awk '/cache_hit/ { hits += $2 } END { exit hits != 1 }'
  cc first.o
  [ "$(./a.out)" = hello ]
}

@test "distcc compiles on a server on loopback" {
  local port=$((20000 + $$ % 10000)) folder
  # Run as root, the server becomes another user, who must be able to reach the tools.
  folder=$(mktemp -d /tmp/baton-distcc.XXXXXX)
  cp "$BIN"/{cc,cpp,cc1,as} "$folder"
  chmod 1777 "$folder"
  echo "$folder/cc" >"$folder/commands"
  TMPDIR=$folder DISTCC_CMDLIST=$folder/commands \
    distccd --daemon --listen 127.0.0.1 --allow 127.0.0.1 --port "$port" --jobs 1 \
    --lifetime 60 --pid-file "$folder/pid" --log-file "$folder/log" 3>&-
  DISTCC_DIR=$PWD DISTCC_HOSTS=127.0.0.1:$port DISTCC_FALLBACK=0 \
    run distcc "$folder/cc" -O2 -g -c hello.c -o hello.o
  kill "$(cat "$folder/pid")"
  cat "$folder/log"
  rm -r "$folder"
  [ "$status" = 0 ]
  cc hello.o
  [ "$(./a.out)" = hello ]
}

@test "OpenSSL's probe finds the assembler's version" {
  : >empty.s
  cc -Wa,-v -c empty.s 2>&1 | grep 'GNU assembler version 2\.40'
}
