// Makes a libFuzzer target of any tool: FUZZER LIBFUZZER-ARGUMENTS -- COMMAND [-- COMMAND]...
//
// Each input is written to the file "input", and the tool's own `main` is called with one of the
// commands, which the input's bytes pick. The tools keep global state, free nothing and exit on
// errors, and a fork for each input would cost more than the tool's work. So the linker's --wrap
// gives this file their calls of `_exit` and `mmap`, and after each input it undoes what the tool
// did to the process.
#include "common/base/core.h"
#include "common/base/temporary_files.h"

#include <err.h>
#include <fcntl.h>
#include <getopt.h>
#include <link.h>
#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
  MOST_COMMANDS = 16,
  MOST_MAPPINGS = 4096,
  SLOW_MAPPING = 256 * MIB,
  SLOW_MICROSECONDS = 200 * 1000,
};

typedef int InputRunner(const uint8_t *bytes, size_t size);
int run_libfuzzer(int *argc, char ***argv, InputRunner *run) __asm__("LLVMFuzzerRunDriver");

int fuzzer_main(int argc, char **argv) __asm__("__wrap_main");
int tool_main(int argc, char **argv) __asm__("__real_main");
_Noreturn void leave_tool(int status) __asm__("__wrap__exit");
_Noreturn void fail_input(const char *format, ...) __asm__("__wrap_internal_error");
void *map_and_note(void *at, size_t size, int access, int flags, int file,
                   off_t offset) __asm__("__wrap_mmap");
void *map(void *at, size_t size, int access, int flags, int file,
          off_t offset) __asm__("__real_mmap");
void *remap_and_note(void *old, size_t old_size, size_t size, int flags,
                     ...) __asm__("__wrap_mremap");
void *remap(void *old, size_t old_size, size_t size, int flags, ...) __asm__("__real_mremap");
int unmap_later(void *start, size_t size) __asm__("__wrap_munmap");
int unmap(void *start, size_t size) __asm__("__real_munmap");

typedef struct {
  char *start;
  size_t size;
} Range;

static volatile bool is_in_tool;
static jmp_buf after_tool;

typedef enum { TOOL_STARTS, TOOL_ENDED, TOOL_WAS_SLOW } Progress;

// ---- Variables ----

extern char tool_data_start[], tool_data_end[], tool_bss_start[], tool_bss_end[]; // From state.ld.

// Those with a first value, those without, and this thread's own.
static Range variables[3];
static char *first_values[COUNT_OF(variables)];

// ASan's memcpy would object to the guards between the variables.
static void copy_unchecked(void *to, const void *from, size_t size) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

// The first module is the program.
static int find_thread_variables(struct dl_phdr_info *module, size_t size, void *found) {
  (void)size;
  for (size_t i = 0; i < module->dlpi_phnum; i++)
    if (module->dlpi_phdr[i].p_type == PT_TLS)
      *(Range *)found = (Range){module->dlpi_tls_data, module->dlpi_phdr[i].p_memsz};
  return true;
}

static void save_variables(void) {
  variables[0] = (Range){tool_data_start, tool_data_end - tool_data_start};
  variables[1] = (Range){tool_bss_start, tool_bss_end - tool_bss_start};
  dl_iterate_phdr(find_thread_variables, &variables[2]);
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    first_values[i] = malloc(variables[i].size);
    copy_unchecked(first_values[i], variables[i].start, variables[i].size);
  }
}

static void restore_variables(void) {
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    copy_unchecked(variables[i].start, first_values[i], variables[i].size);
  optind = 0;
}

// ---- Mappings ----

static Range mappings[MOST_MAPPINGS];
static size_t mapping_count;

static void *note_mapping(void *start, size_t size) {
  if (mapping_count == MOST_MAPPINGS)
    abort();
  if (is_in_tool && start != MAP_FAILED)
    mappings[mapping_count++] = (Range){start, size};
  return start;
}

void *map_and_note(void *at, size_t size, int access, int flags, int file, off_t offset) {
  if (is_in_tool && size > SLOW_MAPPING) // The timer could not cut short a memset of it.
    longjmp(after_tool, TOOL_WAS_SLOW);
  return note_mapping(map(at, size, access, flags, file, offset), size);
}

// What the tool gives up stays reserved, lest ASan's heap take the place and be unmapped with it.
int unmap_later(void *start, size_t size) {
  if (!is_in_tool)
    return unmap(start, size);
  map(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  return 0;
}

void *remap_and_note(void *old, size_t old_size, size_t size, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  void *wanted = flags & MREMAP_FIXED ? va_arg(arguments, void *) : NULL;
  va_end(arguments);
  void *start = remap(old, old_size, size, flags, wanted);
  if (start != old && start != MAP_FAILED)
    unmap_later(old, old_size);
  return note_mapping(start, size);
}

static void remove_mappings(void) {
  while (mapping_count) {
    Range mapping = mappings[--mapping_count];
    ASAN_UNPOISON_MEMORY_REGION(mapping.start, mapping.size);
    unmap(mapping.start, mapping.size);
  }
}

// ---- Slow inputs ----

// One input that runs into a limit takes as long as thousands of others. So it is cut short, and
// kept as a file "slow-NUMBER" for the ordinary build to try.

extern char tool_code_start[], tool_code_end[], counters_start[], counters_end[]; // From state.ld.

static void set_timer(suseconds_t first, suseconds_t later) {
  setitimer(ITIMER_PROF, &(struct itimerval){{.tv_usec = later}, {.tv_usec = first}}, NULL);
}

// A library's code may hold a lock, so then this waits for the timer's next tick.
static void cut_short(int signal_number, siginfo_t *cause, void *context) {
  (void)signal_number, (void)cause;
  uintptr_t place = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  if (is_in_tool && place >= (uintptr_t)tool_code_start && place < (uintptr_t)tool_code_end)
    longjmp(after_tool, TOOL_WAS_SLOW);
}

static void set_input_aside(void) {
  static unsigned count;
  char name[sizeof "slow-4294967295"];
  snprintf(name, sizeof name, "slow-%u", ++count);
  rename("input", name);
  memset(counters_start, 0, counters_end - counters_start); // It must not join the corpus.
}

// ---- Running the tool ----

typedef struct {
  int argc;
  char **argv;
} Command;

static Command commands[MOST_COMMANDS];
static size_t command_count;

static int call_main(const uint8_t *bytes, size_t size) {
  const Command *command = &commands[XXH3_64bits(bytes, size) % command_count];
  return tool_main(command->argc, command->argv);
}

void leave_tool(int status) {
  if (!is_in_tool)
    _Exit(status);
  longjmp(after_tool, TOOL_ENDED);
}

void fail_input(const char *format, ...) {
  (void)format;
  abort();
}

static int run_input(const uint8_t *bytes, size_t size) {
  int input = open("input", O_WRONLY | O_CREAT, 0666);
  if (input < 0 || write(input, bytes, size) != (ssize_t)size || ftruncate(input, size) != 0)
    err(EXIT_FAILURE, "input");
  if (!first_values[0])
    save_variables();

  is_in_tool = true;
  set_timer(SLOW_MICROSECONDS, 1);
  Progress progress = setjmp(after_tool);
  if (progress == TOOL_STARTS)
    leave_tool(call_main(bytes, size));
  is_in_tool = false;
  set_timer(0, 0);

  if (progress == TOOL_WAS_SLOW) {
    remove_temporary_files();
    set_input_aside();
  }
  closefrom(input);
  remove_mappings();
  restore_variables();
  return 0;
}

// Returns how many words are libFuzzer's.
static int split_commands(int argc, char **argv) {
  for (int i = argc; --i > 0 && command_count < MOST_COMMANDS;) {
    if (strcmp(argv[i], "--") == 0) {
      commands[command_count++] = (Command){argc - i - 1, argv + i + 1};
      argv[argc = i] = NULL;
    }
  }
  return argc;
}

int fuzzer_main(int argc, char **argv) {
  int fuzzer_argc = split_commands(argc, argv);
  if (!command_count)
    errx(EXIT_FAILURE, "usage: %s LIBFUZZER-ARGUMENTS -- COMMAND [-- COMMAND]...", argv[0]);

  // A thread would outlive its input, and a huge page takes longer to clear than an input to run.
  setenv("BATON_THREADS", "1", true);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  struct sigaction action = {.sa_sigaction = cut_short,
                             .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};
  sigaction(SIGPROF, &action, NULL);
  return run_libfuzzer(&fuzzer_argc, &argv, run_input);
}
