// Writes objects and strings.
#include "cc1/x86/print/printer.h"

enum { BYTES_PER_LINE = 64, SHORTEST_ZERO_RUN = 16 };

static const char *const data_directives[] = {
    [1] = "\t.byte\t", [2] = "\t.value\t", [4] = "\t.long\t", [8] = "\t.quad\t"};

// Debugging sections mix letters and numbers at random, so each byte's spelling is looked up.
typedef struct {
  char bytes[4];
  uint32_t length;
} Spelling;

static Spelling spellings[256];

__attribute__((constructor)) static void spell_bytes(void) {
  for (unsigned byte = 0; byte < COUNT_OF(spellings); byte++)
    spellings[byte] = byte >= ' ' && byte <= '~'
                          ? (Spelling){{(char)byte}, 1}
                          : (Spelling){{'\\', (char)('0' + (byte >> 6)),
                                        (char)('0' + (byte >> 3 & 7)), (char)('0' + (byte & 7))},
                                       4};
  for (const char *pair = "\"\"\\\\\nn\tt"; *pair; pair += 2)
    spellings[(uint8_t)pair[0]] = (Spelling){{'\\', pair[1]}, 2};
}

void put_quoted(Buffer *out, Text bytes) {
  char *to = WRITE(buffer_reserve(out, 4 * bytes.length + 4), "\"");
  for (size_t i = 0; i < bytes.length; i++) {
    Spelling spelling = spellings[(uint8_t)bytes.bytes[i]];
    memcpy(to, spelling.bytes, sizeof spelling.bytes);
    to += spelling.length;
  }
  buffer_commit(out, WRITE(to, "\""));
}

static void put_zeros(Buffer *out, uint64_t count) {
  if (!count)
    return;
  put_string(out, "\t.zero\t");
  put_unsigned(out, count);
  put_char(out, '\n');
}

static uint64_t count_zeros(const uint8_t *bytes, uint64_t length) {
  uint64_t count = 0;
  while (count + 8 <= length && !load64(bytes + count))
    count += 8;
  while (count < length && !bytes[count])
    count++;
  return count;
}

static void put_characters(Buffer *out, const uint8_t *bytes, uint64_t length) {
  bool is_terminated = !bytes[length - 1];
  put_string(out, is_terminated ? "\t.string\t" : "\t.ascii\t");
  put_quoted(out, (Text){(const char *)bytes, length - is_terminated});
  put_char(out, '\n');
}

static void put_numbers(Buffer *out, const uint8_t *bytes, uint64_t length, unsigned size) {
  char *to =
      stpcpy(buffer_reserve(out, LONGEST_NUMBER * (length / size + 1)), data_directives[size]);
  for (const uint8_t *number = bytes; number < bytes + length; number += size) {
    int64_t value = size == 2   ? (int16_t)load16(number)
                    : size == 4 ? (int32_t)load32(number)
                                : (int64_t)load64(number);
    to = WRITE(write_signed(to, value), ", ");
  }
  buffer_commit(out, WRITE(to - 2, "\n"));
}

void put_data(Buffer *out, const uint8_t *bytes, uint64_t length, unsigned element_size) {
  for (uint64_t done = 0, count; done < length; done += count) {
    unsigned size = length - done < element_size ? 1 : MAX(element_size, 1);
    count = count_zeros(bytes + done, length - done) & -(uint64_t)size;
    if (count >= SHORTEST_ZERO_RUN) {
      put_zeros(out, count);
      continue;
    }
    count = MIN(length - done, BYTES_PER_LINE) & -(uint64_t)size;
    if (size == 1)
      put_characters(out, bytes + done, count);
    else
      put_numbers(out, bytes + done, count, size);
  }
}

static void put_stretch(Buffer *out, const InitialData *data, uint64_t from, uint64_t to) {
  uint64_t end_of_bytes = MAX(from, MIN(to, data->length));
  if (end_of_bytes > from)
    put_data(out, data->bytes + from, end_of_bytes - from, data->element_size);
  put_zeros(out, to - end_of_bytes);
}

static void put_address(Buffer *out, const DataAddress *address) {
  size_t room = LONGEST_INSTRUCTION + address->target->name.length +
                (address->subtracted ? address->subtracted->name.length : 0);
  char *to = write_global(stpcpy(buffer_reserve(out, room), data_directives[address->size]),
                          address->target, address->addend);
  if (address->subtracted)
    to = write_global(WRITE(to, "-"), address->subtracted, 0);
  buffer_commit(out, WRITE(to, "\n"));
}

static bool is_all_zeros(const InitialData *data) {
  return !data->address_count && count_zeros(data->bytes, data->length) == data->length;
}

static void put_object_section(Buffer *out, const Global *global) {
  const InitialData *data = &global->data;
  bool is_separate = code_options.data_sections && global->kind == GLOBAL_OBJECT;
  bool is_relocated = data->address_count && code_options.pic;
  if (global->kind == GLOBAL_STRING && code_options.level && !global->align_log2 &&
      strnlen((const char *)data->bytes, data->length) + 1 == data->length)
    put_string(out, "\t.section\t.rodata.str1.1,\"aMS\",@progbits,1\n");
  else if (global->is_thread_local)
    put_section(out, global, is_all_zeros(data) ? ".tbss" : ".tdata", "awT", is_separate);
  else if (may_be_far(global) && global->is_read_only && !is_relocated)
    put_section(out, global, ".lrodata", "al", is_separate);
  else if (may_be_far(global))
    put_section(out, global, is_all_zeros(data) ? ".lbss" : ".ldata", "awl", is_separate);
  else if (global->is_read_only)
    put_section(out, global, is_relocated ? ".data.rel.ro" : ".rodata", is_relocated ? "aw" : "a",
                is_separate);
  else
    put_section(out, global, code_options.zeros_in_bss && is_all_zeros(data) ? ".bss" : ".data",
                "aw", is_separate);
}

static void print_common(const Global *global, Buffer *out) {
  print_declaration(global, out);
  put_format(out, "\t.%scomm\t%.*s,%zu,%zu\n", may_be_far(global) ? "large" : "",
             TEXT_ARGUMENTS(global->name), global->size, (size_t)1 << global->align_log2);
}

void print_object(const Global *global, Buffer *out) {
  if (global->binding == BINDING_COMMON) {
    print_common(global, out);
    return;
  }
  put_object_section(out, global);
  put_alignment(out, global->align_log2);
  put_symbol_start(out, global);
  const InitialData *data = &global->data;
  uint64_t done = 0;
  for (uint32_t i = 0; i < data->address_count; i++) {
    put_stretch(out, data, done, data->addresses[i].offset);
    put_address(out, &data->addresses[i]);
    done = data->addresses[i].offset + data->addresses[i].size;
  }
  if (is_all_zeros(data))
    put_zeros(out, global->size);
  else
    put_stretch(out, data, done, global->size);
}
