// --compress-debug-sections. These sections are relocated early, since the file's layout depends on
// how small they get.
#include "ld/output/contents.h"

// zstd's frames can be joined, so threads share a large section. A zlib stream is made whole.
enum { ZSTD_PIECE_SIZE = MIB };

typedef struct {
  OutputSection *output;
  uint64_t start, end;
  Text compressed; // Empty if a relocation failed, which writing the section will report.
} Piece;

typedef struct {
  const Link *link;
  Vector(Piece) pieces;
  SortVector order; // Indexes of pieces, the largest first.
  Buffer plain[MOST_THREADS], compressed[MOST_THREADS];
} Work;

// A member is relocated whole, so a piece ends where one starts.
static uint64_t end_of_piece(const OutputSection *output, uint64_t start, Compression format) {
  uint64_t end = start + ZSTD_PIECE_SIZE;
  if (format != COMPRESSION_ZSTD || end >= output->size)
    return output->size;
  if (output->bytes)
    return end;
  uint32_t next = first_member_after(output, end) + 1;
  return next < output->members.count ? output->members.items[next]->offset : output->size;
}

static void cut_into_pieces(Work *work, OutputSection *output) {
  for (uint64_t start = 0, end; start < output->size; start = end) {
    end = end_of_piece(output, start, work->link->options.debug_compression);
    vector_push(&work->order, (SortEntry){~(end - start), work->pieces.count});
    vector_push(&work->pieces, (Piece){output, start, end});
  }
}

static void compress_piece(void *context, size_t turn) {
  Work *work = context;
  Piece *piece = &work->pieces.items[work->order.items[turn].value];
  Buffer *plain = &work->plain[thread_index], *compressed = &work->compressed[thread_index];
  plain->length = compressed->length = 0;
  ProblemVector problems = {0};
  render_section(work->link, piece->output, piece->start, piece->end,
                 buffer_extend(plain, piece->end - piece->start), &problems);
  if (problems.count)
    return;
  Compression format = work->link->options.debug_compression;
  if (!piece->start)
    put_compression_header(compressed, piece->output->size, piece->output->alignment, format);
  compress_quickly(compressed, buffer_text(plain), format);
  piece->compressed = buffer_text(compressed);
  if (compressed->length >= MIB) // Too large to be worth a copy.
    *compressed = (Buffer){0};
  else
    piece->compressed.bytes = arena_copy(&permanent_arena, compressed->bytes, compressed->length);
}

// Given all the pieces of one section.
static void use_if_smaller(const Piece *first, const Piece *end) {
  OutputSection *output = first->output;
  Slices slices = start_slices(output, 0);
  for (const Piece *piece = first; piece < end; piece++) {
    if (!piece->compressed.length)
      return;
    add_finished_slice(&slices, piece->compressed.bytes, piece->compressed.length);
  }
  if (slices.end >= output->size)
    return;
  output->bytes = NULL;
  fill_with_slices(slices);
  output->flags |= SHF_COMPRESSED;
  output->alignment = _Alignof(Elf64_Chdr);
}

void compress_debugging_data(Link *link) {
  if (!link->options.debug_compression || link->options.raw_image)
    return;
  Work work = {link};
  vector_each (output, &link->outputs)
    if (!((*output)->flags & SHF_ALLOC) && (*output)->type != SHT_NOBITS &&
        string_starts_with((*output)->name, ".debug"))
      cut_into_pieces(&work, *output);
  sort_vector(&work.order);
  parallel_for(work.order.count, link->object_bytes > 256 * KIB, compress_piece, &work);
  for (unsigned i = 0; i < MOST_THREADS; i++) {
    buffer_free(&work.plain[i]);
    buffer_free(&work.compressed[i]);
  }
  const Piece *first = work.pieces.items;
  vector_each (piece, &work.pieces) {
    if (piece->end == piece->output->size) {
      use_if_smaller(first, piece + 1);
      first = piece + 1;
    }
  }
}
