// The processor's registers, and the sets of them that the System V ABI names.
#pragma once

#include "common/base/core.h"

// Each kind is in the order of its encoding.
typedef enum __attribute__((packed)) {
  NO_REGISTER,
  // clang-format off
  RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  // clang-format on
  XMM0,
  XMM15 = XMM0 + 15,
  ST0, // The x87 stack holds values only in passing: as results, and as operands of asm.
  ST1,
  REGISTER_COUNT
} HardRegister;

typedef uint64_t RegisterSet;

#define REGISTER_BIT(hard) ((RegisterSet)1 << (hard))
#define GENERAL_REGISTERS ((RegisterSet)0xffff << RAX & ~REGISTER_BIT(RSP))
#define VECTOR_REGISTERS ((RegisterSet)0xffff << XMM0)
#define X87_REGISTERS (REGISTER_BIT(ST0) | REGISTER_BIT(ST1))
#define CALLEE_SAVED (REGISTER_BIT(RBX) | REGISTER_BIT(RBP) | (RegisterSet)0xf << R12)
#define CALLER_SAVED ((GENERAL_REGISTERS & ~CALLEE_SAVED) | VECTOR_REGISTERS)
