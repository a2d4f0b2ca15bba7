/* The least job system: it has no worker, and runs each task only when that is waited for. */
#ifndef THRONG_TESTS_LATE_TASKS_H
#define THRONG_TESTS_LATE_TASKS_H

#include "throng.h"

void use_late_tasks(ThrongWorldDef *def);

#endif
