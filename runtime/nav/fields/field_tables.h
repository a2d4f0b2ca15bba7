/* Goals that have no whole field, or none yet: each has a table over the portals of tiles that all goals share. */
#ifndef THRONG_FIELDS_FIELD_TABLES_H
#define THRONG_FIELDS_FIELD_TABLES_H

#include "nav/eikonal/solution.h"
#include "nav/fields/fields.h"
#include "nav/graph/search.h"

enum {
    TABLE_REST_TICKS = 30, /* for which a table is kept, however the level changes, if it gives a way */
    TABLE_OLD_TICKS = 300  /* after which the one before it is dropped */
};

typedef struct FieldTable {
    GoalTable current;
    GoalTable previous; /* from before a change; it serves wherever the current one has not come to yet */
    int32_t age;        /* ticks since the current one was begun, up to TABLE_OLD_TICKS */
    int32_t debounce;   /* ticks until it may say that there is no way; it runs on to -TABLE_REST_TICKS */
    int32_t asked_rows;
    bool has_goal, outdated;
} FieldTable;

/* Somebody needs a way from there. It is void unless the row of that tile is marked as asked. */
typedef struct WayRequest {
    FieldId field;
    Vec2 from;
    bool restarted; /* the table, on its account */
} WayRequest;

/* In the order in which they are served. */
typedef enum WayUrgency { URGENCY_NEAR, URGENCY_FAR, URGENCY_RENEWAL, URGENCIES } WayUrgency;

typedef struct WayQueue {
    ARRAY(WayRequest) requests;
    int32_t first;
    int32_t baked; /* those before it have the tile that they start in */
} WayQueue;

typedef struct FieldTables {
    Memory memory; /* a branch of the fields', for the search of this tick */
    TileCache cache;
    PortalSearch search;
    WayQueue queues[URGENCIES];
    int64_t credit; /* work that may still be done; what one tick overdraws, the next repays */
} FieldTables;

void field_tables_free(FieldTables *tables, Memory *memory);
/* NULL is fine. */
void field_table_destroy(FieldTable *table, Memory *memory);

/* ---- Reading ---- */

#define FOOTING_REACH 2.0F /* m from a body to the mesh */

typedef enum Footing { FOOTING_FOUND, FOOTING_NONE, FOOTING_NOT_BAKED } Footing;

Footing table_footing(const TileCache *cache, const NavMesh *mesh, Vec2 point, TilePlace *out_place);
/* Whether a search from the place's component has ended. */
bool table_has_served(const GoalTable *table, const TilePlace *place);

static inline uint64_t component_bit(const TilePlace *place)
{
    return 1ULL << (uint32_t)min_int(place_trapezoid(place)->component, 63);
}

/* m: a goal so near is looked at, before any table is. */
#define TABLE_SIGHT 24.0F

typedef struct TableQuery {
    const TileCache *cache;
    const FieldTable *table; /* may be NULL */
    const FieldSpec *spec;
    Terrain body; /* with its own radius */
    Vec2 point;
    float lane, spread;  /* as in leeway.h; 0 for the shortest way */
    float *out_straight; /* may be NULL; see fields_own_flow */
} TableQuery;

/* As fields_flow. */
Flow table_flow(const TableQuery *query, Vec2 *out_direction);
/* As fields_cost_left. */
float table_cost_left(const TableQuery *query);
/* As fields_gate_ahead. */
int32_t table_gate_ahead(const TableQuery *query, float reach);
/* As fields_crossing_ahead. */
bool table_crossing_ahead(const TableQuery *query, float reach, Vec2 out_ends[2]);

#endif
