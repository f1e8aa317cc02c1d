// c++filt, which is nm under another name.
#pragma once

_Noreturn void run_demangle_filter(int argc, char **argv);
