// stb_image, stb_image_write and stb_image_resize on a made-up picture: images TASK ROUNDS.
#define STBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include "workload.h"

enum { WIDTH = 640, HEIGHT = 480, CHANNELS = 3 };

static uint8_t picture[HEIGHT][WIDTH][CHANNELS], encoded[4 << 20], resized[2 * sizeof picture];
static int encoded_size;

// Gradients, hard edges and a little noise, so that the codecs take all their paths.
static void paint(void) {
  uint32_t noise = 1;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      noise = noise * 1664525 + 1013904223;
      picture[y][x][0] = x * y / 700 + (noise >> 29);
      picture[y][x][1] = (x / 40 + y / 30) % 2 ? 200 - y / 4 : x / 3;
      picture[y][x][2] = (x * x + y * y) / 900 + (y > 240 ? noise >> 27 : 0);
    }
}

static void collect(void *context, void *bytes, int size) {
  (void)context;
  memcpy(encoded + encoded_size, bytes, size);
  encoded_size += size;
}

static void encode(const char *format) {
  encoded_size = 0;
  if (strcmp(format, "png") == 0)
    stbi_write_png_to_func(collect, NULL, WIDTH, HEIGHT, CHANNELS, picture, 0);
  else
    stbi_write_jpg_to_func(collect, NULL, WIDTH, HEIGHT, CHANNELS, picture, 85);
  add_to_checksum(encoded, encoded_size);
}

static void decode(void) {
  int width, height, channels;
  uint8_t *pixels = stbi_load_from_memory(encoded, encoded_size, &width, &height, &channels, 4);
  add_to_checksum(pixels, (size_t)width * height * 4);
  stbi_image_free(pixels);
}

static void resize(int width, int height) {
  stbir_resize_uint8(picture[0][0], WIDTH, HEIGHT, 0, resized, width, height, 0, CHANNELS);
  add_to_checksum(resized, (size_t)width * height * CHANNELS);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  const char *task = argv[1];
  paint();
  if (strncmp(task, "read-", 5) == 0)
    encode(task + 5);
  for (int rounds = atoi(argv[2]); rounds > 0; rounds--) {
    if (strncmp(task, "read-", 5) == 0)
      decode();
    else if (strncmp(task, "write-", 6) == 0)
      encode(task + 6);
    else
      resize(rounds % 2 ? 800 : 400, rounds % 2 ? 600 : 300);
  }
  return print_checksum();
}
