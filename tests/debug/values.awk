# Compares the stops that values.sh recorded: first of the plain build, then of the optimised one.
#
# The optimised build may pass a line without stopping, so each of its stops has to agree with some
# stop of the plain build at that line, later than the last one that agreed.

function start_stop(line) {
  stop = ++stop_count
  line_of[stop] = line
  if (NR == FNR)
    plain[line, ++plain_count[line]] = stop
  else
    optimized[++optimized_count] = stop
}

# Addresses differ between the builds. What they point at, where gdb names it, does not.
function add_variable(name, value) {
  gsub(/0x[0-9a-f][0-9a-f]+( <[^>]*>)?( "([^"\\]|\\.)*"(\.\.\.)?| '.*)?/, "pointer", value)
  gsub(/,? <incomplete sequence [^>]*>/, "", value)
  if ((stop, name) in values) # An outer one of the same name.
    return
  values[stop, name] = value
  names[stop] = names[stop] " " name
}

# An aggregate may be missing in parts.
function values_agree(shown, truth,    a, b, count, i) {
  if (shown == "<optimized out>" || shown == truth)
    return 1
  count = split(shown, a, /[{},] */)
  if (shown !~ /optimized out/ || count != split(truth, b, /[{},] */))
    return shown ~ /<optimized out>/ && (truth ~ /= [{]/ || truth ~ /["']/)
  for (i = 1; i <= count; i++)
    if (a[i] != b[i] && a[i] !~ /<optimized out>/)
      return 0
  return 1
}

function first_difference(shown, truth,    list, count, i) {
  count = split(names[shown], list, " ")
  for (i = 1; i <= count; i++)
    if (!values_agree(values[shown, list[i]], values[truth, list[i]]))
      return list[i] " = " values[shown, list[i]] ", not " values[truth, list[i]]
  return stacks[shown] == stacks[truth] ? "" : "stack" stacks[shown] ", not" stacks[truth]
}

function count_values(shown,    list, count, i) {
  count = split(names[shown], list, " ")
  for (i = 1; i <= count; i++)
    if (values[shown, list[i]] == "<optimized out>")
      missing++
    else
      known++
}

function check(shown,    line, i) {
  line = line_of[shown]
  if (stacks[shown] !~ "^ [^ ]*:" line "( |$)") # gdb shows the start of a call inlined there.
    return
  for (i = matched[line] + 1; i <= plain_count[line]; i++)
    if (first_difference(shown, plain[line, i]) == "") {
      matched[line] = i
      checked++
      count_values(shown)
      return
    }
  if (plain_count[line] >= most_stops || line in is_reported)
    return
  is_reported[line]
  wrong++
  if (matched[line] < plain_count[line])
    print "seed " seed ", line " line ": " first_difference(shown, plain[line, matched[line] + 1])
  else
    print "seed " seed ", line " line ": a stop too many"
}

FNR == 1 { stop = 0 }
/^@stop/ { start_stop($2) }
stop && /^#[0-9]/ { stacks[stop] = stacks[stop] " " ($3 == "in" ? $4 : $2) ":" $NF }
stop && /^[a-z_0-9]+ = / { add_variable($1, substr($0, length($1) + 4)) }

END {
  for (n = 1; n <= optimized_count; n++)
    check(optimized[n])
  printf "seed %d: %d stops, %d values right, %d missing, %d wrong\n", seed, checked, known, missing, wrong
  exit wrong > 0
}
