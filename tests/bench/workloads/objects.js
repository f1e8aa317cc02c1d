// Allocation, properties, closures and sorting.
function Tree(depth) {
  this.left = depth ? new Tree(depth - 1) : null;
  this.right = depth ? new Tree(depth - 1) : null;
}
Tree.prototype.size = function () { return 1 + (this.left ? this.left.size() + this.right.size() : 0); };

function sortedMiddle(count) {
  var items = [], seed = 1;
  for (var i = 0; i < count; i++) items.push({key: seed = seed * 16807 % 2147483647, index: i});
  items.sort(function (a, b) { return a.key - b.key; });
  return items.filter(function (item) { return item.index % 3; }).map(function (item) { return item.key; })[count >> 2];
}

for (var round = 0; round < rounds; round++) {
  try { null.missing; } catch (error) { print(error.name); }
  print(new Tree(12).size(), sortedMiddle(2000));
}
