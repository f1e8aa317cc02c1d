// Spelling a macro as the #define that would make it.
#include "cpp/macro_listing.h"

#include "cpp/definition.h"
#include "cpp/options.h"
#include "cpp/printer.h"

static void put_definition(Buffer *out, uint32_t name, bool with_body) {
  Macro *macro = name_at(name)->macro;
  complete_macro(macro);
  put_string(out, "#define ");
  put_name(out, name);
  if (!with_body)
    return;
  if (macro->is_function_like) {
    put_char(out, '(');
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
      put_string(out, i ? "," : "");
      if (macro->parameters[i] != NAME_VA_ARGS)
        put_text(out, name_spelling(macro->parameters[i]));
    }
    put_string(out, macro->is_variadic ? "...)" : ")");
  }
  put_char(out, ' ');
  for (uint32_t i = 0; i < macro->length; i++) {
    const Token *token = &macro->body[i];
    put_string(out, token->flags & AFTER_SPACE ? " " : "");
    put_string(out, token->flags & STRINGIZED ? "#" : "");
    put_text(out, token_text(token));
    put_string(out, token->flags & PASTED_TO_NEXT ? " ##" : "");
  }
}

void put_all_definitions(Buffer *buffer) {
  for (uint32_t name = 0; name < names.count; name++)
    if (name_at(name)->macro && !name_at(name)->macro->compute) {
      put_definition(buffer, name, true);
      put_char(buffer, '\n');
    }
}

static bool keeps_definitions(void) {
  return options.macro_dump == 'D' || options.macro_dump == 'N';
}

void print_definition(uint32_t name, uint32_t line) {
  if (!keeps_definitions())
    return;
  put_definition(begin_directive_line(line), name, options.macro_dump == 'D');
  end_directive_line();
}

void print_undefinition(uint32_t name, uint32_t line) {
  if (!keeps_definitions())
    return;
  Buffer *out = begin_directive_line(line);
  put_string(out, "#undef ");
  put_text(out, name_spelling(name));
  end_directive_line();
}
