// Running a plan's jobs, side by side where that is allowed. Failures add to `error_count`.
#pragma once

#include "driver/plan.h"

void run_jobs(const Job *jobs, size_t count);
