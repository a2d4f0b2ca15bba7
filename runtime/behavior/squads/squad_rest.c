/* A squad that stands: the full shape about the anchor, with the slots that cannot be had moved to the nearest that
 * can. */
#include "base/core/sort.h"
#include "behavior/squads/formation_split.h"
#include "behavior/squads/squad_parts.h"
#include "crowd/store/crowd_search.h"

static const float IN_POSITION = 0.12F;    /* m */
static const float OUT_OF_POSITION = 0.5F; /* m: one who stands farther off walks back */
static const float STANDING_GAP = 0.25F;   /* m between a moved slot position and the others */
static const float BRUSHING = 0.8F;        /* of two radii: those who pass any nearer are in each other's way */
static const float SMALL_TURN = 0.95F;     /* the cosine of a turn that needs no change of slots */

enum { SIDES = 6, STUCK_NEAR_SLOT = 15, STEPS_BETWEEN_TRIES = 30 };

/* The slot positions are placed outward from the anchor. Each has an entry in `spots`, by the order of placing. */
typedef struct SlotPlacing {
    const Crowd *crowd;
    const Squad *squad;
    TrackWalker walker;
    FormationSlot *spots;
    MatchColumn *sides; /* `via` has a bit for each side of a spot that has proved to be taken */
    int32_t count;
    Vec2 tried;
} SlotPlacing;

static bool leaves_room(void *context, int32_t slot, Vec2 position)
{
    const SlotPlacing *placing = context;
    const Agent *other = &placing->crowd->agents[slot];
    return other->order.target == placing->squad->target || order_is_walking(&other->order) ||
           crowd_id(placing->crowd, slot) == placing->squad->leader ||
           vec_distance(position, placing->tried) > placing->walker.radius + agent_radius(other);
}

static bool is_free(SlotPlacing *placing, Vec2 spot, float apart)
{
    const TrackWalker *walker = &placing->walker;
    for (int32_t i = placing->count - 1; i >= 0; i--)
        if (vec_distance_squared(placing->spots[i].at, spot) < apart * apart) return false;
    placing->tried = spot;
    return level_fits(walker->level, spot, walker->radius) && level_allows(walker->level, walker->mask, spot) &&
           crowd_visit(placing->crowd, box_around(spot, walker->radius + crowd_widest(placing->crowd)), leaves_room,
                       placing);
}

/* From the anchor or from any slot position, so that a pillar hides nothing and a wall does. */
static bool is_in_sight(const SlotPlacing *placing, Vec2 spot)
{
    const Level *level = placing->walker.level;
    const float radius = 0.95F * placing->walker.radius;
    if (level_sweep(level, placing->squad->anchor, spot, radius) == 1) return true;
    const float near = 2 * max_float(placing->squad->formation->spacing, DEFAULT_SPACING);
    for (int32_t i = placing->count - 1; i >= 0; i--) {
        const Vec2 from = placing->spots[i].at;
        if (vec_distance_squared(from, spot) < near * near && level_sweep(level, from, spot, radius) == 1) return true;
    }
    return false;
}

/* The free spot beside a slot position that is nearest to `wanted`; with none, the anchor. */
static Vec2 spot_instead(SlotPlacing *placing, Vec2 wanted)
{
    const Squad *squad = placing->squad;
    const float apart = 2 * squad->radius + STANDING_GAP;
    Vec2 best = squad->anchor;
    float least = INFINITY;
    for (uint32_t side = 0; side < SIDES; side++) {
        const Vec2 turn = vec_scale(vec_from_angle(2 * PI * side / SIDES), 1.05F * apart);
        const Vec2 step = vec_sub(squad_point(squad, turn), squad->anchor);
        for (int32_t i = placing->count ? 0 : -1; i < placing->count; i++) {
            const Vec2 from = i < 0 ? squad->anchor : placing->spots[i].at;
            if ((i >= 0 && (uint32_t)placing->sides[i].via >> side & 1U) ||
                vec_distance(vec_add(from, step), wanted) >= least)
                continue;
            float clearance;
            const Vec2 spot = level_move(placing->walker.level, from, vec_add(from, step), squad->radius, &clearance);
            if (is_free(placing, spot, 0.9F * apart)) {
                least = vec_distance(vec_add(from, step), wanted);
                best = spot;
            } else if (i >= 0) {
                placing->sides[i].via |= (int32_t)(1U << side);
            }
        }
    }
    return best;
}

static Vec2 member_place_now(const void *context, int32_t row)
{
    const SlotPlacing *placing = context;
    return member_position(placing->crowd, &placing->squad->members.items[row]);
}

static Vec2 spot_place(const void *context, int32_t column) { return ((const SlotPlacing *)context)->spots[column].at; }

static double walk_cost(const void *context, int32_t row, int32_t column)
{
    return vec_distance_squared(member_place_now(context, row), spot_place(context, column));
}

/* Those in a ring look outward. */
static Vec2 gaze_direction(const Squad *squad, const SquadMember *member)
{
    const bool in_ring = squad->formation->pattern == THRONG_PATTERN_CIRCLE && vec_length(member->slot_offset) > 0;
    return in_ring ? vec_unit(vec_sub(squad_point(squad, member->slot_offset), squad->anchor)) : squad->heading;
}

static void move_slot_position(Crowd *crowd, const Squad *squad, SquadMember *member, Vec2 slot_position)
{
    const bool moved = vec_distance(member->slot_position, slot_position) > IN_POSITION;
    const Agent *agent = member_agent(crowd, member);
    const bool turned =
        vec_dot(vec_unit(vec_sub(agent->gaze_point, slot_position)), gaze_direction(squad, member)) < SMALL_TURN;
    member->slot_position = slot_position;
    member->retried = false;
    if (member_is_led(crowd, squad, member) && (moved || turned)) member_set_off(crowd, member);
}

void squad_place_slots(Squads *squads, Squad *squad)
{
    Crowd *crowd = squads->crowd;
    SquadMember *members = squad->members.items;
    const int32_t count = squad->members.count;
    uint64_t *order = squads->keys.items;
    for (int32_t i = 0; i < count; i++) order[i] = sort_key(vec_length(members[i].slot_offset), i);
    sort_keys(order, count);

    SlotPlacing placing = {crowd, squad, squad_track_walker(crowd, squad), squads->slots.items,
                           .sides = squads->columns.items};
    const SquadMember *leader = squad_free_leader(crowd, squad);
    int32_t moved = 0;
    for (; placing.count < count; placing.count++) {
        const SquadMember *member = &members[(uint32_t)order[placing.count]];
        Vec2 spot = squad_point(squad, member->slot_offset);
        if (member != leader &&
            !(is_free(&placing, spot, moved ? 2 * squad->radius : 0) && is_in_sight(&placing, spot))) {
            spot = spot_instead(&placing, spot);
            moved++;
        }
        placing.spots[placing.count].at = spot;
        placing.sides[placing.count] = (MatchColumn){.row = (int32_t)(uint32_t)order[placing.count]};
    }
    /* In a tight place nobody can get past, whatever their role. */
    const MatchProblem problem = {count, &placing, walk_cost, member_place_now, spot_place, NULL, 0};
    if (3 * moved > count && !leader) match_places(placing.sides, order, &problem);
    for (int32_t i = 0; i < count; i++)
        move_slot_position(crowd, squad, &members[placing.sides[i].row], placing.spots[i].at);
    squad->shape = moved ? THRONG_SQUAD_COMPRESSED : THRONG_SQUAD_FULL;
    squad->version = routes_version(squads->orders->routes);
}

void squad_halt(Squads *squads, Squad *squad, Vec2 heading)
{
    const bool turns = vec_dot(heading, squad->heading) < SMALL_TURN;
    squad->heading = heading;
    squad->marching = false;
    squad->pace = 0;
    squad->stalled_steps = 0;
    EACH_MEMBER(member, squad) member->stuck = member->milling = 0;
    if (turns) squad_assign(squads, squad, ASSIGN_TURN);
    squad_place_slots(squads, squad);
}

static void follow_level(Squads *squads, Squad *squad)
{
    Crowd *crowd = squads->crowd;
    bool intact = squad->shape == THRONG_SQUAD_FULL;
    EACH_MEMBER(member, squad) {
        intact = intact && level_fits(crowd->level, member->slot_position, squad->radius);
        member->stuck = min_int(member->stuck, STUCK_NEAR_SLOT - 1); /* a way may have opened */
    }
    squad->version = routes_version(squads->orders->routes);
    if (intact) return;
    squad_fix_anchor(crowd, squad);
    squad_place_slots(squads, squad);
}

static bool leaves_slot_free(void *context, int32_t slot, Vec2 position)
{
    const SquadMember *member = context;
    return slot == member_slot(member) || vec_distance(position, member->slot_position) > OUT_OF_POSITION;
}

typedef struct WayToSlot {
    const Crowd *crowd;
    int32_t slot;
    Wall swept; /* the ground that it has to cover */
} WayToSlot;

static bool leaves_way_free(void *context, int32_t slot, Vec2 position)
{
    const WayToSlot *way = context;
    return slot == way->slot ||
           wall_distance(&way->swept, position) > BRUSHING * agent_radius(&way->crowd->agents[slot]);
}

/* One who has given up on its slot position tries once more, and then only if nobody is in its way. */
static bool may_try_again(const Crowd *crowd, const Squad *squad, SquadMember *member)
{
    const Agent *agent = member_agent(crowd, member);
    const float radius = agent_radius(agent);
    const Vec2 at = member_position(crowd, member);
    const Vec2 to = member->slot_position;
    const bool has_turn = !member->retried && squad->steps % STEPS_BETWEEN_TRIES == 0;
    const bool is_near = vec_distance(at, to) < SEPARATED_DISTANCE;
    if (!(has_turn || is_near) || agent_speed(agent) == 0 || level_sweep(crowd->level, at, to, 0.98F * radius) < 1)
        return false;
    if (has_turn) return crowd_visit(crowd, box_around(to, OUT_OF_POSITION), leaves_slot_free, member);
    const Box box = box_grow(box_union(box_around(at, 0), box_around(to, 0)), radius + crowd_widest(crowd));
    return crowd_visit(crowd, box, leaves_way_free,
                       &(WayToSlot){crowd, member_slot(member), {at, to, BRUSHING * radius}});
}

/* One who is only kept from its slot position by the others has still come along. */
static bool is_left_behind(const Crowd *crowd, const Squad *squad, const SquadMember *member)
{
    if (member->cut_off) return true;
    const Vec2 at = member_position(crowd, member);
    EACH_MEMBER(other, squad)
        if (vec_distance(at, other->slot_position) < SEPARATED_DISTANCE) return false;
    return true;
}

/* Returns whether it is at rest. */
static bool stand_in_slot(Orders *orders, const Squad *squad, SquadMember *member, bool setting_off)
{
    Crowd *crowd = orders->crowd;
    const Agent *agent = member_agent(crowd, member);
    const bool walking = order_is_walking(&agent->order);
    const float distance = vec_distance(member_position(crowd, member), member->slot_position);
    const bool in_position = distance < (walking ? IN_POSITION : OUT_OF_POSITION);
    const bool near = in_position || (distance < SLOT_TOLERANCE + 2 * squad->radius && !member->hidden);
    const bool given_up = member->stuck >= (near ? STUCK_NEAR_SLOT : STUCK_GIVEN_UP);
    if (setting_off || (!in_position && (!given_up || (!walking && may_try_again(crowd, squad, member))))) {
        member->retried |= given_up;
        member_set_off(crowd, member);
        member_walk(orders, squad, member, vec(0, 0), vec(0, 0));
        return false;
    }
    const bool failed =
        (!in_position && is_left_behind(crowd, squad, member)) || squad->status == THRONG_AGENT_UNREACHABLE;
    const OrderPhase phase = failed ? PHASE_FAILED : squad->order.rallying ? PHASE_WAITING : PHASE_HOLDING;
    if (agent->order.phase != phase) member_stand(orders, member, phase, gaze_direction(squad, member));
    return in_position || !walking; /* it may try again on the next step */
}

bool squad_stand_in_formation(Squads *squads, Squad *squad)
{
    if (squad->steps % STEPS_BETWEEN_CHECKS == 0 && squad->version != routes_version(squads->orders->routes))
        follow_level(squads, squad);
    const bool setting_off = squad->status == THRONG_AGENT_MOVING && !squad->order.rallying &&
                             (squad->order.needs_way || squad->order.awaits_route);
    bool at_rest = true;
    EACH_MEMBER(member, squad)
        if (member_is_led(squads->crowd, squad, member))
            at_rest &= stand_in_slot(squads->orders, squad, member, setting_off);
    return at_rest;
}
