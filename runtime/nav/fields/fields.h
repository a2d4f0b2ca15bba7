/* Fields: the way to a goal, shared by all who have the same goal, size class and area mask. A busy goal has a whole
 * flow field, with a heading for every cell of the level. Any other has a table over the portals of tiles, which covers
 * only where its users have asked. Both are made by counted work, so when a way appears is part of the simulation. */
#ifndef THRONG_FIELDS_FIELDS_H
#define THRONG_FIELDS_FIELDS_H

#include "base/core/pool.h"
#include "level/walls/level.h"
#include "nav/eikonal/flow_map.h"

typedef struct Fields Fields;

/* Small and dense, from 0; it stays the same while anyone holds the field, through rebuilds too. */
typedef int32_t FieldId;

Fields *fields_create(Memory *memory, Level *level);
void fields_destroy(Fields *fields);

/* Finds or queues the field, and holds it. Returns -1 when memory runs out. Fields that nobody holds stay cached,
 * up to a cap on memory. */
FieldId fields_acquire(Fields *fields, Region *goal, float radius, const AreaMask *mask);
void fields_release(Fields *fields, FieldId field);

/* Says that its goal is on the move, so that a coarser field, which is sooner made, serves better. */
void fields_expect_brief_use(Fields *fields, FieldId field);
bool fields_is_brief(const Fields *fields, FieldId field);
/* Of those that were held when the tick was planned. */
bool fields_any_is_brief(const Fields *fields);
Vec2 fields_goal_center(const Fields *fields, FieldId field);

/* A user asks when it sets out, and again whenever it finds its way pending. It costs nothing with a whole field. */
void fields_ask(Fields *fields, FieldId id, Vec2 from);
bool fields_must_be_asked(const Fields *fields, FieldId field);

/* Drops the cached fields that nobody holds, of goals within the region. */
void fields_forget(Fields *fields, const Region *region);

/* A tick calls these in order. Plan and publish run on the calling thread. Search grows the tables, on any thread that
 * may allocate, and beside no other call here. Plan returns the number of tasks for work, which run on any threads,
 * beside each other and readers, and never allocate. A job that finds no memory waits. */
int32_t fields_plan(Fields *fields);
void fields_search(Fields *fields);
void fields_work(Fields *fields, int32_t task);
void fields_publish(Fields *fields);

/* A change to the level rebuilds a field only once a user is reported where it matters. That goes for fields whose
 * users are all watched: the caller then reports the position of each now and then, for as long as reports are wanted.
 * Other fields are always whole, and are rebuilt if the change could matter anywhere. */
void fields_watch(Fields *fields, FieldId field, bool watched);
bool fields_want_reports(const Fields *fields);
/* Of a field that thousands hold, a sample is enough: those whose `turn` has come. */
bool fields_want_report(const Fields *fields, FieldId id, int64_t turn);
void fields_report_position(Fields *fields, FieldId id, Vec2 point, float radius);
/* Whether even users who are not watched must be reported, since the whole field may have cut some of them off. */
bool fields_may_miss_a_way(const Fields *fields, FieldId id);

/* Between plan and search. If fields_open_traffic returns true, everyone in the box is to be counted, for the goals
 * that have a crowd weight. */
bool fields_open_traffic(Fields *fields, int32_t population, Box *out_box);
void fields_count_traffic(Fields *fields, Vec2 point, Vec2 velocity);
void fields_close_traffic(Fields *fields);

/* Solves the whole fields that are held, against the level as it stands, and some thousands of ways by tables, for a
 * scene's first tick. */
void fields_finish(Fields *fields, Pool *pool);

/* How many are kept, and how many of those that are held lag behind the level. */
int32_t fields_count(const Fields *fields);
int32_t fields_pending(const Fields *fields);
/* Forgets the level's past, but for what fields were solved on and for the versions from `oldest` on. */
void fields_prune_history(Fields *fields, uint64_t oldest);

/* The way for a body at that point, as a unit vector. From a barred area it leads out by the shortest way. */
Flow fields_flow(const Fields *fields, FieldId field, Vec2 point, float radius, Vec2 *out_direction);

/* The same, along a line of the walker's own; the line's spread is the field's to set. A table also
 * sets `out_straight`, unless that is NULL, to the metres for which the way does not turn. */
Flow fields_own_flow(const Fields *fields, FieldId field, Vec2 point, OwnLine line, Vec2 *out_direction,
                     float *out_straight);
/* For one who has no whole field to say where the ground is open. */
Vec2 meander_in_the_open(const Level *level, const AreaMask *mask, const OwnLine *line, Vec2 point, Vec2 heading);

/* Roughly what the rest of that way costs, in metres; infinite where none is known. */
float fields_cost_left(const Fields *fields, FieldId field, Vec2 point, float radius);

/* The first shut gate within about `reach` along that way, or NO_GATE; or UNKNOWN_GATE while the way is pending. */
enum { UNKNOWN_GATE = -1 };
int32_t fields_gate_ahead(const Fields *fields, FieldId field, Vec2 point, float radius, float reach);

/* Whether that way takes a crossing within about `reach`. If so it gives where the first is taken, and where it ends.
 */
bool fields_crossing_ahead(const Fields *fields, FieldId field, Vec2 point, float radius, float reach,
                           Vec2 out_ends[2]);

/* Ahead of fields_flow at a point whose code is no heading. It looks at the walls too. */
void fields_prefetch(const Fields *fields, FieldId field, Vec2 point);

/* By FieldId; valid until the next call here that is not const. */
const FlowMap *fields_maps(const Fields *fields);

/* A unit vector for each code of a FlowMap; zero for one that is no heading. */
const Vec2 *fields_headings(const Fields *fields);

#endif
