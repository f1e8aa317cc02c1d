// What compiled code keeps in its frame under -fexceptions, for its landing pad to read.
#pragma once

typedef struct CleanupRecord {
  struct CleanupRecord *next; // That of the variable declared before.
  void (*function)(void *);
  void *argument;
} CleanupRecord;

// A frame has one, however many inlined functions have a slot for it. The prologue empties it.
typedef struct {
  CleanupRecord *first;
  void *exception; // While the pad is at work.
} CleanupList;
