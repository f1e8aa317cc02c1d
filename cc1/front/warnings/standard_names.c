// Which header to include for a standard type, object or macro. Functions are in builtins.def.
#include "cc1/front/warnings/checks.h"

// Each name has a space on both sides.
static const struct {
  const char *header, *names;
} headers[] = {
    {"assert.h", " assert static_assert "},
    {"errno.h", " errno EDOM EINTR EINVAL ENOENT ENOMEM ERANGE "},
    {"float.h", " DBL_EPSILON DBL_MAX DBL_MIN FLT_EPSILON FLT_MAX FLT_MIN LDBL_MAX LDBL_MIN "},
    {"inttypes.h", " PRId32 PRId64 PRIu32 PRIu64 PRIx32 PRIx64 "},
    {"limits.h",
     " CHAR_BIT CHAR_MAX CHAR_MIN INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN "
     "PATH_MAX SCHAR_MAX SCHAR_MIN SHRT_MAX SHRT_MIN UCHAR_MAX UINT_MAX ULLONG_MAX "
     "ULONG_MAX USHRT_MAX "},
    {"math.h", " HUGE_VAL INFINITY M_PI NAN "},
    {"setjmp.h", " jmp_buf longjmp setjmp "},
    {"signal.h", " SIGABRT SIGINT SIGSEGV SIGTERM raise sig_atomic_t signal "},
    {"stdarg.h", " va_arg va_copy va_end va_list va_start "},
    {"stdbool.h", " bool false true "},
    {"stddef.h", " NULL max_align_t offsetof ptrdiff_t size_t wchar_t "},
    {"stdint.h",
     " INT32_MAX INT32_MIN INT64_MAX INT64_MIN SIZE_MAX UINT8_MAX UINT16_MAX UINT32_MAX "
     "UINT64_MAX int8_t int16_t int32_t int64_t intmax_t intptr_t uint8_t uint16_t "
     "uint32_t uint64_t uintmax_t uintptr_t "},
    {"stdio.h", " BUFSIZ EOF FILE SEEK_CUR SEEK_END SEEK_SET fclose feof ferror fflush fgetc fgets "
                "fopen fread fseek ftell getc getchar perror rewind stderr stdin stdout "},
    {"stdlib.h", " EXIT_FAILURE EXIT_SUCCESS RAND_MAX atexit atof atoi atol bsearch getenv qsort "
                 "rand srand strtod strtol strtoul system "},
    {"string.h", " strerror strtok "},
    {"sys/types.h", " off_t pid_t ssize_t "},
    {"time.h", " CLOCKS_PER_SEC clock clock_t difftime localtime mktime time time_t "},
    {"unistd.h", " close getpid read sleep usleep write "},
};

static const char *find_header(const Name *name) {
  const char *word = format_string(" %s ", spell_name(name));
  for (size_t index = 0; index < COUNT_OF(headers); index++)
    if (strstr(headers[index].names, word))
      return headers[index].header;
  return NULL;
}

bool is_standard_name(const Name *name) {
  return find_header(name);
}

void note_standard_header(const Name *name, Position position) {
  const char *header = find_header(name);
  if (header)
    note_at(position, "'%s' is defined in header '<%s>'; did you forget to '#include <%s>'?",
            spell_name(name), header, header);
}
