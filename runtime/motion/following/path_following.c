#include "motion/following/path_following.h"

#include "crowd/defs/borders.h"
#include "crowd/defs/model.h"
#include "motion/following/standing.h"
#include "motion/following/walking.h"

static const Vec2 FAVOURED = {0.8F, 0.6F}; /* the direction that wins when nothing else decides */
static const float LOCKING_WIDTH = 7.5F;   /* radii */

enum { STALL_LOCKED = 30, STEPS_TO_INSIST = 20 };

/* The lighter gives way in a contact. */
static float mass_of(const Crowd *crowd, const Agent *agent)
{
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) return NO_CONTACT_MASS;
    if (crowd->tiers.frozen[agent->tier]) return BODY_MASS;
    const float root = 0.2F + 1.6F * agent->numbers[THRONG_TRAIT_PRIORITY];
    return root * root * (agent_radius(agent) / DEFAULT_RADIUS) *
           ((order_is_walking(&agent->order) && agent->order.means != MEANS_BRAKING) ||
                    agent->order.spot_reason == SPOT_STEPPING_IN
                ? 1
                : STANDING_MASS);
}

static bool is_single_file(const Crowd *crowd, int32_t lane, Vec2 preferred)
{
    const Columns *c = &crowd->store.now;
    if (c->clearance[lane] >= c->radius[lane] + PASSING_MARGIN ||
        vec_dot(preferred, preferred) <= WALKING_SPEED * WALKING_SPEED)
        return false;
    /* The room is used up by walking in any direction, so it may be far less than there is. */
    const Vec2 at = column_position(c, lane);
    float room;
    level_move(crowd->level, at, at, c->radius[lane], &room);
    if (!has_borders(column_profile(crowd, lane))) c->clearance[lane] = min_float(room, CLEARANCE_CAP);
    if (room >= c->radius[lane] + PASSING_MARGIN) return false;
    /* Where two can only just pass, crowds still lock solid; then one direction claims the whole width. */
    const bool locked = c->stall[lane] >= STALL_LOCKED || c->rank[lane] >= RANK_CLAIM - 0.5F;
    const bool breaks_lock = locked && vec_dot(preferred, FAVOURED) > 0;
    const float width = (breaks_lock ? LOCKING_WIDTH : 4) * c->radius[lane] + PASSING_MARGIN;
    const SideWalls flanks = level_side_walls(crowd->level, at, vec_unit(preferred), width);
    return vec_dot(flanks.left, flanks.right) < 0 && vec_distance(flanks.left, flanks.right) < width;
}

/* Where two cannot pass, the higher priority has the right of way, and then whoever has been in the passage longer.
 * That can rank the two sides' members alternately, so once it has failed for a while one direction wins outright. */
static void rank_lane(const Crowd *crowd, int32_t lane, Vec2 preferred, bool single_file)
{
    const Columns *c = &crowd->store.now;
    Agent *agent = &crowd->agents[c->slot[lane]];
    const float priority = agent->numbers[THRONG_TRAIT_PRIORITY];
    const bool narrow = single_file && order_is_walking(&agent->order);
    const bool passage_stalls = c->stall[lane] != 0;
    agent->passage_steps = narrow ? (uint8_t)min_int(agent->passage_steps + 1, UINT8_MAX) : 0;
    agent->passage_stalls = narrow ? (uint8_t)min_int(agent->passage_stalls + passage_stalls, UINT8_MAX) : 0;
    const float favour = vec_dot(vec_unit(preferred), FAVOURED);
    const bool insists = agent->passage_stalls >= STEPS_TO_INSIST && favour > 0;
    const bool yielding = c->stall[lane] == STALL_YIELDING && !insists;
    if (yielding) agent->passage_steps = 0;
    c->mass[lane] = mass_of(crowd, agent) * (yielding ? YIELDING_MASS : 1);
    c->rank[lane] = yielding ? RANK_YIELDING : priority;
    if (!narrow || yielding) return;
    c->rank[lane] = RANK_CLAIM + floorf(priority * 20) * 1024 + (insists ? 512.0F : 0.0F) +
                    (float)agent->passage_steps + 0.25F * favour;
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

OrderResult decide_at_index(const FollowingPass *pass, int32_t lane, bool on_turn)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Walker walker = {
        .agent = &crowd->agents[c->slot[lane]],
        .slot = c->slot[lane],
        .position = column_position(c, lane),
        .velocity = column_velocity(c, lane),
        .radius = c->radius[lane],
        .speed = c->speed[lane],
        .stall = c->stall[lane],
    };
    const Decision decision = decide(pass, &walker);
    walker.agent->order.steps += on_turn;
    const int32_t sleep = decision.result ? 0 : sleep_steps(crowd, &walker);
    if (decision.plain) c->mode[lane] = walker.agent->order.field;
    else if (sleep > 0 && on_turn) c->mode[lane] = MODE_ASLEEP - sleep;
    else c->mode[lane] = decision.steady && pass->may_keep_preferred ? MODE_STEADY : MODE_ORDER;
    c->preferred_vx[lane] = decision.preferred.x;
    c->preferred_vy[lane] = decision.preferred.y;
    if (on_turn) rank_lane(crowd, lane, decision.preferred, is_single_file(crowd, lane, decision.preferred));
    return decision.result;
}

static bool is_ranked_as_usual(const Columns *c, int32_t lane)
{
    return (c->stall[lane] >= 0) & (c->rank[lane] >= 0) & (c->rank[lane] <= 1);
}

static void review_rank(const Crowd *crowd, int32_t lane)
{
    const Columns *c = &crowd->store.now;
    const Vec2 preferred = vec(c->preferred_vx[lane], c->preferred_vy[lane]);
    const bool single_file = is_single_file(crowd, lane, preferred);
    if (single_file || !is_ranked_as_usual(c, lane)) rank_lane(crowd, lane, preferred, single_file);
}

/* Most have only used their room up, and are nowhere near a wall. */
void review_ranks(const Crowd *crowd, int32_t *lanes, int32_t count)
{
    const Columns *c = &crowd->store.now;
    Vec2 points[FOLLOWING_BATCH];
    float distances[FOLLOWING_BATCH];
    for (int32_t i = 0; i < count; i++) points[i] = column_position(c, lanes[i]);
    if (count > 0) level_clearances(crowd->level, points, count, distances);
    int32_t doubtful = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t lane = lanes[doubtful] = lanes[i];
        const float room = min_float(distances[i] - c->radius[lane], CLEARANCE_CAP);
        if (!has_borders(column_profile(crowd, lane))) c->clearance[lane] = max_float(c->clearance[lane], room);
        doubtful += (room < c->radius[lane] + PASSING_MARGIN) | !is_ranked_as_usual(c, lane);
    }
    for (int32_t i = 0; i < doubtful; i++) review_rank(crowd, lanes[i]);
}

bool decide_by_field(const FollowingPass *pass, int32_t lane)
{
    const Columns *c = &pass->crowd->store.now;
    Vec2 way;
    if (fields_flow(pass->fields, c->mode[lane], column_position(c, lane), c->radius[lane], &way) != FLOW_ONWARD)
        return false;
    c->preferred_vx[lane] = way.x * c->speed[lane];
    c->preferred_vy[lane] = way.y * c->speed[lane];
    return true;
}
