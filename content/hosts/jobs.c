/* An engine with a thread pool of its own, on which throng runs its ticks.
 *
 *     cc -pthread jobs.c $(pkg-config --cflags --libs throng) -o jobs */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

enum { WORKERS = 3, SIDE = 100, WALKERS = 5000, TICKS = 90 };

/* ---- The engine's job system ---- */

typedef enum JobState { JOB_FREE, JOB_QUEUED, JOB_RUNNING, JOB_DONE } JobState;

typedef struct Job {
    JobState state;
    void (*run)(void *argument);
    void *argument;
} Job;

typedef struct JobSystem {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    Job jobs[THRONG_MAX_THREADS];
    long jobs_run;
    bool stopping;
} JobSystem;

static Job *find_job(JobSystem *system, JobState state)
{
    for (int i = 0; i < THRONG_MAX_THREADS; i++)
        if (system->jobs[i].state == state) return &system->jobs[i];
    return NULL;
}

static void *work(void *context)
{
    JobSystem *system = context;
    pthread_mutex_lock(&system->mutex);
    while (!system->stopping) {
        Job *job = find_job(system, JOB_QUEUED);
        if (!job) {
            pthread_cond_wait(&system->changed, &system->mutex);
            continue;
        }
        job->state = JOB_RUNNING;
        pthread_mutex_unlock(&system->mutex);
        job->run(job->argument);
        pthread_mutex_lock(&system->mutex);
        job->state = JOB_DONE;
        system->jobs_run++;
        pthread_cond_broadcast(&system->changed);
    }
    pthread_mutex_unlock(&system->mutex);
    return NULL;
}

/* ---- The two callbacks ---- */

static void *enqueue_task(void *context, ThrongTask *task, void *argument)
{
    JobSystem *system = context;
    pthread_mutex_lock(&system->mutex);
    Job *job = find_job(system, JOB_FREE);
    if (job) *job = (Job){JOB_QUEUED, task, argument};
    pthread_cond_broadcast(&system->changed);
    pthread_mutex_unlock(&system->mutex);
    if (!job) task(argument); /* the queue is full, and NULL says that the task has run */
    return job;
}

static void finish_task(void *context, void *handle)
{
    JobSystem *system = context;
    Job *job = handle;
    pthread_mutex_lock(&system->mutex);
    while (job->state != JOB_DONE) pthread_cond_wait(&system->changed, &system->mutex);
    job->state = JOB_FREE;
    pthread_mutex_unlock(&system->mutex);
}

/* ---- The game ---- */

static void need(ThrongWorld *world, ThrongStatus status)
{
    if (status == THRONG_OK) return;
    (void)fprintf(stderr, "%s\n", world ? throng_world_error(world) : throng_status_text(status));
    exit(EXIT_FAILURE);
}

/* Returns the hash of the world after its last tick. */
static uint64_t play(const ThrongWorldDef *def)
{
    ThrongWorld *world;
    need(NULL, throng_world_create(def, &world));
    ThrongSceneDef scene;
    throng_scene_def_init(&scene, sizeof scene);
    scene.w = scene.h = SIDE;
    need(world, throng_world_apply(world, &scene));

    const ThrongShape everywhere = {.type = THRONG_SHAPE_RECT, .w = SIDE, .h = SIDE};
    const ThrongShape east = {.type = THRONG_SHAPE_RECT, .x = SIDE - 2, .w = 2, .h = SIDE};
    ThrongSpawnDef crowd;
    throng_spawn_def_init(&crowd, sizeof crowd);
    crowd.at = (ThrongPlace){.type = THRONG_PLACE_SHAPES, .shapes = &everywhere, .shape_count = 1};
    crowd.goal = (ThrongPlace){.type = THRONG_PLACE_SHAPES, .shapes = &east, .shape_count = 1};
    need(world, throng_agent_spawn_many(world, &crowd, WALKERS, NULL));

    for (int tick = 0; tick < TICKS; tick++) {
        need(world, throng_world_begin_tick(world));
        /* The engine draws here, while its workers move the crowd. */
        need(world, throng_world_finish_tick(world));
    }
    const uint64_t hash = throng_world_hash(world);
    throng_world_destroy(world);
    return hash;
}

int main(void)
{
    static JobSystem system = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&workers[i], NULL, work, &system) != 0) return EXIT_FAILURE;

    ThrongWorldDef def;
    throng_world_def_init(&def, sizeof def);
    def.threads = 1;
    printf("alone: %016" PRIx64 "\n", play(&def));

    def.threads = WORKERS + 1; /* the thread that calls the world works too */
    def.enqueue_task = enqueue_task;
    def.finish_task = finish_task;
    def.task_context = &system;
    const uint64_t hash = play(&def);

    pthread_mutex_lock(&system.mutex);
    system.stopping = true;
    pthread_cond_broadcast(&system.changed);
    pthread_mutex_unlock(&system.mutex);
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i], NULL);
    printf("on %d workers: %016" PRIx64 ", in %ld tasks\n", WORKERS, hash, system.jobs_run);
    return EXIT_SUCCESS;
}
