#include "crowd/aim.h"

#include "crowd/borders.h"
#include "crowd/model.h"

static const Vec2 FAVOURED = {0.8F, 0.6F}; /* the direction that wins when nothing else decides */
static const float LOCKING_WIDTH = 7.5F;   /* radii */

enum {
    STALL_NOTICED = 5, /* steering steps after which a plain walker gets a closer look */
    STALL_LOCKED = 30,
    STEPS_TO_INSIST = 20
};

/* The lighter gives way in a contact. */
static float mass_of(const Crowd *crowd, const Agent *agent)
{
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) return PHANTOM_MASS;
    if (crowd->tiers.frozen[agent->tier]) return BODY_MASS;
    const float root = 0.2F + 1.6F * agent->numbers[THRONG_TRAIT_PRIORITY];
    return root * root * (agent_radius(agent) / DEFAULT_RADIUS) *
           (agent_is_walking(agent) && agent->gait != GAIT_SETTLING ? 1 : STANDING_MASS);
}

static bool is_near_a_wall(const Columns *c, int32_t lane) { return c->room[lane] < c->radius[lane] + PASSING_ROOM; }

static bool is_single_file(const Crowd *crowd, int32_t lane, Vec2 wish)
{
    const Columns *c = &crowd->store.now;
    if (vec_dot(wish, wish) <= WALKING_SPEED * WALKING_SPEED) return false;
    /* The room is used up by walking in any direction, so it may be far less than there is. */
    const Vec2 at = lane_position(c, lane);
    float room;
    level_move(crowd->level, at, at, c->radius[lane], &room);
    if (!has_borders(lane_profile(crowd, lane))) c->room[lane] = min_float(room, MOST_ROOM);
    if (room >= c->radius[lane] + PASSING_ROOM) return false;
    /* Where two can only just pass, crowds still lock solid; then one direction claims the whole width. */
    const bool locked = c->stall[lane] >= STALL_LOCKED || c->rank[lane] >= RANK_CLAIM - 0.5F;
    const bool breaks_lock = locked && vec_dot(wish, FAVOURED) > 0;
    const float width = (breaks_lock ? LOCKING_WIDTH : 4) * c->radius[lane] + PASSING_ROOM;
    const Flanks flanks = level_flanks(crowd->level, at, vec_unit(wish), width);
    return vec_dot(flanks.left, flanks.right) < 0 && vec_distance(flanks.left, flanks.right) < width;
}

/* Where two cannot pass, the higher priority has the right of way, and then whoever has been in the passage longer.
 * That can rank the two sides' members alternately, so once it has failed for a while one direction wins outright. */
static void rank_lane(const Crowd *crowd, int32_t lane, Vec2 wish, bool single_file)
{
    const Columns *c = &crowd->store.now;
    Agent *agent = &crowd->agents[c->slot[lane]];
    const float priority = agent->numbers[THRONG_TRAIT_PRIORITY];
    const bool narrow = single_file && agent_is_walking(agent);
    const bool held_up = c->stall[lane] != 0;
    agent->tenure = narrow ? (uint8_t)min_int(agent->tenure + 1, UINT8_MAX) : 0;
    agent->held_up = narrow ? (uint8_t)min_int(agent->held_up + held_up, UINT8_MAX) : 0;
    const float favour = vec_dot(vec_unit(wish), FAVOURED);
    const bool insists = agent->held_up >= STEPS_TO_INSIST && favour > 0;
    const bool yielding = c->stall[lane] == STALL_YIELDING && !insists;
    if (yielding) agent->tenure = 0;
    c->mass[lane] = mass_of(crowd, agent) * (yielding ? YIELDING_MASS : 1);
    c->rank[lane] = yielding ? RANK_YIELDING : priority;
    if (!narrow || yielding) return;
    c->rank[lane] =
        RANK_CLAIM + floorf(priority * 20) * 1024 + (insists ? 512.0F : 0.0F) + (float)agent->tenure + 0.25F * favour;
}

Aim aim_agent(const Crowd *crowd, const Walker *walker)
{
    Agent *agent = walker->agent;
    Aim aim = {0};
    if (crowd->tiers.frozen[agent->tier]) aim.wish = aim_gaze(crowd, walker);
    else aim = agent_is_walking(agent) ? aim_walking(crowd, walker) : aim_standing(crowd, walker);
    agent->news = (uint8_t)aim.news;
    return aim;
}

static Aim aim_lane(const Crowd *crowd, int32_t lane, bool on_turn)
{
    const Columns *c = &crowd->store.now;
    const Walker walker = {
        .agent = &crowd->agents[c->slot[lane]],
        .slot = c->slot[lane],
        .position = lane_position(c, lane),
        .velocity = lane_velocity(c, lane),
        .radius = c->radius[lane],
        .speed = c->speed[lane],
        .stall = c->stall[lane],
    };
    const Aim aim = aim_agent(crowd, &walker);
    walker.agent->steps += on_turn;
    c->guide[lane] = aim.plain ? walker.agent->field : GUIDE_ORDER;
    return aim;
}

void aim_row(Crowd *crowd, int32_t index)
{
    const Columns c = crowd->store.now;
    const Row *row = &crowd->grid.rows.items[index];
    const FlowMap *maps = fields_maps(crowd->fields);
    const bool on_turn = crowd_row_has_turn(crowd, index);
    int32_t news_count = 0;
    for (int32_t lane = row->first, end = row_end(row); lane < end; lane++) {
        const int32_t guide = c.guide[lane];
        if (guide < GUIDE_ORDER || !(on_turn || crowd->grid.hero_lanes[lane / LANES] >> (uint32_t)lane % LANES & 1U))
            continue;
        const bool plain = guide >= 0 && c.stall[lane] < STALL_NOTICED;
        const uint8_t code = plain ? flow_code(&maps[guide], lane_position(&c, lane)) : FLOW_HEADINGS;
        Vec2 wish;
        if (code < FLOW_HEADINGS) {
            wish = vec_scale(crowd->flow_headings[code], c.speed[lane]);
        } else {
            const Aim aim = aim_lane(crowd, lane, on_turn);
            if (aim.news) crowd->newsworthy.items[row->first + news_count++] = crowd_id(crowd, c.slot[lane]);
            wish = aim.wish;
        }
        c.wish_x[lane] = wish.x;
        c.wish_y[lane] = wish.y;
        if (!on_turn) continue;
        const bool single_file = is_near_a_wall(&c, lane) && is_single_file(crowd, lane, wish);
        const bool ranked_as_usual = c.stall[lane] >= 0 && c.rank[lane] >= 0 && c.rank[lane] <= 1;
        if (code >= FLOW_HEADINGS || single_file || !ranked_as_usual) rank_lane(crowd, lane, wish, single_file);
    }
    crowd->news_counts.items[index] = news_count;
}
