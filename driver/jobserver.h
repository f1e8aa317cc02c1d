// Permission to run more than one job at a time: from make's jobserver, or else from idle cores.
#pragma once

#include "common/base/core.h"

// Never waits. A process may always run its first job without a slot.
bool take_job_slot(void);
void return_job_slot(void);
