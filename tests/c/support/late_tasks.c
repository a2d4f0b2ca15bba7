#include "support/late_tasks.h"

#include <stdlib.h>

typedef struct Job {
    ThrongTask *task;
    void *argument;
} Job;

static void *enqueue_task(void *context, ThrongTask *task, void *argument)
{
    (void)context;
    Job *job = malloc(sizeof *job);
    if (!job) abort();
    *job = (Job){task, argument};
    return job;
}

static void finish_task(void *context, void *handle)
{
    (void)context;
    const Job *job = handle;
    job->task(job->argument);
    free(handle);
}

void use_late_tasks(ThrongWorldDef *def)
{
    def->enqueue_task = enqueue_task;
    def->finish_task = finish_task;
}
