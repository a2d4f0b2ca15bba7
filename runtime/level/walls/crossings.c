#include "level/walls/crossings.h"

#include "base/core/random.h"
#include "base/core/sort.h"
#include "level/walls/walls.h"

/* In metres. */
static const float DEPTHS[] = {0.6F, 0.25F, 0.08F}; /* past a seam; the first at which the body fits is taken */
static const float STRIDE = 0.1F;                   /* between two tries along it */
static const float LINK_REACH = 1;                  /* by which a link's end may lie in or against a wall */

static uint64_t course_hash(const Crossing *crossing)
{
    const float numbers[] = {crossing->a.x,      crossing->a.y,      crossing->b.x,     crossing->b.y,
                             crossing->onward.x, crossing->onward.y, crossing->shift.x, crossing->shift.y};
    return hash_floats(crossing->pass, numbers, COUNT_OF(numbers));
}

uint64_t crossing_hash(const Crossing *crossing) { return hash_double(course_hash(crossing), crossing->cost); }

Box crossing_bounds(const Crossing *crossing)
{
    return box_grow(box_union(box_around(crossing->a, 0), box_around(crossing->b, 0)), LINK_REACH);
}

bool level_reserve_crossings(Level *level, int32_t crossings, int32_t slots)
{
    const int64_t most = (int64_t)level->crossings.count + crossings;
    return ARRAY_RESERVE(level->memory, level->crossings, most) && ARRAY_RESERVE(level->memory, level->slots, slots) &&
           ARRAY_RESERVE(level->memory, level->crossing_keys, 2 * most);
}

void level_set_slots(Level *level, const PlaneSlot *slots, int32_t count)
{
    level->slots.count = count;
    for (int32_t i = 0; i < count; i++) level->slots.items[i] = slots[i];
}

/* Sorted: each crossing's hash, and that of its course whatever it costs. */
typedef struct CrossingKeys {
    uint64_t *keys;
    int32_t count;
} CrossingKeys;

static void add_keys(CrossingKeys *set, const Crossing *crossing)
{
    set->keys[set->count++] = crossing_hash(crossing);
    set->keys[set->count++] = course_hash(crossing);
}

static bool has_key(CrossingKeys set, uint64_t key)
{
    int32_t found = 0;
    for (int32_t count = set.count; count > 1; count -= count / 2)
        if (set.keys[found + count / 2] <= key) found += count / 2;
    return set.count > 0 && set.keys[found] == key;
}

static void note_end(Level *level, uint64_t first_version, Box box)
{
    const Box last = level->changes[(level->version - 1) % REMEMBERED_CHANGES].box;
    if (level->version > first_version && box_contains(last, box.low) && box_contains(last, box.high)) return;
    level_note_change(level, (LevelChange){CHANGE_CROSSING, .box = box}, 0);
}

/* Its cost matters only where it is taken. */
static void note_crossing(Level *level, uint64_t first_version, const Crossing *crossing, CrossingKeys others)
{
    const Box box = crossing_bounds(crossing);
    note_end(level, first_version, box);
    if (!has_key(others, course_hash(crossing))) note_end(level, first_version, box_shifted(box, crossing->shift));
}

static void add_new(Level *level, uint64_t first_version, const Crossing *crossings, int32_t count, CrossingKeys old)
{
    for (int32_t i = 0, handle = 0; i < count; i++) {
        if (has_key(old, crossing_hash(&crossings[i]))) continue;
        while (handle < level->crossings.count && level->crossings.items[handle].views) handle++;
        level->crossings.count = max_int(level->crossings.count, handle + 1);
        level->crossings.items[handle] = (LevelCrossing){crossings[i], VIEW_LIVE, first_version + 1};
        note_crossing(level, first_version, &crossings[i], old);
    }
}

void level_set_crossings(Level *level, const Crossing *crossings, int32_t count)
{
    if (count == 0 && level->crossings.count == 0) return;
    CrossingKeys old = {level->crossing_keys.items, 0};
    for (int32_t i = 0; i < level->crossings.count; i++)
        if (level->crossings.items[i].views & VIEW_LIVE) add_keys(&old, &level->crossings.items[i].way);
    CrossingKeys fresh = {old.keys + old.count, 0};
    for (int32_t i = 0; i < count; i++) add_keys(&fresh, &crossings[i]);
    sort_keys(old.keys, old.count);
    sort_keys(fresh.keys, fresh.count);

    /* All come and go with the first of the changes that are noted. */
    const uint64_t version = level->version;
    for (int32_t i = 0; i < level->crossings.count; i++) {
        const LevelCrossing *own = &level->crossings.items[i];
        if ((own->views & VIEW_LIVE) && !has_key(fresh, crossing_hash(&own->way)))
            level_note_history(level, (HistoryEntry){HISTORY_CROSSING, own->since, .handle = i, .crossing = own->way});
    }
    for (LevelCrossing *own = level->crossings.items; own < level->crossings.items + level->crossings.count; own++) {
        if (!(own->views & VIEW_LIVE) || has_key(fresh, crossing_hash(&own->way))) continue;
        own->views &= VIEW_SETTLED;
        note_crossing(level, version, &own->way, fresh);
    }
    add_new(level, version, crossings, count, old);
}

void level_add_crossings(Level *level, const Crossing *crossings, int32_t count)
{
    add_new(level, level->version, crossings, count, (CrossingKeys){0});
}

float level_least_crossing_cost(const Level *level)
{
    float least = 1;
    for (int32_t i = 0; i < level->crossings.count; i++) {
        const Crossing *own = &level->crossings.items[i].way;
        if (!(level->crossings.items[i].views & VIEW_LIVE) || !vec_is_zero(own->onward)) continue;
        const float saved =
            vec_distance(level_real_position(level, own->a), level_real_position(level, vec_add(own->a, own->shift)));
        if (saved * least > own->cost) least = own->cost / saved;
    }
    return least;
}

/* ---- Points ---- */

typedef struct SeamSearch {
    const Level *level;
    LevelView view;
    const Crossing *crossing;
    float radius;
    int32_t tries;
} SeamSearch;

/* `share` is of the way from one end of the seam to the other. */
static bool find_point(SeamSearch *search, float share, Vec2 *out_point)
{
    const Crossing *crossing = search->crossing;
    const Vec2 on_seam = vec_lerp(crossing->a, crossing->b, share);
    for (int32_t i = 0; i < COUNT_OF(DEPTHS); i++, search->tries++) {
        *out_point = vec_along(on_seam, crossing->onward, DEPTHS[i]);
        if (view_fits(search->level, search->view, *out_point, search->radius) &&
            view_fits(search->level, search->view, vec_add(*out_point, crossing->shift), search->radius))
            return true;
    }
    return false;
}

int32_t crossing_visit_points(const Level *level, LevelView view, const Crossing *crossing, float radius, float spacing,
                              CrossingVisitor *visit, void *context)
{
    Vec2 from;
    if (vec_is_zero(crossing->onward)) {
        Vec2 to;
        if (view_free_spot(level, view, crossing->a, radius, LINK_REACH, &from) &&
            view_free_spot(level, view, vec_add(crossing->a, crossing->shift), radius, LINK_REACH, &to))
            visit(context, crossing, from, to);
        return 2;
    }
    SeamSearch search = {level, view, crossing, radius, 0};
    const float length = vec_distance(crossing->a, crossing->b);
    const int32_t strides = 2 * (int32_t)(length / (2 * STRIDE) + 1); /* even, so that the middle is tried */
    for (int32_t first = 1, end; first < strides; first = end + 1) {
        for (end = first; end < strides && find_point(&search, (float)end / (float)strides, &from);) end++;
        const float width = (float)(end - 1 - first) / (float)strides;
        const int32_t count = end > first ? (int32_t)(width * length / spacing) + 1 : 0;
        for (int32_t i = 0; i < count; i++)
            if (find_point(&search, (float)first / (float)strides + width * ((float)i + 0.5F) / (float)count, &from))
                visit(context, crossing, from, vec_add(from, crossing->shift));
    }
    return search.tries + strides;
}
