// xxHash without vector instructions, over pieces of a file: hashes FILE ROUNDS.
#define XXH_IMPLEMENTATION
#define XXH_STATIC_LINKING_ONLY
#define XXH_VECTOR 0
#include <xxhash.h>

#include "workload.h"

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  size_t size;
  const uint8_t *bytes = read_whole_file(argv[1], &size);
  for (int round = 0; round < atoi(argv[2]); round++)
    for (size_t start = 0, length = 1; start + length <= size;
         start += length, length = length * 5 % 4093)
      checksum += XXH32(bytes + start, length, round) + XXH64(bytes + start, length, round) +
                  XXH3_64bits(bytes + start, length) + XXH3_64bits(bytes + start, length % 64);
  return print_checksum();
}
