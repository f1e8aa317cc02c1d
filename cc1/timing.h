// -ftime-report: where the processor's time goes.
#pragma once

#include "cc1/code_options.h"

void charge_phase(const char *name);

// Charges this thread's time since its last such call to the phase of that name, a literal.
static inline void end_phase(const char *name) {
  if (UNLIKELY(code_options.reports_time))
    charge_phase(name);
}

void print_time_report(void);
