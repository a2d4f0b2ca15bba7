/* The way that a member of a squad is going to walk, for those who need to know it ahead. */
#include "behavior/squads/squad.h"
#include "behavior/squads/squad_parts.h"

static const float LOOK_AHEAD = 0.75F; /* m */
static const float LOOK_SPEED = 1.0F;  /* m/s, which sets how far along a route it looks */

static Vec2 heading_past_track(const Squads *squads, const Squad *squad, Vec2 point, RouteCursor *cursor)
{
    const SquadRoute *way = &squad->order.way;
    if (squad->order.extension == EXTEND_STRAIGHT) return vec_unit(vec_sub(way->to, point));
    if (cursor->station < 0) *cursor = way->cursor;
    const RouteWalker walker = {point, squad->radius, LOOK_SPEED, 0};
    const RouteGuidance guidance = routes_follow(squads->orders->routes, way->route, cursor, &walker);
    return guidance.lost ? vec(0, 0) : guidance.direction;
}

static Vec2 member_heading(const Squads *squads, const Squad *squad, const SquadMember *member, Vec2 point,
                           RouteCursor *cursor)
{
    if (!squad->marching) {
        const Vec2 offset = vec_sub(member->slot_position, point);
        return vec_length(offset) < SLOT_TOLERANCE ? vec(0, 0) : vec_unit(offset);
    }
    if (cursor->station >= 0) return heading_past_track(squads, squad, point, cursor);
    const float along = track_project(&squad->track, squads->crowd->level, point) + LOOK_AHEAD;
    if (along > track_length(&squad->track) && squad->order.extension != EXTEND_NONE)
        return heading_past_track(squads, squad, point, cursor);
    if (along > squad->end + member->slot_offset.x + LOOK_AHEAD) return vec(0, 0);
    return vec_unit(vec_sub(track_at(&squad->track, along).point, point));
}

Vec2 squads_heading_at(const void *context, int32_t slot, Vec2 point, RouteCursor *cursor)
{
    const Squads *squads = context;
    const Squad *squad = squads_find(squads, (ThrongSquadId)squads->crowd->agents[slot].order.target->place.agent);
    if (!squad) return vec(0, 0);
    EACH_MEMBER(member, squad) {
        if (member_slot(member) == slot) return member_heading(squads, squad, member, point, cursor);
    }
    return vec(0, 0);
}
