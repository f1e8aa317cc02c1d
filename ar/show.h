// Showing members on standard output.
#pragma once

#include "ar/library.h"

MemberAction list_member, print_member;
