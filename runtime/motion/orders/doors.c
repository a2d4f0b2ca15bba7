#include "motion/orders/doors.h"

#include "level/shapes/geometry.h"

static const float JAMB_GAP = 0.15F; /* m that a body keeps from each */
static const float DEEPEST = 2.0F;   /* m: two gaps so near, one behind the other, are one door */
static const float FACING = -0.7F;   /* the cosine of the least angle between the jambs, as seen from between them */

enum { MOST_JAMBS = 96 };

static Door door_between(Vec2 a, Vec2 b, Vec2 heading)
{
    const Vec2 normal = vec_unit(vec_right(vec_sub(b, a)));
    return (Door){vec_lerp(a, b, 0.5F), vec_scale(normal, vec_dot(normal, heading) < 0 ? -1.0F : 1.0F),
                  vec_distance(a, b)};
}

bool door_at(const Level *level, Vec2 point, Vec2 heading, Door *out_door)
{
    const SideWalls walls = level_side_walls(level, point, heading, WIDEST_DOOR);
    *out_door = door_between(vec_add(point, walls.left), vec_add(point, walls.right), heading);
    return out_door->width < WIDEST_DOOR && vec_dot(vec_unit(walls.left), vec_unit(walls.right)) < FACING;
}

Vec2 door_threshold(const Door *door, Vec2 from, float radius)
{
    const float play = max_float(0.5F * door->width - radius - JAMB_GAP, 0);
    const float aside = clamp_float(vec_cross(door->through, vec_sub(from, door->middle)), -play, play);
    return vec_add(door->middle, vec_turn(vec(-radius - JAMB_GAP, aside), door->through));
}

/* The end of a wall. */
typedef struct Jamb {
    Vec2 at;
    float radius, distance;
} Jamb;

typedef struct Jambs {
    Vec2 from;
    Jamb items[MOST_JAMBS]; /* the nearest, in order */
    int32_t count;
} Jambs;

/* Ties go by position, since the order of the walls is no part of a world's state. */
static bool comes_before(const Jamb *a, const Jamb *b)
{
    if (a->distance != b->distance) return a->distance < b->distance;
    if (a->at.x != b->at.x) return a->at.x < b->at.x;
    return a->at.y != b->at.y ? a->at.y < b->at.y : a->radius < b->radius;
}

static void add_jamb(Jambs *jambs, Vec2 at, float radius)
{
    const Jamb jamb = {at, radius, vec_distance(at, jambs->from)};
    if (jamb.distance > DOOR_SIGHT) return;
    int32_t place = jambs->count;
    while (place > 0 && comes_before(&jamb, &jambs->items[place - 1])) place--;
    if (place == MOST_JAMBS || (place > 0 && !comes_before(&jambs->items[place - 1], &jamb))) return;
    jambs->count = min_int(jambs->count + 1, MOST_JAMBS);
    for (int32_t i = jambs->count - 1; i > place; i--) jambs->items[i] = jambs->items[i - 1];
    jambs->items[place] = jamb;
}

static void add_ends(void *context, Vec2 a, Vec2 b, float radius)
{
    add_jamb(context, a, radius);
    add_jamb(context, b, radius);
}

typedef struct GapSearch {
    const Level *level;
    Jamb jamb;
    float radius; /* of the body */
    Vec2 own, other;
    float width;
} GapSearch;

static void try_wall_across(void *context, Vec2 a, Vec2 b, float radius)
{
    GapSearch *search = context;
    const Vec2 offset = segment_offset(a, b, search->jamb.at);
    const float width = vec_length(offset) - radius - search->jamb.radius;
    if (width > search->width || width < 2 * search->radius + JAMB_GAP) return;
    const Vec2 own = vec_along(search->jamb.at, vec_unit(offset), -search->jamb.radius);
    const Vec2 other = vec_along(own, vec_unit(offset), -width);
    if (width == search->width && (other.x != search->other.x ? other.x > search->other.x : other.y >= search->other.y))
        return;
    if (!level_fits(search->level, vec_lerp(own, other, 0.5F), 0.45F * width)) return;
    search->own = own;
    search->other = other;
    search->width = width;
}

static bool is_known(const Doors *doors, Vec2 point)
{
    for (const Door *door = doors->items; door < doors->items + doors->count; door++) {
        const Vec2 offset = vec_sub(point, door->middle);
        if (fabsf(vec_dot(offset, door->through)) < DEEPEST &&
            fabsf(vec_cross(door->through, offset)) < 0.5F * door->width)
            return true;
    }
    return false;
}

void doors_add_in_sight(Doors *doors, const Level *level, Vec2 from, float radius)
{
    Jambs jambs = {.from = from};
    level_visit_walls(level, box_around(from, DOOR_SIGHT), add_ends, &jambs);
    for (const Jamb *jamb = jambs.items; jamb < jambs.items + jambs.count && doors->count < MOST_DOORS; jamb++) {
        const Vec2 before = vec_along(jamb->at, vec_unit(vec_sub(from, jamb->at)), jamb->radius + radius);
        if (!level_in_sight(level, from, before)) continue;
        GapSearch search = {level, *jamb, radius, .width = WIDEST_DOOR};
        level_visit_walls(level, box_around(jamb->at, jamb->radius + WIDEST_DOOR), try_wall_across, &search);
        if (search.width == WIDEST_DOOR) continue;
        const Door door = door_between(search.own, search.other, vec_sub(jamb->at, from));
        if (!is_known(doors, door.middle) && level_in_sight(level, from, door_threshold(&door, from, radius)))
            doors->items[doors->count++] = door;
    }
}
