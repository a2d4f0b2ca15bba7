#include "motion/orders/door_choice.h"

#include "base/core/sort.h"
#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "motion/following/detour_walking.h"
#include "motion/following/progress_watch.h"
#include "motion/orders/doors.h"
#include "motion/orders/making_way.h"

static const float SLOWED = 0.9F; /* of its preferred speed */
static const float DOOR_FLOW =
    1.6F; /* people of the usual size a second, for each metre of width that they use at their ease */
static const float DOOR_EDGES = 0.3F;    /* m that they do not */
static const float LEAST_GAIN = 1.0F;    /* s, and */
static const float GAIN_SHARE = 0.12F;   /* of the time until it would be through: less is not worth a change */
static const float LOOK_AHEAD = 14;      /* m along a way, for its door */
static const float LOOK_STEP = 0.5F;     /* m */
static const float QUEUE_REACH = 14;     /* m from the middle of the doors, beyond them, within which people count */
static const float LEADS_THROUGH = 0.2F; /* a cosine */
static const float SPARE_SECONDS = 10;

enum {
    TICKS_BETWEEN = 10,
    SAMPLE = 2048,     /* indices among which one who is slowed is sought */
    MOST_RECORDS = 48, /* that are read for it, each a miss in the cache */
    FEWEST_IN_QUEUE = 3,
    MOST_COMERS = 1024,
    MOST_CHANGES = 24, /* at a time */
    MOST_LOOKS = 256,
    MOST_WAYS = 16
};

/* Somebody who makes for one of the doors. */
typedef struct Comer {
    float seconds; /* to it, with nobody in the way */
    int32_t slot, door;
} Comer;

/* The metres to one goal from each door: infinite where that is no way to it, and 0 until it is asked for. */
typedef struct WayCosts {
    const Target *target;
    FieldId field;
    int32_t door; /* of those without a field, the one that they make for */
    float left[MOST_DOORS];
} WayCosts;

typedef struct Choice {
    Orders *orders;
    Doors doors;
    Comer comers[MOST_COMERS];
    int32_t count;
    float free_at[MOST_DOORS]; /* s from now */
    WayCosts ways[MOST_WAYS];
    int32_t looks; /* at ways and walls, so far */
} Choice;

static bool may_choose(const Orders *orders, const Agent *agent)
{
    const Order *order = &agent->order;
    if ((order->phase != PHASE_MOVING && order->phase != PHASE_BLOCKED) || order->at_gate || order->progress.detour ||
        (order->verb != VERB_GO && order->verb != VERB_LEAVE && order->verb != VERB_CHASE) ||
        progress_leaves_order(&order->progress) || !target_exists(orders->crowd, order->target))
        return false;
    /* A crowd-aware field has priced the queues itself. */
    if (order->means == MEANS_FIELD)
        return order->field != NO_FIELD && order->target->region && region_crowd_weight(order->target->region) == 0;
    return order->means == MEANS_ROUTE || order->means == MEANS_STRAIGHT;
}

/* 0 for nobody. */
static int32_t pick_slowed(const Orders *orders)
{
    const Crowd *crowd = orders->crowd;
    const Columns *c = &crowd->store.now;
    const int32_t used = crowd->store.used;
    const uint64_t bits = hash_mix(crowd->seed, (uint64_t)crowd->tick);
    int32_t index = used > 0 ? (int32_t)(bits % (uint64_t)used) : 0;
    int32_t picked = 0;
    uint32_t least = UINT32_MAX;
    for (int32_t left = min_int(used, SAMPLE), records = MOST_RECORDS; left > 0 && records > 0;
         left--, index = index + 1 < used ? index + 1 : 0) {
        const Vec2 preferred = vec(c->preferred_vx[index], c->preferred_vy[index]);
        const float squared = vec_dot(preferred, preferred);
        const uint32_t rank = ((uint32_t)c->slot[index] ^ (uint32_t)(bits >> 32U)) * LANE_HASH;
        if (rank >= least || c->slot[index] == 0 || squared <= WALKING_SPEED ||
            vec_dot(column_velocity(c, index), preferred) >= SLOWED * squared)
            continue;
        records--;
        if (!may_choose(orders, &crowd->agents[c->slot[index]])) continue;
        least = rank;
        picked = c->slot[index];
    }
    return picked;
}

/* Zero where the way ends, or is not known. */
static Vec2 heading_at(const Orders *orders, const Walker *walker, RouteCursor *cursor)
{
    const Order *order = &walker->agent->order;
    Vec2 way = {0, 0};
    if (order->means == MEANS_FIELD)
        return fields_flow(orders->fields, order->field, walker->position, walker->radius, &way) <= FLOW_NEAR
                   ? way
                   : vec(0, 0);
    if (order->means == MEANS_ROUTE) {
        const RouteGuidance guidance = follower_look_ahead(&orders->followers, walker, cursor);
        return guidance.lost || guidance.distance_left < LOOK_STEP ? way : guidance.direction;
    }
    if (!order_destination(orders->crowd, walker->agent, walker->position, &way) ||
        vec_distance(way, walker->position) < LOOK_STEP)
        return vec(0, 0);
    return vec_unit(vec_sub(way, walker->position));
}

/* The narrowest part of the first door on its way. */
static bool find_own_door(const Orders *orders, int32_t slot, Door *out_door)
{
    const Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Walker scout = {agent, slot, crowd_position(crowd, slot), .radius = agent_radius(agent),
                    .speed = agent_speed(agent)};
    RouteCursor cursor = {0};
    if (agent->order.means == MEANS_ROUTE && !follower_cursor(&orders->followers, agent, &cursor)) return false;
    *out_door = (Door){.width = INFINITY};
    for (int32_t steps = (int32_t)(LOOK_AHEAD / LOOK_STEP); steps > 0; steps--) {
        const Vec2 heading = heading_at(orders, &scout, &cursor);
        if (vec_is_zero(heading)) break;
        float clearance;
        scout.position = level_move(crowd->level, scout.position, vec_along(scout.position, heading, LOOK_STEP),
                                    scout.radius, &clearance);
        Door door;
        if (clearance > 0.5F * WIDEST_DOOR || !door_at(crowd->level, scout.position, heading, &door) ||
            door.width > 0.95F * out_door->width)
            continue;
        *out_door = door;
        steps = min_int(steps, 1 + (int32_t)(door.width / LOOK_STEP));
    }
    return out_door->width < INFINITY;
}

/* The one that it aims at most nearly, or -1. */
static int32_t door_aimed_at(const Doors *doors, Vec2 from, Vec2 way)
{
    int32_t best = -1;
    float least = INFINITY;
    for (int32_t i = 0; i < doors->count; i++) {
        const Door *door = &doors->items[i];
        const Vec2 offset = vec_sub(door->middle, from);
        const float along = vec_dot(offset, way);
        const float miss = fabsf(vec_cross(way, offset)) - 0.5F * door->width;
        if (along <= 0 || vec_dot(offset, door->through) <= 0 || miss >= least || miss > 0.5F + 0.15F * along) continue;
        least = miss;
        best = i;
    }
    return best;
}

/* A unit vector, or zero for one who stands. Somebody who waits in the background still creeps its way. */
static Vec2 way_of(const Crowd *crowd, int32_t slot, Vec2 position)
{
    if (!crowd_in_columns(crowd, slot)) return vec_unit(crowd_velocity(crowd, slot));
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    const Progress *progress = &crowd->agents[slot].order.progress;
    const Vec2 way = progress->manoeuvre == MANOEUVRE_GO_BY ? vec_sub(progress->aside, position)
                                                            : vec(c->preferred_vx[index], c->preferred_vy[index]);
    return vec_dot(way, way) > WALKING_SPEED ? vec_unit(way) : vec(0, 0);
}

/* Those of the background count toward a door's queue, though they keep to their own. */
static bool note_comer(void *context, int32_t slot, Vec2 position)
{
    Choice *choice = context;
    const Crowd *crowd = choice->orders->crowd;
    const int32_t door = door_aimed_at(&choice->doors, position, way_of(crowd, slot, position));
    if (door < 0) return true;
    const int32_t entry = crowd->entries[slot];
    const float speed =
        entry >= 0 ? crowd->store.now.speed[entry] : background_agent_at(&crowd->background, entry)->speed;
    if (speed > WALKING_SPEED && choice->count < MOST_COMERS)
        choice->comers[choice->count++] =
            (Comer){vec_distance(position, choice->doors.items[door].middle) / speed, slot, door};
    return true;
}

static void list_comers(Choice *choice, Box box)
{
    choice->count = 0;
    crowd_visit(choice->orders->crowd, box, note_comer, choice);
}

/* Just beyond it, or beyond the gate that it is the mouth of. */
static Vec2 far_side(const Level *level, const Door *door, float radius)
{
    const Vec2 end = vec_along(door->middle, door->through, 2.5F);
    return vec_lerp(door->middle, end, level_sweep(level, door->middle, end, radius));
}

static float left_by_field(const Orders *orders, const Agent *agent, const Door *door)
{
    const float radius = agent_radius(agent);
    const Vec2 threshold = door_threshold(door, door->middle, radius);
    Vec2 way;
    const Flow flow = fields_flow(orders->fields, agent->order.field, threshold, radius, &way);
    if (flow == FLOW_PENDING) fields_ask(orders->fields, agent->order.field, threshold); /* for the next time */
    if (flow > FLOW_NEAR || vec_dot(way, door->through) < LEADS_THROUGH) return INFINITY;
    return fields_cost_left(orders->fields, agent->order.field, door->middle, radius);
}

/* All that is known is that a door will do if it opens on the same ground as its own, or on its goal. */
static float left_by_sight(const Orders *orders, const Agent *agent, const Door *own, const Door *door)
{
    const Level *level = orders->crowd->level;
    const AreaMask *mask = &agent->profile->mask;
    const float radius = agent_radius(agent);
    const Vec2 beyond = far_side(level, door, radius);
    Vec2 goal;
    if (!order_destination(orders->crowd, agent, beyond, &goal)) return INFINITY;
    const bool will_do = door == own || (level_is_direct(level, mask, door->middle, beyond, radius) &&
                                         (level_is_direct(level, mask, beyond, far_side(level, own, radius), radius) ||
                                          level_is_direct(level, mask, beyond, goal, radius)));
    return will_do ? vec_distance(door->middle, beyond) + vec_distance(beyond, goal) : INFINITY;
}

static float cost_left(Choice *choice, const Comer *comer, int32_t door)
{
    const Agent *agent = &choice->orders->crowd->agents[comer->slot];
    const bool by_field = agent->order.means == MEANS_FIELD;
    const WayCosts own = {agent->order.target, by_field ? agent->order.field : NO_FIELD,
                          .door = by_field ? 0 : comer->door};
    WayCosts *way = &choice->ways[(own.target->hash + (uint32_t)own.door) % MOST_WAYS];
    if (way->target != own.target || way->field != own.field || way->door != own.door) *way = own;
    const Door *doors = choice->doors.items;
    if (way->left[door] == 0) {
        choice->looks++;
        way->left[door] = by_field ? left_by_field(choice->orders, agent, &doors[door])
                                   : left_by_sight(choice->orders, agent, &doors[comer->door], &doors[door]);
    }
    return way->left[door];
}

/* The door by which it would be at its goal soonest, after those who are ahead of it. */
static int32_t best_door(Choice *choice, const Comer *comer)
{
    const Crowd *crowd = choice->orders->crowd;
    const Agent *agent = &crowd->agents[comer->slot];
    const float through_at = max_float(comer->seconds, choice->free_at[comer->door]);
    const float least_gain = LEAST_GAIN + GAIN_SHARE * through_at;
    if (through_at - comer->seconds < least_gain || !crowd_in_columns(crowd, comer->slot) ||
        !may_choose(choice->orders, agent))
        return comer->door;
    const Vec2 at = crowd_position(crowd, comer->slot);
    const float speed = crowd->store.now.speed[crowd->entries[comer->slot]];
    int32_t best = comer->door;
    float soonest = 0;
    for (int32_t i = 0; i < choice->doors.count; i++) {
        const Door *door = &choice->doors.items[i];
        const float turn_at = max_float(vec_distance(at, door->middle) / speed, choice->free_at[i]);
        if (turn_at > through_at - least_gain || door->width < 2 * (agent_radius(agent) + SKIN) ||
            vec_dot(vec_sub(door->middle, at), door->through) <= 0)
            continue;
        if (soonest == 0) soonest = through_at + cost_left(choice, comer, comer->door) / speed - least_gain;
        Vec2 goal;
        if (soonest == INFINITY || !order_destination(crowd, agent, door->middle, &goal)) break;
        /* Floors lie side by side, so between two of them a straight line bounds nothing. */
        if (!crowd->floors && turn_at + vec_distance(door->middle, goal) / speed >= soonest) continue;
        const float done_at = turn_at + cost_left(choice, comer, i) / speed;
        if (done_at < soonest) best = i;
        soonest = min_float(soonest, done_at);
    }
    return best;
}

typedef struct ExitQuery {
    const Crowd *crowd;
    Lane lane;
    int32_t in_the_way;
} ExitQuery;

static bool count_in_the_way(void *context, int32_t slot, Vec2 position)
{
    ExitQuery *query = context;
    query->in_the_way += slot != query->lane.slot && lane_holds(&query->lane, position, query->lane.radius, 1.5F);
    return query->in_the_way < 3;
}

/* False if it cannot walk there, or is hemmed in by the queue that it is in. */
static bool send_to_door(Choice *choice, int32_t slot, int32_t index)
{
    Crowd *crowd = choice->orders->crowd;
    Agent *agent = &crowd->agents[slot];
    const Vec2 at = crowd_position(crowd, slot);
    const Vec2 threshold = door_threshold(&choice->doors.items[index], at, agent_radius(agent));
    ExitQuery query = {crowd, .lane = {slot, at, vec_unit(vec_sub(threshold, at)), .radius = agent_radius(agent)}};
    if (!crowd_visit(crowd, box_around(vec_add(at, query.lane.way), 1.5F), count_in_the_way, &query) ||
        !level_is_direct(crowd->level, &agent->profile->mask, at, threshold, 0.5F * agent_radius(agent)))
        return false;
    go_by(crowd, slot, threshold, SPARE_SECONDS + 2 * choice->free_at[index]);
    return true;
}

/* In the order in which they would come, each takes the next turn at the door that suits it best. */
static void deal_doors(Choice *choice)
{
    const Crowd *crowd = choice->orders->crowd;
    uint64_t keys[MOST_COMERS];
    for (int32_t i = 0; i < choice->count; i++) keys[i] = sort_key(choice->comers[i].seconds, i);
    sort_keys(keys, choice->count);
    for (int32_t i = 0; i < choice->doors.count; i++) choice->free_at[i] = 0;
    for (int32_t i = 0; i < MOST_WAYS; i++) choice->ways[i].target = NULL;
    choice->looks = 0;
    int32_t changes = 0;
    for (int32_t i = 0; i < choice->count && changes < MOST_CHANGES && choice->looks < MOST_LOOKS; i++) {
        const Comer *comer = &choice->comers[(uint32_t)keys[i]];
        int32_t index = best_door(choice, comer);
        if (index != comer->door && !send_to_door(choice, comer->slot, index)) index = comer->door;
        changes += index != comer->door;
        const Door *door = &choice->doors.items[index];
        const float size = agent_radius(&crowd->agents[comer->slot]) / DEFAULT_RADIUS;
        const float turn = size * size / (DOOR_FLOW * max_float(door->width - DOOR_EDGES, DOOR_EDGES));
        /* One who comes from afar does not keep the door from those who are nearer to it. */
        choice->free_at[index] = max_float(choice->free_at[index], comer->seconds) + turn;
    }
}

void door_choice_tick(Orders *orders)
{
    const Crowd *crowd = orders->crowd;
    const int32_t slot = crowd->tick % TICKS_BETWEEN == 0 ? pick_slowed(orders) : 0;
    Door own;
    if (!slot || !find_own_door(orders, slot, &own)) return;
    Choice choice;
    choice.orders = orders;
    choice.doors = (Doors){{own}, 1};
    list_comers(&choice, box_around(own.middle, own.width + 2));
    if (choice.count < FEWEST_IN_QUEUE) return;

    const float radius = agent_radius(&crowd->agents[slot]);
    const Vec2 back = vec_along(own.middle, own.through, -3);
    doors_add_in_sight(&choice.doors, crowd->level,
                       vec_lerp(own.middle, back, level_sweep(crowd->level, own.middle, back, radius)), radius);
    if (choice.doors.count == 1) return;
    Box box = box_around(own.middle, QUEUE_REACH);
    for (int32_t i = 1; i < choice.doors.count; i++)
        box = box_union(box, box_around(choice.doors.items[i].middle, 0.5F * QUEUE_REACH));
    list_comers(&choice, box);
    deal_doors(&choice);
}
