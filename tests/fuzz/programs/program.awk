# Writes a C program from `seed`, with what Csmith never writes: floats, switches, arrays of
# variable length, varargs, vectors, copies of records, unions, aliasing and loops worth
# vectorising. Its behaviour is defined, and it prints one checksum of all that it computed.
#
# Usage: awk -v seed=N -f choices.awk -f expressions.awk -f statements.awk -f program.awk

BEGIN {
  srand(seed)
  VARIABLES = 6 + below(10) # From few enough for the registers to too many.
  FUNCTIONS = 8
  write_types()
  write_helpers()
  for (number = 0; number < FUNCTIONS; number++)
    write_function(number)
  write_main()
}

# A record of 16 bytes travels in registers, and a larger one in memory.
function write_types() {
  print "#include <stdarg.h>"
  print "#include <stdint.h>"
  print "int printf(const char *, ...);"
  print "typedef long double real80;"
  print "typedef uint32_t Lanes __attribute__((vector_size(16)));"
  print "typedef struct { int8_t small; uint16_t medium; " pick("int32_t int64_t") " large;",
        "int bits : 11; " pick("float double") " real; } Record;"
  print "typedef union { uint64_t whole; int32_t halves[2]; uint8_t bytes[8]; } Overlay;"
}

# to_integer keeps NaNs and huge values from a conversion that would be undefined.
function write_helpers() {
  print "static uint8_t bytes[64]; static uint32_t words[80];"
  print "static int64_t to_integer(double x) {",
        "return x > -1e15 && x < 1e15 ? (int64_t)(x * 16) : 1; }"
  print "static uint64_t digest(Record r) {",
        "return r.small + 3u * r.medium + (uint64_t)r.large * 5 + r.bits + to_integer(r.real); }"
  print "static Record turned(Record r) {",
        "return (Record){r.medium, r.large, r.small, r.bits, -r.real}; }"
  print "static uint64_t mixed(int count, ...) {",
        "va_list list; va_start(list, count); uint64_t sum = 0; while (count--) {"
  print "sum += va_arg(list, long);",
        "sum ^= to_integer(va_arg(list, double));",
        "sum += digest(va_arg(list, Record)); }",
        "va_end(list); return sum; }"
}

# `noipa` hides the arguments from the optimiser. The locals go into the result, so that the code
# that computes them is not dead.
function write_function(number,    i) {
  print "__attribute__((noipa)) static uint64_t test" number \
        "(const int64_t *in, Record *p, Record *q, uint32_t *a, uint32_t *b) {"
  for (i = 0; i < VARIABLES; i++)
    print integer_type() " v" i " = in[" i "];"
  print "uint64_t sum = 0; int16_t local[4] = {v0, v1};",
        "float f = v2; double d = v3; Lanes lanes = {v4, v5};"
  print "Record r = *p, s = {v1, v2, v3}; Overlay u = {in[0]};"
  print statements(3) statements(2) statements(2)
  for (i = 0; i < VARIABLES; i++)
    print "sum = sum * 33 + v" i ";"
  print "return sum + digest(r) + digest(s) + u.whole + local[0] + local[3]",
        "+ to_integer(f) + to_integer(d);"
  print "}"
}

# Each round has new inputs, mostly edges of types. `p` and `q` are the same in every other round,
# and `a` and `b` overlap at each distance in turn.
function write_main(    number) {
  print "int main(void) {"
  print "static const int64_t edges[] = {0, 1, -1, 2, 5, 9, 127, 128, 255, 32767,",
        "INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};"
  print "Record records[2] = {{1, 2, 3, 4, 5}}; uint64_t noise = 1, sum = 0;"
  print "for (int round = 0; round < 60; round++) {"
  print "int64_t in[16];"
  print "for (int i = 0; i < 16; i++) { noise = noise * 6364136223846793005 + 1;",
        "in[i] = noise >> 62 ? edges[(noise >> 40) % 14] : (int64_t)noise >> i * 4; }"
  print "for (int i = 0; i < 64; i++) { sum = sum * 3 + bytes[i] + words[i];",
        "bytes[i] ^= noise >> i; words[i] += in[i % 16]; }"
  for (number = 0; number < FUNCTIONS; number++)
    print "sum = sum * 7 + test" number \
          "(in, records, records + round % 2, words + 8, words + round % 19);"
  print "sum += digest(records[0]) + digest(records[1]);"
  print "}"
  print "printf(\"%lx\\n\", sum);"
  print "}"
}
