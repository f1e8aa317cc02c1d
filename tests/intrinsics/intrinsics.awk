# Reads gcc's preprocessed <immintrin.h>, and writes a case for each function that Baton supports.

BEGIN {
  print "#include <immintrin.h>"
  headers = "/([xepstw]?mm|popcnt|avx|avx2|fma|f16c|bmi|bmi2|lzcnt|adx|sha|ia32)intrin.h"
  avx512 = "^_mm512_((mask_|maskz_)?((add|sub|ternarylogic|set1|s[lr]li)_epi(32|64)|srai_epi32|" \
           "mul_epu32|shuffle_epi32)|stream_load_si512|popcnt_epi64|reduce_add_epi64|xor_si512)$"
  # These have no fixed result, or change the machine. effects.c has them.
  unfit = "undefined|rdtsc|rdpmc|eflags|csr$|^_MM_|prefetch|monitor|mwait"
}

/^# [0-9]/ { file = $3 }
/^#pragma GCC push_options/ { depth++; targets[depth] = targets[depth - 1] }
/^#pragma GCC pop_options/ { depth-- }
/^#pragma GCC target/ {
  split($0, quoted, "\"")
  targets[depth] = targets[depth] "," quoted[2]
}
/^extern __inline/ { heading = " " }
heading { heading = heading " " $0 }
heading && /\{/ {
  read_heading(heading)
  heading = ""
}

END { finish() }

function read_heading(text,    parts, name, result) {
  gsub(/__attribute__ *\(\([^)]*\)\)|extern __inline(__)?/, "", text)
  split(text, parts, /[()]/)
  match(parts[1], /[A-Za-z0-9_]+[ \t]*$/)
  name = substr(parts[1], RSTART)
  result = substr(parts[1], 1, RSTART - 1)
  gsub(/[ \t]/, "", name)
  if ((file ~ headers && name !~ unfit) || name ~ avx512)
    write_case(name, result, parts[2])
}

function draw_immediate(name,    bits, lane_bits) {
  bits = name ~ /^_mm256/ ? 256 : name ~ /_pi|^_m_/ ? 64 : 128
  lane_bits = name ~ /(64|pd)$/ ? 64 : name ~ /(32|ps)$/ ? 32 : name ~ /8$/ ? 8 : 16
  if (name ~ /gather/) return 2 ^ pick(4)
  if (name ~ /(extract|insert)[fi]128/) return pick(2)
  if (name ~ /(extract|insert)_e?pi|extract_ps|pextrw|pinsrw/) return pick(bits / lane_bits)
  if (name ~ /blend_(p[sd]|epi32)|(shuffle|permute)_pd/) return pick(2 ^ (bits / lane_bits))
  if (name ~ /round|_[ps]h$/) return pick(16)
  if (name ~ /_cmp_|s[lr]li_|alignr/) return pick(32)
  return pick(name ~ /sha1rnds4/ ? 4 : 256)
}

function kind_of(name, parameter,    finite) {
  finite = name ~ /_fn?m(add|sub)|_dp_/ ? "FINITE_" : ""
  if (parameter ~ /__index/) return "SMALL"
  if (parameter ~ /__m[0-9]+d|double/) return finite "DOUBLES"
  if (parameter ~ /__m(128|256) |float/) return finite "FLOATS"
  return name ~ /bs[fr][dq]|bit_scan/ ? "NONZERO" : "BITS"
}

function write_case(name, result, list,    count, parameters, i, type, call, draws, has_immediate) {
  start_case(name, targets[depth] ? "__attribute__((target(\"" substr(targets[depth], 2) "\")))" : "")
  count = list ~ /^ *(void)? *$/ ? 0 : split(list, parameters, ",")
  has_immediate = count && parameters[count] ~ /const int [^*]*$|int const [^*]*$|_ENUM/
  if (list ~ /\*/)
    print "  draw(memory, sizeof memory, BITS);"
  for (i = 1; i <= count - has_immediate; i++) {
    type = parameters[i]
    gsub(/const|[A-Za-z0-9_]+ *$/, "", type)
    if (type !~ /\*/)
      declare(type, "a" i, kind_of(name, parameters[i]))
    call = call (i > 1 ? ", " : "") (type ~ /\*/ ? "(" type ")(memory + " 64 * i ")" : "a" i)
  }
  for (draws = has_immediate ? 3 : 1; draws > 0; draws--)
    write_call(name, result, call (has_immediate ? ", " draw_immediate(name) : ""))
  if (list ~ /\*/)
    print "  record(memory, sizeof memory);"
  print "}"
}

function write_call(name, result, arguments) {
  if (result ~ /void/)
    printf "  %s(%s);\n", name, arguments
  else # A cast to 256 bits leaves the upper half undefined.
    record(result, name "(" arguments ")", name ~ /cast..128_/ ? 16 : 0)
}
