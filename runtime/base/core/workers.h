/* The job system of a world whose host gives none: a thread for each task that may be in flight. */
#ifndef THRONG_CORE_WORKERS_H
#define THRONG_CORE_WORKERS_H

#include "base/core/memory.h"

#include <stdatomic.h>

typedef struct Workers Workers;

/* Starts as many of `count` threads as the system allows. They stay awake while `busy` is above 0. */
Workers *workers_create(Memory *memory, int32_t count, const atomic_int *busy);
void workers_destroy(Workers *workers, Memory *memory);
int32_t workers_count(const Workers *workers);

/* Their context is the Workers. */
ThrongEnqueueTask workers_enqueue;
ThrongFinishTask workers_finish;

#endif
