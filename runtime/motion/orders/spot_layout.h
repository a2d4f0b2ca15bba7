/* Lays out spots about a target: a hexagonal lattice, flooded by walking distance, less what is taken. */
#ifndef THRONG_ORDERS_SPOT_LAYOUT_H
#define THRONG_ORDERS_SPOT_LAYOUT_H

#include "motion/following/arriving.h"

enum { NO_HOLDER = -1 };

/* Ground that somebody has, or is about to be given. */
typedef struct TakenSpot {
    Vec2 at;
    float radius;   /* negative once it is free again */
    int32_t holder; /* the caller's number for one whom the flood is to find, or NO_HOLDER */
    int32_t next;   /* in its bucket, counted from 1 */
} TakenSpot;

typedef struct LaidSpot {
    Vec2 at;
    float depth;     /* m of walking from the target or, for one inside, from the seed */
    int32_t taken;   /* its TakenSpot */
    int32_t holder;  /* NO_HOLDER for a vacant one */
    bool inside;     /* in the shape, at the building's wall, or in range */
    bool in_the_way; /* of a door, which is better than being left outside */
} LaidSpot;

typedef struct LatticeNode {
    Vec2 at, spot; /* the spot is drawn into the target, if that is near */
    int32_t column, row;
    float depth;
    float clearance; /* m from its centre to a wall, at least */
    bool inside, done;
    bool past_door, in_passage;
} LatticeNode;

/* Scratch, kept from one use to the next. */
typedef struct SpotLayout {
    ARRAY(TakenSpot) taken;
    ARRAY(int32_t) buckets;
    float bucket_width;
    ARRAY(LatticeNode) nodes;
    ARRAY(int32_t) node_table;
    ARRAY(uint64_t) heap;
    ARRAY(LaidSpot) spots; /* what the last flood found */
} SpotLayout;

typedef struct SpotRequest {
    const Crowd *crowd;
    const Agent *agent;            /* one of those who need spots, for its target and its areas */
    float radius, standing_radius; /* the largest of theirs */
    Vec2 seed;                     /* where the body fits: the point, or somewhere inside the target */
    float reach; /* m from the target that count as inside; negative for a point, which has no inside */
    int32_t count;
    int32_t spare;    /* more to find, if they are inside */
    bool local;       /* it looks only so far from the seed as their number warrants, however large the crowd */
    bool inside_only; /* there is room inside, though maybe not near the seed */
    bool at_rim;      /* the seed has been moved out to the rim of the crowd, and the flood keeps to that */
} SpotRequest;

void spot_layout_free(SpotLayout *layout, Memory *memory);

/* Each of these four returns false when memory runs out. The first makes room for that many claims and spare spots. */
bool spot_layout_reserve(SpotLayout *layout, Memory *memory, int32_t claims);
/* Forgets what was taken. */
bool spot_layout_begin(SpotLayout *layout, Memory *memory, int32_t count, float widest);
bool spot_layout_take(SpotLayout *layout, Memory *memory, Vec2 at, float radius);
/* Finds the nearest spots that are vacant or have a `holder`, and one ring more. It takes the vacant ones. */
bool spot_layout_flood(SpotLayout *layout, const SpotRequest *request);

/* Moves the seed through the crowd to free ground, along the best of some rays. False if walls stop them all. */
bool spot_layout_skip_crowd(SpotLayout *layout, SpotRequest *request, Vec2 coming_from);

/* m between the centres of two who stand. */
static inline float spot_pitch(float standing_radius) { return 2 * standing_radius + 0.12F; }

#endif
