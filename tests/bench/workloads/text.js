// Strings, regular expressions and JSON.
var words = [];
for (var i = 0; i < 3000; i++) words.push((i * 7919 % 10007).toString(36) + (i % 5 ? "" : "@example.org"));
var text = words.join(" ");

for (var round = 0; round < rounds; round++) {
  var counts = {};
  text.split(/\s+/).forEach(function (word) {
    var key = word.slice(0, 2).toUpperCase();
    counts[key] = (counts[key] || 0) + word.length / 7;
  });
  var json = JSON.stringify(counts, null, 1);
  print(text.match(/[a-z]\w*@\w+\.org/g).length, text.replace(/(\d)([a-z])/g, "$2$1").indexOf("z9"),
        json.length, Object.keys(JSON.parse(json)).length, encodeURIComponent(text).length);
}
