/* Flow fields: the way to a goal from everywhere, shared by all who have the same goal, size class and area mask.
 * They are solved at a fixed number of work units a tick, so when one appears is part of the simulation. */
#ifndef THRONG_FIELDS_FIELDS_H
#define THRONG_FIELDS_FIELDS_H

#include "base/core/pool.h"
#include "level/walls/level.h"

typedef struct Fields Fields;

/* Small and dense, from 0; it stays the same while anyone holds the field, through rebuilds too. */
typedef int32_t FieldId;

Fields *fields_create(Memory *memory, Level *level);
void fields_destroy(Fields *fields);

/* Finds or queues the field, and holds it. Returns -1 when memory runs out. Fields that nobody holds stay cached,
 * up to a cap on memory. */
FieldId fields_acquire(Fields *fields, Region *goal, float radius, const AreaMask *mask);
void fields_release(Fields *fields, FieldId field);

/* Drops the cached fields that nobody holds, of goals within the region. */
void fields_forget(Fields *fields, const Region *region);

/* A tick calls these in order. Plan and publish run on the calling thread. Plan returns the number of tasks, which run
 * on any threads, beside each other and readers, and never allocate. A job that finds no memory waits. */
int32_t fields_plan(Fields *fields);
void fields_work(Fields *fields, int32_t task);
void fields_publish(Fields *fields);

/* A change to the level rebuilds a field only once a holder is sighted where it matters. That goes for fields whose
 * holders are all watched: each is then to be sighted now and then, for as long as sightings are wanted. Other fields
 * are rebuilt if the change could matter anywhere. */
void fields_watch(Fields *fields, FieldId field, bool watched);
bool fields_want_reports(const Fields *fields);
/* Of a field that thousands hold, a sample is enough: those whose `turn` has come. */
bool fields_want_report(const Fields *fields, FieldId id, int64_t turn);
void fields_report_position(Fields *fields, FieldId id, Vec2 point, float radius);

/* Between plan and work. If opening says so, everyone in the box is to be counted, for the goals that have a crowd
 * weight. */
bool fields_open_traffic(Fields *fields, int32_t population, Box *out_box);
void fields_count_traffic(Fields *fields, Vec2 point, Vec2 velocity);
void fields_close_traffic(Fields *fields);

/* Solves everything that is held, against the level as it stands, for a scene's first tick. */
void fields_finish(Fields *fields, Pool *pool);

/* How many are kept, and how many of those that are held lag behind the level. */
int32_t fields_count(const Fields *fields);
int32_t fields_pending(const Fields *fields);
/* Forgets the level's past, but for what fields were solved on and for the versions from `oldest` on. */
void fields_prune_history(Fields *fields, uint64_t oldest);

/* Folds in the schedule's state. */
uint64_t fields_hash(const Fields *fields, uint64_t hash);

typedef enum Flow {
    FLOW_ONWARD,     /* with a direction */
    FLOW_NEAR,       /* with a direction, and the goal is at most about FLOW_NEAR_METRES away by this way */
    FLOW_AT_GOAL,    /* inside the goal, or as near as the body can get to one that lies in or against a wall */
    FLOW_PENDING,    /* not solved yet, or not for ground that has been cleared since */
    FLOW_UNREACHABLE /* as the level stood when the field was solved */
} Flow;

#define FLOW_NEAR_METRES 3.0F

/* The way for a body at that point, as a unit vector. From a barred area it leads out by the shortest way. */
Flow fields_flow(const Fields *fields, FieldId field, Vec2 point, float radius, Vec2 *out_direction);

/* Ahead of fields_flow at a point whose code is no heading. It looks at the walls too. */
void fields_prefetch(const Fields *fields, FieldId field, Vec2 point);

/* The common case of fields_flow, for the inner loop: one byte a cell, row by row. A code below FLOW_HEADINGS is
 * FLOW_ONWARD at the angle code * 2 pi / FLOW_HEADINGS; for any other, ask fields_flow. */
enum { FLOW_HEADINGS = 240 };

/* The codes that follow the headings. */
enum {
    CODE_SIDE = FLOW_HEADINGS,         /* plus 0 to 3: the next node lies east, south, west or north */
    CODE_PASSAGE = CODE_SIDE + 4,      /* the next node is off the grid, or linked to this one */
    CODE_NEAR_SIDE = CODE_PASSAGE + 1, /* the same two, near the goal */
    CODE_NEAR_PASSAGE = CODE_NEAR_SIDE + 4,
    CODE_LAST = CODE_NEAR_PASSAGE + 1, /* in the goal, or one straight step from it */
    CODE_CUT_OFF,
    CODE_BLOCKED,
    CODE_PENDING
};

typedef struct FlowMap {
    const uint8_t *codes; /* never NULL: an unsolved field has one cell, and a scale of 0 */
    /* The same, but with headings beside walls and corners too, which serve a body that slides along walls. Four bytes
     * may be read at any cell of either. */
    const uint8_t *rough;
    Vec2 origin;
    float cells_per_metre;
    int32_t width, height;
} FlowMap;

/* By FieldId; valid until the next call here that is not const. */
const FlowMap *fields_maps(const Fields *fields);

static inline int32_t flow_cell(const FlowMap *map, Vec2 point)
{
    const int32_t column = clamp_int((int32_t)((point.x - map->origin.x) * map->cells_per_metre), 0, map->width - 1);
    const int32_t row = clamp_int((int32_t)((point.y - map->origin.y) * map->cells_per_metre), 0, map->height - 1);
    return row * map->width + column;
}

static inline Vec2 flow_heading(int32_t code) { return vec_from_angle((float)code * (2 * PI / FLOW_HEADINGS)); }
static inline uint8_t flow_code(const FlowMap *map, Vec2 point) { return map->codes[flow_cell(map, point)]; }
static inline uint8_t flow_rough_code(const FlowMap *map, Vec2 point) { return map->rough[flow_cell(map, point)]; }

#endif
