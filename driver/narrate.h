// Running a job for --explain and --compare. Failures add to `error_count`.
#pragma once

#include "driver/plan.h"

void narrate_job(const Job *job);
