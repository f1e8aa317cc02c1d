# Writes cases for GNU C's operations on vectors, for each type of lane and each width.

BEGIN {
  type_count = split("int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t float double", types)
  split("1 1 2 2 4 4 8 8 4 8", sizes)
  for (t = 1; t <= type_count; t++)
    for (width = 8; width <= 64; width *= 2)
      printf "typedef %s %s __attribute__((vector_size(%d)));\n", types[t], vector_of(t, width / sizes[t]), width
  for (t = 1; t <= type_count; t++)
    for (width = 16; width <= (sizes[t] < 4 ? 32 : 64); width *= 2)
      write_cases(t, width / sizes[t])
  finish()
}

function vector_of(t, lanes) {
  return types[t] "_" lanes
}

function write_case(t, lanes, expression,    kind) {
  kind = types[t] == "float" ? "FLOATS" : types[t] == "double" ? "DOUBLES" : "BITS"
  start_case(vector_of(t, lanes) ": " substr(expression, 1, 60))
  declare(vector_of(t, lanes), "a", kind)
  declare(vector_of(t, lanes), "b", kind)
  declare(types[t], "s", kind)
  record("__auto_type", expression)
  print "}"
}

# Styles run from no order at all to those that one instruction has.
function draw_lanes(lanes, style,    lane, list, start) {
  start = pick(lanes)
  for (lane = 0; lane < lanes; lane++)
    list = list ", " (style == 0 ? pick(2 * lanes) : style == 1 ? pick(lanes) : \
                      style == 2 ? lane + pick(2) * lanes : style == 3 ? start + lane : \
                      int(lane / 2) + lane % 2 * lanes)
  return list
}

function draw_scalars(lanes, constants,    lane, list) {
  for (lane = 0; lane < lanes; lane++)
    list = list (pick(4) < constants ? pick(3) : pick(4) ? "b[" pick(lanes) "]" : "s") ", "
  return list
}

function write_cases(t, lanes,    bits, list, count, expressions, i) {
  bits = 8 * sizes[t]
  list = "a == b;a < b;a >= b;a * s"
  if (types[t] ~ /^u/)
    list = list ";a * b;-a + ~b;a << " pick(bits) ";a << (b & " bits - 1 ")"
  if (types[t] ~ /int/)
    list = list ";a >> " pick(bits) ";a >> (s & " bits - 1 ");a >> (b & " bits - 1 ")"
  if (types[t] ~ /^int/)
    sub(/;a \* s/, "", list) # It could overflow.
  for (i = 0; i < 5; i++)
    list = list ";__builtin_shufflevector(a, b" draw_lanes(lanes, i) ")"
  for (i = 0; i < 4; i += 3)
    list = list ";(" vector_of(t, lanes) "){" draw_scalars(lanes, i) "}"
  list = list ";(a[" pick(lanes) "] = s, a[" pick(lanes) "] = b[" pick(lanes) "], a)"
  for (i = 1; types[t] != "float" && types[t] != "double" && i <= type_count; i++)
    if (sizes[i] * lanes ~ /^(8|16|32|64)$/ && sizes[i] != sizes[t])
      list = list ";__builtin_convertvector(a, " vector_of(i, lanes) ")"
  count = split(list, expressions, ";")
  for (i = 1; i <= count; i++)
    write_case(t, lanes, expressions[i])
}
