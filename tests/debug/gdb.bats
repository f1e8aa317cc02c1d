#!/usr/bin/env bats
# Without optimisation, gdb must show of our build exactly what it shows of gcc's.

load helpers

line_of() {
  grep -n -m 1 -F "$1" "$BATS_TEST_DIRNAME/$2" | cut -d: -f1
}

print_every_type() {
  local name names=(node packed qualified limit text grid row '*row' opaque per_thread lanes
    complex_number extended quadruple wide large comparison old_style printer another_name calls aligned
    variable sum mix)
  {
    echo "break $(line_of 'return copy[' types.c)"
    printf '%s\n' 'break mix' run 'print copy' 'print *table' 'print table[1]' 'whatis table' up
    for name in "${names[@]}"; do
      printf '%s\n' "print $name" "whatis $name" "ptype $name" "print sizeof $name"
    done
    printf '%s\n' 'ptype/o Node' 'whatis empty' 'whatis Count' 'whatis Limit' 'print ONLY_A_CONSTANT' 'print counter' \
      'print *(struct OnlyInACast *)grid' 'whatis unused' 'whatis stdout' 'print sum(2, 3, 4)' \
      continue 'info args' 'print mix(big, 2, odd, 1)' finish
  } | same_session_as_gcc "$@" -w "$BATS_TEST_DIRNAME/types.c"
  verify program
}

@test "every kind of type prints as gcc's does" {
  print_every_type
}

@test "every kind of type prints as gcc's does in DWARF 4, with a section for each function" {
  print_every_type -gdwarf-4 -ffunction-sections
}

step_through_main() {
  same_session_as_gcc "$BATS_TEST_DIRNAME/control.c" <<END
break main
run
while \$_any_caller_is("main", 9)
$1
end
END
}

@test "step visits the lines that it visits in gcc's build" {
  step_through_main step
}

@test "next visits the lines that it visits in gcc's build" {
  step_through_main next
}

@test "breakpoints, next, finish, watchpoints and calls" {
  same_session_as_gcc "$BATS_TEST_DIRNAME/control.c" <<END
break count_down
break nothing
break $(($(line_of '  return 0;' control.c) + 1))
run
continue
finish
next
print value
info locals
continue
backtrace
delete 3
continue
watch total
continue
continue
delete 4
next
next
break factorial if n == 1
continue
backtrace
finish
print twice(21)
set var total = 99
print total
continue
END
}

@test "a core file shows the crash" {
  local compiler
  for compiler in gcc "$BIN/cc"; do
    "$compiler" -g "$BATS_TEST_DIRNAME/control.c" -o program
    gdb -nx -batch -ex 'run crash' -ex 'generate-core-file core' program >log 2>&1
    printf '%s\n' backtrace 'frame 3' 'info locals' 'print total' | debug program core >"${compiler##*/}.txt"
  done
  diff -u gcc.txt cc.txt
  grep -q '^#2  crash (pointer=0x0, depth=2)' cc.txt
}

# GCC lists the parameters of an inlined function backward, so their names are left out.
@test "a session inside Duktape" {
  cat >main.c <<'END'
#include "duktape.c"
int main(void) {
  duk_context *context = duk_create_heap_default();
  duk_eval_string(context, "[3, 1, 2].reverse().join('-')");
  return 0;
}
END
  same_session_as_gcc -I/usr/share/duktape main.c -lm <<END
set print frame-arguments presence
break duk_bi_array_prototype_reverse
run
backtrace
next
print len
ptype *thr
ptype *thr->heap
print thr->callstack_top
whatis thr->valstack_top->v
$(for _ in {1..8}; do yes step | head -60 && echo finish && yes next | head -12; done)
backtrace
watch -l thr->callstack_top
continue
print duk_get_top(thr)
END
}
