#include "motion/impulses/impulses.h"

#include "crowd/defs/borders.h"
#include "crowd/defs/model.h"
#include "crowd/store/entries.h"
#include "crowd/store/flyers.h"
#include "motion/steering/mover.h"

static const float FADE = 0.87F;       /* share of a knock that a tick leaves; so it carries for 0.26 s of its speed */
static const float LEAST_KNOCK = 0.1F; /* m/s: a slower one has ended */
static const float LEAST_SHOVE = 0.6F; /* m/s: those who meet more gently are left to the contacts */

static bool is_frozen(const Crowd *crowd, int32_t slot)
{
    return crowd->tiers.frozen[crowd_is_flying(crowd, slot) ? THRONG_TIER_MID : crowd->agents[slot].tier];
}

bool impulse_give(Crowd *crowd, int32_t slot, Vec2 impulse)
{
    if (is_frozen(crowd, slot)) return false;
    if (!vec_is_zero(impulse)) knock_add(&crowd->knocks, slot, vec_scale(impulse, 1 / inertia_of(crowd, slot).mass));
    return true;
}

int32_t impulses_blast(Crowd *crowd, const Blast *blast, const int32_t *slots, int32_t count)
{
    enum { FETCH_AHEAD = 8 };
    int32_t knocked = 0;
    for (int32_t i = 0; i < count; i++) {
        const Agent *soon = &crowd->agents[slots[min_int(i + FETCH_AHEAD, count - 1)]];
        prefetch(&soon->profile);
        prefetch(&soon->tier);
        const int32_t slot = slots[i];
        const Vec2 offset = vec_sub(crowd_position(crowd, slot), blast->center);
        const float distance = vec_length(offset);
        if (slot == blast->spared || distance >= blast->radius) continue;
        const Vec2 outward = distance > 1e-6F ? vec_scale(offset, 1 / distance)
                                              : vec_from_angle(2 * PI * hash_unit(crowd_random_bits(crowd, slot)));
        knocked += impulse_give(crowd, slot, vec_scale(outward, blast->speed * (1 - distance / blast->radius)));
    }
    return knocked;
}

/* ---- Shoving. Only those with contacts take part, so the background and flyers do not. ---- */

typedef struct Collision {
    const Crowd *crowd;
    Vec2 position, velocity; /* of the one who is knocked */
    float radius;
    /* The hardest so far: */
    int32_t other; /* an index */
    Vec2 normal;
    float closing; /* m/s */
    float depth;   /* that speed, times the share of the tick that is left when they meet */
} Collision;

static bool keep_harder(void *context, int32_t index)
{
    Collision *hardest = context;
    const Columns *c = &hardest->crowd->store.now;
    const Vec2 offset = vec_sub(column_position(c, index), hardest->position);
    if (vec_dot(offset, hardest->velocity) <= 0 || !c->slot[index] || c->mass[index] <= NO_CONTACT_MASS) return true;
    const Vec2 relative = vec_sub(hardest->velocity, knock_velocity(&hardest->crowd->knocks, c->slot[index]));
    const float along = vec_dot(offset, relative);
    const float across = vec_cross(offset, relative);
    const float squared = vec_dot(relative, relative);
    const float both = hardest->radius + c->radius[index];
    const float inside = both * both * squared - across * across;
    if (along <= 0 || inside <= 0) return true;
    const float seconds = max_float((along - sqrtf(inside)) / squared, 0);
    if (seconds >= TICK_SECONDS) return true;
    const Vec2 normal = vec_unit(vec_along(offset, relative, -seconds));
    const float closing = vec_dot(relative, normal);
    const float depth = closing * (1 - seconds * THRONG_TICKS_PER_SECOND);
    if (closing < LEAST_SHOVE || depth <= hardest->depth) return true;
    hardest->other = index;
    hardest->normal = normal;
    hardest->closing = closing;
    hardest->depth = depth;
    return true;
}

/* People do not bounce: the two go on together, along the line between them. A body or one who is frozen stays put. */
static void shove(Crowd *crowd, Knock *knock)
{
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[knock->slot];
    if (index < 0 || c->mass[index] <= NO_CONTACT_MASS || vec_length(knock->velocity) < LEAST_SHOVE) return;
    const Vec2 from = column_position(c, index);
    const Vec2 to = vec_along(from, knock->velocity, TICK_SECONDS);
    Collision hit = {crowd, from, knock->velocity, .radius = c->radius[index]};
    const Box near = box_grow(box_union((Box){from, from}, (Box){to, to}), hit.radius + crowd->grid.widest);
    grid_visit(&crowd->grid, &crowd->store, near, keep_harder, &hit);
    if (hit.depth == 0 || !level_in_sight(crowd->level, from, column_position(c, hit.other))) return;
    const int32_t other = c->slot[hit.other];
    float own_share = 1;
    if (!crowd->agents[other].body && !is_frozen(crowd, other)) {
        const float mass = inertia_of(crowd, other).mass;
        own_share = mass / (mass + inertia_of(crowd, knock->slot).mass);
        knock_add(&crowd->knocks, other, vec_scale(hit.normal, hit.closing * (1 - own_share)));
    }
    knock_add(&crowd->knocks, knock->slot, vec_scale(hit.normal, -hit.closing * own_share));
}

/* ---- Moving. Each of these returns where the agent ends. ---- */

static Vec2 carry_flyer(Crowd *crowd, int32_t slot, Vec2 from, Vec2 to)
{
    Flyers *flyers = &crowd->flyers;
    const int32_t index = flyer_index(crowd, slot);
    flyers_follow_level(crowd);
    if (!skyline_is_clear(flyers->skyline, from, to, flyers->poses[index].altitude, flyers->items[index].radius))
        return from;
    flyer_relocate(crowd, slot, to);
    return to;
}

static Vec2 carry_walker(Crowd *crowd, int32_t slot, Vec2 from, Vec2 to)
{
    Agent *agent = &crowd->agents[slot];
    float clearance;
    Vec2 end = level_move(crowd->level, from, to, agent_radius(agent), &clearance);
    if (has_borders(agent->profile)) {
        to = border_keep(crowd->things, agent->profile, from, end, vec(0, 0));
        end = level_move(crowd->level, from, to, agent_radius(agent), &clearance);
        clearance = 0;
    }
    const int32_t index = crowd->entries[slot];
    if (index >= 0) {
        grid_displace(&crowd->grid, &crowd->store, index, end);
        crowd->store.now.clearance[index] = min_float(clearance, CLEARANCE_CAP);
        if (crowd->store.now.mode[index] < MODE_STEADY) crowd_wake(crowd, slot);
    } else {
        crowd_relocate(crowd, slot, end);
    }
    /* One who has no order has no place to go back to. */
    if (!agent->order.target) agent->order.spot = end;
    return end;
}

/* A wall takes the part of the knock that points into it. */
static void carry(Crowd *crowd, Knock *knock)
{
    const Vec2 from = crowd_position(crowd, knock->slot);
    const Vec2 to = vec_along(from, knock->velocity, TICK_SECONDS);
    const Vec2 end = (crowd_is_flying(crowd, knock->slot) ? carry_flyer : carry_walker)(crowd, knock->slot, from, to);
    knock->step = vec_sub(end, from);
    if (vec_distance_squared(end, to) > 0)
        knock->velocity = vec_limit(vec_scale(knock->step, THRONG_TICKS_PER_SECOND), vec_length(knock->velocity));
    knock->velocity = vec_scale(knock->velocity, FADE);
}

void impulses_tick(Crowd *crowd)
{
    Knocks *knocks = &crowd->knocks;
    /* Each stays listed until the tick after its last step, which is drawn meanwhile. */
    for (int32_t i = knocks->list.count - 1; i >= 0; i--) {
        const Knock *knock = &knocks->list.items[i];
        if (vec_length(knock->velocity) < LEAST_KNOCK || is_frozen(crowd, knock->slot)) knock_drop(knocks, knock->slot);
    }
    if (knocks->list.count == 0) return;
    /* Those who are shoved join the list, and so pass it on within the same tick. */
    if (knocks_reserve(knocks, crowd->memory, crowd->slot_count))
        for (int32_t i = 0; i < knocks->list.count; i++) shove(crowd, &knocks->list.items[i]);
    float longest = 0;
    for (Knock *knock = knocks->list.items; knock < knocks->list.items + knocks->list.count; knock++) {
        carry(crowd, knock);
        if (crowd_in_columns(crowd, knock->slot)) longest = max_float(longest, vec_length(knock->step));
    }
    crowd->grid.slack += longest;
}
