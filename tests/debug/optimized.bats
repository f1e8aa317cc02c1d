#!/usr/bin/env bats
# Debugging information for optimised code: it changes no instruction, and tells no lie.

load helpers

# Builds with the arguments, without -g and with it.
expect_same_code() {
  local name
  for name in g0 g; do
    "$BIN/cc" -$name -w -c "$@" -o $name.o
    objdump -dr $name.o | sed '1,/^Disassembly/d; s/\.LK[0-9_]*/.LK/' >$name.txt
  done
  [ -s g.txt ]
  cmp g0.txt g.txt
  llvm-dwarfdump-14 --verify --quiet g.o
}

@test "-g changes no instruction of Duktape" {
  expect_same_code -O0 /usr/share/duktape/duktape.c
  expect_same_code -O2 /usr/share/duktape/duktape.c
  BATON_THREADS=1 "$BIN/cc" -g -O2 -c /usr/share/duktape/duktape.c -o one_thread.o
  cmp g.o one_thread.o
  "$BIN/cc" -g -E /usr/share/duktape/duktape.c -o duktape.i
  BATON_THREADS=1 "$BIN/cc1" -g duktape.i -o one.s
  BATON_THREADS=2 "$BIN/cc1" -g duktape.i -o two.s
  cmp one.s two.s
}

@test "-g changes no instruction of the test programs" {
  local name options
  for name in programs/control programs/variable_arrays programs/inline_asm debug/every_instruction; do
    for options in -O0 -O1 '-Os -fexceptions' '-O2 -fno-asynchronous-unwind-tables'; do
      # shellcheck disable=SC2086 # Several options in one word.
      expect_same_code $options "$BATS_TEST_DIRNAME/../$name.c"
    done
  done
}

@test "at random lines, every value and call stack is that of the -O0 build" {
  run -0 "$BATS_TEST_DIRNAME/values.sh" 7 7
  [[ $output =~ \ [1-9][0-9][0-9]+\ values\ right ]]
}

@test "registers, spills, constants, pieces and inlined frames" {
  cat >a.c <<'END'
struct Pair { long first; double second; };
__attribute__((noipa)) long stop(long value) { return value; }
static inline __attribute__((always_inline)) long inner(int count, char *word, struct Pair pair) {
  int squares[count], unchanging = 7;
  for (int i = 0; i < count; i++)
    squares[i] = i * i;
  long result = stop((long)squares);
  return result + stop(pair.first) + (long)pair.second + stop((long)word) + unchanging + squares[1] + count;
}
__attribute__((noipa)) long outer(int unused, int count, double real) {
  long base = stop(16);
  return inner(count, "word", (struct Pair){base + 1, real}) + base;
}
int main(void) { return outer(11, 3, 0.5) == 0; }
END
  "$BIN/cc" -O2 -g a.c -o program
  debug program >session <<'END'
break *outer
break stop if value != 16
run
continue
backtrace
up
info locals
print pair
END
  cat session
  grep -qF 'outer (unused=11, count=3, real=0.5)' session
  grep -qF '#1  inner (count=3, word=ADDRESS "word", pair=...) at a.c:7' session
  grep -qE '^#2  outer .* at a.c:12' session
  grep -qF '#3  main () at a.c:14' session
  grep -qFx 'squares = {0, 1, 4}' session
  grep -qFx 'unchanging = 7' session
  grep -qFx "\$1 = {first = 17, second = 0.5}" session
}

@test "no stop shows a static variable that lacks a store" {
  cat >a.c <<'END'
int counter, *pointer = &counter;
volatile int sink;
int main(void) {
  counter = 1;
  sink = 1;
  counter = 2;
  sink = 2;
  *pointer = 3;
  sink = 3;
  *pointer = 4;
  sink = 4;
}
END
  "$BIN/cc" -O2 -g a.c -o program
  debug program >session <<END
$(printf 'dprintf %d,"%%d at %%d\\n", counter, sink\n' {4..11})
run
END
  grep -E '^[0-9] at' session | sort -u | xargs >shown
  [ "$(<shown)" = '0 at 0 2 at 1 2 at 2 4 at 3' ]
}

@test "a variable whose store was left out is missing, not stale" {
  cat >a.c <<'END'
__attribute__((noipa)) void use(int *cells) { cells[1] = 2; }
volatile int sink;
int main(void) {
  int cells[2] = {1};
  use(cells);
  sink = 1;
  cells[0] = 5;
  sink = 2;
}
END
  "$BIN/cc" -O2 -g a.c -o program
  printf '%s\n' 'break 6' 'break 8' run 'print cells' continue 'print cells' | debug program >session
  [ "$(sed -n 's/^\$. = //p' session | xargs)" = "{1, 2} <optimized out>" ]
}

# The first statement has no place to stop: `copy` changes before any instruction is made for it.
@test "a prologue never ends past a branch, where some calls would miss it" {
  cat >a.c <<'END'
void use(int);
static inline int same(int value) { return value; }
void f(int value) {
  int copy;
  if (copy = value, same(value)) {
    use(copy);
    use(1);
  }
}
END
  "$BIN/cc" -O2 -g -S a.c
  sed -n '/^\tj/,$p' a.s >past_branch
  grep -q '\.loc 1 6 ' past_branch
  lacks prologue_end past_branch
}
