// Loops, arithmetic and calls.
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

function countPrimes(limit) {
  var composite = new Uint8Array(limit), count = 0;
  for (var i = 2; i < limit; i++) {
    if (composite[i]) continue;
    count++;
    for (var j = 2 * i; j < limit; j += i) composite[j] = 1;
  }
  return count;
}

function escapeTimes(size) {
  var total = 0;
  for (var y = 0; y < size; y++)
    for (var x = 0; x < size; x++) {
      var re = 0, im = 0, step = 0;
      for (; step < 50 && re * re + im * im < 4; step++) {
        var next = re * re - im * im + 3 * x / size - 2;
        im = 2 * re * im + 2 * y / size - 1;
        re = next;
      }
      total = (total + step * (x ^ y)) | 0;
    }
  return total;
}

for (var round = 0; round < rounds; round++)
  print(fibonacci(21), countPrimes(30000), escapeTimes(70), Math.sqrt(round + 2));
