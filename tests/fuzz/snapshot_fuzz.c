/* Restores mutations of a snapshot and runs them, each in a process of its own: snapshot FILE FIRST_SEED COUNT. */
#include "../c/tampering.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICKS = 16, MOST_SECONDS = 20, EXIT_REFUSED = 3 };

static int try_one(ThrongWorld *world, Snapshot snapshot, uint64_t seed)
{
    alarm(MOST_SECONDS);
    const uint64_t hash = throng_world_hash(world);
    snapshot_mutate(snapshot, seed);
    if (throng_world_restore(world, snapshot.bytes, snapshot.size) != THRONG_OK)
        return throng_world_hash(world) == hash ? EXIT_REFUSED : EXIT_FAILURE;
    const ThrongStatus status = world_exercise(world, TICKS);
    if (status != THRONG_OK) (void)fprintf(stderr, "%s\n", throng_world_error(world));
    throng_world_destroy(world);
    return status == THRONG_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments)
{
    if (count != 4) return 2;
    const Snapshot snapshot = snapshot_read(arguments[1]);
    const uint64_t first = strtoull(arguments[2], NULL, 10);
    const uint64_t rounds = strtoull(arguments[3], NULL, 10);
    ThrongWorldDef def;
    throng_world_def_init(&def, sizeof def);
    def.threads = 1;
    ThrongWorld *world;
    if (throng_world_create(&def, &world) != THRONG_OK) return 2;
    if (throng_world_restore(world, snapshot.bytes, snapshot.size) != THRONG_OK) {
        (void)fprintf(stderr, "%s\n", throng_world_error(world));
        _exit(2);
    }
    int refused = 0;
    int failed = 0;
    for (uint64_t seed = first; seed < first + rounds; seed++) {
        const pid_t child = fork();
        if (child == 0) _exit(try_one(world, snapshot, seed));
        int status = -1;
        if (child > 0) waitpid(child, &status, 0);
        const int code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
        refused += code == EXIT_REFUSED;
        if (code == EXIT_SUCCESS || code == EXIT_REFUSED) continue;
        failed++;
        (void)fprintf(stderr, "seed %llu failed%s\n", (unsigned long long)seed,
                      WIFSIGNALED(status) ? " by a signal" : "");
    }
    printf("%llu mutations: %d refused, %d failed\n", (unsigned long long)rounds, refused, failed);
    throng_world_destroy(world);
    free(snapshot.bytes);
    return failed > 0;
}
