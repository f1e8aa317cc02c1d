# Random statements, at most `depth` blocks deep. Every loop ends within 31 turns.

function statements(depth,    count, text) {
  for (count = 1 + below(3); count > 0; count--)
    text = text statement(depth) "\n"
  return text
}

function block(depth) {
  return "{\n" statements(depth) "}"
}

# ---- Loops ----

# What it stores may overlap what it loads, at a distance that only the running program knows.
function vectorisable_loop(bound, array,    head, target) {
  head = "for (" pick("int long unsigned") " i = 0, n = " bound "; i < n; i++) "
  target = one_in(3) ? "sum += " : (array == "a" ? "b" : array) "[i + " below(4) "] = "
  return head target lane(2, array) ";"
}

function strided_loop(depth, bound) {
  return "for (int i = " bound "; i > 0; i--) { " \
         "words[2 * i - 1] += " cast("uint32_t", integer(1)) ";\n" \
         statements(depth - 1) "}"
}

# Short enough to be unrolled.
function loop_with_jump(depth, bound) {
  return "for (int i = 0, n = " bound " % 5; i != n; i++) {\n" \
         statements(depth - 1) \
         "if " condition(1) " " pick("break continue") ";\n" \
         variable() " = i;\n}"
}

function loop(depth,    kind, bound, array) {
  kind = pick_weighted("vectorisable=1 strided=1 jump=2")
  bound = one_in(2) ? binary(variable(), "&", 31) : 1 + below(9)
  array = pick("bytes words a")
  if (kind == "vectorisable")
    return vectorisable_loop(bound, array)
  return kind == "strided" ? strided_loop(depth, bound) : loop_with_jump(depth, bound)
}

# ---- Branches ----

function if_statement(depth) {
  return "if " condition(2) " " block(depth - 1) (one_in(2) ? "" : " else " block(depth - 1))
}

# Some are empty, and some fall through.
function case_body(depth) {
  return one_in(3) ? "" : statement(depth - 2) (one_in(4) ? "" : " break;")
}

# The labels come in close runs with wide gaps, so that both tables and searches are made.
function switch_statement(depth,    text, label, count) {
  text = "switch (" integer(1) (one_in(2) ? "" : " & 31") ") {\n"
  label = below(6) - 3
  for (count = 2 + below(9); count > 0; count--) {
    text = text "case " label ": " case_body(depth) "\n"
    label += 1 + below(one_in(6) ? 200 : 2)
  }
  return text "default: " statement(0) "\n}"
}

# ---- Simple statements ----

function variadic_call() {
  return "sum += mixed(2, " cast("long", integer(1)) ", " cast("double", real(1)) ", r, " \
         cast("long", variable()) ", d, *p);"
}

function vector_arithmetic() {
  return "lanes = lanes " pick("+ ^ * -") " (Lanes){" variable() ", 1, " place() ", 3} " \
         pick("+ |") " (lanes >> 3); " \
         variable() " = lanes[" below(4) "];"
}

function variable_length_array() {
  return "{ long n = (" variable() " & 7) + 1, row[n]; " \
         "for (int j = 0; j < n; j++) row[j] = j ^ " variable() "; " \
         "sum += row[n / 2]; }"
}

function statement(depth,    kind) {
  kind = pick_weighted("integer=7 real=1 record=1 sum=1 variadic=1 vector=1 array=1" \
                       (depth > 0 ? " if=4 loop=2 switch=1" : ""))
  if (kind == "integer")
    return place() " " pick("= = = ^= |=") " " integer(1 + below(3)) ";"
  if (kind == "real")
    return pick("f d r.real") " = " real(2) ";"
  if (kind == "record")
    return pick("r s *p *q") " = " pick("r s *p *q turned(r) turned(*q)") ";"
  if (kind == "sum")
    return "sum = sum * 31 + " integer(2) ";"
  if (kind == "variadic")
    return variadic_call()
  if (kind == "vector")
    return vector_arithmetic()
  if (kind == "array")
    return variable_length_array()
  if (kind == "if")
    return if_statement(depth)
  return kind == "loop" ? loop(depth) : switch_statement(depth)
}
