# What the tests of nm, size, objdump and ar share.

load ../common

needs_binutils() {
  [[ $(nm --version) == *' 2.40'* ]] || skip 'the installed binutils is not 2.40'
}

outcome() {
  local status=0
  "$@" 2>&1 || status=$?
  echo "status $status"
}

# same TOOL ARGUMENT...: ours prints what GNU's does, messages too, and ends with its status.
same() {
  needs_binutils
  echo "$*"
  diff -u <(outcome "$@") <(outcome "$BIN/$1" "${@:2}")
}

# each_same TOOL 'FILE...' 'OPTION...'...: the same, for each set of options in turn.
each_same() {
  local options words
  for options in "${@:3}"; do
    read -ra words <<<"$options $2"
    same "$1" "${words[@]}"
  done
}

# refused MESSAGE TOOL ARGUMENT...: our tool fails, and says that.
refused() {
  local status=0
  "$BIN/$2" "${@:3}" 2>errors || status=$?
  cat errors
  ((status > 0 && status < 128)) && grep -qF -e "$1" errors
}

# Makes sample.o, with every kind of symbol, and from it the program "sample".
make_sample() {
  cat >sample.c <<'END'
#include <stdio.h>
int data = 1, zeros = 0, tentative[8];
const int constant = 2;
static int hidden_count;
__thread int per_thread = 4;
__attribute__((weak)) int weak_data = 5;
extern int maybe(void) __attribute__((weak));
static inline int twice(int x) { return 2 * x + hidden_count++; }
__attribute__((visibility("hidden"))) int helper(int x) { return twice(x); }
static void *choose(void) { return helper; }
int chosen(int) __attribute__((ifunc("choose")));

int main(int count, char **words) {
  for (int i = 0; i < count; i++)
    printf("%s %d\n", words[i], twice(i));
  return maybe ? maybe() : chosen(per_thread);
}
END
  gcc -g -O2 -fcommon -c sample.c "$@"
  gcc sample.o -o sample
}
