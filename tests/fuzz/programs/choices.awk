# Random choices. A seed names a program only as long as the same draws are made in the same order.

function below(limit) {
  return int(rand() * limit)
}

function one_in(count) {
  return below(count) == 0
}

# One of the words, each as likely as another.
function pick(words,    parts) {
  return parts[1 + below(split(words, parts, " "))]
}

# One of the names in a list such as "often=3 seldom=1".
function pick_weighted(list,    parts, count, total, roll, i) {
  count = split(list, parts, /[ =]/)
  for (i = 2; i <= count; i += 2)
    total += parts[i]
  roll = below(total)
  for (i = 2; roll >= parts[i]; i += 2)
    roll -= parts[i]
  return parts[i - 1]
}
