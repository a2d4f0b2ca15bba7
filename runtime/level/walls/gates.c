#include "level/walls/gates.h"

enum { MOST_GATES_MET = 64 }; /* by one query; any more are free */

/* In the order of their handles, so that a sum does not depend on that of the index. */
typedef struct GatesMet {
    int32_t handles[MOST_GATES_MET + 1];
    int32_t count;
} GatesMet;

static void meet(GatesMet *met, int32_t handle)
{
    int32_t at = met->count;
    while (at > 0 && met->handles[at - 1] > handle) at--;
    if (at > 0 && met->handles[at - 1] == handle) return;
    memmove(&met->handles[at + 1], &met->handles[at], (size_t)(met->count - at) * sizeof handle);
    met->handles[at] = handle;
    met->count = min_int(met->count + 1, MOST_GATES_MET);
}

static void meet_outlines(GatesMet *met, const Level *level, LevelView view, Wall path)
{
    met->count = 0;
    IndexScan scan = index_scan_start(&level->indexes[INDEX_WALLS], view, path);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));)
        if (wall_path_distance(&entry->wall, path.a, path.b) < path.radius) meet(met, entry->owner);
}

static bool touches(const Region *region, Vec2 point, float radius)
{
    return vec_distance_squared(region_nearest(region, point), point) < radius * radius;
}

bool view_has_tolls(const Level *level, LevelView view)
{
    for (int32_t i = 0; level_has_gates(level) && i < level->obstacles.count; i++)
        if (view_shows(view, level->obstacles.items[i].views, level->obstacles.items[i].pass)) return true;
    return false;
}

float view_toll_between(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius)
{
    if (!level_has_gates(level)) return 0;
    GatesMet met;
    meet_outlines(&met, level, view, (Wall){from, to, radius});
    float toll = 0;
    for (int32_t i = 0; i < met.count; i++) {
        const LevelObstacle *gate = &level->obstacles.items[met.handles[i]];
        toll += 0.5F * gate->toll * (float)(!touches(gate->region, from, radius) + !touches(gate->region, to, radius));
    }
    return toll;
}

float view_toll_at(const Level *level, LevelView view, Vec2 point, float radius)
{
    if (!level_has_gates(level)) return 0;
    GatesMet met;
    meet_outlines(&met, level, view, (Wall){point, point, radius});
    IndexScan scan = index_scan_start(&level->indexes[INDEX_PIECES], view, (Wall){point, point, 0});
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));)
        if (box_contains(entry->bounds, point) && piece_contains(entry->piece, point)) meet(&met, entry->owner);
    float toll = 0;
    for (int32_t i = 0; i < met.count; i++) toll += level->obstacles.items[met.handles[i]].toll;
    return toll;
}

int32_t level_gate_on_line(const Level *level, const AreaMask *mask, Vec2 from, Vec2 to, float radius)
{
    const float reach = max_float(radius - 4 * level->slop, level->slop); /* so that it may slide along one */
    IndexScan scan = index_scan_start(&level->indexes[INDEX_WALLS], view_with(VIEW_SHUT_GATES, mask->passes),
                                      (Wall){from, to, reach});
    int32_t gate = NO_GATE;
    float least = INFINITY;
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) {
        const float distance = wall_distance(&entry->wall, from);
        if (distance > least || (distance == least && entry->owner > gate) ||
            wall_path_distance(&entry->wall, from, to) >= reach)
            continue;
        least = distance;
        gate = entry->owner;
    }
    return gate;
}

int32_t level_nearest_gate(const Level *level, const AreaMask *mask, Vec2 point)
{
    int32_t nearest = NO_GATE;
    float least = INFINITY;
    for (int32_t gate = 0; gate < level->obstacles.count; gate++) {
        if (!gate_shut_since(level, gate) || !gate_admits(level, gate, mask)) continue;
        const float distance = vec_distance(region_nearest(gate_region(level, gate), point), point);
        if (distance >= least) continue;
        least = distance;
        nearest = gate;
    }
    return nearest;
}

bool level_has_shut_gate_in(const Level *level, Box box)
{
    if (!level_has_gates(level)) return false;
    const Vec2 middle = box_center(box);
    const Wall around = {middle, middle, max_float(box.high.x - middle.x, box.high.y - middle.y)};
    IndexScan scan =
        index_scan_start(&level->indexes[INDEX_WALLS], VIEW_SHUT_GATES | ~(pass_bit(PASS_OF_ALL) - 1), around);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));)
        if (box_overlaps(wall_bounds(&entry->wall), box)) return true;
    return false;
}

uint32_t gate_shut_since(const Level *level, int32_t gate)
{
    if (gate >= level->obstacles.count) return 0;
    const LevelObstacle *obstacle = &level->obstacles.items[gate];
    return obstacle->pass && (obstacle->views & VIEW_LIVE) ? (uint32_t)obstacle->since : 0;
}
