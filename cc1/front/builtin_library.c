// The functions of <string.h> and <stdio.h> that can be folded, or replaced by something cheaper.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

static bool find_constant_size(const Expr *size, uint64_t *value) {
  *value = is_integer_constant(size) ? size->constant.bits : 0;
  return is_integer_constant(size);
}

static Expr *from_order(const BuiltinCall *call, int order) {
  return new_integer(call->type, (order > 0) - (order < 0), call->position);
}

static Expr *fold_memcmp(const BuiltinCall *call) {
  Text left, right;
  uint64_t size;
  if (find_constant_size(call->arguments[2], &size) &&
      find_constant_bytes(call->arguments[0], &left) &&
      find_constant_bytes(call->arguments[1], &right) && size <= MIN(left.length, right.length))
    return from_order(call, memcmp(left.bytes, right.bytes, size));
  return call->plain;
}

static Expr *fold_strcmp(const BuiltinCall *call) {
  Text left, right;
  uint64_t limit = UINT32_MAX;
  if ((call->count == 2 || find_constant_size(call->arguments[2], &limit)) &&
      find_constant_string(call->arguments[0], &left) &&
      find_constant_string(call->arguments[1], &right))
    return from_order(call, strncmp(left.bytes, right.bytes, limit));
  return call->plain;
}

// Calls another builtin with the first `count` arguments.
static Expr *redirect(BuiltinCall *call, const char *name, uint32_t count) {
  call->builtin = builtin_named(name);
  call->count = count;
  call->plain = call_library(call->builtin->name, NULL, call->arguments, count, call->position);
  return call->builtin->action == BUILTIN_CALL ? call->plain : make_library_builtin(call);
}

static Expr *fold_strcpy(BuiltinCall *call) {
  Text text;
  if (!find_constant_string(call->arguments[1], &text))
    return call->plain;
  Expr *arguments[] = {call->arguments[0], call->arguments[1],
                       new_integer(SIZE_TYPE, text.length + 1, call->position)};
  call->arguments = arena_copy(&tree_arena, arguments, sizeof arguments);
  return redirect(call, "memcpy", 3);
}

// __NAME_chk(to, from, size, room) needs no check if the room is unknown or plainly enough.
static Expr *fold_checked(BuiltinCall *call) {
  uint64_t size, room;
  if (!find_constant_size(call->arguments[3], &room) ||
      (room != SIZE_MAX && !(find_constant_size(call->arguments[2], &size) && size <= room)))
    return call->plain;
  const char *name = call->builtin->name + strlen("__");
  return redirect(call, text_to_string((Text){name, strlen(name) - strlen("_chk")}), 3);
}

// Moving through one register is safe however the two overlap.
static bool fits_one_register(const Expr *size) {
  return is_integer_constant(size) && size->constant.bits <= 16 &&
         is_power_of_two(size->constant.bits);
}

Expr *make_library_builtin(BuiltinCall *call) {
  Text text;
  switch (call->builtin->action) {
  case BUILTIN_MEMCPY:
  case BUILTIN_MEMSET:
    return new_builtin(call, call->type, true);
  case BUILTIN_MEMMOVE:
    return fits_one_register(call->arguments[2]) ? new_builtin(call, call->type, true)
                                                 : call->plain;
  case BUILTIN_MEMCMP:
    return fold_memcmp(call);
  case BUILTIN_STRLEN:
    return find_constant_string(call->arguments[0], &text)
               ? new_integer(call->type, text.length, call->position)
               : call->plain;
  case BUILTIN_STRCMP:
    return fold_strcmp(call);
  case BUILTIN_STRCPY:
    return fold_strcpy(call);
  case BUILTIN_CHECKED:
    return fold_checked(call);
  default:
    return call->plain;
  }
}

// ---- Printing, where the count is not wanted ----

static bool may_call(const char *name) {
  Name *known = intern_name(text_of(name));
  return find_library_function(known) && !(known->linked && known->linked->is_defined);
}

static Expr *print_with(const char *name, Expr *what, Expr *stream, Expr *call) {
  if (!may_call(name))
    return call;
  return call_library(name, NULL, (Expr *[]){what, stream}, stream ? 2 : 1, call->position);
}

static Expr *print_text(Text text, Expr *stream, Expr *call) {
  Position position = call->position;
  if (text.length == 1)
    return print_with(stream ? "fputc" : "putchar",
                      new_integer(BASIC_TYPE(INT), (uint8_t)text.bytes[0], position), stream, call);
  if (stream && text.length && may_call("fwrite")) {
    Expr *arguments[] = {new_string(text, position), new_integer(SIZE_TYPE, 1, position),
                         new_integer(SIZE_TYPE, text.length, position), stream};
    return call_library("fwrite", NULL, arguments, COUNT_OF(arguments), position);
  }
  if (stream || !text_ends_with(text, TEXT("\n")))
    return call;
  return print_with("puts", new_string((Text){text.bytes, text.length - 1}, position), NULL, call);
}

Expr *simplify_unused_call(Expr *call) {
  Declaration *function =
      call->callee->type->base->is_variadic ? named_function(call->callee) : NULL;
  const Builtin *builtin = function ? builtin_behind(function) : NULL;
  if (!builtin || (builtin->action != BUILTIN_PRINTF && builtin->action != BUILTIN_FPRINTF))
    return call;
  uint32_t first = builtin->action == BUILTIN_FPRINTF, values = call->argument_count - first - 1;
  Text format;
  if (values > 1 || !find_constant_string(call->arguments[first], &format) ||
      (first && !is_pointer(call->arguments[0]->type)))
    return call;
  Expr *stream = first ? convert(call->arguments[0], pointer_to(BASIC_TYPE(VOID))) : NULL;
  if (!values)
    return memchr(format.bytes, '%', format.length) ? call : print_text(format, stream, call);
  Expr *value = call->arguments[first + 1];
  if (is_pointer(value->type) && text_equal(format, stream ? TEXT("%s") : TEXT("%s\n")))
    return print_with(stream ? "fputs" : "puts", convert(value, pointer_to(BASIC_TYPE(VOID))),
                      stream, call);
  if (value->type->kind == TYPE_INT && text_equal(format, TEXT("%c")) &&
      value->kind != EXPR_BUILTIN)
    return print_with(stream ? "fputc" : "putchar", value, stream, call);
  return call;
}
