// The table of names.
#include "cpp/names.h"

NameTable name_table;
NameVector names;

uint32_t name_number(const char *spelling) {
  return intern_name(text_of(spelling));
}

void start_names(void) {
  enum { USUAL_NAME_COUNT = 4000 };
  name_table_reserve(&name_table, USUAL_NAME_COUNT);
  vector_reserve(&names, USUAL_NAME_COUNT);
  name_number("");
  name_number("defined");
  name_number("__VA_ARGS__");
  name_number("__VA_OPT__");
  name_at(NAME_VA_ARGS)->needs_check = name_at(NAME_VA_OPT)->needs_check = true;
}
