// Runs a script in Duktape: javascript FILE ROUNDS. The script sees ROUNDS as `rounds`.
#include "duktape.h"
#include "workload.h"

static duk_ret_t print(duk_context *context) {
  duk_push_string(context, " ");
  duk_insert(context, 0);
  duk_join(context, duk_get_top(context) - 1);
  puts(duk_safe_to_string(context, -1));
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  size_t size;
  const char *script = (const char *)read_whole_file(argv[1], &size);
  duk_context *context = duk_create_heap_default();
  duk_push_c_function(context, print, DUK_VARARGS);
  duk_put_global_string(context, "print");
  duk_push_int(context, atoi(argv[2]));
  duk_put_global_string(context, "rounds");
  int failed = duk_peval_string(context, script);
  if (failed)
    fprintf(stderr, "%s\n", duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
