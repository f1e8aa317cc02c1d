// Globals: everything that has an address at link time.
#pragma once

#include "cc1/source.h"
#include "common/base/text.h"
#include "common/base/vector.h"

typedef struct Global Global;
typedef struct IrFunction IrFunction;
typedef Vector(Global *) GlobalVector;

typedef enum __attribute__((packed)) {
  GLOBAL_OBJECT,
  GLOBAL_FUNCTION,
  GLOBAL_STRING,
  GLOBAL_LABEL, // A label whose address is taken.
} GlobalKind;

typedef enum __attribute__((packed)) {
  BINDING_LOCAL,
  BINDING_GLOBAL,
  BINDING_WEAK,
  BINDING_COMMON,
} GlobalBinding;

typedef enum __attribute__((packed)) {
  VISIBILITY_DEFAULT,
  VISIBILITY_PROTECTED,
  VISIBILITY_HIDDEN,
  VISIBILITY_INTERNAL,
} Visibility;

// From the most general to the quickest. The back end takes the quickest that it can prove.
typedef enum __attribute__((packed)) {
  TLS_GLOBAL_DYNAMIC,
  TLS_LOCAL_DYNAMIC,
  TLS_INITIAL_EXEC,
  TLS_LOCAL_EXEC,
} TlsModel;

// An address inside an object's initial value.
typedef struct {
  uint64_t offset;
  Global *target;
  Global *subtracted; // For the difference of two labels; otherwise null.
  int64_t addend;
  uint8_t size; // 8, or less for a difference.
} DataAddress;

// Zeros follow `bytes` up to the object's size. The addresses are in order of offset.
typedef struct {
  const uint8_t *bytes;
  uint64_t length;
  const DataAddress *addresses;
  uint32_t address_count;
  uint8_t element_size; // 1, 2, 4 or 8: how to group the bytes, for whoever reads the assembly.
} InitialData;

// The front end sets these fields, and may go on changing them until it calls finish_unit.
struct Global {
  Text name; // In the assembly.
  Position position;
  GlobalKind kind;
  GlobalBinding binding;
  Visibility visibility;
  TlsModel tls_model;
  uint8_t align_log2;

  bool is_defined : 1; // Set by define_function, define_object and define_alias.
  bool is_thread_local : 1;
  bool is_read_only : 1; // const and not volatile, so loads from it may be folded.
  bool is_used : 1;      // Attribute `used`: kept, and perhaps touched behind our back.
  bool is_retained : 1;
  bool is_inline : 1;      // A hint; and, even at -O0, a local one is dropped if unreferenced.
  bool is_inline_only : 1; // The body is for inlining: the real definition is elsewhere.
  bool is_always_inline : 1;
  bool is_never_inline : 1;
  bool is_flattened : 1;        // Everything that it calls is inlined into it.
  bool is_opaque : 1;           // Attribute `noipa`: callers learn nothing from the body.
  bool is_const : 1;            // Neither reads nor writes memory.
  bool is_pure : 1;             // Writes no memory.
  bool is_library_function : 1; // The C library's of that name, so that calls may be folded.
  bool is_malloc : 1;
  bool is_noreturn : 1; // The front end also ends the block after each call.
  bool returns_twice : 1;
  bool is_cold : 1;
  bool is_hot : 1;
  bool is_naked : 1;
  bool is_constructor : 1;
  bool is_destructor : 1;
  bool is_ifunc : 1;                                  // `alias_target` is the resolver.
  bool is_weak_reference : 1;                         // Attribute `weakref`, to `alias_target`.
  uint16_t constructor_priority, destructor_priority; // 0 for none.
  uint8_t size_arguments[2]; // Attribute `alloc_size`: pieces of the signature, counted from 1.

  Text section;                          // Empty for the usual one.
  StringVector versions;                 // Attribute `symver`.
  const char *call_error, *call_warning; // What to say if a call survives to the assembly.
  uint64_t size;                         // Of an object; 0 if it is not known.
  InitialData data;
  Global *alias_target;
  void *declaration; // The front end's.

  // The back end's.
  IrFunction *body;           // Kept for inlining, or until the end of the file.
  IrFunction *optimized_body; // See finished_body.
  Global *next_label;         // Chains a function to its labels.
  uint32_t number;            // A function's place among the definitions; a label's block.
  uint32_t job;               // A kept function's place in the work, plus one.
  uint32_t height;            // Above that of each callee, except within a cycle; 0 until known.
  uint32_t call_count;
  Global *original;           // Of a copy that another thread works from.
  _Atomic bool is_referenced; // By assembly that has been written.
  bool is_needed, is_emitted;
  bool is_address_taken; // Other than by a call, a load or a store.
  bool is_written;
};

// The name must outlive the call. The binding starts as global.
Global *new_global(GlobalKind kind, Text name);

// A string literal, with its terminator. Equal ones are one global.
Global *string_global(Text bytes, unsigned element_size);

// The label belongs to the function whose definition comes next: see take_new_labels.
Global *new_label_global(void);

// The chain of labels made since the last call.
Global *take_new_labels(void);

// Functions that the back end calls by itself. The front end need not know them.
Global *runtime_function(const char *name);

typedef void GlobalVisitor(Global *global, void *context);

// Visits what new_global, string_global and new_label_global made, in that order of time.
void visit_globals(GlobalVisitor *visit, void *context);

// Whether references are sure to reach this file's definition, or one in the same module.
bool binds_locally(const Global *global);

// Under -mcmodel=medium and large, big objects have sections of their own, at any distance.
bool may_be_far(const Global *global);

// Whether this file's definition is the one that runs, so that its contents can be relied on.
bool has_final_definition(const Global *global);
