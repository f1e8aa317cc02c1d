#!/usr/bin/env bash
# Links the kernel in kernel/, as ELF and as a raw image, and boots each under QEMU.
# It needs the package qemu-system-x86.

# shellcheck source=tests/script.bash
source "$(dirname "$0")/../script.bash"
cd "$work"

gcc -c -O2 -ffreestanding -fno-pie -mcmodel=kernel "$here/kernel/boot.s" "$here/kernel/kernel.c"
for format in elf64-x86-64 binary; do
  "$bin/ld" -T "$here/kernel/kernel.ld" --oformat $format boot.o kernel.o -o kernel
  # QEMU's exit device cannot give status 0, so the output is the verdict.
  printed=$(timeout 30 qemu-system-x86_64 -kernel kernel -nodefaults -display none -no-reboot \
    -serial stdio -device isa-debug-exit,iobase=0xf4 </dev/null) || true
  echo "$format: $printed"
  [[ $printed == 'kernel runs in the higher half' ]]
done
