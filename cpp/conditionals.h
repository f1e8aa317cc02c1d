// #if and its family. Each sets whether the lexer is skipping.
#pragma once

#include "cpp/token.h"

void run_if(const Token *directive);
void run_ifdef(const Token *directive);
void run_ifndef(const Token *directive);
void run_elif(const Token *directive);
void run_elifdef(const Token *directive);
void run_elifndef(const Token *directive);
void run_else(const Token *directive);
void run_endif(const Token *directive);

uint32_t open_conditional_count(void);

// At the end of a file: reports all but the first `count` as unterminated.
void close_conditionals(uint32_t count);
