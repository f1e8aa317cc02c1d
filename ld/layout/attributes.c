// The type, flags and alignment of an output section, which follow from its members.
#include "ld/layout/layout.h"
#include "ld/sections/garbage.h"

static uint32_t combine_types(uint32_t known, uint32_t added) {
  if (!known || known == added || known == SHT_NOBITS || is_function_array(added))
    return added;
  return added == SHT_NOBITS || is_function_array(known) ? known : SHT_PROGBITS;
}

void absorb_attributes(const Link *link, OutputSection *output, const InputSection *member) {
  // The output has these flags if any member does, and those only if all do.
  enum { OF_ANY = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_TLS | SHF_X86_64_LARGE };
  uint64_t of_any = OF_ANY, of_all = SHF_MERGE | SHF_STRINGS | SHF_LINK_ORDER;
  if (link->options.relocatable) {
    of_any |= SHF_GNU_RETAIN | (link->options.dissolve_groups ? 0 : SHF_GROUP);
    of_all |= SHF_EXCLUDE;
  }
  // Most output sections soon have no entry size, and then the input's header need not be fetched.
  uint64_t entry_size = !output->type || output->entry_size ? input_entry_size(member) : 0;
  if (!output->type) {
    output->flags = member->flags & of_all;
    output->entry_size = entry_size;
    output->first_member = member;
  } else if (output->entry_size != entry_size || ((output->flags ^ member->flags) & SHF_STRINGS)) {
    output->flags &= ~(SHF_MERGE | SHF_STRINGS);
    output->entry_size = 0;
  }
  output->flags = (output->flags & (~of_all | member->flags)) | (member->flags & of_any);
  output->type =
      combine_types(output->type, member->kind == SECTION_FRAMES ? SHT_PROGBITS : member->type);
  output->alignment = MAX(output->alignment, section_alignment(member));
  output->has_contents |= member->size != 0;
}

void settle_attributes(const Link *link, OutputSection *output) {
  const SectionCommand *command = output->command;
  bool has_data = false;
  vector_each (statement, &command->body)
    has_data |= (*statement)->kind == STATEMENT_DATA;
  if (!output->type) // With no members, it is the script that makes room.
    output->flags = SHF_ALLOC | (has_data ? 0 : SHF_WRITE);
  if (!output->type || has_data)
    output->type = combine_types(output->type, has_data ? SHT_PROGBITS : SHT_NOBITS);
  output->has_contents |= has_data || command->moves_dot;

  if (command->forced_type)
    output->type = command->forced_type;
  if (command->is_not_loaded)
    output->type = SHT_NOBITS;
  if (command->is_not_allocated)
    output->flags &= ~SHF_ALLOC;
  if (command->is_read_only)
    output->flags &= ~SHF_WRITE;
  if (link->options.writable_text && (output->flags & SHF_EXECINSTR))
    output->flags |= SHF_WRITE;
  if (is_function_array(output->type))
    output->entry_size = sizeof(uint64_t);
  if ((output->flags & SHF_LINK_ORDER) && described_section(output->first_member))
    output->linked = described_section(output->first_member)->output;
}

static InputSection *make_marker(OutputSection *output, InputSection **marker) {
  if (!*marker) {
    *marker = NEW(InputSection);
    **marker = (InputSection){.output = output, .is_live = true, .name = output->name};
  }
  return *marker;
}

InputSection *section_start(OutputSection *output) {
  return make_marker(output, &output->start);
}

InputSection *section_end(OutputSection *output) {
  return make_marker(output, &output->end);
}
