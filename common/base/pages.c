// Memory from the kernel, on huge pages, and blocks that can grow.
#include "common/base/pages.h"

#include "common/base/message.h"
#include "common/base/threads.h"

#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

enum {
  HUGE_PAGE = 2 * MIB,
  REGION_SIZE = 32 * MIB,
  SMALLEST_BLOCK = 64,
  // A block this large has a mapping of its own, so that it grows without being copied.
  MAPPED_BLOCK_LOG2 = 21,
  MAPPED_BLOCK = 1 << MAPPED_BLOCK_LOG2,
};

static void *require_mapping(void *mapping) {
  if (mapping == MAP_FAILED)
    fatal("out of memory");
  return mapping;
}

static char *map_zeros(void *wanted_place, size_t size) {
  return require_mapping(mmap(wanted_place, size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

// Only a range aligned to a huge page can be backed by one.
static char *map_huge(size_t size) {
  char *start = (char *)align_up((uintptr_t)map_zeros(NULL, size + HUGE_PAGE), HUGE_PAGE);
  madvise(start, size, MADV_HUGEPAGE); // Only advice: small pages work too.
  return start;
}

// ---- When huge pages do not pay ----

// Nanoseconds. Small pages cost about as much, and a huge one usually a tenth of it.
enum { SLOW_HUGE_PAGE = 1000 * 1000 };

// Each quick page earns one point, and a slow one loses what about four quick ones save.
enum { SLOW_PAGE_PENALTY = 4, FIRST_CREDIT = 2 * SLOW_PAGE_PENALTY };

static _Atomic int credit; // Zero or less when nothing is being watched.
static _Atomic bool uses_small_pages;

void pages_watch_cost(void) {
  credit = FIRST_CREDIT;
}

static int64_t time_spent(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

static void supply_pages(char *start, size_t size) {
  int64_t before = time_spent();
  madvise(start, size, MADV_POPULATE_WRITE);
  int change = time_spent() - before > SLOW_HUGE_PAGE ? -SLOW_PAGE_PENALTY : 1;
  if (credit > 0 && atomic_fetch_add(&credit, change) + change <= 0)
    uses_small_pages = prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) == 0;
}

// ---- Regions ----

typedef struct {
  char *next;
  size_t left;
} Region;

static Region regions[MOST_THREADS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void pages_start_small(size_t size) {
  regions[0] = (Region){map_zeros(NULL, size), size};
  madvise(regions[0].next, size / 4, MADV_POPULATE_WRITE); // Cheaper than a fault for each.
}

void *pages_allocate(size_t size) {
  static size_t total;
  if (size > PTRDIFF_MAX)
    fatal("out of memory");
  size = align_up(size, 64);
  if (size > REGION_SIZE / 4)
    return map_huge(align_up(size, HUGE_PAGE));
  pthread_mutex_lock(&lock);
  // Threads that reach a fresh huge page together each zero one, and all but one are thrown away.
  // So each has a region of its own, once a partly used page more no longer matters.
  total += size;
  Region *region = &regions[total > (size_t)thread_index * 2 * HUGE_PAGE ? thread_index : 0];
  if (size > region->left)
    *region = (Region){map_huge(REGION_SIZE), REGION_SIZE};
  char *memory = region->next;
  region->next += size;
  region->left -= size;
  pthread_mutex_unlock(&lock);
  size_t before_fresh_page = -(uintptr_t)memory % HUGE_PAGE;
  if (credit > 0 && before_fresh_page < size)
    supply_pages(memory + before_fresh_page, 1);
  else if (uses_small_pages && before_fresh_page < size) // One call is cheaper than 512 faults.
    madvise(memory + before_fresh_page, HUGE_PAGE, MADV_POPULATE_WRITE);
  return memory;
}

void pages_prepare(size_t size, const _Atomic bool *is_too_late) {
  pthread_mutex_lock(&lock);
  Region region = regions[0];
  pthread_mutex_unlock(&lock);
  size_t offset = -(uintptr_t)region.next % HUGE_PAGE;
  for (; offset < MIN(size, region.left) && !*is_too_late; offset += HUGE_PAGE)
    supply_pages(region.next + offset, HUGE_PAGE);
}

// ---- Blocks ----

// Freed blocks by the logarithm of their size, chained through their first word.
static _Thread_local void *free_blocks[MAPPED_BLOCK_LOG2];

size_t block_size_for(size_t size) {
  if (size > PTRDIFF_MAX)
    fatal("out of memory");
  return size <= SMALLEST_BLOCK ? SMALLEST_BLOCK : (size_t)2 << floor_log2(size - 1);
}

// Small blocks are many, so a thread takes the lock only for a page of them.
enum { LARGEST_CARVED_BLOCK = 512, CARVED_AT_ONCE = 4 * KIB };

static void *carve_block(size_t size) {
  static _Thread_local Region rest;
  if (size > rest.left)
    rest = (Region){pages_allocate(CARVED_AT_ONCE), CARVED_AT_ONCE};
  rest.next += size;
  rest.left -= size;
  return rest.next - size;
}

#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_GUARD = SMALLEST_BLOCK }; // Poisoned bytes after each block, to catch overruns.
#else
enum { BLOCK_GUARD = 0 };
#endif

static void *new_block(size_t size) {
  size_t room = size + BLOCK_GUARD;
  char *block = room <= LARGEST_CARVED_BLOCK ? carve_block(room) : pages_allocate(room);
  ASAN_POISON_MEMORY_REGION(block + size, BLOCK_GUARD);
  return block;
}

static void *block_allocate(size_t size) {
  if (size >= MAPPED_BLOCK)
    return map_huge(size);
  void **list = &free_blocks[floor_log2(size)];
  void *block = *list;
  if (!block)
    return new_block(size);
  ASAN_UNPOISON_MEMORY_REGION(block, size);
  *list = *(void **)block;
  return block;
}

void block_free(void *block, size_t size) {
  if (!block)
    return;
  size = block_size_for(size);
  if (size >= MAPPED_BLOCK) {
    munmap(block, size);
    return;
  }
  void **list = &free_blocks[floor_log2(size)];
  *(void **)block = *list;
  *list = block;
  ASAN_POISON_MEMORY_REGION(block, size);
}

void *block_grow(void *block, size_t used, size_t old_size, size_t new_size) {
  old_size = block_size_for(old_size);
  new_size = block_size_for(new_size);
  void *grown = block_allocate(new_size);
  if (old_size >= MAPPED_BLOCK)
    return require_mapping(mremap(block, old_size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED, grown));
  if (block)
    memcpy(grown, block, used);
  block_free(block, old_size);
  return grown;
}

// The kernel puts other mappings far above this address. The area starts a little below a huge
// page's boundary, so that a short text takes only small pages.
void *map_with_room_to_grow(size_t size) {
  void *area = map_zeros((char *)((uintptr_t)1 << 45) - 256 * KIB, size);
  madvise(area, size, MADV_HUGEPAGE);
  return area;
}

void grow_in_place(void *area, size_t old_size, size_t new_size) {
  require_mapping(mremap(area, old_size, new_size, 0));
}
