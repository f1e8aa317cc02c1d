// Demangling the names of many small objects together, so that threads can share the work.
#pragma once

// Appends a mangled name to the listing, to be demangled before that is written.
void list_name_for_later(const char *name);
