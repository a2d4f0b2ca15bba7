#include "base/core/error.h"
#include "base/core/pool.h"
#include "base/core/random.h"
#include "base/core/sort.h"
#include "base/core/table.h"
#include "base/core/units.h"
#include "support/ledger.h"
#include "support/suite.h"

#include <stdatomic.h>
#include <stdlib.h>

static Memory memory_on(Ledger *ledger)
{
    return (Memory){.allocate = ledger_allocate, .release = ledger_release, .context = ledger};
}

START_TEST(memory_is_zeroed_aligned_and_counted)
{
    Ledger ledger = ledger_open();
    Memory sources[] = {{0}, memory_on(&ledger)};
    for (Memory *memory = sources; memory < sources + COUNT_OF(sources); memory++) {
        const uint8_t zeros[1000] = {0};
        const uint8_t *block = NEW(memory, uint8_t, sizeof zeros);
        ck_assert_uint_eq((uintptr_t)block % 64, 0);
        ck_assert_mem_eq(block, zeros, sizeof zeros);
        ck_assert_uint_ge(memory->bytes, sizeof zeros);
        ck_assert_ptr_null(memory_take(memory, SIZE_MAX / 2, 4));
        memory_free(memory, block);
        memory_free(memory, NULL);
        ck_assert_uint_eq(memory->bytes, 0);
        ck_assert_uint_eq(memory->allocations, 1);
    }
    ledger_assert_empty(&ledger);
}
END_TEST

START_TEST(an_array_keeps_its_items_when_it_grows_or_fails_to)
{
    Ledger ledger = ledger_open();
    Memory memory = memory_on(&ledger);
    ARRAY(int32_t) numbers = {0};
    for (int32_t i = 0; i < 1000; i++) ck_assert(ARRAY_PUSH(&memory, numbers, i));
    ck_assert_int_lt(ledger.requests, 20);

    ledger.fail_from = ledger.fail_to = ledger.requests + 1;
    ck_assert(!ARRAY_RESERVE(&memory, numbers, 5000));
    ck_assert(!memory_reserve(&memory, &numbers.items, &numbers.capacity, (int64_t)INT32_MAX + 1, 1));
    ck_assert_int_eq(numbers.count, 1000);
    for (int32_t i = 0; i < numbers.count; i++) ck_assert_int_eq(numbers.items[i], i);
    ARRAY_FREE(&memory, numbers);
    ledger_assert_empty(&ledger);
}
END_TEST

START_TEST(a_bad_number_is_named_with_its_path_and_value)
{
    Error error;
    ck_assert_int_eq(check_number(&error, "cost", 100, 0.1, 100), THRONG_OK);
    ck_assert_int_eq(check_number(&error, "cost", NAN, 0.1, 100), THRONG_ERROR_INVALID);
    ck_assert_int_eq(check_number(&error, "cost", INFINITY, 0.1, INFINITY), THRONG_ERROR_INVALID);
    ck_assert_int_eq(check_number(&error, "cost", -2, 0.1, 100), THRONG_ERROR_INVALID);
    error_prefix(&error, "areas.%s.", "shop");
    ck_assert_str_eq(error.text, "areas.shop.cost: must be from 0.1 to 100, not -2");
}
END_TEST

START_TEST(a_long_message_is_cut_short)
{
    Error error;
    error_write(&error, "%400s", "cause");
    error_prefix(&error, "%400s", "path");
    ck_assert_uint_eq(strlen(error.text), sizeof error.text - 1);
}
END_TEST

START_TEST(trigonometry_is_as_close_as_it_says)
{
    for (int32_t step = -3000; step <= 3000; step++) {
        const float angle = (float)step * PI / 3001;
        const Vec2 direction = vec_from_angle(angle);
        ck_assert_double_eq_tol(direction.x, cos((double)angle), 1e-6);
        ck_assert_double_eq_tol(direction.y, sin((double)angle), 1e-6);
        ck_assert_double_eq_tol(vec_angle(vec_scale(direction, 7)), angle, 2e-5);
    }
    ck_assert_float_eq(vec_angle(vec(0, 0)), 0);
    ck_assert_float_eq_tol(angle_wrap(1 + 6 * PI), 1, 1e-5F);
}
END_TEST

START_TEST(vectors_survive_zero_length)
{
    ck_assert_float_eq(vec_length(vec_unit(vec(0, 0))), 0);
    ck_assert_float_eq(vec_length(vec_limit(vec(0, 0), 0)), 0);
    ck_assert_float_eq_tol(vec_limit(vec(3, 4), 1).y, 0.8F, 1e-6F);
    ck_assert_float_gt(vec_cross(vec(1, 0), vec_right(vec(1, 0))), 0);
}
END_TEST

START_TEST(seconds_round_to_ticks_without_overflow)
{
    ck_assert_int_eq(ticks_from_seconds(0.1), 3);
    ck_assert_int_eq(ticks_from_seconds(0.01), 0);
    ck_assert_int_eq(ticks_from_seconds(1e300), 1000000000);
}
END_TEST

START_TEST(units_keep_their_precision_far_from_the_origin)
{
    const Units units = {.origin_x = 5e8, .origin_y = -5e8, .meter = 32};
    const Vec2 point = units_point_in(&units, 5e8 + 48.25, -5e8 - 16);
    ck_assert_float_eq(point.y, -0.5F);
    ck_assert_double_eq(units_x_out(&units, point.x), 5e8 + 48.25);
    ck_assert_double_eq(units_y_out(&units, point.y), -5e8 - 16);
}
END_TEST

START_TEST(random_numbers_fill_the_unit_range_evenly)
{
    Random random = {.seed = vary_seed(1)};
    int32_t tenths[10] = {0};
    for (int32_t i = 0; i < 100000; i++) tenths[(int32_t)(random_unit(&random) * 10)]++;
    for (int32_t i = 0; i < COUNT_OF(tenths); i++) ck_assert_double_eq_tol(tenths[i], 10000, 400);
    ck_assert_float_lt(hash_unit(UINT64_MAX), 1);
}
END_TEST

START_TEST(hashes_heed_order_but_not_the_sign_of_zero)
{
    ck_assert_uint_ne(hash_mix(hash_mix(0, 1), 2), hash_mix(hash_mix(0, 2), 1));
    ck_assert_uint_ne(hash_text(hash_text(0, "ab"), "c"), hash_text(hash_text(0, "a"), "bc"));
    ck_assert_uint_eq(hash_double(1, 0.0), hash_double(1, -0.0));
}
END_TEST

START_TEST(keys_sort_by_value_then_index)
{
    enum { COUNT = 3000 };
    const float shuffles[] = {0, 2, 1e5F};
    for (int32_t k = 0; k < COUNT_OF(shuffles); k++) {
        Random random = {.seed = vary_seed(1)};
        float values[COUNT];
        uint64_t keys[COUNT];
        for (int32_t i = 0; i < COUNT; i++) {
            values[i] = floorf(i * 0.5F - 700 + random_between(&random, -1, 1) * shuffles[k]);
            keys[i] = sort_key(values[i], i);
        }
        sort_keys(keys, COUNT);
        for (int32_t i = 1; i < COUNT; i++) {
            const uint32_t a = (uint32_t)keys[i - 1], b = (uint32_t)keys[i];
            ck_assert(values[a] < values[b] || (values[a] == values[b] && a < b));
        }
    }
}
END_TEST

static int compare_first_bytes(const void *a, const void *b) { return *(const uint8_t *)a - *(const uint8_t *)b; }

START_TEST(items_of_an_odd_size_sort_whole)
{
    enum { MOST = 40, SIZE = 71 };
    Random random = {.seed = vary_seed(1)};
    for (int32_t count = 0; count <= MOST; count++) {
        uint8_t items[MOST][SIZE];
        uint8_t expected[MOST][SIZE];
        for (int32_t i = 0; i < MOST; i++) memset(items[i], (int)(random_unit(&random) * 20), SIZE);
        memcpy(expected, items, sizeof items);
        qsort(expected, (size_t)count, SIZE, compare_first_bytes);
        sort_items(items, count, SIZE, compare_first_bytes);
        ck_assert_mem_eq(items, expected, sizeof items);
    }
}
END_TEST

/* Hashes whose low bits collide, in runs that wrap round the end of the table. */
static uint64_t clashing_hash(uint64_t i) { return i << 32U | (UINT32_MAX - i % 5); }

START_TEST(a_table_finds_what_is_left_after_removals)
{
    Memory memory = {0};
    Table table = {0};
    void *items[200];
    ck_assert_ptr_null(table_find(&table, 1));
    for (int32_t i = 0; i < COUNT_OF(items); i++) {
        items[i] = NEW(&memory, char, 1);
        ck_assert(table_add(&table, &memory, clashing_hash(i), items[i]));
    }
    for (int32_t i = 0; i < COUNT_OF(items); i += 3) {
        table_remove(&table, clashing_hash(i));
        memory_free(&memory, items[i]);
        items[i] = NULL;
    }
    for (int32_t i = 0; i < COUNT_OF(items); i++) ck_assert_ptr_eq(table_find(&table, clashing_hash(i)), items[i]);
    table_free(&table, &memory);
    ck_assert_uint_eq(memory.bytes, 0);
}
END_TEST

enum { TASKS = 100, ROUNDS = 200 };

typedef struct Tally {
    Pool *pool;
    int32_t runs[TASKS];
    atomic_bool busy[THRONG_MAX_THREADS], misnumbered;
} Tally;

static void count_run(void *context, int32_t task, int32_t worker)
{
    Tally *tally = context;
    if (worker >= pool_threads(tally->pool) || atomic_exchange(&tally->busy[worker], true)) tally->misnumbered = true;
    tally->runs[task]++;
    tally->busy[worker] = false;
}

static void run_round(void *context) { pool_run(((Tally *)context)->pool, TASKS, count_run, context); }

START_TEST(a_pool_runs_each_task_once_whoever_drives_it)
{
    for (int32_t threads = 1; threads <= 7; threads += 3) {
        Memory memory = {0};
        Tally tally = {0};
        ck_assert_int_eq(pool_create(&memory, &(ThrongWorldDef){.threads = threads}, &tally.pool), THRONG_OK);
        ck_assert_int_eq(pool_threads(tally.pool), threads);
        for (int32_t round = 0; round < ROUNDS; round++) {
            run_round(&tally);
            pool_run(tally.pool, 0, count_run, &tally);
            pool_launch(tally.pool, run_round, &tally);
            pool_join(tally.pool);
        }
        for (int32_t task = 0; task < TASKS; task++) ck_assert_int_eq(tally.runs[task], 2 * ROUNDS);
        ck_assert(!tally.misnumbered);
        pool_destroy(tally.pool);
        ck_assert_uint_eq(memory.bytes, 0);
    }
}
END_TEST

SUITE("base", memory_is_zeroed_aligned_and_counted, an_array_keeps_its_items_when_it_grows_or_fails_to,
      a_bad_number_is_named_with_its_path_and_value, a_long_message_is_cut_short, trigonometry_is_as_close_as_it_says,
      vectors_survive_zero_length, seconds_round_to_ticks_without_overflow,
      units_keep_their_precision_far_from_the_origin, random_numbers_fill_the_unit_range_evenly,
      hashes_heed_order_but_not_the_sign_of_zero, keys_sort_by_value_then_index, items_of_an_odd_size_sort_whole,
      a_table_finds_what_is_left_after_removals, a_pool_runs_each_task_once_whoever_drives_it)
