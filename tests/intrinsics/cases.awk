# What the generators share. Each case is a function, and the program runs them all.

function pick(count) {
  return int(rand() * count)
}

function start_case(name, attributes) {
  case_names[++case_count] = name
  printf "%s static void case_%d(void) {\n", attributes, case_count
}

function declare(type, name, kind) {
  printf "  %s %s;\n  draw(&%s, sizeof %s, %s);\n", type, name, name, name, kind
}

function record(type, value, size) {
  printf "  { %s result = %s; record(&result, %s); }\n", type, value, size ? size : "sizeof result"
}

BEGIN {
  srand(seed)
  print "#include \"harness.h\""
}

function finish(    i) {
  print "static const Case cases[] = {"
  for (i = 1; i <= case_count; i++)
    printf "  {\"%s\", case_%d},\n", case_names[i], i
  printf "  {0}};\nint main(void) { return run_cases(cases, %d); }\n", seed
}
