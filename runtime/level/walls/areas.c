/* What masks and costs say about a point or a straight line. */
#include "level/walls/areas.h"

/* A bit for each of the mask's keys, folded into a word, which rules out most areas at once. */
static uint64_t key_filter(const AreaMask *mask)
{
    uint64_t filter = 0;
    for (int32_t i = 0; i < mask->only_count; i++) filter |= 1ULL << mask->only[i] % 64;
    for (int32_t i = 0; i < mask->avoid_count; i++) filter |= 1ULL << mask->avoid[i] % 64;
    return filter;
}

static bool passes_filter(uint64_t filter, const LevelArea *area) { return filter >> area->key % 64 & 1U; }

static bool list_allows(const Level *level, LevelView view, const AreaMask *mask, Vec2 point)
{
    bool allowed = mask->only_count == 0;
    const uint64_t filter = key_filter(mask);
    for (int32_t i = 0; i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        if (!passes_filter(filter, area) || !(area->views & view)) continue;
        if (keys_include(mask->avoid, mask->avoid_count, area->key) && region_contains(area->region, point))
            return false;
        if (!allowed && keys_include(mask->only, mask->only_count, area->key))
            allowed = region_contains(area->region, point);
    }
    return allowed;
}

bool view_allows(const Level *level, LevelView view, const AreaMask *mask, Vec2 point)
{
    if (!mask_is_restricted(mask)) return true;
    for (int32_t first = 0; first <= mask->only_count;) {
        const AreaMask list = mask_list_at(mask, first);
        if (!list_allows(level, view, &list, point)) return false;
        first += list.only_count + 1;
    }
    return true;
}

bool level_allows(const Level *level, const AreaMask *mask, Vec2 point)
{
    return view_allows(level, VIEW_LIVE, mask, point);
}

float level_cost(const Level *level, Vec2 point)
{
    float cost = 0;
    for (int32_t i = 0; i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        if (area->cost != 1 && (area->views & VIEW_LIVE) && area->cost > cost && region_contains(area->region, point))
            cost = area->cost;
    }
    /* Most areas are plain, and count only where they lie over cheap ground. */
    for (int32_t i = 0; cost > 0 && cost < 1 && i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        if (area->cost == 1 && (area->views & VIEW_LIVE) && region_contains(area->region, point)) cost = 1;
    }
    return cost > 0 ? cost : 1;
}

float level_least_cost(const Level *level)
{
    float least = 1;
    for (int32_t i = 0; i < level->areas.count; i++)
        if (level->areas.items[i].views & VIEW_LIVE) least = min_float(least, level->areas.items[i].cost);
    return least;
}

bool level_costs_are_even(const Level *level)
{
    for (int32_t i = 0; i < level->areas.count; i++)
        if ((level->areas.items[i].views & VIEW_LIVE) && level->areas.items[i].cost != 1) return false;
    return level->one_way_count == 0;
}

/* A path that runs from one piece into the next counts as only partly covered, which errs on the side of a field. */
typedef enum AreaCover { COVER_NONE, COVER_PART, COVER_ALL } AreaCover;

static AreaCover region_cover(const Region *region, Wall path)
{
    const Box box = wall_bounds(&path);
    if (!box_overlaps(region_bounds(region), box)) return COVER_NONE;
    AreaCover cover = COVER_NONE;
    int32_t count;
    const Piece *pieces = region_pieces(region, &count);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        if (!box_overlaps(piece->bounds, box)) continue;
        if (piece_outline_distance(piece, path.a, path.b) <= path.radius) cover = COVER_PART;
        else if (piece_contains(piece, path.a)) return COVER_ALL;
    }
    return cover;
}

bool level_line_is_avoided(const Level *level, const AreaMask *mask, Vec2 from, Vec2 to)
{
    for (int32_t i = 0; i < level->areas.count && mask->avoid_count > 0; i++) {
        const LevelArea *area = &level->areas.items[i];
        if ((area->views & VIEW_LIVE) && keys_include(mask->avoid, mask->avoid_count, area->key) &&
            region_cover(area->region, (Wall){from, to, 0}) != COVER_NONE)
            return true;
    }
    return false;
}

Vec2 level_direction(const Level *level, Vec2 point)
{
    for (int32_t i = 0; i < level->areas.count && level->one_way_count > 0; i++) {
        const LevelArea *area = &level->areas.items[i];
        if ((area->views & VIEW_LIVE) && !vec_is_zero(area->direction) && region_contains(area->region, point))
            return area->direction;
    }
    return vec(0, 0);
}

bool view_line_is_against(const Level *level, LevelView view, Vec2 from, Vec2 to)
{
    static const float SIDEWAYS = 0.05F; /* the sine of an angle that is not yet backward */
    for (int32_t i = 0; i < level->areas.count && level->one_way_count > 0; i++) {
        const LevelArea *area = &level->areas.items[i];
        if ((area->views & view) && vec_dot(vec_sub(to, from), area->direction) < -SIDEWAYS * vec_distance(from, to) &&
            region_cover(area->region, (Wall){from, to, 0}) != COVER_NONE)
            return true;
    }
    return false;
}

bool level_line_is_against(const Level *level, Vec2 from, Vec2 to)
{
    return level->one_way_count > 0 && view_line_is_against(level, VIEW_LIVE, from, to);
}

static bool outline_crosses(const LevelArea *area, Box box, Wall disc)
{
    return (area->views & VIEW_LIVE) && box_overlaps(region_bounds(area->region), box) &&
           region_cover(area->region, disc) == COVER_PART;
}

bool level_ground_is_uniform(const Level *level, const AreaMask *mask, Box box)
{
    const uint64_t filter = mask ? key_filter(mask) : UINT64_MAX;
    const Vec2 middle = box_center(box);
    const Wall disc = {middle, middle, vec_distance(middle, box.high)};
    bool has_cheap_ground = false;
    for (int32_t i = 0; i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        has_cheap_ground |= (area->views & VIEW_LIVE) && area->cost < 1;
        const bool matters = area->cost != 1 || passes_filter(filter, area) || !vec_is_zero(area->direction);
        if (matters && outline_crosses(area, box, disc)) return false;
    }
    for (int32_t i = 0; has_cheap_ground && i < level->areas.count; i++)
        if (level->areas.items[i].cost == 1 && outline_crosses(&level->areas.items[i], box, disc)) return false;
    return true;
}

typedef struct GroundCosts {
    float cost;     /* of the line */
    float cheapest; /* anywhere */
} GroundCosts;

/* Whether the mask allows the whole line, and all of it costs the same. */
static bool line_is_uniform(const Level *level, const AreaMask *mask, Wall line, GroundCosts *ground)
{
    bool allowed = mask->only_count == 0;
    float covering = 0; /* the dearest area that covers all of it */
    GroundCosts parts = {0, INFINITY};
    const uint64_t filter = key_filter(mask);
    for (int32_t i = 0; i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        const bool is_plain = area->cost == 1 && ground->cheapest == 1 && !passes_filter(filter, area);
        if (is_plain || !(area->views & VIEW_LIVE)) continue;
        const AreaCover cover = region_cover(area->region, line);
        if (cover == COVER_NONE) continue;
        if (keys_include(mask->avoid, mask->avoid_count, area->key)) return false;
        if (cover == COVER_PART) {
            parts = (GroundCosts){max_float(parts.cost, area->cost), min_float(parts.cheapest, area->cost)};
        } else {
            covering = max_float(covering, area->cost);
            allowed = allowed || keys_include(mask->only, mask->only_count, area->key);
        }
    }
    ground->cost = covering > 0 ? covering : 1;
    return allowed && parts.cost <= ground->cost && (covering > 0 || parts.cheapest >= 1);
}

/* Whether there may be cheaper ground near enough to pay for the detour. */
static bool detour_may_pay(const Level *level, Wall line, GroundCosts ground)
{
    const float ratio = ground.cost / ground.cheapest;
    line.radius = vec_distance(line.a, line.b) / 2 * sqrtf(ratio * ratio - 1);
    bool cheaper_nearby = ground.cost > 1;
    for (int32_t i = 0; i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        if (!(area->views & VIEW_LIVE)) continue;
        const AreaCover cover = region_cover(area->region, line);
        if (cover == COVER_ALL && area->cost >= ground.cost) return false;
        if (cover != COVER_NONE && area->cost < ground.cost) cheaper_nearby = true;
    }
    return cheaper_nearby;
}

bool level_is_direct(const Level *level, const AreaMask *mask, Vec2 from, Vec2 to, float radius)
{
    const Wall line = {from, to, 0};
    GroundCosts ground = {1, level_least_cost(level)};
    for (int32_t first = 0; first <= mask->only_count;) {
        const AreaMask list = mask_list_at(mask, first);
        if (!line_is_uniform(level, &list, line, &ground)) return false;
        first += list.only_count + 1;
    }
    if (ground.cheapest < ground.cost && detour_may_pay(level, line, ground)) return false;
    return level_sweep(level, from, to, radius) >= 1 && !level_line_is_against(level, from, to);
}
