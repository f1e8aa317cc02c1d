// Describing an archive's member.
#include "common/inspect/member_details.h"

#include "common/inspect/columns.h"

#include <sys/stat.h>
#include <time.h>

// The last date is kept, since most archives have just one, and the time zone is slow to read.
static const char *date_text(time_t date) {
  static time_t last_date;
  static char text[64];
  if (!text[0] || date != last_date)
    strftime(text, sizeof text, "%b %e %H:%M %Y", localtime(&date));
  last_date = date;
  return text;
}

// The set-user-ID, set-group-ID and sticky bits each show in the place of an x.
static void put_permissions(Buffer *out, unsigned mode) {
  for (unsigned bit = 0; bit < 9; bit++) {
    bool is_set = mode & S_IRUSR >> bit;
    if (bit % 3 == 2 && mode & S_ISUID >> bit / 3)
      put_char(out, (is_set ? "sst" : "SST")[bit / 3]);
    else
      put_char(out, is_set ? "rwx"[bit % 3] : '-');
  }
}

void put_member_details(Buffer *out, const MemberFacts *member) {
  put_permissions(out, member->mode);
  put_char(out, ' ');
  put_unsigned(out, member->owner);
  put_char(out, '/');
  put_unsigned(out, member->group);
  put_char(out, ' ');
  put_number(out, member->size, 10, 6, ' ');
  put_char(out, ' ');
  put_string(out, date_text(member->date));
  put_char(out, ' ');
}
