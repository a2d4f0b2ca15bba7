#include "motion/orders/escape.h"

#include "crowd/store/crowd_search.h"
#include "level/walls/size_class.h"
#include "motion/orders/doors.h"
#include "motion/orders/making_way.h"

static const float RING_GROWTH = 1.26F; /* from one size of ring to the next */
static const float LATTICE = 0.125F;    /* of its radius: the steps to which its centre is rounded */
static const float BERTH = 0.2F;        /* of the safe distance, at which the danger is passed, */
static const float WIDEST_BERTH = 4;    /* up to so many m */
static const float NARROW_DOOR = 3;     /* m: nobody dares to pass the danger in one */
static const float PAST_DANGER = 1;     /* m that the way beside it must go on */
static const float AT_DANGER = 0.7F;    /* a cosine: a way that is so near the line to it leads at it */
static const float WORTH_PASSING = 2;   /* times as far from it as a run straight away, that such a way must lead */

enum { RING_DISCS = 64, TRIES_PER_DISC = 4, BERTHS = 3, RING_FLOORS = 4 };

typedef struct Ring {
    const Crowd *crowd;
    float radius, body;
    ThrongShape discs[RING_FLOORS * RING_DISCS];
    int32_t count;
} Ring;

/* Those within the box alone. */
static void add_discs(Ring *ring, Vec2 center, float radius, Box box)
{
    const Crowd *crowd = ring->crowd;
    for (int32_t i = 0; i < RING_DISCS * TRIES_PER_DISC; i++) {
        const Vec2 at = vec_along(center, vec_from_angle((float)i * (2 * PI / (RING_DISCS * TRIES_PER_DISC))), radius);
        if (!box_contains(box, at) || !level_fits(crowd->level, at, ring->body)) continue;
        ring->discs[ring->count++] = (ThrongShape){THRONG_SHAPE_CIRCLE, .x = units_x_out(&crowd->units, at.x),
                                                   .y = units_y_out(&crowd->units, at.y),
                                                   .radius = units_length_out(&crowd->units, 0.03F * ring->radius)};
        i += TRIES_PER_DISC - 1 - i % TRIES_PER_DISC;
    }
}

/* On the danger's surface, and on the floors that seams within the ring lead to, at once or by a flight. The ring is
 * smaller there by the difference in height, as floors_distance has it. */
static void add_discs_on_floors(Ring *ring, Vec2 danger, Vec2 center)
{
    const Floors *floors = ring->crowd->floors;
    const Location location = floors_locate(floors, danger);
    int32_t surfaces[RING_FLOORS] = {floors_surface_at(floors, danger)};
    int32_t count = 1;
    const Surface *own = floors_surface(floors, surfaces[0]);
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count && count < RING_FLOORS; i++) {
        const Seam *seam = &floors->seams.items[i];
        const Link *flight = surface_link(floors, seam->other);
        surfaces[count] = flight ? flight->stops[flight->stops[0].floor == surfaces[0]].floor : seam->other;
        int32_t first = 0;
        while (surfaces[first] != surfaces[count]) first++;
        count += first == count && box_overlaps(seam->bounds, box_around(center, ring->radius));
    }
    for (int32_t i = 0; i < count; i++) {
        const Surface *surface = floors_surface(floors, surfaces[i]);
        const float rise = i == 0 ? 0 : fabsf(surface_height(floors, surfaces[i], location.real) - location.z);
        const Box ground =
            surfaces[i] == GROUND_FLOOR ? floors->bounds : box_shifted(surface->bounds, surface->slot.shift);
        if (rise < ring->radius)
            add_discs(ring, vec_add(center, vec_sub(surface->slot.shift, own->slot.shift)), ring->radius - floorf(rise),
                      ground);
    }
}

Region *escape_ring(const Crowd *crowd, Vec2 danger, float far, float radius)
{
    Ring ring;
    ring.crowd = crowd;
    ring.body = size_class_radius(radius);
    ring.count = 0;
    ring.radius = 1;
    while (ring.radius < far * (1 + LATTICE)) ring.radius *= RING_GROWTH;
    const float step = LATTICE * ring.radius;
    const Vec2 center = vec(floorf(danger.x / step + 0.5F) * step, floorf(danger.y / step + 0.5F) * step);
    if (crowd->floors) add_discs_on_floors(&ring, danger, center);
    else add_discs(&ring, center, ring.radius, level_bounds(crowd->level));
    Region *region = NULL;
    if (ring.count == 0 ||
        region_create(crowd->memory, &crowd->units, ring.discs, ring.count, &(Error){0}, &region) != THRONG_OK)
        return NULL;
    return region;
}

static bool stands_in_door(const Orders *orders, int32_t slot, Vec2 danger)
{
    const Agent *agent = &orders->crowd->agents[slot];
    Vec2 way;
    Door door;
    return fields_flow(orders->fields, agent->order.field, danger, agent_radius(agent), &way) <= FLOW_NEAR &&
           door_at(orders->crowd->level, danger, way, &door) && door.width < NARROW_DOOR;
}

/* False if it has none yet. */
static bool way_out(const Orders *orders, int32_t slot, Vec2 *out_way)
{
    const Agent *agent = &orders->crowd->agents[slot];
    return agent->order.field != NO_FIELD &&
           fields_flow(orders->fields, agent->order.field, crowd_position(orders->crowd, slot), agent_radius(agent),
                       out_way) <= FLOW_NEAR;
}

bool escape_is_worth_it(const Orders *orders, int32_t slot, Vec2 danger, float far)
{
    const Crowd *crowd = orders->crowd;
    const Vec2 at = crowd_position(crowd, slot);
    const Vec2 toward = vec_unit(vec_sub(danger, at));
    Vec2 way;
    if (!way_out(orders, slot, &way) || vec_dot(way, toward) <= 0 || !level_in_sight(crowd->level, at, danger))
        return true;
    if (vec_dot(way, toward) < AT_DANGER && fabsf(vec_cross(way, vec_sub(danger, at))) > WIDEST_BERTH) return true;
    float clearance;
    const Vec2 refuge =
        level_move(crowd->level, at, vec_along(at, toward, -far), agent_radius(&crowd->agents[slot]), &clearance);
    return far >= WORTH_PASSING * vec_distance(refuge, danger);
}

bool escape_skirt(const Orders *orders, int32_t slot, Vec2 danger, float far)
{
    Crowd *crowd = orders->crowd;
    Order *order = &crowd->agents[slot].order;
    const Vec2 at = crowd_position(crowd, slot);
    const Vec2 offset = vec_sub(danger, at);
    const float distance = vec_length(offset);
    float berth = min_float(BERTH * far, WIDEST_BERTH);
    Vec2 way;
    if (distance > 3 * berth || !crowd_in_columns(crowd, slot) || progress_leaves_order(&order->progress) ||
        !way_out(orders, slot, &way))
        return true;
    if (order->progress.manoeuvre == MANOEUVRE_GO_BY) order->progress.manoeuvre = MANOEUVRE_NONE;
    if (vec_dot(way, offset) <= 0 || !level_in_sight(crowd->level, at, danger)) return true;
    const float aside = vec_cross(way, offset);
    if (fabsf(aside) < berth && stands_in_door(orders, slot, danger)) return false;
    for (int32_t i = 0; i < BERTHS; i++, berth *= 0.6F) {
        const float sine = min_float(berth / distance, STEEPEST_BERTH);
        if (fabsf(aside) >= sine * distance) return true;
        const float cosine = sqrtf(1 - sine * sine);
        for (int32_t other = 0; other < 2; other++) {
            const Vec2 tangent = vec_turn(vec(cosine, (aside > 0) == other ? sine : -sine), vec_unit(offset));
            const Vec2 beside = vec_along(at, tangent, cosine * distance + PAST_DANGER);
            if (!crowd_can_walk(crowd, slot, at, beside)) continue;
            go_by(crowd, slot, beside, 0);
            return true;
        }
    }
    return false;
}
