/* The agents of the hero and mid tiers, as a structure of arrays.
 *
 * There is a column for each figure that the passes of a tick need, in the grid's order. An agent's place in the
 * columns is its index. An index that holds nobody is padding, which every kernel treats as too far away to matter. */
#ifndef THRONG_COLUMNS_COLUMNS_H
#define THRONG_COLUMNS_COLUMNS_H

#include "base/core/maths.h"
#include "base/core/memory.h"
#include "base/core/prefetch.h"
#include "base/simd/backend.h"

#define PADDING_POSITION 1e9F

/* What moves an agent: its `mode` is the FieldId that it simply follows, or one of these. */
enum {
    MODE_ORDER = -1 /* see the agent's record */,
    MODE_BODY = -2,
    MODE_PADDING = -3,
    MODE_PROXY = -4,   /* a stand-in for a background agent; see proxies.h */
    MODE_ROAMING = -5, /* only steering moves it, so it needs no path following */
    /* Minus n - 1, for one who keeps its preferred velocity and decides on one steering step in n, a power of two. */
    MODE_STEADY = -6,
    LONGEST_STEADY = 16,
    MODE_ASLEEP = MODE_STEADY -
                  LONGEST_STEADY, /* minus the steering steps for which path following skips it, unless it is shoved */
    LONGEST_SLEEP = 256
};

static inline bool mode_is_steady(int32_t mode) { return mode < MODE_STEADY && mode > MODE_ASLEEP; }

/* What is drawn. A tick reads one pose and writes the other, so drawing need not wait for it. */
typedef struct PoseColumns {
    float *x, *y, *vx, *vy;
    float *heading;
    float *turn;   /* radians in the last tick */
    float *stride; /* metres walked, wrapped at STRIDE_WRAP; see also gait.h */
} PoseColumns;

#define STRIDE_WRAP 1024.0F

enum { POSE_COLUMNS = 7, COLUMN_COUNT = POSE_COLUMNS + 20 };

typedef union Columns {
    struct {
        PoseColumns pose;
        float *preferred_vx, *preferred_vy; /* the velocity it would take alone */
        float *target_vx, *target_vy;       /* the same, bent around neighbours */
        float *veer;                        /* m/s sideways, from walls and from those who are still far off */
        float *shoulders;                   /* m of width that it saves by turning them, in a tight place */
        float *facing;                      /* the heading that it turns toward */
        float *radius, *speed;
        float *response;        /* share of the gap to the target velocity that one tick closes */
        float *mass;            /* in contacts */
        float *stiffness_scale; /* share of the contacts' stiffness that applies to it; it grows back to 1 */
        float *rank;            /* its priority, 0 to 1: the lower gives way */
        float *clearance;       /* metres it may move before it needs to look at the walls again */
        float *stall;           /* steering steps without headway */
        int32_t *avoided; /* the preferred velocity that its target was found for, packed; 0 if that cannot be kept */
        int32_t *mode;
        int32_t *profile;
        int32_t *generation; /* of its slot, so that drawing need not look it up */
        int32_t *slot;       /* 0 for padding or a proxy */
    };
    void *all[COLUMN_COUNT];
} Columns;

typedef struct ColumnStore {
    Columns now;
    Columns spare; /* a sort fills these, and the move pass their pose; they then change places with `now` */
    int32_t used;  /* indices, padding included */
    int32_t capacity;
    void *block;
} ColumnStore;

/* Kernels may read this many values past the last index in use. */
enum { STORE_OVERREAD = 2 * LANES };

bool store_reserve(ColumnStore *store, Memory *memory, int32_t needed);
void store_free(ColumnStore *store, Memory *memory);
void store_swap_poses(ColumnStore *store);
void columns_make_padding(const Columns *columns, int32_t index);

/* Prefetches `length` values from `index` on in each of the columns, for passes that do not read in order. */
static inline void columns_prefetch(const void *const *columns, int32_t count, int32_t index, int32_t length)
{
    enum { LINE_VALUES = 16 };
    for (int32_t at = 0; at < length; at += LINE_VALUES)
#pragma GCC unroll 16
        for (int32_t i = 0; i < count; i++) prefetch((const float *)columns[i] + index + at);
}

static inline Vec2 column_position(const Columns *c, int32_t index) { return vec(c->pose.x[index], c->pose.y[index]); }
static inline Vec2 column_velocity(const Columns *c, int32_t index)
{
    return vec(c->pose.vx[index], c->pose.vy[index]);
}

#endif
