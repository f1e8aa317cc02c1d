// The intrinsics that have no fixed result to compare, or that change the machine's state.
#include <assert.h>
#include <x86intrin.h>

static void rounding_follows_the_control_register(void) {
  volatile float half = 2.5f;
  unsigned saved = _mm_getcsr();
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  assert(_MM_GET_ROUNDING_MODE() == _MM_ROUND_UP);
  volatile int up = _mm_cvtss_si32(_mm_set_ss(half));
  _mm_setcsr(saved);
  assert(up == 3 && _mm_cvtss_si32(_mm_set_ss(half)) == 2);
}

static void the_clock_is_read_each_time(void) {
  unsigned processor;
  unsigned long long start = __rdtsc();
  while (__rdtsc() == start)
    _mm_pause();
  assert(__rdtscp(&processor) != start);
}

__attribute__((target("rdrnd"))) static void random_numbers_differ(void) {
  unsigned long long first, second;
  while (!_rdrand64_step(&first) || !_rdrand64_step(&second))
    continue;
  assert(first != second);
}

__attribute__((target("xsave"))) static void the_system_saves_vector_registers(void) {
  static _Alignas(64) unsigned area[1024];
  assert((_xgetbv(0) & 3) == 3);
  _xsave64(area, 2);
  assert(area[6] == _mm_getcsr());
  _xrstor64(area, 0);
}

static void a_flag_fills_its_whole_result(void) {
  volatile int negative = -1;
  int value = negative, is_negative;
  __asm__("test %1, %1" : "=@ccs"(is_negative) : "r"(value));
  assert(is_negative == 1);
}

int main(void) {
  rounding_follows_the_control_register();
  the_clock_is_read_each_time();
  a_flag_fills_its_whole_result();
  if (__builtin_cpu_supports("avx2")) { // Every such processor has these too.
    random_numbers_differ();
    the_system_saves_vector_registers();
  }
}
