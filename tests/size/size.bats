#!/usr/bin/env bats
# size beside GNU's, and its own --symbols and --diff.

load ../binutils

@test "every format and radix matches GNU size" {
  make_sample
  ar rcs sample.a sample.o
  each_same size 'sample.o sample sample.a' '' -t -G '-G -t -o' -x -o -A '-A -x --common' \
    '--common -t' --format=sysv --radix=16
}

@test "bad files give GNU's messages and statuses" {
  make_sample
  same size missing sample.o
  same size sample.c sample.o
}

@test "--symbols shares out each section, counting an alias once" {
  as -o a.o <<'END'
.globl big
big: alias: .skip 60
.size big, 60; .size alias, 60
small: .skip 20
.size small, 10
.data
table: .skip 20
.size table, 20
END
  "$BIN/size" --symbols a.o | is '      size  share                       name
       100 100.0% ####################  a.o
        80  80.0% ################        .text
        60  60.0% ############              big
        10  10.0% ##                        small
        10  10.0% ##                        (no symbol)
        20  20.0% ####                    .data
        20  20.0% ####                      table'
}

@test "the shares of a program add up to its size" {
  make_sample
  "$BIN/size" --symbols --json sample >shares
  jq -s 'map(select(.kind == "symbol").size) | add' shares | is "$("$BIN/size" --json sample | jq .total)"
  jq -r 'select(.name == "per_thread").section' shares | is .tdata
}

@test "--diff shows only what changed, growth first" {
  echo 'char kept[8] = {1}, grown[4] = {1}, gone[2] = {1};' | gcc -c -xc -Os - -o old.o
  echo 'char kept[8] = {1}, grown[7] = {1}, fresh[1] = {1};' | gcc -c -xc -Os - -o new.o
  "$BIN/size" --diff --json old.o new.o |
    jq -r 'select(.kind == "symbol" and .name) | "\(.name) \(.change)"' | is $'grown 3\nfresh 1\ngone -2'
  "$BIN/size" --diff old.o new.o | grep -E '^ +4 +7 +\+3 +grown$'
  refused 'two files' size --diff old.o
}

# The usage that follows is our own.
same_first_line() {
  needs_binutils
  diff -u <("$@" 2>&1 | head -1) <("$BIN/$1" "${@:2}" 2>&1 | head -1)
}

@test "wrong options and system errors get glibc's words, whatever library a tool stands on" {
  for word in -z -tz --bogus --bogus=1 --t --totals=1 --form; do
    same_first_line size --common file "$word"
  done
  same_first_line ar t file -l
  same_first_line nm --no
  ln -s loop loop
  same size loop "$(printf %0300d 1)"
}

@test "-C demangles, also names that hold numbers" {
  printf '%s: nop; .size %s, 1\n' _ZZ1fvENKUlvE0_clEv{,} | as -o a.o
  "$BIN/size" --symbols -C a.o | grep -F 'f()::{lambda()#2}::operator()() const'
}

@test "members of any size, with their section tables anywhere, match GNU size" {
  for bytes in 1 3000 50001 300000; do
    printf '.skip %s\n.data\n.long 1\n' "$bytes" | as -o "plain-$bytes.o"
  done
  seq -f '.section .a_long_name_%g,"a"; .byte 0' 5000 | as -o many.o
  seq -f '.section .a_long_name_%g,"a"; .byte 0' 900 | as -o some.o
  cp plain-3000.o table-first.o
  truncate -s 400000 table-first.o
  ar rcS small-first.a plain-1.o plain-3000.o plain-50001.o some.o many.o table-first.o plain-300000.o
  ar rcS large-first.a plain-300000.o table-first.o plain-1.o many.o plain-3000.o some.o
  each_same size 'small-first.a large-first.a' '' -A
}

@test "--symbols carries nothing over from a damaged archive" {
  echo 'a: nop; .size a, 1' | as -o a.o
  ar qc whole.a a.o a.o
  head -c -50 whole.a >short.a
  run -3 "$BIN/size" --symbols short.a a.o
  diff <(tail -n +2 <<<"$output") <("$BIN/size" --symbols a.o)
}
