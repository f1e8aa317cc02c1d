// The default layout, written as a script so that there is only one way to lay out a file.
//
// From low addresses to high: the loader's tables, code, constants, data that is read-only once it
// is relocated (RELRO), and data. A section that is not named here goes after one of its kind.
#include "ld/link.h"

static const char loader_tables[] = //
    "  .interp : { *(.interp) }\n"
    "  .hash : { *(.hash) }\n"
    "  .gnu.hash : { *(.gnu.hash) }\n"
    "  .dynsym : { *(.dynsym) }\n"
    "  .dynstr : { *(.dynstr) }\n"
    "  .gnu.version : { *(.gnu.version) }\n"
    "  .gnu.version_d : { *(.gnu.version_d) }\n"
    "  .gnu.version_r : { *(.gnu.version_r) }\n"
    "  .rela.dyn : { *(.rela.dyn) }\n"
    "  .rela.plt : {\n"
    "    *(.rela.plt)\n"
    "    PROVIDE_HIDDEN(__rela_iplt_start = .); *(.rela.iplt) "
    "PROVIDE_HIDDEN(__rela_iplt_end = .);\n"
    "  }\n"
    "  .relr.dyn : { *(.relr.dyn) }\n";

// Code that runs seldom or once is kept apart, so that the rest fills fewer pages.
static const char code[] = //
    "  .init : { KEEP(*(SORT_NONE(.init))) }\n"
    "  .plt : { *(.plt) }\n"
    "  .plt.sec : { *(.plt.sec) }\n"
    "  .text : {\n"
    "    *(.text.unlikely .text.unlikely.*) *(.text.exit .text.exit.*)\n"
    "    *(.text.startup .text.startup.*) *(.text.hot .text.hot.*) *(SORT(.text.sorted.*))\n"
    "    *(.text .text.* .gnu.linkonce.t.*)\n"
    "  }\n"
    "  .fini : { KEEP(*(SORT_NONE(.fini))) }\n"
    "  PROVIDE(etext = .); PROVIDE(_etext = .); PROVIDE(__etext = .);\n";

static const char constants[] = //
    "  .rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }\n"
    "  .eh_frame_hdr : { *(.eh_frame_hdr) }\n"
    "  .eh_frame : { KEEP(*(.eh_frame)) }\n"
    "  .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }\n";

// Constructors in the older .ctors form join .init_array, but for the start files' end markers.
static const char relocated_constants[] = //
    "  .tdata : { PROVIDE_HIDDEN(__tdata_start = .); *(.tdata .tdata.* .gnu.linkonce.td.*) }\n"
    "  .tbss : { *(.tbss .tbss.* .gnu.linkonce.tb.* .tcommon) }\n"
    "  .preinit_array : {\n"
    "    PROVIDE_HIDDEN(__preinit_array_start = .);\n"
    "    KEEP(*(.preinit_array))\n"
    "    PROVIDE_HIDDEN(__preinit_array_end = .);\n"
    "  }\n"
    "  .init_array : {\n"
    "    PROVIDE_HIDDEN(__init_array_start = .);\n"
    "    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))\n"
    "    KEEP(*(.init_array EXCLUDE_FILE(*crtbegin*.o *crtend*.o) .ctors))\n"
    "    PROVIDE_HIDDEN(__init_array_end = .);\n"
    "  }\n"
    "  .fini_array : {\n"
    "    PROVIDE_HIDDEN(__fini_array_start = .);\n"
    "    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))\n"
    "    KEEP(*(.fini_array EXCLUDE_FILE(*crtbegin*.o *crtend*.o) .dtors))\n"
    "    PROVIDE_HIDDEN(__fini_array_end = .);\n"
    "  }\n"
    "  .ctors : { KEEP(*(.ctors)) }\n"
    "  .dtors : { KEEP(*(.dtors)) }\n"
    "  .data.rel.ro : { *(.data.rel.ro .data.rel.ro.*) }\n"
    "  .dynamic : { *(.dynamic) }\n"
    "  .got : { *(.got) }\n";

// With lazy binding the loader writes to .got.plt while the program runs.
static const char plt_got[] = "  .got.plt : { *(.got.plt) }\n";
static const char relro_end[] = "  . = DATA_SEGMENT_RELRO_END(0, .);\n";

// Each %s makes an assignment a provision in a shared library, which should not export the name.
// The large sections of -mcmodel=medium come last, to keep the rest within 2 GiB of the code.
#define DATA                                                               \
  "  .data : { *(.data .data.* .gnu.linkonce.d.*) }\n"                     \
  "  %s_edata = .%s; PROVIDE(edata = .);\n"                                \
  "  . = .;\n"                                                             \
  "  %s__bss_start = .%s;\n"                                               \
  "  .bss : { *(.dynbss) *(.bss .bss.* .gnu.linkonce.b.*) *(COMMON)\n"     \
  "    . = ALIGN(. != 0 ? 8 : 1); }\n"                                     \
  "  .lbss : { *(.lbss .lbss.* LARGE_COMMON) }\n"                          \
  "  .lrodata ALIGN(CONSTANT(MAXPAGESIZE)) : { *(.lrodata .lrodata.*) }\n" \
  "  .ldata ALIGN(CONSTANT(MAXPAGESIZE)) : { *(.ldata .ldata.*) }\n"       \
  "  . = ALIGN(8);\n"                                                      \
  "  %s_end = .%s; PROVIDE(end = .);\n"                                    \
  "  .comment 0 : { *(.comment) }\n"

const char *default_script(const Options *options) {
  if (options->relocatable) // Every section keeps its own name.
    return "";
  const char *new_page = "  . = ALIGN(CONSTANT(MAXPAGESIZE));\n";
  const char *around_code = options->separate_code && !options->unpaged ? new_page : "";
  const char *open = options->shared ? "PROVIDE(" : "", *close = options->shared ? ")" : "";
  const char *base = is_position_independent(options) ? "0" : "0x400000";

  Buffer script = {0};
  put_format(&script,
             "SECTIONS {\n"
             "  . = SEGMENT_START(\"text-segment\", %s);\n"
             "  PROVIDE(__executable_start = .);\n"
             "  . += SIZEOF_HEADERS;\n"
             "%s%s%s%s%s",
             base, loader_tables, around_code, code, around_code, constants);
  if (!options->writable_text)
    put_string(&script,
               "  . = DATA_SEGMENT_ALIGN(CONSTANT(MAXPAGESIZE), CONSTANT(COMMONPAGESIZE));\n");
  put_string(&script, relocated_constants);
  put_string(&script, options->bind_now ? plt_got : relro_end);
  put_string(&script, options->bind_now ? relro_end : plt_got);
  put_format(&script, DATA "}\n%c", open, close, open, close, open, close, '\0');
  return script.bytes;
}

static void append_statements(Statements *list, Statements more) {
  vector_each (statement, &more)
    vector_push_in(&permanent_arena, list, *statement);
}

// What the user's scripts say comes after the default layout, unless INSERT gives it a place.
void read_default_script(Link *link) {
  Script *script = &link->script;
  script->replaces_default &= !script->insertions.count;
  if (!script->replaces_default) {
    Statements own = script->statements;
    script->statements = (Statements){0};
    read_script(link, "built-in script", text_of(default_script(&link->options)), (InputMode){0},
                &(InputItems){0});
    append_statements(&script->statements, own);
  }
  if (script->insertions.count)
    apply_insertions(link);
}
