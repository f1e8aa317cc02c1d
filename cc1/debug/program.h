// What debugging information needs of the source, kept until the end of the file.
#pragma once

#include "cc1/front/tree.h"

// What an IrVariable's `declaration` points to. Every inlined copy shares it.
typedef struct {
  const Name *name; // Null for the hidden variable that holds an array's length.
  Type *type;
  Position position;
  bool is_parameter;
  bool stays_in_arguments;   // It is used where the caller put it, on the stack.
  const Piece *arrival;      // Of a parameter that comes whole and needs no converting.
  Global *global;            // If it is static.
  const Declaration *length; // The hidden variable, by which types refer to it.
  uint32_t abstract_entry;   // For a parameter of an inlined function: see entries.c.
} SourceVariable;

// The `origin` of a function's own IrScope, and of each scope that it is inlined as.
typedef struct {
  const Declaration *declaration;
  const Global *global;
  Type *type;
  Position start; // Of its `{`.
  TypeVector mentioned_types;
  Vector(SourceVariable *) parameters;
  struct FunctionRecord *record; // Null until its code has been printed.
  bool is_inlined;
  uint32_t abstract_entry;
} SourceFunction;

// The functions are described in the order of these calls.
void keep_function(SourceFunction *function);
