// Remembers the bytes that short lines gave, so that a line seen before is not parsed again.
#include "as/line_cache.h"

#include "as/gnu_blocks.h"
#include "as/lines.h"
#include "as/scan.h"
#include "common/base/names.h"

enum { KEY_SIZE = 32, MOST_BYTES = 12, PREFETCH_DISTANCE = 1024 };

typedef struct {
  __m128i head, tail; // The line, with zeros from its line end on.
} LineKey;

typedef struct {
  LineKey key;
  char bytes[MOST_BYTES];
  uint8_t length;
  bool is_instruction;
  uint16_t generation;
} CacheEntry;

// The table starts small, since for a short source its pages would cost more than it saves.
enum { FIRST_COUNT_LOG2 = 7, GROWTH_LOG2 = 3, LAST_COUNT_LOG2 = 13 };

static CacheEntry *entries;
static unsigned count_log2, lines_before_growth;
static uint16_t generation = 1;

// The line that was not found.
static LineKey missed_key;
static CacheEntry *missed_entry;
static const char *missed_end;

// Returns the length of the line, or KEY_SIZE if it is too long.
static inline unsigned make_key(const char *line, LineKey *key) {
  static const char masks[2 * KEY_SIZE] = {[0 ... KEY_SIZE - 1] = -1};
  __m128i head = load_16_bytes(line), tail = load_16_bytes(line + 16);
  uint64_t ends = byte_mask(bytes_equal(head, '\n')) | byte_mask(bytes_equal(tail, '\n')) << 16;
  unsigned length = __builtin_ctzll(ends | 1ull << KEY_SIZE);
  key->head = _mm_and_si128(head, load_16_bytes(masks + KEY_SIZE - length));
  key->tail = _mm_and_si128(tail, load_16_bytes(masks + KEY_SIZE - length + 16));
  return length;
}

// Such a line is never remembered, so it is not worth a look in the table.
static inline bool mentions_label(LineKey key) {
  return byte_mask(bytes_equal(key.head, '.')) << 1 & byte_mask(bytes_equal(key.head, 'L'));
}

static inline CacheEntry *entry_for(LineKey key) {
  __m128i folded = _mm_add_epi64(key.head, _mm_slli_epi64(key.tail, 3));
  uint64_t low = _mm_cvtsi128_si64(folded), high = _mm_cvtsi128_si64(_mm_srli_si128(folded, 8));
  return &entries[(uint32_t)hash_mix(low, high) >> (32 - count_log2)];
}

static inline bool keys_equal(LineKey a, LineKey b) {
  __m128i same = _mm_and_si128(_mm_cmpeq_epi8(a.head, b.head), _mm_cmpeq_epi8(a.tail, b.tail));
  return _mm_movemask_epi8(same) == 0xffff;
}

// What starts in the first column is nearly always a label. A .loc or .cfi is never replayed, and a
// jump or a call nearly always names a symbol.
static inline bool may_be_known(const char *line) {
  uint32_t word = load32(line + 1);
  return is_space(*line) && word != load32(".loc") && word != load32(".cfi") &&
         word != load32("call") && line[1] != 'j';
}

static void start_larger_table(void) {
  count_log2 = entries ? count_log2 + GROWTH_LOG2 : FIRST_COUNT_LOG2;
  if (source_end - cursor > 256 * KIB)
    count_log2 = LAST_COUNT_LOG2;
  entries = pages_allocate(sizeof(CacheEntry) << count_log2);
  lines_before_growth = 8 << count_log2;
}

void replay_known_lines(void) {
  const char *line = cursor;
  Buffer *out = &current->bytes;
  missed_entry = NULL;
  if (UNLIKELY(!lines_before_growth))
    start_larger_table();
  while (may_be_known(line)) {
    __builtin_prefetch(line + PREFETCH_DISTANCE);
    LineKey key;
    unsigned length = make_key(line, &key);
    if (length == KEY_SIZE || mentions_label(key))
      break;
    CacheEntry *entry = entry_for(key);
    if (!keys_equal(entry->key, key) || entry->generation != generation) {
      missed_key = key;
      missed_entry = entry;
      missed_end = line + length;
      make_key(missed_end + 1, &key); // The next line's entry can load while this one is parsed.
      __builtin_prefetch(entry_for(key));
      break;
    }
    if (UNLIKELY(entry->is_instruction & reaches_block_end(out->length + entry->length)))
      break;
    if (UNLIKELY(instruction_needs_row) && entry->is_instruction)
      add_row_for_instruction();
    memcpy(buffer_reserve(out, 16), entry->bytes, MOST_BYTES);
    out->length += entry->length;
    source_line.line++;
    line += length + 1;
  }
  cursor = line;
}

void remember_line(size_t start, bool is_instruction) {
  size_t length = current->bytes.length - start;
  if (!missed_entry || length > MOST_BYTES || (cursor != missed_end && *cursor != '#'))
    return;
  lines_before_growth -= count_log2 < LAST_COUNT_LOG2 && lines_before_growth;
  missed_entry->key = missed_key;
  missed_entry->length = length;
  missed_entry->is_instruction = is_instruction;
  missed_entry->generation = generation;
  memcpy(missed_entry->bytes, buffer_reserve(&current->bytes, MOST_BYTES) - length, MOST_BYTES);
}

void forget_lines(void) {
  if (++generation)
    return;
  generation = 1;
  if (entries)
    memset(entries, 0, sizeof(CacheEntry) << count_log2);
}
