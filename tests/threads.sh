#!/usr/bin/env bash
# Gives each tool in BIN that uses threads an input large enough to start them, and checks that one
# thread gives the same bytes as several.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/script.bash"
cd "$work"

# The tool runs in an empty folder, once for each number of threads. What it made then joins the
# inputs, in "..".
run() {
  echo "${*:1:12}"
  for threads in 1 4; do
    mkdir here
    (cd here && BATON_THREADS=$threads "$bin/$1" "${@:2}" >printed)
    mv here $threads
  done
  diff -rq 1 4
  mv 4/* .
  rm -r 1 4
}

# At -O0 a second thread writes the assembly; at -O2 functions are optimised side by side.
printf '#define STB_IMAGE_IMPLEMENTATION\n#define STBI_NO_SIMD\n#include <stb/stb_image.h>\n' >image.c
"$bin/cpp" image.c -o image.i
run cc1 -O0 ../image.i -o image.s
run cc1 -O0 -g ../image.i -o image.s
run cc1 -O2 -g ../image.i -o image.s

# Many members and files to open, symbols to demangle and code to disassemble.
library=$(gcc -print-file-name=libstdc++.a)
run ar x "$library"
members=("$PWD"/*.o)
run ld -r "${members[@]}" -o all.o
run ld -shared "$(gcc -print-file-name=crtbeginS.o)" "${members[@]}" \
  "$(gcc -print-file-name=crtendS.o)" -o library.so
run nm -C ../library.so "$library"
run objdump -dtC ../library.so

# Enough functions, strings and debugging data for each of ld's passes, in an archive so large that
# it is read ahead.
for part in {1..12}; do
  awk -v part="$part" 'BEGIN {
    for (i = 0; i < 4500; i++) {
      name = "f" part "_" i
      printf ".section .text.%s,\"ax\"\n.globl %s\n%s: lea .L%d(%%rip), %%rax\n", name, name, name, i
      printf "jmp f%d_%d@PLT\n", part % 12 + 1, i
      printf ".section .rodata.str1.1,\"aMS\",@progbits,1\n.L%d: .string \"%d\"\n", i, i * part
      printf ".section .debug_%s\n.quad %s\n", i % 2 ? "info" : "line", name
    }
    print ".data\n.skip 5000000\n.section .note.GNU-stack"
  }' | as --compress-debug-sections -o "part$part.obj"
done
ar rcs parts.a part*.obj
run ld -shared -Bsymbolic --whole-archive ../parts.a --gc-sections --icf=all --build-id \
  --compress-debug-sections=zlib -Map map -o parts.so
run ld -r --whole-archive ../parts.a -o parts.o
run ld -e f1_0 ../parts.a --gc-sections --emit-relocs -o program
