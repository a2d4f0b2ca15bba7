#include "behavior/population/landing.h"

#include "crowd/store/crowd_search.h"

#include <string.h>

static const float PITCH = 1.2F; /* radii between two points of the lattice */

/* Points along the lattice's side, and the most that are tried, which bounds the cost of landing in a packed crowd. */
enum { SIDE = 63, MIDDLE = SIDE / 2, MOST_TRIED = 1024 };

typedef struct LandingNode {
    Vec2 at; /* its lattice point, or beside that if a wall is in the way */
    int8_t column, row;
    bool fits;
} LandingNode;

/* A breadth-first flood over a square lattice. */
typedef struct LandingSearch {
    const Crowd *crowd;
    const Agent *agent;
    int32_t slot;
    uint64_t changes;
    Vec2 origin, tried;
    float radius;
    bool keeps_to_areas;
    uint64_t seen[SIDE]; /* a bit for each column, by row */
    int32_t count;
    LandingNode nodes[MOST_TRIED];
} LandingSearch;

static bool has_contacts(const Agent *agent) { return agent->profile->traits.contacts != THRONG_SWITCH_OFF; }

static bool is_apart(void *context, int32_t slot, Vec2 position)
{
    const LandingSearch *search = context;
    const Agent *other = &search->crowd->agents[slot];
    const float both = search->radius + agent_radius(other);
    return vec_distance_squared(position, search->tried) >= both * both || slot == search->slot || !has_contacts(other);
}

static bool is_free(LandingSearch *search, Vec2 spot)
{
    search->tried = spot;
    return !has_contacts(search->agent) ||
           crowd_visit(search->crowd, box_around(spot, search->radius + crowd_widest(search->crowd)), is_apart, search);
}

static void step_to(LandingSearch *search, const LandingNode *from, int32_t column, int32_t row)
{
    if (min_int(column, row) < 0 || max_int(column, row) >= SIDE || search->count == MOST_TRIED ||
        search->seen[row] >> (uint32_t)column & 1U)
        return;
    const Level *level = search->crowd->level;
    const float pitch = PITCH * search->radius;
    const Vec2 point = vec_along(search->origin, vec((float)(column - MIDDLE), (float)(row - MIDDLE)), pitch);
    LandingNode node = {point, (int8_t)column, (int8_t)row, true};
    if (from->fits) {
        float clearance;
        node.at = level_move(level, from->at, point, search->radius, &clearance);
        if (vec_distance(node.at, point) > 0.7F * pitch) return;
    } else {
        if (!level_was_in_sight(level, search->changes, from->at, point)) return;
        node.fits = level_fits(level, point, search->radius) ||
                    (level_is_open(level, point) && level_free_spot(level, point, search->radius, pitch, &node.at));
    }
    if (search->keeps_to_areas && !level_allows(level, &search->agent->profile->mask, node.at)) return;
    search->seen[row] |= 1ULL << (uint32_t)column;
    search->nodes[search->count++] = node;
}

/* Taking the diagonals on every other round makes the front nearly round. */
static void widen(LandingSearch *search, int32_t first, int32_t end, bool diagonally)
{
    static const int8_t STEPS[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (const LandingNode *node = search->nodes + first; node < search->nodes + end; node++)
        for (int32_t i = 0; i < (diagonally ? 8 : 4); i++)
            step_to(search, node, node->column + STEPS[i][0], node->row + STEPS[i][1]);
}

bool landing_find(const Crowd *crowd, int32_t slot, uint64_t changes, Vec2 from, Vec2 *out_spot)
{
    LandingSearch search;
    search.crowd = crowd;
    search.agent = &crowd->agents[slot];
    search.slot = slot;
    search.changes = changes;
    search.origin = from;
    search.radius = agent_radius(search.agent);
    search.keeps_to_areas = level_allows(crowd->level, &search.agent->profile->mask, from);
    memset(search.seen, 0, sizeof search.seen);
    search.seen[MIDDLE] = 1ULL << (uint32_t)MIDDLE;
    search.nodes[0] =
        (LandingNode){from, MIDDLE, MIDDLE, level_fits(crowd->level, from, search.radius - FIT_TOLERANCE)};
    search.count = 1;

    bool has_ground = false;
    for (int32_t first = 0, round = 0; first < search.count; round++) {
        const int32_t end = search.count;
        for (const LandingNode *node = search.nodes + first; node < search.nodes + end; node++) {
            const bool is_landing = node->fits && is_free(&search, node->at);
            if (is_landing || (node->fits && !has_ground)) *out_spot = node->at;
            if (is_landing) return true;
            has_ground |= node->fits;
        }
        widen(&search, first, end, round % 2 == 0);
        first = end;
    }
    return has_ground;
}
