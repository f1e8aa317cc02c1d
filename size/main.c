// size shows how much room the code and data of each file take.
#include "common/inspect/files.h"
#include "size/breakdown.h"
#include "size/options.h"
#include "size/section_table.h"
#include "size/sums.h"

static int status;

static bool measure(const char *path, void (*visit_object)(Object *)) {
  enum { STATUS_UNREADABLE = 1, STATUS_NOT_RECOGNIZED = 3 };
  MemberUse use = options.symbols || options.difference || options.common ? READS_CONTENTS
                                                                          : READS_SECTION_TABLE;
  InputOutcome outcome = visit_file(path, &(Visitor){.visit_object = visit_object, .use = use});
  if (outcome)
    status = outcome == INPUT_UNREADABLE ? STATUS_UNREADABLE : STATUS_NOT_RECOGNIZED;
  return outcome == INPUT_FINE || outcome == INPUT_BAD_MEMBER;
}

static void add_old(Object *object) {
  add_to_breakdown(object, SIDE_OLD);
}

static void add_new(Object *object) {
  add_to_breakdown(object, SIDE_NEW);
}

static void print_each_file(void) {
  bool is_sysv = options.format == FORMAT_SYSV;
  for (char **path = options.paths; *path; path++) {
    start_breakdown();
    if (!options.symbols)
      measure(*path, is_sysv ? print_section_table : print_sums);
    else if (measure(*path, add_new))
      print_breakdown(*path);
  }
  if (options.totals && !is_sysv && !options.symbols)
    print_total_sums();
}

int main(int argc, char **argv) {
  parse_options(argc, argv);
  if (!options.difference)
    print_each_file();
  else if (measure(options.paths[0], add_old) && measure(options.paths[1], add_new))
    print_breakdown(options.paths[1]);
  finish_listing(status ? status : error_count != 0);
}
