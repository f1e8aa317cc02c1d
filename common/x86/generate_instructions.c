// Turns the .table files named on the command line into the arrays that instructions.h declares.
// They refer to each other by index, so the programs that hold them have nothing to relocate.
#include "common/base/message.h"
#include "common/base/output.h"
#include "common/x86/generator/table.h"

static NameTable names;
static IndexVector name_offsets;
static unsigned names_size;

unsigned name_offset(const char *name) {
  uint32_t number = name_table_intern(&names, text_of(name));
  if (number == name_offsets.count) {
    vector_push(&name_offsets, names_size);
    names_size += strlen(name) + 1;
  }
  if (names_size > UINT16_MAX)
    fatal("the names no longer fit 16-bit offsets");
  return name_offsets.items[number];
}

static void print_names(Buffer *out) {
  put_string(out, "const char instruction_names[] =\n");
  vector_each (name, &names.names)
    put_format(out, "\"%s\\0\"\n", name->bytes);
  // The printer copies names in fixed-size pieces, which may pass the end of the last.
  put_format(out, "\"%32s\";\n", "");
}

static bool has_vex_twin(const Table *table, const TableForm *evex) {
  vector_each (other, &table->forms)
    if (other->form.encoding == ENCODING_VEX && other->form.opcode == evex->form.opcode &&
        other->form.length == evex->form.length && !(other->form.flags & FORM_EXPLICIT_VEX) &&
        other->operands[0].accepts == evex->operands[0].accepts &&
        other->form.operand_count == evex->form.operand_count &&
        string_equal(other->name, evex->name))
      return true;
  return false;
}

// Operand types are numbered by their text, so that equal ones are stored once.
static unsigned operand_type_index(NameTable *types, const OperandType *type) {
  const char *source = format_string("{%#x, %u, %u, %d, %u, %u}", type->accepts, type->slot,
                                     type->class, type->tells_size, type->number, type->size);
  return name_table_intern(types, text_of(source));
}

static void print_form(Buffer *out, const TableForm *source, NameTable *types) {
  const Form *form = &source->form;
  unsigned name = name_offset(source->name);
  put_format(out, "{%#x, %u, %u, {", form->flags, name, name_offset(source->att_name));
  for (unsigned i = 0; i < MOST_OPERANDS; i++)
    put_format(out, "%u, ", operand_type_index(types, &source->operands[i]));
  put_format(out, "}, %u, %u, %#x, %#x, %#x, ", form->operand_count, form->map, form->opcode,
             form->modrm, form->last_byte);
  put_format(out, "%u, %u, %u, %u, %u, %d, %u, ", form->encoding, form->prefix, form->modrm_use,
             form->length, form->sizing, form->w, form->address_size);
  put_format(out, "%u, %u, %u, %u, \"%s\"}, // %s\n", form->size, form->broadcast, form->scale_log2,
             form->tail_size, form->suffix, source->name);
}

static void print_forms(Buffer *out, Table *table) {
  NameTable types = {0};
  put_format(out, "const unsigned form_count = %u;\nconst Form forms[] = {\n", table->forms.count);
  vector_each (source, &table->forms) {
    if (source->form.encoding == ENCODING_EVEX && has_vex_twin(table, source))
      source->form.flags |= FORM_HAS_VEX_TWIN;
    print_form(out, source, &types);
  }
  put_string(out, "};\nconst OperandType operand_types[] = {\n");
  vector_each (type, &types.names)
    put_format(out, "%s,\n", type->bytes);
  put_string(out, "};\n");
}

int main(int argc, char **argv) {
  program_name = "generate_instructions";
  Table table = {0};
  for (int i = 1; i < argc; i++)
    read_table_file(&table, argv[i]);

  Output output = output_open("-", OUTPUT_DATA);
  print_forms(&output.buffer, &table);
  print_name_indexes(&output.buffer, &table);
  print_decode_index(&output.buffer, &table);
  print_names(&output.buffer);
  output_close(&output);
  return 0;
}
