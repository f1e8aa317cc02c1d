// What glibc's headers have and those of musl 1.2.3 lack. It is included first in whatever is
// compiled for musl.
#pragma once

#include <errno.h>

#define MADV_POPULATE_WRITE 23

// <elf.h>
#define SHT_RELR 19
#define SHT_X86_64_UNWIND 0x70000001
#define SHF_GNU_RETAIN (1 << 21)
#define DT_RELRSZ 35
#define DT_RELR 36
#define DT_RELRENT 37
#define NT_FDO_PACKAGING_METADATA 0xcafe1a7e
#define GNU_PROPERTY_X86_FEATURE_1_AND 0xc0000002
#define GNU_PROPERTY_X86_FEATURE_1_IBT 1u
#define GNU_PROPERTY_X86_FEATURE_1_SHSTK 2u
#define GNU_PROPERTY_X86_ISA_1_NEEDED 0xc0008002
#define GNU_PROPERTY_X86_ISA_1_BASELINE 1u
#define GNU_PROPERTY_X86_ISA_1_V2 2u
#define GNU_PROPERTY_X86_ISA_1_V3 4u
#define GNU_PROPERTY_X86_ISA_1_V4 8u

#define W_EXITCODE(status, signal) ((status) << 8 | (signal))

#define TEMP_FAILURE_RETRY(call)             \
  ({                                         \
    long result_;                            \
    do                                       \
      result_ = (call);                      \
    while (result_ == -1 && errno == EINTR); \
    result_;                                 \
  })
