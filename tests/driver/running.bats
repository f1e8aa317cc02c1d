#!/usr/bin/env bats
# Running the stages: inputs of each kind, failures, several jobs, and Baton's own options.

load helpers

@test "any mix of inputs makes one program" {
  local stack='.section .note.GNU-stack,"",@progbits'
  echo 'int one(void) { return 1; }' >one.i
  # shellcheck disable=SC2016 # The dollars are the assembler's.
  printf '.globl two\ntwo: mov $VALUE, %%eax\nret\n%s\n' "$stack" >two.S
  printf '.globl three\nthree: lea 3, %%eax\nret\n%s\n' "$stack" >three.s
  echo 'int one(void), two(void), three(void); int main(void) { return one() + two() + three(); }' >main.txt
  cc -DVALUE=2 one.i two.S three.s -x c - -o sum <main.txt
  run -6 ./sum
  no_temporary_files
}

@test "a failed stage stops its job, and leaves nothing" {
  printf 'int f(void) {\n#error stop\n#include "absent.h"\n' >bad.c
  run -1 cc -c bad.c hello.c
  [ "$(grep -c 'error:' <<<"$output")" = 2 ]
  [ ! -e bad.o ]
  [ -e hello.o ]
  no_temporary_files
}

@test "cpp's messages come before cc1's, however far apart their lines are" {
  { echo 'int *early = 1;' && seq -f 'int filler%.0f;' 100000 && echo '#warning late'; } >long.c
  run -0 cc -c long.c
  [[ $output == *'#warning late'*'makes pointer from integer'* ]]
  echo '#error last' >>long.c
  run -1 cc -c long.c
  [[ $output != *'makes pointer'* ]]
}

# Writes a file a line at a time, slowly enough that the reader gets each by itself.
trickle() {
  while IFS= read -r line; do
    printf '%s\n' "$line"
    sleep 0.01
  done <"$1"
}

@test "cc1 and as make the same of a text that arrives in pieces" {
  printf '%s\n' '# 1 "a.c"' '# 1 "a.h" 1 3' 'static inline int f(void) {' 'return 1;' '}' '# 2 "a.c" 2' \
    'int g(void) {' 'return f();' '}' 'int h(void) { return 2; }' >first.i
  printf '%s\n' 'char *raw = R"(one' 'two)";' >raw.i
  printf '%s\n' 'int a; /* one' 'two */ int b;' >comment.i
  for file in *.i; do
    trickle "$file" | "$BIN/cc1" -g - -o piped.s
    "$BIN/cc1" -g - -o whole.s <"$file"
    cmp piped.s whole.s
  done
  printf '%s\n' '.macro twice' nop nop .endm twice '.if 0' ret .endif '.rept 2' cli .endr 'sti /* one' \
    'two */' hlt >pieces.s
  trickle pieces.s | "$BIN/as" -o piped.o
  "$BIN/as" pieces.s -o whole.o
  cmp piped.o whole.o
}

@test "a source file is never written over" {
  cp hello.c other.c
  cp hello.c kept
  run -1 cc hello.c -o ./hello.c
  run -1 cc -o other.c hello.c
  run -1 cc -S -o other.c hello.c
  ln -s hello.c hello.o
  run -1 cc -c hello.c
  cmp hello.c kept
  cmp other.c kept
}

@test "a stage that is killed is named" {
  printf '#!/bin/sh\nkill -KILL $$\n' >dies
  chmod +x dies
  run -1 cc --use cc1=./dies hello.c
  [[ $output == *'Killed signal terminated program cc1'* ]]
  run -1 cc --use as=./absent hello.c
  [[ $output == *"cannot execute './absent'"* ]]
  printf '#!/bin/sh\r\n' >dies
  run -1 cc --use as=./dies hello.c
  [[ $output == *'#! line ends in a carriage return'* ]]
  echo 'touch ran' >dies
  run -1 cc --use as=./dies hello.c
  [[ $output == *'has no #! line'* && ! -e ran ]]
  no_temporary_files
}

@test "a temporary file that cannot be written is named" {
  printf '.data\n.skip 100000, 1\n' >large.s
  trap '' XFSZ
  ulimit -f 64
  run -1 cc hello.c large.s
  [[ $output == *"cannot write $(realpath "$TMPDIR")/cc"*'.o: File too large'* ]]
  no_temporary_files
}

@test "a stage that dies is named even if its writer ends first" {
  seq -f 'int filler%.0f;' 200000 >long.c
  printf '#!/bin/sh\ntrap "" TERM\nexec <&-\nsleep 0.3\nkill -KILL $$\n' >dies
  chmod +x dies
  mkdir own
  cp "$BIN/cc" own
  ln -s "$BIN"/{cpp,as} ../dies own
  mv own/dies own/cc1
  run -1 own/cc -c long.c
  [[ $output == *'Killed signal terminated program cc1'* ]]
}

@test "the stages end with cc" {
  mkfifo gate
  echo '#include "gate"' >a.c
  mkfifo messages
  "$BIN/cc" -c a.c 2>messages &
  exec {messages}<messages {gate}>gate
  kill -KILL $!
  timeout 20 cat <&"$messages" # It ends once no stage is left.
  exec {gate}>&-
  [ ! -e a.o ]
}

@test "no signal leaves a temporary file, to cc or to a stage that is writing" {
  ulimit -c 0
  mkfifo gate
  { seq -f 'int f%g(void) { return 1; }' 20000 && echo '#include "gate"'; } >a.c
  for signal in HUP ALRM USR1 XCPU ABRT; do
    "$BIN/cc" hello.c a.c 3>&- &
    exec {gate}>gate
    kill -"$signal" $!
    wait $! && false
    exec {gate}>&-
    no_temporary_files
  done
  mkdir out
  "$BIN/cc" -S a.c -o out/a.s 3>&- &
  exec {gate}>gate
  timeout 20 sh -c 'until ls -A out | grep -q baton; do sleep 0.05; done'
  kill -KILL "$(find out -type f | cut -d - -f 2)"
  wait $! && false
  exec {gate}>&-
  rmdir out
}

@test "an output that is a symbolic link stays one, and its target is whole or absent" {
  printf '.data\n.skip 100000, 1\n' >large.s
  ln -s target.o link.o
  cc -c large.s -o link.o
  cc -c large.s
  cmp large.o target.o
  trap '' XFSZ
  ulimit -f 64
  run -1 cc -c large.s -o link.o
  [[ -L link.o && ! -e target.o ]]
}

@test "a hard limit on the stack is named when the input needs more" {
  { printf 'int x = ' && yes '(' | head -n 16000 && echo 1 && yes ')' | head -n 16000 && echo ';'; } >deep.c
  ulimit -s 512
  run -1 cc -c deep.c
  [[ $output == *'nested too deeply'*'ulimit'* ]]
  cc hello.c
}

@test "a look-alike character in an @file is named" {
  printf -- '-c\xc2\xa0hello.c' >space
  run -1 cc @space
  [[ $output == *'no-break space'* ]]
  printf -- '-c \xe2\x80\x9chello.c\xe2\x80\x9d' >quotes
  run -1 cc @quotes
  [[ $output == *'curly quotation mark'* ]]
  cp hello.c $'\xe2\x80\x9chello.c\xe2\x80\x9d'
  run -0 cc -xc @quotes
  [ -z "$output" ]
}

@test "sources compile side by side, and their messages keep their order" {
  mkfifo gate
  printf '#include "gate"\n#warning first\n' >a.c
  printf '#warning second\nint b;\n' >b.c
  BATON_THREADS=2 timeout 20 "$BIN/cc" -c a.c b.c 2>err &
  timeout 20 sh -c 'until [ -e b.o ]; do sleep 0.01; done'
  echo 'int a;' >gate
  wait $!
  [ "$(grep -o 'warning: #warning [a-z]*' err | cut -d' ' -f3 | xargs)" = 'first second' ]
}

@test "under make, jobs come from its jobserver and go back to it" {
  mkfifo gate
  echo '#include "gate"' >a.c
  echo 'int b;' >b.c
  printf 'all:\n\t+%s -c a.c b.c\n' "$BIN/cc" >Makefile
  BATON_THREADS=1 timeout 20 make -s -j2 2>err &
  timeout 20 sh -c 'until [ -e b.o ]; do sleep 0.01; done'
  echo 'int a;' >gate
  wait $!
  [ ! -s err ] # make complains of tokens that are not returned.
}

@test "a link too long for one command line goes through a file" {
  cc -c hello.c
  yes "\"-L$PWD/a folder with a long name that does not exist\"" | head -n 3000 >words
  [[ $(command_for ld hello.o @words) == *" @$TMPDIR/"* ]]
  cc hello.o @words
  [ "$(./a.out)" = hello ]
  no_temporary_files
}

@test "a precompiled header stands in for one that is on no path" {
  mkdir tools built
  echo '#define STATUS 7' >tools/all.h
  echo 'int main(void) { return STATUS; }' >a.c
  cc -c tools/all.h -o built/all.h.gch
  cc -Ibuilt -fpch-preprocess -include all.h a.c
  run -7 ./a.out
}

@test "--use swaps in each of GNU's stages" {
  for stage in cpp cc1 as ld; do
    cc --use $stage=gnu hello.c
    [ "$(./a.out)" = hello ]
    rm a.out
  done
}

@test "--explain keeps the files, and its commands can be pasted" {
  cc --explain hello.c 2>story
  grep -q 'made hello.i: .* headers' story
  grep -q 'functions: main' story
  grep -q 'needs: puts' story
  grep -q 'puts comes from .*libc.so.6' story
  rm hello.i hello.s hello.o a.out
  grep '^    /' story | sh -e
  [ "$(./a.out)" = hello ]
  echo 'int broken(' >bad.c
  run -1 cc --explain bad.c
  [[ $output == *'the cc1 stage failed' ]]
}

@test "--compare finds what is identical, and the first difference" {
  cc --compare hello.c 2>story
  [ "$(grep -A2 -E '^(cpp|as):' story | grep -c identical)" = 2 ]
  echo 'int ours = 1, flag = __BATON__;' >a.c
  cc --compare -E a.c -o a.i 2>story
  grep -q 'first difference at line 7' story
  grep -q 'GNU: .*__BATON__' story
  no_temporary_files
}

@test "a closed standard input or output does no harm" {
  cc hello.c <&- >&-
  [ "$(./a.out)" = hello ]
}
