// Writes the entries of functions, their scopes, and variables.
//
// A function that was inlined anywhere has an abstract entry with its name, type and parameters,
// and every copy of its code refers to that. Local variables are described afresh in each copy: if
// they were abstract too, those of a block that left no code would show in the block around it.
#include "cc1/debug/writer.h"

static bool describes_variables(void) {
  return code_options.debug_level >= 2;
}

static void add_declared_type(Writer *writer, Type *type) {
  if (describes_variables())
    add_type(writer, type_id(writer, type));
}

// ---- Variables ----

static void describe_variable(Writer *writer, const SourceVariable *variable) {
  add_own_name(writer, variable->name);
  add_flag(writer, DW_AT_artificial, variable->length);
  add_position(writer, variable->position);
}

static void write_variable(Writer *writer, const VariableRecord *variable) {
  const SourceVariable *source = variable->source;
  uint32_t entry =
      start_entry(writer, source->is_parameter ? DW_TAG_formal_parameter : DW_TAG_variable, false);
  if (source->abstract_entry)
    add_reference(writer, DW_AT_abstract_origin, source->abstract_entry);
  else
    describe_variable(writer, source);
  if (!source->abstract_entry || source->type->is_variably_modified)
    add_declared_type(writer, source->type);
  add_location(writer, variable);
  end_entry(writer);
  if (source->length)
    vector_push(&writer->lengths, (LengthEntry){source->length, entry});
}

static void describe_symbol(Writer *writer, const Declaration *declaration, const Global *global) {
  add_flag(writer, DW_AT_external, declaration->linkage == LINKAGE_EXTERNAL);
  add_own_name(writer, declaration->name);
  if (!text_equal(global->name, declaration->name->text))
    add_string(writer, DW_AT_linkage_name, global->name);
  add_position(writer, declaration->position);
}

// One that another file defines is declared, as that file may have no debugging information.
void write_global_variable(Writer *writer, const Global *global) {
  const Declaration *declaration = global->declaration;
  if (global->kind != GLOBAL_OBJECT || !declaration || !declaration->linkage)
    return;
  bool is_defined = global->is_defined && !global->is_weak_reference;
  if (describes_variables() ? !is_defined && !global->is_referenced
                            : !is_defined || declaration->linkage != LINKAGE_EXTERNAL)
    return;
  start_entry(writer, DW_TAG_variable, false);
  describe_symbol(writer, declaration, global);
  add_declared_type(writer, declaration->type);
  if (is_defined)
    add_symbol_location(writer, global);
  add_flag(writer, DW_AT_declaration, !is_defined);
  end_entry(writer);
}

// ---- Scopes ----

static bool has_children(const ScopeRecord *scope) {
  return scope->first_variable || scope->first_child;
}

static void write_children(Writer *writer, const ScopeRecord *scope, const Type *function);

static void write_scope(Writer *writer, const ScopeRecord *scope) {
  start_entry(writer, scope->inlined ? DW_TAG_inlined_subroutine : DW_TAG_lexical_block,
              has_children(scope));
  if (scope->inlined) {
    add_reference(writer, DW_AT_abstract_origin, scope->inlined->abstract_entry);
    add_call_position(writer, scope->call_position);
  }
  add_code_ranges(writer, scope);
  end_entry(writer);
  if (has_children(scope))
    write_children(writer, scope, NULL);
}

// `function` is the type of the function whose own scope this is.
static void write_children(Writer *writer, const ScopeRecord *scope, const Type *function) {
  for (const VariableRecord *variable = scope->first_variable; variable; variable = variable->next)
    write_variable(writer, variable);
  if (function)
    write_parameter_end(writer, function);
  for (const ScopeRecord *child = scope->first_child; child; child = child->next)
    write_scope(writer, child);
  end_children(writer);
}

// ---- Functions ----

static void describe_function(Writer *writer, const SourceFunction *function) {
  describe_symbol(writer, function->declaration, function->global);
  add_flag(writer, DW_AT_prototyped, function->type->has_prototype && describes_variables());
  add_declared_type(writer, function->type->base);
  add_flag(writer, DW_AT_noreturn, function->global->is_noreturn && is_dwarf_5());
}

void write_abstract_function(Writer *writer, SourceFunction *function) {
  bool has_parameters = function->parameters.count && describes_variables();
  function->abstract_entry = start_entry(writer, DW_TAG_subprogram, has_parameters);
  describe_function(writer, function);
  add_number(writer, DW_AT_inline,
             function->declaration->is_inline ? DW_INL_declared_inlined : DW_INL_inlined);
  add_flag(writer, DW_AT_artificial, has_attribute(function->declaration, ATTRIBUTE_ARTIFICIAL));
  end_entry(writer);
  if (!has_parameters)
    return;
  vector_each (parameter, &function->parameters) {
    (*parameter)->abstract_entry = start_entry(writer, DW_TAG_formal_parameter, false);
    describe_variable(writer, *parameter);
    add_declared_type(writer, (*parameter)->type);
    end_entry(writer);
  }
  end_children(writer);
}

void write_function(Writer *writer, SourceFunction *function) {
  static const char frame_base[] = {(char)DW_OP_call_frame_cfa};
  const ScopeRecord *scope = &function->record->scope;
  writer->function = function->record;
  writer->lengths.count = 0;
  bool is_parent = has_children(scope) || function->type->is_variadic;
  start_entry(writer, DW_TAG_subprogram, is_parent);
  if (function->abstract_entry)
    add_reference(writer, DW_AT_abstract_origin, function->abstract_entry);
  else
    describe_function(writer, function);
  add_code_ranges(writer, scope);
  add_expression(writer, DW_AT_frame_base, (Expression){.bytes = {frame_base, sizeof frame_base}});
  end_entry(writer);
  if (is_parent)
    write_children(writer, scope, function->type);
}
