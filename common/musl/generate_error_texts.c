// Prints glibc's text for each error number, as the rows of a table.
#include <errno.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  for (int number = 0; number <= EHWPOISON; number++)
    printf("\"%s\",\n", strerror(number));
  return 0;
}
