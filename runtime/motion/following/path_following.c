#include "motion/following/path_following.h"

#include "crowd/defs/borders.h"
#include "crowd/defs/model.h"
#include "motion/following/standing.h"
#include "motion/following/walking.h"

static const Vec2 TIE_BREAK_DIRECTION = {0.8F, 0.6F}; /* the direction that wins when nothing else decides */
static const float LOCKING_WIDTH = 7.5F;              /* radii */

enum { STALL_LOCKED = 30, STEPS_TO_INSIST = 20 };

/* The lighter gives way in a contact. */
static float mass_of(const Crowd *crowd, const Agent *agent)
{
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) return NO_CONTACT_MASS;
    if (crowd->tiers.frozen[agent->tier]) return BODY_MASS;
    const float root = 0.2F + 1.6F * agent->numbers[THRONG_TRAIT_PRIORITY];
    const bool walks = (order_is_walking(&agent->order) && agent->order.means != MEANS_BRAKING) ||
                       agent->order.spot_reason == SPOT_STEPPING_IN;
    return root * root * (agent_radius(agent) / DEFAULT_RADIUS) * (walks ? 1 : STANDING_MASS);
}

static bool is_single_file(const Crowd *crowd, int32_t index, Vec2 preferred)
{
    const Columns *c = &crowd->store.now;
    if (c->clearance[index] >= c->radius[index] + PASSING_MARGIN ||
        vec_dot(preferred, preferred) <= WALKING_SPEED * WALKING_SPEED)
        return false;
    /* The `clearance` column falls with each step in any direction, so it may be far below the true clearance. */
    const Vec2 at = column_position(c, index);
    float clearance;
    level_move(crowd->level, at, at, c->radius[index], &clearance);
    if (!has_borders(column_profile(crowd, index))) c->clearance[index] = min_float(clearance, CLEARANCE_CAP);
    if (clearance >= c->radius[index] + PASSING_MARGIN) return false;
    /* Where two can only just pass, crowds still lock solid; then one direction claims the whole width. */
    const bool locked = c->stall[index] >= STALL_LOCKED || c->rank[index] >= RANK_CLAIM - 0.5F;
    const bool breaks_lock = locked && vec_dot(preferred, TIE_BREAK_DIRECTION) > 0;
    const float width = (breaks_lock ? LOCKING_WIDTH : 4) * c->radius[index] + PASSING_MARGIN;
    const SideWalls sides = level_side_walls(crowd->level, at, vec_unit(preferred), width);
    return vec_dot(sides.left, sides.right) < 0 && vec_distance(sides.left, sides.right) < width;
}

/* Where two cannot pass, the higher priority has the right of way, and then whoever has been in the passage longer.
 * That can rank the two sides' members alternately, so once it has failed for a while one direction wins outright. */
static void set_rank(const Crowd *crowd, int32_t index, Vec2 preferred, bool single_file)
{
    const Columns *c = &crowd->store.now;
    Agent *agent = &crowd->agents[c->slot[index]];
    const float priority = agent->numbers[THRONG_TRAIT_PRIORITY];
    const bool narrow = single_file && order_is_walking(&agent->order);
    const bool stalled = c->stall[index] != 0;
    agent->passage_steps = narrow ? (uint8_t)min_int(agent->passage_steps + 1, UINT8_MAX) : 0;
    agent->passage_stalls = narrow ? (uint8_t)min_int(agent->passage_stalls + stalled, UINT8_MAX) : 0;
    const float alignment = vec_dot(vec_unit(preferred), TIE_BREAK_DIRECTION);
    const bool insists = agent->passage_stalls >= STEPS_TO_INSIST && alignment > 0;
    const bool yielding = c->stall[index] == STALL_YIELDING && !insists;
    if (yielding) agent->passage_steps = 0;
    c->mass[index] = mass_of(crowd, agent) * (yielding ? YIELDING_MASS : 1);
    c->rank[index] = yielding ? RANK_YIELDING : priority;
    if (!narrow || yielding) return;
    c->rank[index] = RANK_CLAIM + floorf(priority * 20) * 1024 + (insists ? 512.0F : 0.0F) +
                     (float)agent->passage_steps + 0.25F * alignment;
}

Decision decide(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    Agent *agent = walker->agent;
    Decision decision = {0};
    if (crowd->tiers.frozen[agent->tier]) decision.preferred = gaze_velocity(crowd, walker);
    else decision = order_is_walking(&agent->order) ? decide_walking(pass, walker) : decide_standing(pass, walker);
    agent->result = (uint8_t)decision.result;
    return decision;
}

OrderResult decide_at_index(const FollowingPass *pass, int32_t index, bool on_turn)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Walker walker = {
        .agent = &crowd->agents[c->slot[index]],
        .slot = c->slot[index],
        .position = column_position(c, index),
        .velocity = column_velocity(c, index),
        .radius = c->radius[index],
        .speed = c->speed[index],
        .stall = c->stall[index],
    };
    const Decision decision = decide(pass, &walker);
    walker.agent->order.steps += on_turn;
    const int32_t sleep = decision.result ? 0 : sleep_steps(crowd, &walker);
    if (decision.plain) c->mode[index] = walker.agent->order.field;
    else if (sleep > 0 && on_turn) c->mode[index] = MODE_ASLEEP - sleep;
    else c->mode[index] = decision.steady && pass->may_keep_preferred ? MODE_STEADY : MODE_ORDER;
    c->preferred_vx[index] = decision.preferred.x;
    c->preferred_vy[index] = decision.preferred.y;
    if (on_turn) set_rank(crowd, index, decision.preferred, is_single_file(crowd, index, decision.preferred));
    return decision.result;
}

static bool is_ranked_as_usual(const Columns *c, int32_t index)
{
    return (c->stall[index] >= 0) & (c->rank[index] >= 0) & (c->rank[index] <= 1);
}

static void review_rank(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    const Vec2 preferred = vec(c->preferred_vx[index], c->preferred_vy[index]);
    const bool single_file = is_single_file(crowd, index, preferred);
    if (single_file || !is_ranked_as_usual(c, index)) set_rank(crowd, index, preferred, single_file);
}

/* Most have only run their `clearance` column down, and are nowhere near a wall. */
void review_ranks(const Crowd *crowd, int32_t *indices, int32_t count)
{
    const Columns *c = &crowd->store.now;
    Vec2 points[FOLLOWING_BATCH];
    float distances[FOLLOWING_BATCH];
    for (int32_t i = 0; i < count; i++) points[i] = column_position(c, indices[i]);
    if (count > 0) level_clearances(crowd->level, points, count, distances);
    int32_t near_wall_count = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t index = indices[near_wall_count] = indices[i];
        const float clearance = min_float(distances[i] - c->radius[index], CLEARANCE_CAP);
        if (!has_borders(column_profile(crowd, index))) c->clearance[index] = max_float(c->clearance[index], clearance);
        near_wall_count += (clearance < c->radius[index] + PASSING_MARGIN) | !is_ranked_as_usual(c, index);
    }
    for (int32_t i = 0; i < near_wall_count; i++) review_rank(crowd, indices[i]);
}

bool decide_by_field(const FollowingPass *pass, int32_t index)
{
    const Columns *c = &pass->crowd->store.now;
    Vec2 way;
    if (fields_flow(pass->fields, c->mode[index], column_position(c, index), c->radius[index], &way) != FLOW_ONWARD)
        return false;
    c->preferred_vx[index] = way.x * c->speed[index];
    c->preferred_vy[index] = way.y * c->speed[index];
    return true;
}
