// What the workloads share. Each does its job for a number of rounds, and prints what it computed.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t checksum;

static inline void add_to_checksum(const void *bytes, size_t size) {
  // Every 61st byte is enough to notice a wrong result, and leaves the time to the library.
  for (size_t i = 0; i < size; i += 61)
    checksum = checksum * 1099511628211u + ((const uint8_t *)bytes)[i] + size;
}

static inline int print_checksum(void) {
  printf("%016llx\n", (unsigned long long)checksum);
  return 0;
}

static inline uint8_t *read_whole_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(1);
  }
  fseek(file, 0, SEEK_END);
  *size = ftell(file);
  rewind(file);
  uint8_t *bytes = calloc(*size + 1, 1);
  *size = fread(bytes, 1, *size, file);
  fclose(file);
  return bytes;
}
