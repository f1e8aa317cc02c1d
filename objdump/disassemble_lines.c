// Lists one stretch of a section, from a label to the next: a line for each instruction.
#include "objdump/disassemble_lines.h"

#include "common/inspect/batches.h"
#include "objdump/disassemble_colors.h"
#include "objdump/disassemble_jumps.h"
#include "objdump/names.h"

enum {
  CODE_BYTES_PER_LINE = 7,
  DATA_BYTES_PER_LINE = 16,
  SKIPPED_ZEROS = 8,      // At least this many become "...",
  SKIPPED_LAST_ZEROS = 2, // and at most this many before the next label.
  LARGE_OUTPUT = 120 * KIB,
};

typedef struct {
  const Code *code;
  Buffer *out;
  Stretch stretch;
  unsigned bytes_per_line;
  uint32_t next_relocation;
  Jumps jumps;
} Lister;

// As in "0000000000001139 <main+0x4>", for a heading or for --prefix-addresses.
static void put_named_address(Buffer *out, const Code *code, const Label *label, uint64_t address,
                              bool has_name) {
  if (!code->options->hides_addresses) {
    put_string(out, has_name ? "" : "0x");
    put_hex(out, address, address_digits(code->labels));
    put_string(out, has_name ? " " : "");
  }
  if (has_name)
    put_label(out, label, &code->section, address);
  if (code->options->shows_file_offsets)
    put_file_offset(out, &code->section, address);
}

static inline void put_address_column(const Lister *lister, uint64_t address) {
  const Code *code = lister->code;
  char *to = buffer_reserve(lister->out, 2 * LONGEST_NUMBER);
  if (!code->options->hides_addresses) {
    unsigned digits = floor_log2(address | 1) / 4 + 1;
    memset(to, ' ', 16);
    to = write_hex_loosely(to + code->address_width - MIN(digits, code->address_width), address);
    *to++ = ':';
  }
  *to++ = '\t';
  buffer_commit(lister->out, to);
}

static inline __attribute__((always_inline)) void start_line(Lister *lister, uint64_t offset) {
  const Code *code = lister->code;
  uint64_t address = code->section.address + offset;
  if (UNLIKELY(code->options->prefixes_addresses) && !code->options->hides_addresses) {
    put_named_address(lister->out, code, lister->stretch.label, address, code->labels->all.count);
    put_char(lister->out, ' ');
  } else {
    put_address_column(lister, address);
  }
  if (UNLIKELY(lister->jumps.levels.count))
    put_jump_lines(lister->out, &lister->jumps, address, code->options->jump_colors);
}

#define FOUR_BYTES(high, a, b, c, d) high a " " high b " " high c " " high d " "
#define SIXTEEN_BYTES(high)            \
  FOUR_BYTES(high, "0", "1", "2", "3") \
  FOUR_BYTES(high, "4", "5", "6", "7") \
  FOUR_BYTES(high, "8", "9", "a", "b") FOUR_BYTES(high, "c", "d", "e", "f")

// Writes two digits and a space, and scribbles on the next byte.
static inline void write_hex_byte(char *to, uint8_t byte) {
  // clang-format off
  static const char texts[] =
      SIXTEEN_BYTES("0") SIXTEEN_BYTES("1") SIXTEEN_BYTES("2") SIXTEEN_BYTES("3")
      SIXTEEN_BYTES("4") SIXTEEN_BYTES("5") SIXTEEN_BYTES("6") SIXTEEN_BYTES("7")
      SIXTEEN_BYTES("8") SIXTEEN_BYTES("9") SIXTEEN_BYTES("a") SIXTEEN_BYTES("b")
      SIXTEEN_BYTES("c") SIXTEEN_BYTES("d") SIXTEEN_BYTES("e") SIXTEEN_BYTES("f");
  // clang-format on
  memcpy(to, texts + 3 * byte, 4);
}

// Pads them to `width` bytes. Each that lies past the stretch's end gets only its space.
static inline void put_hex_bytes(const Lister *lister, uint64_t offset, unsigned count,
                                 unsigned width) {
  unsigned inside = MIN(count, lister->stretch.stop - MIN(offset, lister->stretch.stop));
  char *to = buffer_reserve(lister->out, 3 * MAX(count, width) + 32);
  for (unsigned i = 0; i < inside; i++, to += 3)
    write_hex_byte(to, lister->code->section.bytes.bytes[offset + i]);
  size_t spaces = count - inside + 3 * (width - MIN(count, width));
  buffer_commit(lister->out, (char *)memset(to, ' ', spaces) + spaces);
}

// The usual column. Writing it all and blanking the excess beats a loop of unforeseeable length.
static inline void put_code_bytes(const Lister *lister, const uint8_t *bytes, unsigned count) {
  char *to = buffer_reserve(lister->out, 64);
#pragma GCC unroll 7
  for (unsigned i = 0; i < CODE_BYTES_PER_LINE; i++)
    write_hex_byte(to + 3 * i, bytes[i]);
  memset(to + 3 * count, ' ', 24);
  buffer_commit(lister->out, to + 3 * CODE_BYTES_PER_LINE);
}

static void put_relocation(const Lister *lister, const SortEntry *entry) {
  const DisassemblyOptions *options = lister->code->options;
  const ElfRelocation *relocation = (const ElfRelocation *)(uintptr_t)entry->value;
  Buffer *out = lister->out;
  put_string(out, options->is_wide ? "\t" : "\t\t\t");
  if (!options->hides_addresses) {
    put_hex(out, entry->key + options->address_shift, 1);
    put_string(out, ": ");
  }
  put_string(out, relocation_type_name(relocation));
  put_char(out, '\t');
  put_relocation_target(out, lister->code->labels->dump, relocation,
                        options->shows_dynamic_relocations, 1);
  put_char(out, '\n');
}

// Returns whether there were any before `offset`.
static inline bool put_relocations(Lister *lister, uint64_t offset) {
  const Code *code = lister->code;
  uint64_t address = code->section.address - code->options->address_shift + offset;
  uint32_t first = lister->next_relocation;
  while (lister->next_relocation < code->relocation_count &&
         code->relocations[lister->next_relocation].key < address)
    put_relocation(lister, &code->relocations[lister->next_relocation++]);
  return lister->next_relocation != first;
}

static inline void finish_line(Lister *lister, uint64_t end) {
  bool is_wide = lister->code->options->is_wide;
  if (!is_wide)
    put_char(lister->out, '\n');
  bool has_relocations = lister->code->relocation_count && put_relocations(lister, end);
  if (!has_relocations && is_wide)
    put_char(lister->out, '\n');
}

// Returns how many bytes it skipped.
static inline uint64_t skip_zeros(Lister *lister, uint64_t offset) {
  const char *bytes = lister->code->section.bytes.bytes;
  const DisassemblyOptions *options = lister->code->options;
  if (LIKELY(bytes[offset]) || options->shows_zeros)
    return 0;
  uint64_t end = lister->code->section.is_all_zeros ? lister->stretch.stop : offset;
  while (end < lister->stretch.stop && !bytes[end])
    end++;
  uint64_t count = end - offset;
  if (count < SKIPPED_ZEROS && (end < lister->stretch.stop || count > SKIPPED_LAST_ZEROS))
    return 0;
  // The last few may start an instruction.
  count = end == lister->stretch.stop ? count : count & ~3ull;
  if (!options->instead_of_text) {
    put_string(lister->out, "\t...");
    if (options->shows_file_offsets && offset + count < lister->stretch.stop)
      put_format(lister->out, " (skipping %lu zeroes, resuming at file offset: 0x%lx)", count,
                 lister->code->section.file_offset + offset + count);
    put_char(lister->out, '\n');
    put_relocations(lister, offset + count);
  }
  return count;
}

static uint64_t list_data(Lister *lister, uint64_t offset) {
  unsigned count = MIN(lister->bytes_per_line, lister->stretch.stop - offset);
  start_line(lister, offset);
  if (!lister->code->options->hides_bytes) {
    put_hex_bytes(lister, offset, count, lister->bytes_per_line);
    put_string(lister->out, "    ");
  }
  for (unsigned i = 0; i < count; i++) {
    char byte = lister->code->section.bytes.bytes[offset + i];
    put_char(lister->out, byte >= ' ' && byte < 0x7f ? byte : '.');
  }
  finish_line(lister, offset + count);
  return count;
}

static inline void put_instruction_text(const Lister *lister, Buffer *out, const Decoded *decoded,
                                        uint64_t address) {
  const Code *code = lister->code;
  size_t start = out->length;
  Reference reference;
  buffer_commit(out, print_instruction(buffer_reserve(out, LONGEST_INSTRUCTION_TEXT), decoded,
                                       code->options->dialect, address, &reference));
  size_t reference_start = out->length;
  if (reference.is_present)
    put_reference(out, code->labels, &code->section, reference.address);
  size_t note_start = out->length;
  if (UNLIKELY(code->options->shows_file_offsets) && reference.is_present)
    put_file_offset(out, &code->section, reference.address);
  if (UNLIKELY(code->options->colors))
    add_colors(out, start, reference_start, note_start, code->options->colors);
}

// Returns whether the hook stands in for the usual line.
static bool call_hooks(const Lister *lister, const Decoded *decoded, uint64_t offset) {
  const Code *code = lister->code;
  const DisassemblyOptions *options = code->options;
  const Dump *dump = code->labels->dump;
  ListedInstruction instruction = {
      .section = dump ? object_section(dump->object, code->section.index) : NULL,
      .address = code->section.address + offset,
      .bytes = {code->section.bytes.bytes + offset, decoded->length},
      .label = lister->stretch.label ? lister->stretch.label->name.bytes : NULL};
  if (!options->instead_of_text) {
    options->before_line(dump, lister->out, &instruction);
    return false;
  }
  Buffer text = {0};
  put_instruction_text(lister, &text, decoded, instruction.address);
  instruction.text = buffer_text(&text);
  options->instead_of_text(dump, lister->out, &instruction);
  buffer_free(&text);
  return true;
}

static inline uint64_t list_instruction(Lister *lister, uint64_t offset) {
  const DisassemblyOptions *options = lister->code->options;
  Decoded decoded;
  uint8_t spare[DECODE_WINDOW];
  decode_at(lister->code, offset, lister->stretch.stop, &decoded, spare);
  if (UNLIKELY(options->before_line || options->instead_of_text) &&
      call_hooks(lister, &decoded, offset))
    return decoded.length;
  unsigned length = decoded.length, width = lister->bytes_per_line;
  bool is_one_line = options->is_wide || options->hides_bytes || options->prefixes_addresses;
  unsigned shown = is_one_line ? length : MIN(length, width);
  start_line(lister, offset);
  if (!options->hides_bytes) {
    if (LIKELY(width == CODE_BYTES_PER_LINE && shown <= width &&
               offset + shown <= lister->stretch.stop))
      put_code_bytes(lister, decoded.bytes, shown);
    else
      put_hex_bytes(lister, offset, shown, width);
    put_char(lister->out, '\t');
  }
  put_instruction_text(lister, lister->out, &decoded, lister->code->section.address + offset);
  for (; shown < length; shown += width) {
    put_char(lister->out, '\n');
    start_line(lister, offset + shown);
    put_hex_bytes(lister, offset + shown, MIN(width, length - shown), 0);
  }
  finish_line(lister, offset + length);
  return length;
}

static void put_heading(const Code *code, Stretch stretch, Buffer *out) {
  uint64_t address = code->section.address + stretch.start;
  put_char(out, '\n');
  put_named_address(out, code, stretch.label, address, true);
  put_string(out, ":\n");
  if (!code->options->shows_all_labels || !stretch.label)
    return;
  LabelList list = labels_of(code->labels, code->section.index);
  for (uint32_t i = find_in_list(list, address) + 1;
       i < list.count && list.items[i]->address == address; i++) {
    put_named_address(out, code, list.items[i], address, true);
    put_string(out, ":\n");
  }
}

void list_stretch(const Code *code, Stretch stretch, Buffer *out) {
  const DisassemblyOptions *options = code->options;
  uint64_t address = code->section.address + stretch.start;
  bool is_data = !options->takes_all_sections && stretch.label &&
                 stretch.label->address <= address &&
                 (stretch.label->type == STT_OBJECT || stretch.label->type == STT_COMMON);
  unsigned usual_width = is_data ? DATA_BYTES_PER_LINE : CODE_BYTES_PER_LINE;
  Lister lister = {code, out, stretch, .bytes_per_line = options->bytes_per_line ?: usual_width};
  if (is_data && options->instead_of_text)
    return;
  address -= options->address_shift;
  if (code->relocation_count && address)
    lister.next_relocation =
        count_keys_up_to(code->relocations, code->relocation_count, address - 1);
  if (!options->instead_of_text && !options->prefixes_addresses)
    put_heading(code, stretch, out);
  if (options->visualizes_jumps && !is_data && !code->section.is_all_zeros)
    find_jumps(&lister.jumps, code, stretch);
  for (uint64_t offset = stretch.start; offset < stretch.stop;) {
    uint64_t skipped = skip_zeros(&lister, offset);
    if (UNLIKELY(skipped))
      offset += skipped;
    else
      offset += UNLIKELY(is_data) ? list_data(&lister, offset) : list_instruction(&lister, offset);
    if (UNLIKELY(out->length >= LARGE_OUTPUT))
      flush_batch(out);
  }
  free_jumps(&lister.jumps);
}
