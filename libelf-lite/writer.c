// Writing ELF headers.
#include "libelf-lite/writer.h"

Elf64_Ehdr elf_new_header(uint16_t type) {
  return (Elf64_Ehdr){
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = type,
      .e_machine = EM_X86_64,
      .e_version = EV_CURRENT,
      .e_ehsize = sizeof(Elf64_Ehdr),
      .e_shentsize = sizeof(Elf64_Shdr),
  };
}

void elf_set_section_table(Elf64_Ehdr *header, Elf64_Shdr *null_section, uint64_t offset,
                           uint32_t count, uint32_t names_index) {
  header->e_shoff = offset;
  header->e_shnum = count < SHN_LORESERVE ? count : 0;
  header->e_shstrndx = names_index < SHN_LORESERVE ? names_index : SHN_XINDEX;
  *null_section = (Elf64_Shdr){
      .sh_size = count < SHN_LORESERVE ? 0 : count,
      .sh_link = names_index < SHN_LORESERVE ? 0 : names_index,
  };
}
