// Finding the program for each stage, and the folders that cc searches.
#pragma once

#include "driver/request.h"

// The folder that holds cc itself, with a final slash.
const char *own_folder(void);

// The path of a tool under a -B prefix or beside cc, or null.
const char *find_tool(const char *name);

// The first words of a stage's command.
typedef struct {
  StringVector words;
  bool is_ours; // Others are not trusted to take standard input and output.
} Program;

const Program *stage_program(Stage stage);
Program gnu_program(Stage stage);

// Where libraries and start files are looked for, after the -L folders.
const StringVector *library_folders(void);
