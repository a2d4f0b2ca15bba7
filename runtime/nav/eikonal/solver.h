/* Solves one field on the settled level, a little at a time. */
#ifndef THRONG_EIKONAL_SOLVER_H
#define THRONG_EIKONAL_SOLVER_H

#include "nav/eikonal/congestion.h"
#include "nav/eikonal/solution.h"

/* A node holds the bits of its travel cost, as a float in cells, once that is known. Until then it holds one of these,
 * which all compare above any cost. */
#define TIME_UNSEEN 0x7F800000U
#define TIME_NEVER 0x7F800001U
#define TIME_BARRED 0x7F800002U /* the front has come up against it */
#define TIME_QUEUED 0x80000000U /* plus the next node in its bucket, or 0 */

/* The ground of a cell is the cost of the dearest area on it, in these steps, or 0 outside any; and this flag. */
#define GROUND_STEPS 300.0F
#define GROUND_BARRED 0x8000U

enum { BUCKETS = 4096 };

typedef enum SolverStage {
    SOLVER_CLEAR,
    SOLVER_AREAS,
    SOLVER_AVOIDED_AREAS,
    SOLVER_SEEDS,
    SOLVER_START,
    SOLVER_MARCH,
    SOLVER_CHUNKS,
    SOLVER_OPEN_GROUND,
    SOLVER_BENDS,
    SOLVER_START_ESCAPE, /* then from all that was reached, into barred ground */
    SOLVER_MARCH_ESCAPE,
    SOLVER_ROUGH,
    SOLVER_DONE
} SolverStage;

typedef struct SolverProgress {
    SolverStage stage;
    WorkCursor cursor;
    bool has_ground, has_one_ways, met_barred;
    CellSpan seeds;     /* the nodes between which they all lie */
    float reach, least; /* m: how far seeds are sought from the goal's current piece, and the nearest so far */
    bool entered;       /* whether the body can get into that piece */
    int64_t bucket;
    int32_t queued; /* or parked */
    Work spent;     /* spending as much again, at once, replays the job */
} SolverProgress;

/* All zeros is an idle one. It keeps its arrays from job to job. */
typedef struct FieldSolver {
    const Level *level;
    const Raster *raster;
    FieldSpec spec;
    const Congestion *congestion;  /* NULL when the crowd does not count */
    FieldSolution solution, spare; /* the spare has only its block, for the next job */
    SolverProgress progress;
    ARRAY(uint32_t) times;
    ARRAY(uint16_t) ground;
    ARRAY(uint8_t) barred_sides; /* by cell, with one-way areas: a bit for each side that no way leaves it by */
    ARRAY(uint8_t) row_scratch;
    Vec2 headings[FLOW_HEADINGS]; /* by code */
    uint32_t buckets[BUCKETS];
    /* With tolls: a ring like the buckets, and then for each node 0, or TIME_QUEUED plus the next in its bucket. */
    ARRAY(uint32_t) parked;
} FieldSolver;

/* The raster must be prepared by now, and drawn before solver_run. The spec is borrowed, and the congestion
 * must hold still. */
bool solver_start(FieldSolver *solver, const Level *level, const Raster *raster, const FieldSpec *spec,
                  const Congestion *congestion);
/* Returns whether `solution` is complete. */
bool solver_run(FieldSolver *solver, Work *work);
/* Replaces `solution` with the one that is complete. */
void solver_hand_over(FieldSolver *solver, FieldSolution *solution, Memory *memory);
void solver_free(FieldSolver *solver, Memory *memory);

/* Stages. Each takes a step, and returns false when there are no more. */
bool solver_place_seeds(FieldSolver *solver, Work *work);
bool solver_start_front(FieldSolver *solver, Work *work);
bool solver_march(FieldSolver *solver, Work *work);
bool solver_find_open_ground(FieldSolver *solver, Work *work);
bool solver_find_bends(FieldSolver *solver, Work *work);
bool solver_fill_border_headings(FieldSolver *solver, Work *work);

static inline uint32_t time_bits(float time)
{
    uint32_t bits;
    memcpy(&bits, &time, sizeof bits);
    return bits;
}

static inline uint32_t solver_ground(const FieldSolver *solver, int32_t cell)
{
    return solver->progress.has_ground ? solver->ground.items[cell] : 0;
}

static inline float ground_cost(uint32_t ground)
{
    const uint32_t steps = ground & ~GROUND_BARRED;
    return steps ? (float)steps * (1 / GROUND_STEPS) : 1;
}

#endif
