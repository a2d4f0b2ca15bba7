#include "motion/following/path_following.h"

#include "crowd/defs/model.h"
#include "motion/following/gate_watch.h"
#include "motion/following/progress_watch.h"
#include "motion/following/standing.h"
#include "motion/following/walking.h"

static const float HINDERED_SECONDS = 0.45F; /* at most, between two looks at one who is not walking freely */

/* The lighter gives way in a contact. */
static float mass_of(const Crowd *crowd, const Agent *agent, const Ticket *directing)
{
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) return NO_CONTACT_MASS;
    if (crowd->tiers.frozen[agent->tier]) return BODY_MASS;
    if (agent->seated) return SEATED_MASS;
    const float root = 0.2F + 1.6F * agent->numbers[THRONG_TRAIT_PRIORITY];
    const bool walks = directing ? directing->stage != TICKET_WAITING
                                 : order_is_walking(&agent->order) || agent->order.means != MEANS_NONE;
    const float factor = progress_leaves_order(&agent->order.progress) ? ASIDE_MASS : walks ? 1 : STANDING_MASS;
    return root * root * (agent_radius(agent) / DEFAULT_RADIUS) * factor;
}

/* Its order is still seen to, but a wait is no stall, and whoever is displaced has not lost its spot. */
static Decision decide_directed(const FollowingPass *pass, Walker walker, const Ticket *ticket)
{
    walker.stall = 0;
    OrderResult result = order_is_walking(&walker.agent->order) ? decide_walking(pass, &walker).result : RESULT_NONE;
    if (result == RESULT_UNDER_WAY) result = RESULT_NONE;
    walker.agent->result = (uint8_t)result;
    return (Decision){.preferred = ticket->velocity, .result = result};
}

static Vec2 ride_velocity(const Walker *walker)
{
    if (walker->agent->ride_control == CONTROL_STANDS) return vec(0, 0);
    const Vec2 offset = vec_sub(walker->agent->order.progress.aside, walker->position);
    return vec_scale(vec_unit(offset), braking_speed(walker, 2 * vec_length(offset)));
}

Decision decide(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    Agent *agent = walker->agent;
    Decision decision = {0};
    if (crowd->tiers.frozen[agent->tier]) decision.preferred = gaze_velocity(crowd, walker);
    else if (agent->ride_control >= CONTROL_STANDS) decision.preferred = ride_velocity(walker);
    else decision = order_is_walking(&agent->order) ? decide_walking(pass, walker) : decide_standing(pass, walker);
    agent->result = (uint8_t)decision.result;
    return decision;
}

/* Away from walls and areas a shared way hardly turns, so the mid tier reads it on one full turn in three. One who is
 * only setting out may have a first guess at it. */
static bool keeps_heading(const FollowingPass *pass, int32_t index)
{
    const float fastest = 4;       /* m/s, or it could run past its goal meanwhile */
    const float clearance = 0.15F; /* s at its speed */
    const float settled = 0.4F;    /* of its speed: the most that its velocity has yet to change by */
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Vec2 target = vec(c->target_vx[index], c->target_vy[index]);
    return pass->may_keep_preferred && vec_distance(target, column_velocity(c, index)) < settled * c->speed[index] &&
           crowd->level->areas.count == 0 && c->speed[index] <= fastest && c->stall[index] == 0 &&
           c->clearance[index] > clearance * c->speed[index] && (crowd->tick / STEER_TICKS + c->slot[index]) % 3 != 0 &&
           !(crowd->grid.hero_lanes[index / LANES] >> (uint32_t)(index % LANES) & 1U);
}

/* For a walker whose heading holds for that long. Steering would mix into a preferred velocity that is kept, again. */
static int32_t steady_mode(const Crowd *crowd, const Walker *walker, float seconds)
{
    const Agent *agent = walker->agent;
    if (agent->tier == THRONG_TIER_HERO || agent->profile->traits.steering || is_pushed(&crowd->pushes, walker->slot))
        return MODE_ORDER;
    const float step = (float)crowd->tiers.mid_ticks * TICK_SECONDS;
    if (walker->stall > 0 || agent->order.progress.held_ticks > 0) seconds = min_float(seconds, HINDERED_SECONDS);
    /* Anyone who may come to a gate or a link is watched closely. */
    if (crowd->floors ||
        (level_has_gates(crowd->level) &&
         level_has_shut_gate_in(crowd->level,
                                box_around(walker->position, walker->radius + GATE_REACH + seconds * walker->speed))))
        seconds = 0;
    if (walker->speed <= FASTEST_KEPT && crowd->tiers.mid_ticks == STEER_TICKS) seconds = max_float(seconds, 2 * step);
    int32_t steps = 1;
    while (steps < LONGEST_STEADY && (float)(2 * steps) * step <= seconds) steps *= 2;
    return steps > 1 ? MODE_STEADY - (steps - 1) : MODE_ORDER;
}

/* Since the last of its turns to decide. */
static int32_t steps_skipped(const FollowingPass *pass, int32_t index)
{
    const Columns *c = &pass->crowd->store.now;
    if (c->stall[index] >= STALL_NOTICED) return 0; /* it decides on every step, whatever its mode */
    const int32_t mode = c->mode[index];
    const bool chases_by_field = mode >= 0 && fields_is_brief(pass->fields, mode);
    const int32_t mask = chases_by_field ? LONGEST_STEADY - 1 : mode_is_steady(mode) ? MODE_STEADY - mode : 0;
    return (steady_step(pass) + c->slot[index] - 1) & mask;
}

OrderResult decide_at_index(const FollowingPass *pass, int32_t index, bool on_turn)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Order *order = &crowd->agents[c->slot[index]].order;
    const bool at_gate = order->at_gate;
    const Walker walker = {
        .agent = &crowd->agents[c->slot[index]],
        .slot = c->slot[index],
        .position = column_position(c, index),
        .velocity = column_velocity(c, index),
        .radius = c->radius[index],
        .speed = c->speed[index],
        .stall = at_gate ? 0 : c->stall[index],
        .steps_skipped = steps_skipped(pass, index),
    };
    walker.agent->order.steps += (uint16_t)walker.steps_skipped;
    const Ticket *ticket = walker.agent->ticket ? &pass->tickets[walker.agent->ticket - 1] : NULL;
    const bool rides = walker.agent->ride_control >= CONTROL_STANDS;
    const bool directed = ticket && ticket->directed;
    Decision decision = directed ? decide_directed(pass, walker, ticket) : decide(pass, &walker);
    if (crowd_gate_wait(crowd, walker.slot)) watch_gates(pass, &walker, directed, &decision);
    watch_progress(crowd, &walker, directed || rides, on_turn, &decision);
    walker.agent->order.steps += on_turn;
    const bool stands_at_gate = at_gate && vec_length(decision.preferred) <= WALKING_SPEED;
    int32_t sleep = 0;
    if (!decision.result && !directed && !rides && !walker.agent->order.progress.manoeuvre)
        sleep = stands_at_gate ? gate_sleep_steps(crowd, &walker) : sleep_steps(crowd, &walker);
    if (decision.plain) c->mode[index] = walker.agent->order.field;
    else if (sleep > 0 && on_turn) c->mode[index] = MODE_ASLEEP - sleep;
    else c->mode[index] = decision.steady ? steady_mode(crowd, &walker, decision.steady_seconds) : MODE_ORDER;
    c->preferred_vx[index] = decision.preferred.x;
    c->preferred_vy[index] = decision.preferred.y;
    if (!on_turn) return decision.result;
    c->mass[index] = mass_of(crowd, walker.agent, directed ? ticket : NULL);
    /* Those who come up behind must not count on it to give way. */
    c->rank[index] = stands_at_gate || walker.agent->seated ? 1 : walker.agent->numbers[THRONG_TRAIT_PRIORITY];
    if (!decision.result && !directed && !rides && order_presses_on(&walker.agent->order) &&
        gap_is_noticed(crowd, index))
        walker.agent->result = RESULT_IN_GAP;
    return (OrderResult)walker.agent->result;
}

bool decide_by_field(const FollowingPass *pass, int32_t index)
{
    const Columns *c = &pass->crowd->store.now;
    const Level *level = pass->crowd->level;
    if (level_has_gates(level) &&
        level_has_shut_gate_in(level, box_around(column_position(c, index), c->radius[index] + GATE_REACH)))
        return false;
    if (fields_must_be_asked(pass->fields, c->mode[index]) && keeps_heading(pass, index)) return true;
    Vec2 way;
    const OwnLine line = own_line(pass->crowd, c->slot[index], c->radius[index]);
    if (fields_own_flow(pass->fields, c->mode[index], column_position(c, index), line, &way, NULL) != FLOW_ONWARD)
        return false;
    c->preferred_vx[index] = way.x * c->speed[index];
    c->preferred_vy[index] = way.y * c->speed[index];
    return true;
}
