/* The storage of flyers, kept apart so that walkers neither meet them nor pay for them. flyers.h works on it. */
#ifndef THRONG_FLYERS_FLYER_STORE_H
#define THRONG_FLYERS_FLYER_STORE_H

#include "crowd/defs/profiles.h"
#include "level/walls/skyline.h"

/* m: so that drawing can tell a flyer by its altitude. */
#define LEAST_ALTITUDE 0.01F

/* What is drawn. A tick reads one and writes the other, so drawing need not wait for it. */
typedef struct FlightPose {
    Vec2 position, velocity;
    float altitude, climb;
    Vec2 facing; /* a unit vector */
    float turn;  /* radians a second */
    float speed; /* over the ground */
    float beat;  /* of the wings, 0 to 1 */
} FlightPose;

/* Radians, positive with the right wing down: the tilt at which lift pays for the turn. */
static inline float flight_bank(const FlightPose *pose) { return vec_angle(vec(9.81F, pose->speed * pose->turn)); }

/* How one whose order is hindered is getting on. All zeros while nothing is in its way. */
typedef struct FlightDetour {
    Vec2 goal;     /* where its target was when this began */
    float nearest; /* m: the least that it has been from its target */
    float flown;   /* m since then */
    float side;    /* of the wall that it follows: 1 on its right, -1 on its left, and 0 before it has chosen */
} FlightDetour;

typedef struct Flyer {
    int32_t slot, profile;
    Kind *kind;
    /* From its traits: */
    float radius, reach, response;
    float min_speed, max_speed, turn_rate, climb_rate;
    float low, high, preferred_altitude;
    float beat_rate; /* a second, in level flight */
    /* From its last decision: */
    float turn_left, target_speed, target_climb;
    FlightDetour detour;
    uint8_t open_ticks; /* ticks for which it need not look at the level; 0 is always safe */
    bool has_result;
} Flyer;

/* The flyers as they were when last sorted: by row, and along each row by x. */
typedef struct FlyerGrid {
    const Profiles *profiles; /* in which `kind` numbers them */
    Vec2 origin;
    float rows_per_metre, steps_per_metre;
    float reach;          /* of the farthest-looking flock, and no more than a row's height */
    const uint64_t *keys; /* each packs a row, a quantised x, and an index of `items` */
    float *x, *y, *z, *vx, *vy, *vz, *kind;
    int32_t *rare; /* the indices of those whose kind has at most FEW_FLYERS in the air */
    int32_t rare_count;
    bool stale;
} FlyerGrid;

typedef struct Flyers {
    int32_t count, capacity;
    Flyer *items;
    FlightPose *poses, *next_poses;
    uint64_t *sorting; /* room for twice the keys */
    FlyerGrid grid;
    Skyline *skyline; /* the start of the one block that holds all of the above */
    bool waiting;     /* somebody had no memory to take off or land */
} Flyers;

/* A flyer's entry in `entries` is this plus its index, below those of the background. */
#define FIRST_FLYER INT32_MIN

static inline bool entry_is_flyer(int32_t entry) { return entry < FIRST_FLYER + 2 * THRONG_MAX_AGENTS; }
static inline FlightPose *flyer_pose_at(const Flyers *flyers, int32_t entry)
{
    return &flyers->poses[entry - FIRST_FLYER];
}

enum { FLYER_X_BITS = 18 }; /* of a key's quantised x */
enum { FEW_FLYERS = 32 };   /* flyers of one kind; looking at each of so many is quicker than a search among the rest */

/* Adding this takes a key past everybody with the same quantised x. */
#define FLYER_KEY_STEP ((uint64_t)1 << 32U)

bool flyers_reserve(Flyers *flyers, Memory *memory, int32_t needed);

void flyers_sort(Flyers *flyers, const Profiles *profiles, Box bounds);

/* Rows count from 1, so that every row has one on either side. */
static inline int32_t flyers_row(const FlyerGrid *grid, float y)
{
    return 1 + (int32_t)clamp_float((y - grid->origin.y) * grid->rows_per_metre, 0, THRONG_MAX_LEVEL_METERS / 2.0F);
}

/* The least key at or beyond that x in the row. */
static inline uint64_t flyers_key(const FlyerGrid *grid, int32_t row, float x)
{
    const float step = clamp_float((x - grid->origin.x) * grid->steps_per_metre, 0, (1U << (uint32_t)FLYER_X_BITS) - 2);
    return ((uint64_t)row << (uint32_t)FLYER_X_BITS | (uint32_t)step) << 32U;
}

/* The first position in the sorted arrays whose key is at least that. */
int32_t flyers_seek(const Flyers *flyers, uint64_t key);

#endif
