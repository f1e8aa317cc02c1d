// The description of the output that linker scripts give. The default layout is a script too.
#pragma once

#include "ld/model.h"
#include "ld/options.h"
#include "ld/script/pattern.h"

typedef struct {
  const char *path;
  unsigned line;
} ScriptPlace;

// ---- Expressions ----

typedef struct {
  uint64_t number;        // For an address, the whole address and not an offset.
  OutputSection *section; // What an address is relative to; null if it is absolute.
  bool is_address;
} Value;

// A name that scripts assign or use.
typedef struct {
  Symbol *symbol;
  Value value;
  unsigned assigned_in_pass; // 0 until the layout first assigns it.
  bool is_defined_by_input, is_used;
} ScriptSymbol;

// clang-format off
typedef enum {
  EXPRESSION_NUMBER, EXPRESSION_SYMBOL, EXPRESSION_DOT, EXPRESSION_CONDITIONAL,
  // Operators.
  EXPRESSION_NEGATE, EXPRESSION_COMPLEMENT, EXPRESSION_NOT,
  EXPRESSION_MULTIPLY, EXPRESSION_DIVIDE, EXPRESSION_REMAINDER, EXPRESSION_ADD, EXPRESSION_SUBTRACT,
  EXPRESSION_SHIFT_LEFT, EXPRESSION_SHIFT_RIGHT, EXPRESSION_AND, EXPRESSION_XOR, EXPRESSION_OR,
  // Operators that give 0 or 1.
  EXPRESSION_LESS, EXPRESSION_GREATER, EXPRESSION_LESS_OR_EQUAL, EXPRESSION_GREATER_OR_EQUAL,
  EXPRESSION_EQUAL, EXPRESSION_NOT_EQUAL, EXPRESSION_BOTH, EXPRESSION_EITHER,
  // Functions.
  EXPRESSION_ABSOLUTE, EXPRESSION_ALIGN, EXPRESSION_MAX, EXPRESSION_MIN, EXPRESSION_LOG2CEIL,
  EXPRESSION_ADDR, EXPRESSION_LOADADDR, EXPRESSION_SIZEOF, EXPRESSION_ALIGNOF,
  EXPRESSION_ORIGIN, EXPRESSION_LENGTH, EXPRESSION_DEFINED, EXPRESSION_CONSTANT, EXPRESSION_ASSERT,
  EXPRESSION_SEGMENT_START, EXPRESSION_SIZEOF_HEADERS, EXPRESSION_DATA_SEGMENT_ALIGN,
  EXPRESSION_DATA_SEGMENT_RELRO_END, EXPRESSION_DATA_SEGMENT_END,
} ExpressionKind;
// clang-format on

typedef struct Expression {
  ExpressionKind kind;
  uint8_t hex_digits; // Of a number written with 0x, since they give a fill pattern its length.
  uint32_t height;
  ScriptPlace place;
  union {
    uint64_t number;
    ScriptSymbol *symbol;
    const char *name; // Of a section, region, segment or constant; or ASSERT's message.
  };
  struct Expression *operands[3];
} Expression;

// ---- SECTIONS ----

// "file", "archive:member", "archive:" or ":file".
typedef struct {
  Pattern archive, file;
  bool has_colon;
} FilePattern;

typedef Vector(FilePattern) FilePatterns;

// What a rule asks of a section, besides its name.
typedef struct {
  FilePattern files;
  FilePatterns excluded;
  uint32_t required_flags, forbidden_flags;
  struct InputRule *rule;
} RuleFilter;

// One name in the parentheses of a rule.
typedef struct {
  Pattern name;
  FilePatterns excluded;
  const RuleFilter *filter;
} SectionPattern;

// A line such as `KEEP(*crt*.o(.text .text.*))`, and the sections it takes.
typedef struct InputRule {
  SortOrder order[2];
  bool sort_files, keep, never_sort;
  OutputSection *output;

  SectionVector members;
  // The members' offsets hold for as long as the rule starts at the same place.
  bool is_laid_out;
  uint64_t start_offset, start_misalignment, forced_alignment, end_offset;
} InputRule;

typedef enum {
  STATEMENT_ASSIGNMENT, // symbol = expression
  STATEMENT_MOVE,       // . = expression
  STATEMENT_ASSERTION,
  STATEMENT_SECTION,
  STATEMENT_RULE,
  STATEMENT_DATA, // BYTE, SHORT, LONG or QUAD
  STATEMENT_FILL,
} StatementKind;

typedef struct {
  StatementKind kind;
  Expression *expression;
  union {
    ScriptSymbol *symbol;
    OutputSection *section;
    InputRule *rule;
    InputSection *data;
  };
  bool is_provision, is_hidden;
  bool is_active; // A provision is not, unless its symbol is used and no input defines it.
  uint64_t result;
  Text text; // As it was written, for the map.
} Statement;

typedef Vector(Statement *) Statements;

typedef struct {
  const char *name;
  Expression *origin_expression, *length_expression;
  const char *attributes;
  uint64_t origin, length;
  uint64_t next; // The first free address.
  const OutputSection *last_section;
} Region;

// name [address] [(type)] : [AT(...)] [ALIGN(...)] { body }
//     [>region] [AT>region] [:segment] [=fill]
typedef struct SectionCommand {
  ScriptPlace place;
  Statements body;
  Expression *address, *load_address, *alignment, *member_alignment, *fill;
  const char *region_name, *load_region_name;
  Region *region, *load_region;
  StringVector segments;
  uint32_t forced_type;
  bool is_discarded, is_orphan, is_not_loaded, is_not_allocated, is_read_only;
  bool aligns_load_with_input, moves_dot;
  InputRule *orphan_rule; // Takes sections of the same name that no rule names.
  OutputVector orphans;   // Those to be placed after this section.
} SectionCommand;

// A line of PHDRS.
typedef struct {
  const char *name;
  uint32_t type;
  bool has_file_header, has_program_headers;
  Expression *load_address, *flags;
  uint64_t load_address_value, flags_value;
} SegmentCommand;

// INSERT: statements that go before or after a section of the default layout.
typedef struct {
  Statements statements;
  const char *section;
  bool is_after;
} Insertion;

// ---- Versions ----

typedef struct {
  Pattern name;
  bool is_local, is_demangled;
  uint16_t version;
} VersionPattern;

typedef Vector(VersionPattern) VersionPatterns;

typedef struct {
  const char *name;
  StringVector parents;
} VersionNode;

// The index in .gnu.version of the first named version; lower ones mean local and global.
enum { FIRST_NAMED_VERSION = 2, MOST_VERSIONS = 30000 };

// ---- Everything that the scripts of one link say ----

typedef struct {
  Statements statements;
  Vector(SectionPattern) patterns; // Of all rules; the first that matches takes a section.
  Vector(Insertion) insertions;
  Vector(Region *) regions;
  NameTable region_names; // With their aliases.
  Vector(Region *) regions_by_name;
  Vector(SegmentCommand) segments;
  bool lists_segments, replaces_default;
  const char *entry;

  NameTable named_files; // By scripts.
  NameTable symbol_names;
  Vector(ScriptSymbol *) symbols;
  NameTable section_names;
  OutputVector sections_by_name; // The first of each name.
  OutputVector orphans;

  NameTable version_names;
  Vector(VersionNode) versions;
  VersionPatterns version_patterns, dynamic_list;
} Script;

struct Link;

// Reads a script, and adds the files that it names to `inputs`.
void read_script(struct Link *link, const char *path, Text text, InputMode mode,
                 InputItems *inputs);
void read_definition(struct Link *link, const char *definition);
void read_version_script(struct Link *link, const char *path);
void read_symbol_list(struct Link *link, const char *path, VersionPatterns *list);

const char *default_script(const Options *options);
void read_default_script(struct Link *link);
void apply_insertions(struct Link *link);

ScriptSymbol *script_symbol(struct Link *link, Text name);

// These make an output section with an empty command. Only the second lets its name find it.
OutputSection *new_script_section(const char *name);
OutputSection *add_script_section(Script *script, const char *name);
OutputSection *find_script_section(const Script *script, const char *name);
Region *find_region(const Script *script, const char *name, ScriptPlace place);
Statement *add_statement(Statements *list, Statement statement);

// These return a version's index in .gnu.version; find_version returns 0 if there is none.
uint16_t add_version(Script *script, VersionNode node);
uint16_t find_version(const Script *script, const char *name);

// Lets the names that a statement assigns and uses take part in the search of libraries.
void declare_script_symbols(struct Link *link, Statement *statement);
void declare_linker_symbols(struct Link *link);

// Defines __start_NAME and __stop_NAME around the output section NAME, if code refers to them.
void define_section_brackets(struct Link *link, OutputSection *output);
bool is_bracketed(const struct Link *link, const char *section_name);

// The symbol that execution starts at; null if the output needs none.
const char *entry_name(const struct Link *link);
