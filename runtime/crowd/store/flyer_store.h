/* Those in the air are stored apart, so that walkers neither meet them nor pay for them; flyers.h works on this. */
#ifndef THRONG_STORE_FLYER_STORE_H
#define THRONG_STORE_FLYER_STORE_H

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

typedef struct Flyer {
    int32_t slot, profile;
    Kind *kind;
    /* From its traits: */
    float radius, reach, response;
    float min_speed, max_speed, turn_rate, climb_rate;
    float low, high, liked_altitude;
    float beat_rate; /* a second, in level flight */
    /* From its last decision: */
    float turn_left, wanted_speed, wanted_climb;
    uint8_t open_ticks; /* for which it need not look at the level; 0 is always safe */
    bool has_news;
} Flyer;

/* The flyers as they were when last sorted: by row, and along each row by x. */
typedef struct FlyerOrder {
    Vec2 origin;
    float rows_per_metre, steps_per_metre;
    float reach;          /* of the farthest-looking flock, and no more than a row's height */
    const uint64_t *keys; /* row, step along it, and index */
    float *x, *y, *z, *vx, *vy, *vz, *kind;
    int32_t *rare; /* the indexes of those whose kind has few in the air */
    int32_t rare_count;
    bool stale;
} FlyerOrder;

typedef struct Flyers {
    int32_t count, capacity;
    Flyer *items;
    FlightPose *poses, *next_poses;
    uint64_t *sorting; /* room for twice the keys */
    FlyerOrder order;
    Skyline *skyline; /* the start of the one block that holds all of the above */
    bool waiting;     /* somebody had no memory to take off or land */
} Flyers;

/* A flyer's entry in `lane_of` is this plus its index, below those of the background. */
#define FIRST_FLYER INT32_MIN

static inline bool entry_is_flyer(int32_t entry) { return entry < FIRST_FLYER + 2 * THRONG_MAX_AGENTS; }
static inline FlightPose *pose_at(const Flyers *flyers, int32_t entry) { return &flyers->poses[entry - FIRST_FLYER]; }

#endif
