#!/usr/bin/env bats
# ar and ranlib beside GNU's, and what a failure leaves.

load ../binutils

# Two folders with the same files, one for each ar.
make_folders() {
  mkdir -p gnu/sub gnu/out
  local name
  for name in a b c sub/a fifteen-bytes.x a-name-that-is-too-long; do
    printf '.globl "%s"; "%s": .comm shared, 4; .weak w; w: .long missing\n' "$name" "$name" |
      as -o "gnu/$name.o"
  done
  mv gnu/fifteen-bytes.x.o gnu/fifteen-bytes.o
  printf odd >gnu/note
  cp -a gnu ours
}

# Runs a command with each ar, and compares what they print and every file they leave.
both() {
  needs_binutils
  echo "$*"
  diff -u <(cd gnu && outcome "$@" <"${input:-/dev/null}") \
    <(cd ours && outcome "$BIN/$1" "${@:2}" <"${input:-/dev/null}")
  diff -r gnu ours
}

@test "every operation leaves the archive that GNU ar does" {
  make_folders
  both ar rv lib.a a.o b.o note a-name-that-is-too-long.o fifteen-bytes.o
  both ar -q -v lib.a sub/a.o a.o
  both ar rv lib.a sub/a.o c.o
  both ar mva a.o lib.a c.o note
  both ar mb b.o lib.a fifteen-bytes.o
  both ar rvb note lib.a b.o
  both ar dvN 2 lib.a a.o
  both ar dv lib.a b.o absent
  both ar qsv lib.a c.o
  both ar cru lib.a b.o
  both ar rS lib.a b.o
  both ranlib lib.a
  both ar rcf short.a a-name-that-is-too-long.o
  both ar rcl -lm needs.a a.o
  both ar rc empty.a
  both ar rc text.a note
  both ar rcUS real.a a.o note
  both ar ruUSv real.a a.o b.o
}

@test "listing, printing and extracting" {
  make_folders
  both ar qc lib.a a.o note sub/a.o a-name-that-is-too-long.o
  both ar tvO lib.a
  both ar t lib.a note absent
  both ar pv lib.a note
  both ar xv --output out lib.a
  both ar xN 1 --output=out lib.a a.o
  both ar t absent.a
  both ar t note
  both ar m lib.a absent
  both ar rt lib.a
}

@test "thin archives" {
  make_folders
  both ar rcT thin.a a.o sub/a.o fifteen-bytes.o
  both ar rcT out/deep.a b.o
  both ar rc whole.a c.o note
  both ar rcT all.a thin.a out/deep.a whole.a
  both ar tv all.a
  both nm -s all.a
  both ar rT thin.a a.o
  both ar dP thin.a sub/a.o
  both ar x thin.a
  both ar rT whole.a a.o
}

@test "a thin archive of an absolute path can be read from anywhere" {
  make_folders
  (cd gnu && "$BIN/ar" rcT "$BATS_TEST_TMPDIR/thin.a" a.o)
  "$BIN/nm" thin.a | grep 'T a$'
}

@test "a script merges libraries" {
  make_folders
  both ar rc one.a a.o b.o
  printf 'create all.a\naddlib one.a ; both\naddmod c.o, note\ndelete b.o\nsave\nend\n' >script
  input=$PWD/script both ar -M
}

@test "objects from gcc -flto are indexed" {
  echo 'int f(void) { return 0; }' >f.c
  echo 'int f(void); int main(void) { return f(); }' >main.c
  gcc -flto -c f.c
  "$BIN/ar" rcs lib.a f.o
  gcc -flto main.c lib.a
  ./a.out
}

@test "extraction stays in the current folder" {
  mkdir inside
  echo new >file
  (cd inside && "$BIN/ar" rcP ../lib.a ../file)
  "$BIN/ar" t lib.a | is ../file
  echo old >file
  ln -s ../file inside/file
  (cd inside && "$BIN/ar" x ../lib.a)
  is old <file
  is new <inside/file
}

@test "a failure leaves the archive as it was" {
  echo one >one
  head -c 100000 /dev/zero >large
  "$BIN/ar" rc lib.a one
  cp lib.a before
  refused 'missing: No such file' ar r lib.a large missing
  (trap '' XFSZ && ulimit -f 8 && refused 'cannot write' ar r lib.a large)
  cmp lib.a before
  [[ -z $(find . -name '.baton-*') ]]
}

@test "a link to an archive, and its permissions, are kept" {
  echo one >one
  "$BIN/ar" rc real.a
  chmod 640 real.a
  ln -s real.a link.a
  "$BIN/ar" r link.a one
  [[ -L link.a && $(stat -c %a real.a) == 640 ]]
  "$BIN/ar" t real.a | is one
}

@test "a large archive of small and large members is read whole, from a file or a pipe" {
  for i in $(seq 60); do
    printf '.globl s%d; s%d: .fill %d, 1, %d\n' "$i" "$i" $((i % 20 ? i * 701 : 300001)) "$i" | as -o "member-number-$i.o"
  done
  ar rcs gnu.a member-*.o
  each_same ar gnu.a tvO p
  same size gnu.a
  same nm -s gnu.a
  "$BIN/ar" p <(cat gnu.a) | cmp - <(ar p gnu.a)
  cp gnu.a ours.a
  ar m gnu.a member-number-2.o
  "$BIN/ar" m ours.a member-number-2.o
  cmp gnu.a ours.a
  head -c 1000001 gnu.a >short.a
  refused 'short.a: file truncated' ar t short.a
}

@test "a script finds members by name, as they come and go" {
  make_folders
  both ar qc one.a a.o b.o c.o
  printf '%s\n' 'open one.a' 'delete a.o' 'addmod note, a.o' 'replace a.o, b.o' \
    'delete b.o, c.o' 'addmod c.o' 'replace c.o' save end >script
  input=$PWD/script both ar -M
}

@test "a script deletes the first member of a name" {
  touch x y z
  "$BIN/ar" qc lib.a x y x z x
  printf '%s\n' 'open lib.a' 'addmod x, z, x' 'replace x' 'delete x, x, x, z' save | "$BIN/ar" -M
  "$BIN/ar" t lib.a | xargs | is 'y x z x'
}
