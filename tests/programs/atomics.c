// _Atomic objects and the __atomic and __sync builtins, alone and under contention.
// Options: -pthread -latomic
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

enum { TURNS = 20000 };

static _Atomic int counter;
static _Atomic double total;
static long legacy;

static void *contend(void *unused) {
  for (int turn = 0; turn < TURNS; turn++) {
    counter++;
    total += 0.5;
    __sync_fetch_and_sub(&legacy, 1);
  }
  return unused;
}

static void operators(void) {
  _Atomic unsigned char byte = 250;
  CHECK((byte += 10) == 4 && byte-- == 4 && (byte <<= 7) == 128 && (byte /= -2) == 192);
  _Atomic _Bool flag = 0;
  CHECK((flag += 2) == 1 && flag-- == 1 && !flag);
  long cells[3], *_Atomic cursor = cells;
  CHECK(cursor++ == cells && (cursor += 1) == cells + 2);
  _Atomic __int128 wide = (__int128)1 << 64;
  CHECK(--wide == 0xffffffffffffffff);
}

static void records(void) {
  typedef struct {
    short x, y;
  } Small;
  typedef struct {
    char bytes[11];
  } Odd;
  _Atomic Small small = (Small){1, 2};
  Small expected = {1, 3};
  CHECK(!atomic_compare_exchange_strong(&small, &expected, ((Small){5, 6})) && expected.y == 2);
  CHECK(atomic_compare_exchange_strong(&small, &expected, ((Small){5, 6})));
  CHECK(atomic_load(&small).x == 5 && _Alignof(_Atomic Small) == 4);
  _Atomic Odd odd;
  odd = (Odd){"first"};
  CHECK(atomic_exchange(&odd, (Odd){"second"}).bytes[0] == 'f' && ((Odd)odd).bytes[0] == 's');
}

static void builtins(void) {
  unsigned short value = 0xf0;
  CHECK(__atomic_fetch_or(&value, 0x0f, __ATOMIC_RELAXED) == 0xf0);
  CHECK(__atomic_nand_fetch(&value, 0x3c, __ATOMIC_ACQ_REL) == 0xffc3);
  CHECK(__sync_val_compare_and_swap(&value, 0xffc3, 1) == 0xffc3);
  CHECK(!__sync_bool_compare_and_swap(&value, 2, 3) && __sync_lock_test_and_set(&value, 9) == 1);
  __sync_lock_release(&value);
  atomic_thread_fence(memory_order_seq_cst);
  atomic_flag flag = ATOMIC_FLAG_INIT;
  CHECK(!value && !atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
  CHECK(__atomic_always_lock_free(8, 0) && !__atomic_always_lock_free(11, 0));
}

static void sized_builtins(void) {
  long wide = 1L << 40;
  CHECK(__atomic_load_8(&wide, __ATOMIC_RELAXED) == 1L << 40);
  __int128 widest = (__int128)1 << 100;
  CHECK(__atomic_load_16(&widest, __ATOMIC_RELAXED) == (__int128)1 << 100);
  _Alignas(4) unsigned char bytes[4] = {0xff};
  CHECK(__sync_fetch_and_add_4(bytes, 1) == 0xff && bytes[1] == 1);
  CHECK(__atomic_add_fetch_2((void *)bytes, 2, __ATOMIC_RELAXED) == 0x102);
  CHECK(__atomic_always_lock_free(8, &wide) && !__atomic_always_lock_free(2, &bytes[1]));
  CHECK(__atomic_always_lock_free(4, (void *)-4) && !__atomic_always_lock_free(4, (void *)2));
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, contend, 0);
  contend(0);
  pthread_join(other, 0);
  CHECK(counter == 2 * TURNS && total == TURNS && legacy == -2 * TURNS);
  operators();
  records();
  builtins();
  sized_builtins();
  int words[2], *asked = words;
  CHECK(__atomic_is_lock_free(sizeof *words, asked++) && asked == words + 1);
  return failures;
}
