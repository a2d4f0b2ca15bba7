/* ORCA's linear program, against a search of the whole disc of velocities. */
#include "base/core/maths.h"
#include "base/core/random.h"
#include "motion/physics/orca.h"
#include "support/suite.h"

enum { PROGRAMS = 40, STEPS = 100 };

typedef struct Answers {
    float x[LANES], y[LANES];
} Answers;

/* The higher `tightness` is, the more of the disc each plane rules out. */
static OrcaProgram draw_program(Random *random, float tightness, int32_t hard_count)
{
    OrcaProgram program = {.count = hard_count + 1 + (int32_t)(random_bits(random) % (ORCA_MOST_PLANES - 2)),
                           .hard_count = hard_count};
    for (int lane = 0; lane < LANES; lane++) {
        program.speed[lane] = random_between(random, 0.5F, 2);
        program.preferred_vx[lane] = random_between(random, -2, 2);
        program.preferred_vy[lane] = random_between(random, -2, 2);
        for (int32_t i = 0; i < program.count; i++) {
            /* Some lanes have only eight directions, so that planes are parallel and opposed. */
            const float angle = random_between(random, -PI, PI);
            const Vec2 normal = vec_from_angle(lane % 4 ? angle : floorf(angle * 4 / PI) * PI / 4);
            const float limit = random_between(random, -1, i < hard_count ? 0 : tightness) * program.speed[lane];
            program.planes[i].x[lane] = normal.x;
            program.planes[i].y[lane] = normal.y;
            program.planes[i].limit[lane] = random_unit(random) < 0.1F ? ORCA_NO_LIMIT : limit;
        }
    }
    return program;
}

static Answers solve(const OrcaProgram *program, ThrongSimd simd)
{
    Answers answers;
    WIDE_PICK(simd, orca_solve)(program, answers.x, answers.y);
    return answers;
}

/* 0 within all of the first `count` planes. */
static float worst_violation(const OrcaProgram *program, int lane, int32_t count, Vec2 velocity)
{
    float worst = 0;
    for (const OrcaPlane *plane = program->planes; plane < program->planes + count; plane++)
        worst = max_float(worst, plane->limit[lane] - vec_dot(vec(plane->x[lane], plane->y[lane]), velocity));
    return worst;
}

typedef struct Found {
    float violation; /* the least */
    float miss;      /* the least distance from the preferred velocity with no violation */
    Vec2 nearest;
} Found;

static Found search(const OrcaProgram *program, int lane)
{
    const float speed = program->speed[lane];
    Found found = {.violation = INFINITY, .miss = INFINITY};
    for (int row = -STEPS; row <= STEPS; row++)
        for (int column = -STEPS; column <= STEPS; column++) {
            const Vec2 velocity = vec_scale(vec((float)column, (float)row), speed / STEPS);
            if (vec_length(velocity) > speed || worst_violation(program, lane, program->hard_count, velocity) > 0)
                continue;
            const float violation = worst_violation(program, lane, program->count, velocity);
            const float miss = vec_distance(velocity, vec(program->preferred_vx[lane], program->preferred_vy[lane]));
            found.violation = min_float(found.violation, violation);
            if (violation == 0 && miss < found.miss) found = (Found){0, miss, velocity};
        }
    return found;
}

/* Returns whether the search found a velocity within every plane. */
static bool check_lane(const OrcaProgram *program, int lane, Vec2 answer)
{
    const Found found = search(program, lane);
    ck_assert_float_le(vec_length(answer), program->speed[lane] + 1e-4F);
    ck_assert_float_le(worst_violation(program, lane, program->hard_count, answer), 1e-4F);
    ck_assert_float_le(worst_violation(program, lane, program->count, answer), found.violation + 1e-4F);
    if (found.violation > 0) return false;
    const float miss = vec_distance(answer, vec(program->preferred_vx[lane], program->preferred_vy[lane]));
    ck_assert_float_le(miss, found.miss + 1e-4F);
    ck_assert_float_le(vec_distance(answer, found.nearest), 0.25F * program->speed[lane]);
    return true;
}

/* Returns the share of programs that had a velocity within every plane. */
static float check_programs(float tightness, int32_t hard_count)
{
    Random random = {.seed = vary_seed(7)};
    int32_t open = 0;
    for (int i = 0; i < PROGRAMS; i++) {
        const OrcaProgram program = draw_program(&random, tightness, hard_count);
        const Answers answers = solve(&program, backend_best());
        for (int lane = 0; lane < LANES; lane++)
            open += check_lane(&program, lane, vec(answers.x[lane], answers.y[lane]));
    }
    return (float)open / (PROGRAMS * LANES);
}

START_TEST(no_allowed_velocity_is_nearer_the_preferred_one) { ck_assert_float_gt(check_programs(0.1F, 0), 0.9F); }
END_TEST

START_TEST(with_none_allowed_no_velocity_violates_less) { ck_assert_float_lt(check_programs(1.2F, 0), 0.4F); }
END_TEST

START_TEST(hard_planes_are_never_violated) { ck_assert_float_lt(check_programs(1.2F, 2), 0.4F); }
END_TEST

START_TEST(back_ends_give_the_same_bits)
{
    Random random = {.seed = vary_seed(8)};
    for (int i = 0; i < 10 * PROGRAMS; i++) {
        const OrcaProgram program = draw_program(&random, 0.5F, i % 3);
        const Answers plain = solve(&program, THRONG_SIMD_SCALAR);
        const Answers best = solve(&program, backend_best());
        ck_assert_mem_eq(&plain, &best, sizeof plain);
    }
}
END_TEST

SUITE("orca", no_allowed_velocity_is_nearer_the_preferred_one, with_none_allowed_no_velocity_violates_less,
      hard_planes_are_never_violated, back_ends_give_the_same_bits)
