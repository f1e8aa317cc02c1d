// Draws glyphs with stb_truetype: fonts FONT ROUNDS.
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include "workload.h"

int main(int argc, char **argv) {
  size_t size;
  stbtt_fontinfo font;
  if (argc != 3 || !stbtt_InitFont(&font, read_whole_file(argv[1], &size), 0))
    return 2;
  for (int round = 0; round < atoi(argv[2]); round++) {
    float scale = stbtt_ScaleForPixelHeight(&font, (float)(16 + round % 8 * 10));
    for (int character = 33; character < 600; character++) {
      int width, height;
      uint8_t *bitmap =
          stbtt_GetCodepointBitmap(&font, 0, scale, character, &width, &height, NULL, NULL);
      add_to_checksum(bitmap, bitmap ? (size_t)width * height : 0);
      stbtt_FreeBitmap(bitmap, NULL);
    }
  }
  return print_checksum();
}
