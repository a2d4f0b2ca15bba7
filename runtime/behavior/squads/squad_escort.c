/* A squad whose leader goes its own way. The track is the leader's trail, and runs straight on ahead of it. */
#include "behavior/squads/squad_parts.h"

static const float SETS_OFF = 0.4F;    /* m that the leader may stray from a standing squad */
static const float JUMP = 6.0F;        /* m in one step: the leader has been put somewhere else */
static const float STANDING = 0.15F;   /* m/s */
static const float ABOUT_TURN = -0.2F; /* the cosine of a turn after which the ranks are formed anew */

enum { STEPS_TO_HALT = 5 };

static void look_ahead(const Crowd *crowd, Squad *squad)
{
    const TrackWalker walker = squad_track_walker(crowd, squad);
    track_run_on(&squad->track, &walker, squad->heading, squad_horizon(squad));
    track_measure(&squad->track, &walker);
}

/* `end` is how far the trail has been laid. */
static void set_off(Squads *squads, Squad *squad, Vec2 at, Vec2 heading)
{
    squad->anchor = at;
    if (!squad_start_track(squads, squad, heading)) return;
    squad->end = squad->along;
    look_ahead(squads->crowd, squad);
    squad_join_track(squads, squad);
}

static void lay_trail(Squads *squads, Squad *squad, Vec2 at)
{
    SquadTrack *track = &squad->track;
    const Vec2 last = track_at(track, squad->end).point;
    const Vec2 direction = vec_unit(vec_sub(at, last));
    const int32_t samples = (int32_t)(vec_distance(at, last) / TRACK_STEP);
    if (samples > 0 && vec_dot(direction, squad->heading) < ABOUT_TURN) {
        set_off(squads, squad, at, direction);
    } else if (samples > 0) {
        TrackWalker walker = squad_track_walker(squads->crowd, squad);
        walker.radius = min_float(walker.radius, agent_radius(&squads->crowd->agents[id_slot(squad->leader)]));
        squad_trim_track(squads, squad);
        track_cut(track, squad->end);
        bool laid = true;
        for (int32_t i = 0; laid && i < samples; i++) laid = track_step(track, &walker, direction);
        squad->along = squad->end = track_length(track);
        squad->heading = vec_unit(vec_along(squad->heading, direction, 0.8F * (float)samples));
        if (laid) look_ahead(squads->crowd, squad);
        else set_off(squads, squad, at, direction);
    }
    const float beyond = vec_dot(vec_sub(at, track_at(track, squad->end).point), squad->heading);
    squad->along = squad->end + clamp_float(beyond, 0, TRACK_STEP);
    squad->anchor = at;
}

/* Where it is or, while it takes a lift or a link from point to point, where that lets it out. */
static Vec2 place_of_leader(const Crowd *crowd, const SquadMember *leader)
{
    const Floors *floors = crowd->floors;
    for (int32_t i = 0; floors && member_agent(crowd, leader)->ride_control && i < floors->links.count; i++) {
        const Link *link = &floors->links.items[i];
        for (int32_t k = 0; k < link->car.riders.count; k++)
            if (link->car.riders.items[k].agent == leader->id) return link->stops[link->car.riders.items[k].to].at;
    }
    return member_position(crowd, leader);
}

void squad_escort(Squads *squads, Squad *squad, SquadMember *leader)
{
    Crowd *crowd = squads->crowd;
    const Vec2 at = place_of_leader(crowd, leader);
    const Vec2 moved = vec_sub(at, squad->anchor);
    const float distance = vec_length(moved);
    if (squad->order.place.type != PLACE_NONE) { /* another order has taken the leader from the squad's */
        squad_drop_order(squads->orders, squad);
        squad->order_count++;
        squad->end = squad->along = TRACK_STEP * floorf(squad->along / TRACK_STEP);
    }
    squad->leader_idle_steps = squad->marching && distance < STANDING * SQUAD_STEP ? squad->leader_idle_steps + 1 : 0;
    if (distance > JUMP || squad->leader_idle_steps >= STEPS_TO_HALT) {
        squad->anchor = at;
        squad_halt(squads, squad, squad->heading);
    } else if (squad->marching) {
        lay_trail(squads, squad, at);
    } else if (distance > SETS_OFF + squad->radius - agent_radius(member_agent(crowd, leader))) {
        set_off(squads, squad, at, vec_unit(moved));
    }
    leader->slot_position = at;
    leader->along = squad->along;
    leader->offset = leader->target_offset = 0;
    if (squad->marching) squad_march(squads, squad);
    squad->status =
        !squad->marching && squad_stand_in_formation(squads, squad) ? THRONG_AGENT_IDLE : THRONG_AGENT_MOVING;
}
