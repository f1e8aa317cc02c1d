// Builds and prints the contents of a debugging section.
#include "cc1/debug/section.h"

#include "cc1/x86/print/printer.h"

enum { BYTES_PER_DIRECTIVE = 256 };

Buffer *add_hole(Section *section, unsigned size) {
  static const Text directives[] = {[HOLE_FOR_LABEL] = {"", 0},
                                    [HOLE_FOR_ULEB128] = {"\t.uleb128\t", 10},
                                    [4] = {"\t.long\t", 7},
                                    [8] = {"\t.quad\t", 7}};
  Hole hole = {section->bytes.length, size < 4 ? 0 : size, section->directives.length};
  vector_push(&section->holes, hole);
  put_fixed(section, 0, hole.size);
  put_text(&section->directives, directives[size]);
  return &section->directives;
}

static void print_bytes(const Section *section, size_t from, size_t to, Buffer *out) {
  for (size_t count; from < to; from += count) {
    count = MIN(to - from, BYTES_PER_DIRECTIVE);
    put_text(out, TEXT("\t.ascii\t"));
    put_quoted(out, (Text){section->bytes.bytes + from, count});
    put_char(out, '\n');
  }
}

void print_section(const Section *section, const char *name, Buffer *out) {
  put_format(out, "\t.section\t.%s,\"\",@progbits\n.L%s:\n", name, name);
  size_t done = 0;
  vector_each (hole, &section->holes) {
    size_t end = hole == &vector_last(&section->holes) ? section->directives.length
                                                       : hole[1].directive_start;
    print_bytes(section, done, hole->offset, out);
    put_bytes(out, section->directives.bytes + hole->directive_start, end - hole->directive_start);
    put_char(out, '\n');
    done = hole->offset + hole->size;
  }
  print_bytes(section, done, section->bytes.length, out);
}
