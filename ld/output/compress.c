// --compress-debug-sections. These sections are relocated early, since the file's layout depends on
// how small they get.
#include "ld/output/contents.h"

typedef struct {
  Link *link;
  SortVector order; // Indexes of output sections, the largest first.
} Work;

static void compress_output(void *context, size_t turn) {
  const Work *work = context;
  Link *link = work->link;
  OutputSection *output = link->outputs.items[work->order.items[turn].value];
  Buffer plain = {0}, compressed = {0};
  ProblemVector problems = {0};
  render_section(link, output, 0, output->size, buffer_extend(&plain, output->size), &problems);
  compress_section_quickly(&compressed, buffer_text(&plain), output->alignment,
                           link->options.debug_compression);
  buffer_free(&plain);
  if (compressed.length >= output->size || problems.count) // Writing it will report them.
    return;
  set_contents(output, compressed.bytes, compressed.length);
  output->flags |= SHF_COMPRESSED;
  output->alignment = _Alignof(Elf64_Chdr);
}

void compress_debugging_data(Link *link) {
  if (!link->options.debug_compression || link->options.raw_image)
    return;
  Work work = {link};
  for (uint32_t i = 0; i < link->outputs.count; i++) {
    const OutputSection *output = link->outputs.items[i];
    if (!(output->flags & SHF_ALLOC) && output->type != SHT_NOBITS &&
        string_starts_with(output->name, ".debug"))
      vector_push(&work.order, (SortEntry){~output->size, i});
  }
  sort_vector(&work.order);
  parallel_for(work.order.count, link->object_bytes > 256 * KIB, compress_output, &work);
}
