// What glibc's headers have and those of musl 1.2.3 lack. It is included first in whatever is
// compiled for musl.
#pragma once

#include <errno.h>

#define MADV_POPULATE_WRITE 23

// <elf.h>
#define SHT_X86_64_UNWIND 0x70000001
#define SHF_GNU_RETAIN (1 << 21)

#define W_EXITCODE(status, signal) ((status) << 8 | (signal))

#define TEMP_FAILURE_RETRY(call)             \
  ({                                         \
    long result_;                            \
    do                                       \
      result_ = (call);                      \
    while (result_ == -1 && errno == EINTR); \
    result_;                                 \
  })
