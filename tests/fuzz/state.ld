/* Gathers the tool's code and variables, apart from those of libFuzzer and the sanitizers, so that
   target.c can find them. */
SECTIONS {
  .tool_code : {
    tool_code_start = .;
    EXCLUDE_FILE(*/fuzz/target.o) */objects/*.o(.text.*)
    */libshared.a:*(.text.*)
    tool_code_end = .;
  }
} INSERT AFTER .text;

/* The records of UBSan's checks, which are many, have names that start with a dot. */
SECTIONS {
  .tool_data : {
    tool_data_start = .;
    EXCLUDE_FILE(*/fuzz/target.o) */objects/*.o(.data.[_A-Za-z]*)
    */libshared.a:*(.data.[_A-Za-z]*)
    tool_data_end = .;
  }
} INSERT AFTER .data;

SECTIONS {
  .tool_bss : {
    tool_bss_start = .;
    EXCLUDE_FILE(*/fuzz/target.o) */objects/*.o(.bss.*)
    */libshared.a:*(.bss.*)
    tool_bss_end = .;
  }
} INSERT AFTER .bss;

/* One byte for each edge of the code. */
counters_start = __start___sancov_cntrs;
counters_end = __stop___sancov_cntrs;
