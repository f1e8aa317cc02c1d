// zlib on a file: compression deflate|inflate FILE ROUNDS.
#include "workload.h"
#include "zlib.h"

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  size_t size;
  uint8_t *plain = read_whole_file(argv[2], &size), *packed = malloc(compressBound(size));
  uLongf packed_size = 0, plain_size = size;
  for (int round = 0; round < atoi(argv[3]); round++) {
    if (round == 0 || strcmp(argv[1], "deflate") == 0) {
      packed_size = compressBound(size);
      compress2(packed, &packed_size, plain, size, round ? 6 : 1);
      add_to_checksum(packed, packed_size);
    } else if (uncompress(plain, &plain_size, packed, packed_size) == Z_OK) {
      checksum += crc32(0, plain, plain_size);
    }
  }
  return print_checksum();
}
