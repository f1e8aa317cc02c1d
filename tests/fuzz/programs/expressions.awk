# Random expressions, at most `depth` operators deep. None has a side effect or is undefined.

function binary(left, operator, right) {
  return "(" left " " operator " " right ")"
}

function conditional(test, if_true, if_false) {
  return "(" test " ? " if_true " : " if_false ")"
}

function cast(type, operand) {
  return "(" type ")" operand
}

# ---- Operands ----

function integer_type() {
  return pick("uint8_t int8_t uint16_t int16_t uint32_t int32_t int32_t uint64_t int64_t")
}

# Small numbers and the edges of each type are what an optimiser has rules for.
function constant() {
  if (one_in(2))
    return pick("15 16 31 127 128 255 256 0xff00 32767 65535 0xff0000 0x7fffffff 0x80000000 " \
                "0xffffffff -128 0xff00000000 INT64_MAX")
  return below(12) - 2
}

function variable() {
  return "v" below(VARIABLES)
}

function index_below(limit) {
  return one_in(2) ? cast("uint32_t", variable()) " % " limit : below(limit)
}

# An integer that can be assigned to. program.awk declares these names, and makes some overlap.
function place(    kind) {
  kind = pick_weighted("variable=7 member=2 overlay=1 local=1 element=3")
  if (kind == "variable")
    return variable()
  if (kind == "member")
    return pick("r s (*p) (*q)") "." pick("small medium large bits")
  if (kind == "overlay")
    return "u." pick("whole halves[0] halves[1] bytes[1] bytes[6]")
  if (kind == "local")
    return "local[" index_below(4) "]"
  return pick("bytes words a b") "[" index_below(16) "]"
}

# ---- Conditions ----

function relation() {
  return pick("< <= > >= == !=")
}

# Only three variables, so that one test often decides a later one.
function variable_test() {
  return binary("v" below(3), relation(), one_in(3) ? variable() : constant())
}

function condition(depth,    kind) {
  kind = pick_weighted("logical=1 reals=1 variable=3 integers=3")
  if (kind == "logical" && depth > 0)
    return binary(condition(depth - 1), pick("&& ||"), condition(depth - 1))
  if (kind == "reals")
    return binary(real(depth - 1), pick("< <= > == !="), real(depth - 1))
  if (kind == "integers")
    return binary(integer(depth - 1), relation(), integer(depth - 1))
  return variable_test()
}

# ---- Integers ----

function as_unsigned(bits, operand) {
  return cast("uint" bits "_t", operand)
}

# Signed, but on values too small to overflow.
function narrow_arithmetic(x, y) {
  return binary(cast(pick("int8_t uint8_t int16_t"), x), pick("+ - *"),
                cast("int16_t", y) " + " below(9))
}

function shift_count(bits, y) {
  return one_in(3) ? binary(y, "&", bits - 1) : pick("1 2 3 8 16 24 31")
}

# Never 0 or -1.
function divisor(y) {
  return one_in(3) ? binary(cast("uint8_t", y), "+", 1) : pick("2 3 7 8 10 255 -5 1000")
}

function integer(depth,    kind, bits, x, y) {
  if (depth <= 0)
    return one_in(4) ? "(" constant() ")" : place()
  kind = pick_weighted("wrapping=2 bitwise=2 narrow=1 shift=1 signed_shift=1 division=1 cast=2 " \
                       "condition=1 conditional=1 extreme=1 unary=1 real=1")
  bits = pick("32 64")
  x = integer(depth - 1)
  y = integer(below(depth))
  if (kind == "wrapping")
    return binary(as_unsigned(bits, x), pick("+ - * + -"), as_unsigned(bits, y))
  if (kind == "bitwise")
    return binary(x, pick("& | ^"), y)
  if (kind == "narrow")
    return narrow_arithmetic(x, y)
  if (kind == "shift")
    return binary(as_unsigned(bits, x), pick("<< >>"), shift_count(bits, y))
  if (kind == "signed_shift")
    return binary(cast("int" bits "_t", x), ">>", pick("1 7 8 16 24 31"))
  if (kind == "division")
    return binary(x, pick("/ %"), divisor(y))
  if (kind == "cast")
    return cast(integer_type(), x)
  if (kind == "condition")
    return condition(depth)
  if (kind == "conditional")
    return conditional(condition(depth - 1), x, y)
  if (kind == "extreme")
    return conditional(x " " pick("< >") " " y, x, y)
  if (kind == "unary")
    return "(" pick("~ -") as_unsigned(bits, x) ")"
  return "to_integer(" real(depth - 1) ")"
}

# ---- Floats ----

function real(depth,    kind) {
  kind = pick_weighted("operand=1 integer=1 conditional=1 arithmetic=3")
  if (depth <= 0 || kind == "operand")
    return pick("f d r.real s.real 0.5f 2.0 (-0.0) 3.0f 0.1")
  if (kind == "integer")
    return cast(pick("float double double"), integer(depth - 1))
  if (kind == "conditional")
    return conditional(condition(depth - 1), real(depth - 1), real(depth - 1))
  return binary(cast(pick("float double real80"), "(" real(depth - 1) ")"), pick("+ - * /"),
                real(depth - 1))
}

# ---- Elements in a loop over `i` ----

# Only operators that the vectoriser takes.
function lane(depth, array) {
  if (depth <= 0)
    return one_in(3) ? cast("uint8_t", variable()) : array "[i + " below(3) "]"
  if (one_in(5))
    return conditional(lane(0, array) " < " lane(0, array), lane(depth - 1, array), below(99))
  return binary(lane(depth - 1, array), pick("+ - ^ & |"), lane(below(depth), array))
}
