/* The Moving AI benchmarks, from $THRONG_TEST_DATA/movingai. A sample of each scenario's rows is tried, or all of them
 * with THRONG_ALL_ROWS=1. */
#include "support/route_fixture.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLED_ROWS = 150, SAMPLED_WALKS = 20, ALL_WALKS = 200, LONGEST_LINE = 4096, MOST_SCENARIOS = 2048 };
static const float RADIUS = 0.25F;

typedef struct Row {
    RouteRequest request;
    float length;
} Row;

typedef struct Benchmark {
    RouteFixture fixture;
    Vec2 corner;
    ARRAY(Row) rows;
} Benchmark;

static char scenarios[MOST_SCENARIOS][LONGEST_LINE];
static int32_t scenario_count;

static FILE *open_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    return file;
}

static float read_header(FILE *file, const char *key)
{
    char line[LONGEST_LINE];
    ck_assert(fgets(line, sizeof line, file) && strncmp(line, key, strlen(key)) == 0);
    return strtof(line + strlen(key), NULL);
}

static void read_map(Benchmark *benchmark, const char *path)
{
    FILE *file = open_file(path);
    read_header(file, "type");
    const float height = read_header(file, "height");
    const float width = read_header(file, "width");
    read_header(file, "map");
    route_fixture_open(&benchmark->fixture, width, height, 1);
    benchmark->corner = vec(-width / 2, -height / 2);
    char line[LONGEST_LINE];
    for (int32_t y = 0; fgets(line, sizeof line, file); y++) {
        for (size_t x = strspn(line, "."), run; (run = strspn(line + x, "@T")) > 0;
             x += run + strspn(line + x + run, "."))
            route_fixture_block(&benchmark->fixture, benchmark->corner.x + (double)x, benchmark->corner.y + (double)y,
                                (double)run, 1);
    }
    ck_assert_int_eq(fclose(file), 0);
}

/* A row is a bucket, the map's path, its size, the start, the goal and the grid's shortest length. */
static void read_scenario(Benchmark *benchmark, const char *path)
{
    FILE *file = open_file(path);
    read_header(file, "version");
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, file)) {
        char *text = strstr(line, ".map");
        if (!text) continue;
        text += strlen(".map");
        if (benchmark->rows.count == 0) {
            const char *name = text;
            while (!strchr("/ \t", name[-1])) name--;
            char map[LONGEST_LINE];
            (void)snprintf(map, sizeof map, "%.*s/%.*s", (int)(strrchr(path, '/') - path), path, (int)(text - name),
                           name);
            read_map(benchmark, map);
        }
        float numbers[7];
        for (int32_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = strtof(text, &text);
        const Vec2 centre = vec_add(benchmark->corner, vec(0.5F, 0.5F));
        const Row row = {{.from = vec_add(centre, vec(numbers[2], numbers[3])),
                          vec_add(centre, vec(numbers[4], numbers[5])),
                          RADIUS,
                          NULL,
                          true},
                         numbers[6]};
        if (!ARRAY_PUSH(&benchmark->fixture.base.memory, benchmark->rows, row)) ck_abort();
    }
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_int_gt(benchmark->rows.count, 0);
}

static void check_paths(Benchmark *benchmark, int32_t count, const char *name)
{
    double found = 0;
    double listed = 0;
    int32_t close = 0;
    for (int32_t i = 0; i < count; i++) {
        const Row *row = &benchmark->rows.items[i * benchmark->rows.count / count];
        const RoutePath path = route_fixture_path(&benchmark->fixture, row->request);
        ck_assert_msg(path.count >= 2, "%s: row %d has no path", name, i * benchmark->rows.count / count);
        ck_assert(vec_distance(path.points[0], row->request.from) == 0);
        ck_assert(vec_distance(path.points[path.count - 1], row->request.to) == 0);
        found += path.length;
        listed += row->length;
        close += fabsf(path.length - row->length) <= 0.15F * row->length + 1;
    }
    printf("%s: %d rows, %.1f%% of the grid's length, %d within 15%% + 1 m\n", name, count, 100 * found / listed,
           close);
    ck_assert_double_le(found, listed);
    ck_assert_double_ge(close, 0.99 * count);
}

static void check_walks(Benchmark *benchmark, int32_t count, const char *name)
{
    for (int32_t i = 0; i < count; i++) {
        const Row *row = &benchmark->rows.items[i * benchmark->rows.count / count];
        const RouteId route = route_fixture_route(&benchmark->fixture, row->request);
        const RouteWalker walker = {row->request.from, RADIUS, 1.4F, (float)(i % 5) / 4};
        const Trail trail = route_fixture_walk(&benchmark->fixture, route, walker, NULL, NULL);
        ck_assert_msg(trail.arrived, "%s: the walker of row %d is %s", name, i * benchmark->rows.count / count,
                      trail.lost ? "lost" : "stuck");
        routes_release(benchmark->fixture.routes, route);
    }
}

START_TEST(every_row_has_a_short_path_that_can_be_walked)
{
    const char *path = scenarios[_i];
    Benchmark benchmark = {0};
    read_scenario(&benchmark, path);
    const bool all = getenv("THRONG_ALL_ROWS") != NULL;
    const char *name = strrchr(path, '/') + 1;
    check_paths(&benchmark, all ? benchmark.rows.count : min_int(benchmark.rows.count, SAMPLED_ROWS), name);
    check_walks(&benchmark, all ? ALL_WALKS : SAMPLED_WALKS, name);
    ARRAY_FREE(&benchmark.fixture.base.memory, benchmark.rows);
    route_fixture_close(&benchmark.fixture);
}
END_TEST

/* In that folder, and down to `depth` folders below it. */
static void find_scenarios(const char *parent, const char *name, int32_t depth) /* NOLINT(misc-no-recursion) */
{
    char path[LONGEST_LINE];
    if (snprintf(path, sizeof path, "%s/%s", parent, name) >= LONGEST_LINE) return;
    const char *ending = strrchr(name, '.');
    if (ending && strcmp(ending, ".scen") == 0 && scenario_count < MOST_SCENARIOS)
        memcpy(scenarios[scenario_count++], path, sizeof path);
    DIR *folder = depth >= 0 ? opendir(path) : NULL;
    if (!folder) return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (entry->d_name[0] != '.') find_scenarios(path, entry->d_name, depth - 1);
    closedir(folder);
}

int main(void)
{
    const char *data = getenv("THRONG_TEST_DATA");
    if (data) find_scenarios(data, "movingai", 1);
    /* tests/run.sh counts a line that begins so as a skipped test. */
    if (!data) puts("Skipped: the Moving AI benchmarks: THRONG_TEST_DATA is not set");
    else if (scenario_count == 0) puts("Skipped: the Moving AI benchmarks: THRONG_TEST_DATA has no scenarios");
    (void)fflush(stdout);
    TCase *maps = tcase_create("maps");
    tcase_add_loop_test(maps, every_row_has_a_short_path_that_can_be_walked, 0, scenario_count);
    Suite *suite = suite_create("Moving AI");
    suite_add_tcase(suite, maps);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
