// The table of names.
#include "cc1/front/names.h"

#include "cc1/front/tokens.h"
#include "common/base/names.h"
#include "common/c/characters.h"

// Nearly every other token is a name, so this table leads straight to the Name, with none of the
// steps that a NameTable's numbers would add. Keys of one size are hashed and compared without a
// branch on the length, which could not be predicted.
enum { FEWEST_BUCKETS = 8192 };

static Name **buckets;
static uint32_t bucket_count, name_count;

typedef struct {
  __m128i head, tail;
} Key;

static void grow_table(void) {
  uint32_t count = MAX(4 * bucket_count, FEWEST_BUCKETS);
  Name **larger = NEW_ARRAY(Name *, count);
  for (uint32_t index = 0; index < bucket_count; index++) {
    for (Name *name = buckets[index], *next; name; name = next) {
      next = name->next_in_bucket;
      name->next_in_bucket = larger[name->hash & (count - 1)];
      larger[name->hash & (count - 1)] = name;
    }
  }
  buckets = larger;
  bucket_count = count;
}

__attribute__((noinline)) static Name *add_name(Text text, Key key, uint32_t hash) {
  if (++name_count > bucket_count / 2)
    grow_table();
  Name *name = NEW(Name), **bucket = &buckets[hash & (bucket_count - 1)];
  memcpy(name->key, &key, sizeof key);
  name->text = (Text){text.length < NAME_KEY_SIZE ? name->key : text.bytes, text.length};
  name->hash = hash;
  name->token_kind = TOKEN_IDENTIFIER;
  name->next_in_bucket = *bucket;
  return *bucket = name;
}

static inline Key first_bytes(Key key, size_t count) {
  static const char masks[2 * NAME_KEY_SIZE] = {[0 ... NAME_KEY_SIZE - 1] = -1};
  const char *mask = masks + NAME_KEY_SIZE - count;
  return (Key){_mm_and_si128(key.head, load_16_bytes(mask)),
               _mm_and_si128(key.tail, load_16_bytes(mask + 16))};
}

// Generated code numbers its names. The last character is only added, so that those which follow
// each other have their buckets side by side.
static inline uint32_t hash_short_name(Text text, Key key) {
  Key stem = first_bytes(key, text.length - 1);
  __m128i folded =
      _mm_add_epi64(stem.head, _mm_add_epi64(stem.tail, _mm_slli_epi64(stem.tail, 11)));
  return hash_mix(_mm_cvtsi128_si64(folded), _mm_cvtsi128_si64(_mm_srli_si128(folded, 8))) +
         (uint8_t)text.bytes[text.length - 1];
}

// `loaded` holds the text, and any bytes after it.
static inline Name *intern_short_name(Text text, Key loaded) {
  uint32_t hash = hash_short_name(text, loaded);
  Key key = first_bytes(loaded, text.length);
  for (Name *name = buckets[hash & (bucket_count - 1)]; name; name = name->next_in_bucket) {
    __m128i same = _mm_and_si128(_mm_cmpeq_epi8(load_16_bytes(name->key), key.head),
                                 _mm_cmpeq_epi8(load_16_bytes(name->key + 16), key.tail));
    if (LIKELY(_mm_movemask_epi8(same) == 0xffff))
      return name;
  }
  return add_name(text, key, hash);
}

Name *intern_name(Text text) {
  Key key = {0};
  memcpy(&key, text.bytes, MIN(text.length, sizeof key));
  if (!buckets)
    grow_table();
  if (text.length && text.length < NAME_KEY_SIZE)
    return intern_short_name(text, key);
  uint32_t hash = hash_text(text);
  for (Name *name = buckets[hash & (bucket_count - 1)]; name; name = name->next_in_bucket)
    if (name->hash == hash && text_equal(name->text, text))
      return name;
  return add_name(text, key, hash);
}

Name *intern_name_at(const char *start, size_t *length) {
  Key key = {load_16_bytes(start), load_16_bytes(start + 16)};
  uint32_t outside = ~(_mm_movemask_epi8(are_name_characters(key.head)) |
                       (uint32_t)_mm_movemask_epi8(are_name_characters(key.tail)) << 16);
  if (UNLIKELY(!outside))
    return intern_name((Text){start, *length = skip_name_characters(start) - start});
  *length = __builtin_ctz(outside);
  return intern_short_name((Text){start, *length}, key);
}

const char *spell_name(const Name *name) {
  return !name                               ? "<anonymous>"
         : name->text.length < NAME_KEY_SIZE ? name->key
                                             : text_to_string(name->text);
}

const char *suggest_name(const Name *name, bool accepts(const Name *)) {
  // Each search reads every name, so a file with countless mistakes must stop getting them.
  static unsigned searches_left = 100;
  if (!searches_left)
    return NULL;
  searches_left--;
  Suggestion suggestion = {.word = name->text};
  bool wants_reserved = name->text.bytes[0] == '_';
  for (uint32_t index = 0; index < bucket_count; index++)
    for (const Name *other = buckets[index]; other; other = other->next_in_bucket)
      if (other != name && (wants_reserved || other->text.bytes[0] != '_') && accepts(other))
        suggestion_consider(&suggestion, other->text);
  return suggestion.best.length ? text_to_string(suggestion.best) : NULL;
}
