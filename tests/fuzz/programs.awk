# Writes a C program from `seed`, with what Csmith never writes: floats, switches, arrays of variable
# length, varargs, vectors, copies of records, unions, aliasing and loops worth vectorising. Its
# behaviour is defined: signed arithmetic is done only on values too small to overflow.

function below(limit) { return int(rand() * limit) }
function pick(words, parts) { return parts[1 + below(split(words, parts, " "))] }
function integer_type() { return pick("uint8_t int8_t uint16_t int16_t uint32_t int32_t int32_t uint64_t int64_t") }
function constant() {
  if (below(2))
    return below(12) - 2
  return pick("15 16 31 127 128 255 256 0xff00 32767 65535 0xff0000 0x7fffffff 0x80000000 0xffffffff -128 0xff00000000 INT64_MAX")
}

function index_below(limit) { return below(2) ? below(limit) : "(uint32_t)" variable() " % " limit }
function variable() { return "v" below(VARIABLES) }
function place(kind) {
  kind = below(14)
  if (kind < 7) return variable()
  if (kind < 9) return pick("r s (*p) (*q)") "." pick("small medium large bits")
  if (kind == 9) return "u." pick("whole halves[0] halves[1] bytes[1] bytes[6]")
  if (kind == 10) return "local[" index_below(4) "]"
  return pick("bytes words a b") "[" index_below(16) "]"
}

function condition(depth, kind) {
  kind = below(8)
  if (kind == 0 && depth > 0) return "(" condition(depth - 1) " " pick("&& ||") " " condition(depth - 1) ")"
  if (kind == 1) return "(" real(depth - 1) " " pick("< <= > == !=") " " real(depth - 1) ")"
  if (kind < 5) return "(v" below(3) " " pick("< <= > >= == !=") " " (below(3) ? constant() : variable()) ")"
  return "(" integer(depth - 1) " " pick("< <= > >= == !=") " " integer(depth - 1) ")"
}

function integer(depth, kind, type, bits, x, y) {
  if (depth <= 0) return below(4) ? place() : "(" constant() ")"
  kind = below(15)
  bits = pick("32 64")
  type = "(uint" bits "_t)"
  x = integer(depth - 1)
  y = integer(below(depth))
  if (kind < 2) return "(" type x " " pick("+ - * + -") " " type y ")"
  if (kind < 4) return "(" x " " pick("& | ^") " " y ")"
  if (kind == 4) return "((" pick("int8_t uint8_t int16_t") ")" x " " pick("+ - *") " (int16_t)" y " + " below(9) ")"
  if (kind == 5) return "(" type x " " pick("<< >>") " " (below(3) ? pick("1 2 3 8 16 24 31") : "(" y " & " bits - 1 ")") ")"
  if (kind == 6) return "((int" bits "_t)" x " >> " pick("1 7 8 16 24 31") ")"
  if (kind == 7) return "(" x " " pick("/ %") " " (below(3) ? pick("2 3 7 8 10 255 -5 1000") : "((uint8_t)" y " + 1)") ")"
  if (kind < 10) return "(" integer_type() ")" x
  if (kind == 10) return condition(depth)
  if (kind == 11) return "(" condition(depth - 1) " ? " x " : " y ")"
  if (kind == 12) return "(" x " " pick("< >") " " y " ? " x " : " y ")"
  if (kind == 13) return "(" pick("~ -") type x ")"
  return "to_integer(" real(depth - 1) ")"
}

function real(depth, kind) {
  kind = below(6)
  if (depth <= 0 || kind == 0) return pick("f d r.real s.real 0.5f 2.0 (-0.0) 3.0f 0.1")
  if (kind == 1) return "(" pick("float double double") ")" integer(depth - 1)
  if (kind == 2) return "(" condition(depth - 1) " ? " real(depth - 1) " : " real(depth - 1) ")"
  return "(" pick("(float) (double) (real80)") "(" real(depth - 1) ") " pick("+ - * /") " " real(depth - 1) ")"
}

function statements(depth, count, text) {
  for (count = 1 + below(3); count > 0; count--)
    text = text statement(depth) "\n"
  return text
}

function lane(depth, array) {
  if (depth <= 0) return below(3) ? array "[i + " below(3) "]" : "(uint8_t)" variable()
  if (below(5) == 0) return "(" lane(0, array) " < " lane(0, array) " ? " lane(depth - 1, array) " : " below(99) ")"
  return "(" lane(depth - 1, array) " " pick("+ - ^ & |") " " lane(below(depth), array) ")"
}

function loop(depth, kind, bound, array) {
  kind = below(4)
  bound = below(2) ? 1 + below(9) : "(" variable() " & 31)"
  array = pick("bytes words a")
  if (kind == 0)
    return "for (" pick("int long unsigned") " i = 0, n = " bound "; i < n; i++) " \
      (below(3) ? (array == "a" ? "b" : array) "[i + " below(4) "] = " : "sum += ") lane(2, array) ";"
  if (kind == 1)
    return "for (int i = " bound "; i > 0; i--) { words[2 * i - 1] += (uint32_t)" integer(1) ";\n" statements(depth - 1) "}"
  return "for (int i = 0, n = " bound " % 5; i != n; i++) {\n" statements(depth - 1) \
    "if " condition(1) " " pick("break continue") ";\n" variable() " = i;\n}"
}

function choice(depth, text, label, count) {
  text = "switch (" integer(1) (below(2) ? " & 31" : "") ") {\n"
  label = below(6) - 3
  for (count = 2 + below(9); count > 0; count--) {
    text = text "case " label ": " (below(3) ? statement(depth - 2) (below(4) ? " break;" : "") : "") "\n"
    label += below(6) ? 1 + below(2) : below(200) + 1
  }
  return text "default: " statement(0) "\n}"
}

function statement(depth, kind) {
  kind = below(depth > 0 ? 20 : 13)
  if (kind < 7) return place() " " pick("= = = ^= |=") " " integer(1 + below(3)) ";"
  if (kind == 7) return pick("f d r.real") " = " real(2) ";"
  if (kind == 8) return pick("r s *p *q") " = " pick("r s *p *q turned(r) turned(*q)") ";"
  if (kind == 9) return "sum = sum * 31 + " integer(2) ";"
  if (kind == 10) return "sum += mixed(2, (long)" integer(1) ", (double)" real(1) ", r, (long)" variable() ", d, *p);"
  if (kind == 11) return "lanes = lanes " pick("+ ^ * -") " (Lanes){" variable() ", 1, " place() ", 3} " pick("+ |") " (lanes >> 3); " variable() " = lanes[" below(4) "];"
  if (kind == 12) return "{ long n = (" variable() " & 7) + 1, row[n]; for (int j = 0; j < n; j++) row[j] = j ^ " variable() "; sum += row[n / 2]; }"
  if (kind < 17) return "if " condition(2) " {\n" statements(depth - 1) "}" (below(2) ? " else {\n" statements(depth - 1) "}" : "")
  return kind < 19 ? loop(depth) : choice(depth)
}

function definition(number, i) {
  print "__attribute__((noipa)) static uint64_t test" number "(const int64_t *in, Record *p, Record *q, uint32_t *a, uint32_t *b) {"
  for (i = 0; i < VARIABLES; i++)
    print integer_type() " v" i " = in[" i "];"
  print "uint64_t sum = 0; int16_t local[4] = {v0, v1}; float f = v2; double d = v3; Lanes lanes = {v4, v5};"
  print "Record r = *p, s = {v1, v2, v3}; Overlay u = {in[0]};"
  print statements(3) statements(2) statements(2)
  for (i = 0; i < VARIABLES; i++)
    print "sum = sum * 33 + v" i ";"
  print "return sum + digest(r) + digest(s) + u.whole + local[0] + local[3] + to_integer(f) + to_integer(d);\n}"
}

BEGIN {
  srand(seed)
  VARIABLES = 6 + below(10)
  FUNCTIONS = 8
  print "#include <stdarg.h>\n#include <stdint.h>\nint printf(const char *, ...);"
  print "typedef long double real80;\ntypedef uint32_t Lanes __attribute__((vector_size(16)));"
  print "typedef struct { int8_t small; uint16_t medium; " pick("int32_t int64_t") " large; int bits : 11; " pick("float double") " real; } Record;"
  print "typedef union { uint64_t whole; int32_t halves[2]; uint8_t bytes[8]; } Overlay;"
  print "static uint8_t bytes[64]; static uint32_t words[80];"
  print "static int64_t to_integer(double x) { return x > -1e15 && x < 1e15 ? (int64_t)(x * 16) : 1; }"
  print "static uint64_t digest(Record r) { return r.small + 3u * r.medium + (uint64_t)r.large * 5 + r.bits + to_integer(r.real); }"
  print "static Record turned(Record r) { return (Record){r.medium, r.large, r.small, r.bits, -r.real}; }"
  print "static uint64_t mixed(int count, ...) { va_list list; va_start(list, count); uint64_t sum = 0; while (count--) {"
  print "sum += va_arg(list, long); sum ^= to_integer(va_arg(list, double)); sum += digest(va_arg(list, Record)); } va_end(list); return sum; }"
  for (number = 0; number < FUNCTIONS; number++)
    definition(number)
  print "int main(void) {\nstatic const int64_t edges[] = {0, 1, -1, 2, 5, 9, 127, 128, 255, 32767, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};"
  print "Record records[2] = {{1, 2, 3, 4, 5}}; uint64_t noise = 1, sum = 0;\nfor (int round = 0; round < 60; round++) {\nint64_t in[16];"
  print "for (int i = 0; i < 16; i++) { noise = noise * 6364136223846793005 + 1; in[i] = noise >> 62 ? edges[(noise >> 40) % 14] : (int64_t)noise >> i * 4; }"
  print "for (int i = 0; i < 64; i++) { sum = sum * 3 + bytes[i] + words[i]; bytes[i] ^= noise >> i; words[i] += in[i % 16]; }"
  for (number = 0; number < FUNCTIONS; number++)
    print "sum = sum * 7 + test" number "(in, records, records + round % 2, words + 8, words + round % 19);"
  print "sum += digest(records[0]) + digest(records[1]);\n}\nprintf(\"%lx\\n\", sum);\n}"
}
