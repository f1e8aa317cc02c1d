// Unmaps the inputs' pages once they have served.
#include "ld/input/release.h"

#include <sys/mman.h>

enum {
  PAGE_SIZE = 4 * KIB,
  SMALLEST_RELEASED = 48 * KIB,
  BYTES_PER_TURN = 8 * MIB,
  BYTES_WORTH_RELEASING = 4 * MIB,
  BYTES_WORTH_THREADS = 64 * MIB
};

// Unlike munmap, this lets other threads do the same meanwhile.
static void release_pages(const void *bytes, size_t size) {
  uintptr_t start = align_up((uintptr_t)bytes, PAGE_SIZE);
  uintptr_t end = ((uintptr_t)bytes + size) & -(uintptr_t)PAGE_SIZE;
  if (size >= SMALLEST_RELEASED)
    madvise((void *)start, end - start, MADV_DONTNEED);
}

// Some sections' bytes and relocations are copies, which would not come back.
static void release_if_mapped(const InputFile *file, const void *bytes, size_t size) {
  uintptr_t offset = (uintptr_t)bytes - (uintptr_t)file->elf.contents.bytes;
  if (offset < file->elf.contents.length)
    release_pages(bytes, size);
}

void release_section(const Link *link, const InputSection *section) {
  const InputFile *file = section->file;
  if (link->object_bytes < BYTES_WORTH_RELEASING || !file || !file->is_mapped)
    return;
  release_if_mapped(file, section->bytes, file->elf.sections[section->index].sh_size);
  release_if_mapped(file, section->relocations, section->relocation_count * sizeof(ElfRelocation));
}

static void release_stretch(void *stretches, size_t index) {
  Text stretch = ((Text *)stretches)[index];
  release_pages(stretch.bytes, stretch.length);
}

// At exit the kernel would do this on one core, while whoever started the link waits.
void release_inputs(Link *link) {
  if (link->object_bytes < BYTES_WORTH_THREADS || thread_count() < 2)
    return;
  Vector(Text) stretches = {0};
  vector_each (mapping, &link->mappings)
    for (size_t start = 0; start < mapping->length; start += BYTES_PER_TURN)
      vector_push(&stretches,
                  (Text){mapping->bytes + start, MIN(mapping->length - start, BYTES_PER_TURN)});
  parallel_for(stretches.count, true, release_stretch, stretches.items);
}
