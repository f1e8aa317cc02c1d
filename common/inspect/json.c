// Writing JSON Lines.
#include "common/inspect/json.h"

#include "common/inspect/demangle.h"
#include "common/inspect/unicode.h"

static void put_key(Buffer *out, const char *key) {
  put_string(out, ",\"");
  put_string(out, key);
  put_string(out, "\":");
}

void json_begin(Buffer *out, const char *kind, const Object *object) {
  put_string(out, "{\"kind\":\"");
  put_string(out, kind);
  put_char(out, '"');
  if (object)
    json_string(out, "file", object->name);
  if (object && object->archive_path)
    json_string(out, "archive", object->archive_path);
}

void json_end(Buffer *out) {
  put_string(out, "}\n");
}

void json_text(Buffer *out, const char *key, Text value) {
  put_key(out, key);
  put_char(out, '"');
  while (value.length) {
    uint8_t byte = value.bytes[0];
    uint32_t code;
    size_t length = byte < 0x80 ? 1 : decode_character(value, &code);
    if (byte < ' ' || !length) {
      put_string(out, "\\u");
      put_hex(out, byte, 4);
    } else {
      if (byte == '"' || byte == '\\')
        put_char(out, '\\');
      put_bytes(out, value.bytes, length);
    }
    value = text_after(value, MAX(length, 1));
  }
  put_char(out, '"');
}

void json_string(Buffer *out, const char *key, const char *value) {
  if (value) {
    json_text(out, key, text_of(value));
  } else {
    put_key(out, key);
    put_string(out, "null");
  }
}

void json_symbol_name(Buffer *out, const char *key, const char *name) {
  static _Thread_local Buffer plain;
  plain.length = 0;
  put_symbol_name(&plain, name);
  json_text(out, key, buffer_text(&plain));
}

void json_number(Buffer *out, const char *key, int64_t value) {
  put_key(out, key);
  put_signed(out, value);
}

void json_bytes(Buffer *out, const char *key, Text bytes) {
  put_key(out, key);
  put_char(out, '"');
  for (size_t i = 0; i < bytes.length; i++)
    put_hex(out, (uint8_t)bytes.bytes[i], 2);
  put_char(out, '"');
}

void json_boolean(Buffer *out, const char *key, bool value) {
  put_key(out, key);
  put_string(out, value ? "true" : "false");
}

void json_address(Buffer *out, const char *key, uint64_t value) {
  put_key(out, key);
  put_string(out, "\"0x");
  put_hex(out, value, 1);
  put_char(out, '"');
}

void json_symbol_members(Buffer *out, const Object *object, const Symbol *symbol) {
  static const char *const bindings[16] = {[STB_LOCAL] = "local",
                                           [STB_GLOBAL] = "global",
                                           [STB_WEAK] = "weak",
                                           [STB_GNU_UNIQUE] = "unique"};
  static const char *const types[16] = {
      [STT_NOTYPE] = "none",     [STT_OBJECT] = "object",  [STT_FUNC] = "function",
      [STT_SECTION] = "section", [STT_FILE] = "file",      [STT_COMMON] = "common",
      [STT_TLS] = "tls",         [STT_GNU_IFUNC] = "ifunc"};
  static const char *const visibilities[] = {[STV_DEFAULT] = "default",
                                             [STV_INTERNAL] = "internal",
                                             [STV_HIDDEN] = "hidden",
                                             [STV_PROTECTED] = "protected"};
  json_symbol_name(out, "name", symbol->name);
  json_text(out, "letter", (Text){&(char){symbol_letter(symbol)}, 1});
  json_address(out, "address", symbol_is_common(symbol) ? 0 : symbol->value);
  json_number(out, "size", symbol->size);
  json_string(out, "section", symbol->section->name);
  json_string(out, "type", types[symbol->type]);
  json_string(out, "binding", bindings[symbol->binding]);
  json_string(out, "visibility", visibilities[ELF64_ST_VISIBILITY(symbol->other)]);
  json_boolean(out, "dynamic", symbol->is_dynamic);
  SymbolVersion version = symbol_version(object, symbol, false);
  if (version.name && version.name[0]) {
    json_string(out, "version", version.name);
    json_boolean(out, "default_version", !version.is_hidden);
  }
}
