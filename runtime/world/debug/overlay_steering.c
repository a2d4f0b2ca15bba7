/* Overlays of what an agent senses, and of the forces that its behaviours produce. */
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "motion/steering/context.h"
#include "motion/steering/mix.h"
#include "motion/steering/steering_behaviors.h"
#include "world/debug/inspection.h"
#include "world/debug/overlays.h"

/* ---- Forces ---- */

static const float ARROW_SECONDS = 0.9F; /* an arrow's length is its change of velocity times this */
static const float LONGEST_ARROW = 4;    /* m */

enum { FORCE_PREFERRED = THRONG_BEHAVIOR_COUNT, FORCE_AVOIDANCE, FORCE_KNOCK };

/* The behaviours come first, and take their entries from BEHAVIOR_SPECS. */
static const LegendEntry FORCES[] = {
    [FORCE_PREFERRED] = {"preferred velocity", 0xFFFFFF},
    [FORCE_AVOIDANCE] = {"avoiding others", 0xFF9A2E},
    [FORCE_KNOCK] = {"knock", 0xFF3DF2},
};

static void draw_change(DebugDraw *draw, MarkStyle style, Vec2 from, Vec2 change)
{
    debug_draw_arrow(draw, style, from, vec_add(from, vec_limit(vec_scale(change, ARROW_SECONDS), LONGEST_ARROW)));
}

static void draw_forces(DebugDraw *draw)
{
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    const float width = draw->only_slot ? 2.4F : 1.6F;
    for (int32_t i = 0; i < selected.count; i++) {
        const Vec2 at = debug_agent_position(draw, selected.slots[i]);
        const DecidedVelocity decided = inspect_velocity(draw->crowd, selected.slots[i]);
        draw_change(draw, (MarkStyle){FORCE_PREFERRED, draw->only_slot ? 1 : 0.7F, width / 1.6F}, at,
                    decided.preferred);
        draw_change(draw, (MarkStyle){FORCE_AVOIDANCE, 1, width}, at, decided.avoidance);
        const Knock *knock = knock_of(&draw->crowd->knocks, selected.slots[i]);
        if (knock) draw_change(draw, (MarkStyle){FORCE_KNOCK, 1, width}, at, knock->velocity);
        Mover mover;
        SteeringMix mix;
        if (!inspect_mover(draw->world, selected.slots[i], &mover)) continue;
        steer_mix(&draw->world->steering, &mover, &mix);
        for (int32_t k = 0; k < mover.steering->count; k++) {
            const ThrongBehavior type = mover.steering->behaviors[k].type;
            if (type == THRONG_BEHAVIOR_ORDER && mover.state != MOVER_ORDERED) continue;
            draw_change(draw, (MarkStyle){(int32_t)type, 0.3F + 0.7F * mix.shares[k], width}, at,
                        mix.outputs[k].delta_v);
        }
    }
}

DEFINE_OVERLAY(OVERLAY_FORCES, "forces", draw_forces, FORCES);

/* ---- Whiskers ---- */

enum { WHISKER_CLEAR, WHISKER_TOUCHING };

static const LegendEntry WHISKERS[] = {{"clear", 0xFFE030}, {"meets a wall", 0xFF4545}};

static const Steering *steering_of(const Crowd *crowd, int32_t slot)
{
    return crowd->agents[slot].body ? NULL : crowd->agents[slot].profile->traits.steering;
}

static void draw_whiskers(DebugDraw *draw)
{
    const Crowd *crowd = draw->crowd;
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    for (int32_t i = 0; i < selected.count; i++) {
        const int32_t slot = selected.slots[i];
        const Steering *steering = steering_of(crowd, slot);
        Behavior own;
        const Behavior *behavior =
            steering ? agent_behavior(crowd, slot, steering->by_type[THRONG_BEHAVIOR_AVOID_OBSTACLES], &own) : NULL;
        if (!behavior || !crowd_in_columns(crowd, slot)) continue;
        const Mover mover = mover_at_index(crowd, crowd->entries[slot]);
        const Vec2 at = debug_agent_position(draw, slot);
        for (int32_t k = 0; k < behavior->whiskers; k++) {
            const Whisker whisker = whisker_of(crowd, &mover, behavior, k);
            const Vec2 touch = vec_lerp(mover.position, whisker.tip, whisker.clear);
            debug_draw_line(draw, (MarkStyle){WHISKER_CLEAR, 0.9F, 1.3F}, at, touch);
            if (whisker.clear == 1) continue;
            debug_draw_line(draw, (MarkStyle){WHISKER_TOUCHING, 1, 2}, touch, whisker.tip);
            debug_draw_disc(draw, (MarkStyle){WHISKER_TOUCHING, 1, 0}, touch, 2.5F * draw->pixel);
        }
    }
}

DEFINE_OVERLAY(OVERLAY_WHISKERS, "whiskers", draw_whiskers, WHISKERS);

/* ---- Context rings ---- */

static const float SPOKE = 0.8F; /* m: the longest */

enum { CONTEXT_INTEREST, CONTEXT_DANGER, CONTEXT_CHOICE };

static const LegendEntry CONTEXT[] = {{"interest", 0x3FE06A}, {"danger", 0xFF4545}, {"chosen", 0xFFFFFF}};

static void draw_ring(DebugDraw *draw, const Mover *mover)
{
    SteeringMix mix;
    const Vec2 preferred = steer_mix(&draw->world->steering, mover, &mix);
    const ContextMap map = context_map(&draw->world->steering, mover, &mix);
    const Vec2 at = debug_agent_position(draw, mover->slot);
    const float hub = mover->radius + 0.12F;
    debug_draw_ring(draw, (MarkStyle){CONTEXT_CHOICE, 0.5F, 1}, at, hub);
    for (int32_t i = 0; i < CONTEXT_DIRECTIONS; i++) {
        const Vec2 way = vec_from_angle(2 * PI * (float)i / CONTEXT_DIRECTIONS);
        const Vec2 root = vec_along(at, way, hub);
        if (map.interest[i] > 0)
            debug_draw_line(draw, (MarkStyle){CONTEXT_INTEREST, map.danger[i] > 0 ? 0.45F : 1, 1.6F}, root,
                            vec_along(root, way, SPOKE * map.interest[i]));
        if (map.danger[i] > 0)
            debug_draw_line(draw, (MarkStyle){CONTEXT_DANGER, 1, 2.6F}, root,
                            vec_along(root, way, SPOKE * map.danger[i]));
    }
    debug_draw_arrow(draw, (MarkStyle){CONTEXT_CHOICE, 1, 1.6F}, at,
                     vec_along(at, vec_unit(preferred), hub + 1.3F * SPOKE));
}

static void draw_context(DebugDraw *draw)
{
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    for (int32_t i = 0; i < selected.count; i++) {
        const Steering *steering = steering_of(draw->crowd, selected.slots[i]);
        Mover mover;
        if (steering && steering->mixer == THRONG_MIXER_CONTEXT &&
            inspect_mover(draw->world, selected.slots[i], &mover))
            draw_ring(draw, &mover);
    }
}

DEFINE_OVERLAY(OVERLAY_CONTEXT, "context", draw_context, CONTEXT);

/* ---- Neighbours ---- */

enum { NEIGHBOR_SIGHT = FLOCKING_BEHAVIORS, NEIGHBOR_BODY, ARC_STEPS = 32, MOST_LINKS = 48 };

static const LegendEntry NEIGHBORS[] = {{"separation", 0xFF4545},
                                        {"alignment", 0x3FE06A},
                                        {"cohesion", 0x4590FF},
                                        {"heeds a target", 0xD860FF},
                                        {"body and personal space", 0xFFFFFF}};

typedef struct Sector {
    DebugDraw *draw;
    const Behavior *behavior;
    int32_t slot;
    Vec2 at, heading;
    int32_t links;
} Sector;

static bool link_neighbor(void *context, int32_t slot, Vec2 position)
{
    Sector *sector = context;
    const Crowd *crowd = sector->draw->crowd;
    const Behavior *behavior = sector->behavior;
    const Vec2 offset = vec_sub(position, sector->at);
    if (slot == sector->slot || crowd_is_flying(crowd, slot) != crowd_is_flying(crowd, sector->slot) ||
        vec_length(offset) > behavior->radius ||
        !behavior_applies_to(behavior, crowd->agents[slot].profile->kind->name) ||
        vec_dot(vec_unit(offset), sector->heading) < behavior->view_cosine - 1e-4F)
        return true;
    debug_draw_line(sector->draw, (MarkStyle){(int32_t)behavior->type, 0.6F, 1}, sector->at,
                    debug_agent_position(sector->draw, slot));
    return ++sector->links < MOST_LINKS;
}

static void draw_sector(Sector *sector)
{
    DebugDraw *draw = sector->draw;
    const Behavior *behavior = sector->behavior;
    const MarkStyle style = {(int32_t)behavior->type, 0.9F, 1.3F};
    if (draw->only_slot)
        crowd_visit_all(draw->crowd, box_around(sector->at, behavior->radius), NULL, link_neighbor, sector);
    if (behavior->view_cosine <= -1) {
        debug_draw_ring(draw, style, sector->at, behavior->radius);
        return;
    }
    Vec2 before = sector->at;
    for (int32_t step = 0; step <= ARC_STEPS; step++) {
        const Vec2 turn = vec_from_angle(behavior->field_of_view * ((float)step / ARC_STEPS - 0.5F));
        const Vec2 point = vec_along(sector->at, vec_turn(turn, sector->heading), behavior->radius);
        debug_draw_line(draw, style, before, point);
        before = point;
    }
    debug_draw_line(draw, style, before, sector->at);
}

static bool has_steering(const Crowd *crowd, int32_t slot)
{
    return steering_of(crowd, slot) && steering_of(crowd, slot)->uses;
}

static void draw_senses(DebugDraw *draw, int32_t slot)
{
    const Steering *steering = steering_of(draw->crowd, slot);
    const Vec2 at = debug_agent_position(draw, slot);
    const AgentMotion motion = crowd_motion(draw->crowd, slot);
    const bool moves = vec_length(motion.velocity) > HEADING_SPEED;
    const Vec2 heading = moves ? vec_unit(motion.velocity) : vec_from_angle(motion.heading);
    for (int32_t i = 0; i < steering->count; i++) {
        Behavior own;
        const Behavior *behavior = agent_behavior(draw->crowd, slot, &steering->behaviors[i], &own);
        if (!(steering->uses & 1U << behavior->type)) continue;
        if (1U << behavior->type & FLOCKING_BITS) draw_sector(&(Sector){draw, behavior, slot, at, heading, 0});
        else if (isfinite(behavior->sight) && behavior->sight == behavior->radius)
            debug_draw_ring(draw, (MarkStyle){NEIGHBOR_SIGHT, 0.8F, 1.2F}, at, behavior->sight);
    }
}

static void draw_neighbors(DebugDraw *draw)
{
    const Crowd *crowd = draw->crowd;
    const AgentSelection all = debug_select_agents(draw, draw->max_agents);
    for (int32_t i = 0; i < all.count; i++) {
        const Agent *agent = &crowd->agents[all.slots[i]];
        const float space = crowd_draw_trait(crowd, &agent->profile->traits, crowd_id(crowd, all.slots[i]),
                                             THRONG_TRAIT_PERSONAL_SPACE);
        debug_draw_ring(draw, (MarkStyle){NEIGHBOR_BODY, 0.6F, 1}, debug_agent_position(draw, all.slots[i]),
                        agent_radius(agent) + space);
    }
    const AgentSelection few = debug_select_few(draw, has_steering);
    for (int32_t i = 0; i < few.count; i++) draw_senses(draw, few.slots[i]);
}

DEFINE_OVERLAY(OVERLAY_NEIGHBORS, "neighbors", draw_neighbors, NEIGHBORS);
