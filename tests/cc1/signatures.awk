# Writes a program of random function signatures: types.h, callee.c and caller.c. Each side checks
# every scalar that it is handed, so the two may be built by different compilers.
#
# Usage: awk -v seed=N -v count=N -f signatures.awk

function pick(limit) { return int(rand() * limit) }

function add_scalar(name, kind, promoted) {
  names[++types] = name
  kinds[types] = kind
  promotes[types] = promoted
}

function add_vector(name, element, size, lane_count, kind) {
  printf "typedef %s %s __attribute__((vector_size(%d)));\n", element, name, size >"types.h"
  add_scalar(name, "vector", 0)
  lanes[types] = lane_count
  lane_kinds[types] = kind
}

function add_scalars() {
  add_scalar("_Bool", "bool", 1)
  add_scalar("signed char", "integer", 1)
  add_scalar("unsigned char", "integer", 1)
  add_scalar("short", "integer", 1)
  add_scalar("unsigned short", "integer", 1)
  add_scalar("int", "integer", 0)
  add_scalar("unsigned", "integer", 0)
  add_scalar("long", "integer", 0)
  bit_field_types = types
  split("1 8 8 16 16 32 32 64", widths)
  add_scalar("__int128", "wide", 0)
  add_scalar("void *", "integer", 0)
  add_scalar("float", "real", 1)
  add_scalar("double", "real", 0)
  common_types = types
  add_scalar("long double", "real", 0)
  add_scalar("_Float128", "real", 0)
  add_scalar("_Float16", "real", 0)
  add_scalar("_Complex float", "complex", 0)
  add_scalar("_Complex double", "complex", 0)
  add_scalar("_Complex long double", "complex", 0)
  add_scalar("_Complex short", "complex", 0)
  add_vector("char4", "char", 4, 4, "integer")
  add_vector("short4", "short", 8, 4, "integer")
  add_vector("float2", "float", 8, 2, "real")
  add_vector("int4", "int", 16, 4, "integer")
  add_vector("double2", "double", 16, 2, "real")
  add_vector("float8", "float", 32, 8, "real")
  scalar_types = types
}

# Small types are the interesting ones, since only they travel in registers.
function pick_member_type(  roll) {
  roll = pick(10)
  if (roll < 3) return common_types - pick(2)
  if (roll < 7) return 1 + pick(common_types)
  return 1 + pick(roll < 9 ? scalar_types : types)
}

function declare_member(record, number,  type, width) {
  if (pick(5)) {
    type = member_types[record, number] = pick_member_type()
    lengths[record, number] = pick(6) ? 0 : 1 + pick(3)
    return sprintf("%s m%d%s%s;", names[type], number,
                   lengths[record, number] ? "[" lengths[record, number] "]" : "",
                   pick(30) ? "" : " __attribute__((aligned(" 2 ^ pick(5) ")))")
  }
  type = member_types[record, number] = 1 + pick(bit_field_types)
  width = bit_widths[record, number] = 1 + pick(widths[type])
  return sprintf("%s%s m%d : %d;", pick(5) ? "" : names[type] " : " pick(widths[type] + 1) "; ",
                 names[type], number, width)
}

function add_record(  record, keyword, text, number) {
  record = types + 1
  keyword = pick(5) ? "struct" : "union"
  member_counts[record] = 1 + pick(pick(3) ? 3 : 6)
  for (number = 0; number < member_counts[record]; number++)
    text = text " " declare_member(record, number)
  printf "typedef %s {%s }%s T%d;\n", keyword, text, pick(8) ? "" : " __attribute__((packed))",
         record >"types.h"
  add_scalar("T" record, keyword, 0)
}

function add_leaf(path, value) {
  setting = setting sprintf("  %s = %s;\n", path, value)
  checking = checking sprintf("  CHECK(%s == %s);\n", path, value)
}

function random_value(kind, type) {
  if (kind == "bool") return pick(2)
  if (kind == "real") return (pick(1000) - 500) / 4
  if (kind == "wide") return sprintf("((__int128)%d << 70 | %d)", pick(1e6), pick(1e6))
  if (kind == "complex") return sprintf("(%d + %di)", pick(200), pick(200))
  return sprintf("(%s)(%d * 0x9e3779b97f4a7c15)", type, pick(1e6))
}

function add_member_leaves(type, number, path,  member, width, element) {
  member = member_types[type, number]
  width = bit_widths[type, number]
  if (width && names[member] !~ /^(unsigned|_Bool)/)
    add_leaf(path, -pick(2 ^ (width > 20 ? 19 : width - 1) + 1))
  else if (width)
    add_leaf(path, pick(2 ^ (width > 20 ? 20 : width)))
  else if (!lengths[type, number])
    add_leaves(member, path)
  for (element = 0; element < lengths[type, number]; element++)
    add_leaves(member, path "[" element "]")
}

# Appends to `setting` and `checking` the lines for each scalar inside an object.
function add_leaves(type, path,  number) {
  if (kinds[type] == "union") {
    number = pick(member_counts[type])
    add_member_leaves(type, number, path ".m" number)
  } else if (kinds[type] == "struct") {
    for (number = 0; number < member_counts[type]; number++)
      add_member_leaves(type, number, path ".m" number)
  } else if (kinds[type] == "vector") {
    for (number = 0; number < lanes[type]; number++)
      add_leaf(path "[" number "]", random_value(lane_kinds[type], "signed char"))
  } else {
    add_leaf(path, random_value(kinds[type], names[type]))
  }
}

function pick_type() {
  return pick(2) ? 1 + pick(scalar_types) : scalar_types + 1 + pick(types - scalar_types)
}

function write_function(name,  total, named, result, number, type, head, locals, fetches, call) {
  total = 1 + pick(14)
  named = pick(3) ? total : 1 + pick(total)
  result = pick_type()
  setting = checking = ""
  for (number = 0; number < total; number++) {
    do type = pick_type(); while (promotes[type] && named < total && number >= named - 1)
    add_leaves(type, "a" number)
    checking = checking sprintf("  CHECK(sizeof a%d == sizes[%d]);\n", number, type)
    locals = locals sprintf("  %s a%d;\n", names[type], number)
    call = call (number ? ", a" : "a") number
    if (number < named)
      head = head (number ? ", " : "") names[type] " a" number
    else
      fetches = fetches sprintf("  %s a%d = va_arg(list, %s);\n", names[type], number, names[type])
  }
  head = sprintf("%s %s(%s%s)", names[result], name, head, named < total ? ", ..." : "")
  if (named < total)
    fetches = sprintf("  va_list list;\n  va_start(list, a%d);\n%s", named - 1, fetches)
  print head ";" >"types.h"
  printf "%s {\n%s%s", head, fetches, checking >"callee.c"
  printf "static void call_%s(void) {\n%s%s", name, locals, setting >"caller.c"

  setting = checking = ""
  add_leaves(result, "result")
  printf "  %s result;\n%s  return result;\n}\n", names[result], setting >"callee.c"
  printf "  %s result = %s(%s);\n%s}\n", names[result], name, call, checking >"caller.c"
}

BEGIN {
  srand(seed)
  print "#include <stdarg.h>\nint printf(const char *, ...);\nextern int failures;" >"types.h"
  print "extern const unsigned long sizes[];" >"types.h"
  print "#define CHECK(x) if (!(x)) failures++, printf(\"%s: %s\\n\", __func__, #x)" >"types.h"
  print "#include \"types.h\"" >"callee.c"
  print "#include \"types.h\"\nint failures;" >"caller.c"
  add_scalars()
  for (made = 0; made < count; made++) add_record()
  for (made = 0; made < count; made++) write_function("f" made)

  print "const unsigned long sizes[] = {0," >"caller.c"
  for (made = 1; made <= types; made++) print "  sizeof(" names[made] ")," >"caller.c"
  print "};\nint main(void) {" >"caller.c"
  for (made = 0; made < count; made++) print "  call_f" made "();" >"caller.c"
  print "  return failures != 0;\n}" >"caller.c"
}
