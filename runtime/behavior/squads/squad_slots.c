/* Who has which slot. Each criterion outweighs all those after it: the leader's slot, a slot's role, the part of the
 * formation that a role belongs in, filling it from the front, then from the middle, and last the way to walk. */
#include "base/core/sort.h"
#include "behavior/squads/formation_split.h"
#include "behavior/squads/squad_parts.h"

#include <float.h>

static const double LEADER_WEIGHT = 1e12, ROLE_WEIGHT = 1e10;
static const double PLACEMENT_WEIGHT = 1e6, FRONT_WEIGHT = 1e4, MIDDLE_WEIGHT = 1e2; /* per quantum */
static const float QUANTUM = 0.25F;   /* m: slots that differ by less are as good as each other */
static const double LONG_WALK = 1e-3; /* per m²: of ways that are equal in sum, takes the evenest */
static const float BODY_GAP = 0.5F;   /* m: the least that the default spacing leaves between two */

enum { HEADINGS_TRIED = 8, MOST_SAMPLED = 128 };

typedef struct Assignment {
    const Squad *squad;
    FormationLayout layout;
    Vec2 centre;
    AssignMode mode;
} Assignment;

static double quanta(float metres) { return floorf(metres * (1 / QUANTUM) + 0.5F); }

static double role_placement_cost(const Assignment *assignment, const Name *role, Vec2 slot_offset)
{
    const Formation *formation = assignment->squad->formation;
    if (name_list_has(formation->front, role)) return -quanta(slot_offset.x);
    if (name_list_has(formation->rear, role)) return quanta(slot_offset.x);
    return name_list_has(formation->center, role) ? quanta(vec_distance(slot_offset, assignment->centre)) : 0;
}

static double empty_slot_cost(const Assignment *assignment, int32_t column)
{
    const Vec2 slot_offset = assignment->layout.slots[column].at;
    if (column == assignment->layout.lead) return LEADER_WEIGHT;
    const double aside =
        assignment->mode == ASSIGN_STEP_FORWARD ? 0 : quanta(fabsf(slot_offset.y - assignment->centre.y));
    return FRONT_WEIGHT * quanta(slot_offset.x) - MIDDLE_WEIGHT * aside;
}

/* The rows past the members stand for the slots that stay empty. */
static double slot_cost(const void *context, int32_t row, int32_t column)
{
    const Assignment *assignment = context;
    const Squad *squad = assignment->squad;
    if (row >= squad->members.count) return empty_slot_cost(assignment, column);
    const SquadMember *member = &squad->members.items[row];
    const FormationSlot *slot = &assignment->layout.slots[column];
    const double squared = vec_distance_squared(member->slot_offset, slot->at);
    const double walk = assignment->mode == ASSIGN_FORM ? sqrt(squared) + LONG_WALK * squared : squared;
    if (column == assignment->layout.lead && member->id == squad->leader) return -LEADER_WEIGHT;
    if (!member->role) return walk;
    if (slot->role == member->role) return walk - ROLE_WEIGHT;
    return walk + PLACEMENT_WEIGHT * role_placement_cost(assignment, member->role, slot->at);
}

static Vec2 member_place(const void *context, int32_t row)
{
    const Assignment *assignment = context;
    const Squad *squad = assignment->squad;
    return row < squad->members.count ? squad->members.items[row].slot_offset : vec(-FLT_MAX / 2, 0); /* the rear */
}

static Vec2 slot_place(const void *context, int32_t column)
{
    return ((const Assignment *)context)->layout.slots[column].at;
}

static uint32_t member_class(const void *context, int32_t row)
{
    enum { PLAIN, EMPTY_SLOT, LEADER, FIRST_ROLE };
    const Squad *squad = ((const Assignment *)context)->squad;
    if (row >= squad->members.count) return EMPTY_SLOT;
    const SquadMember *member = &squad->members.items[row];
    if (member->id == squad->leader) return LEADER;
    return member->role ? FIRST_ROLE + (uint32_t)name_key(member->role) % (UINT32_MAX - FIRST_ROLE) : PLAIN;
}

/* Drops the plain slots behind the last rank that is needed, which keeps the matching small. */
static void drop_rear_ranks(FormationLayout *layout, int32_t members, uint64_t *keys)
{
    if (layout->count == members) return;
    for (int32_t i = 0; i < layout->count; i++) keys[i] = sort_key(-layout->slots[i].at.x, i);
    sort_keys(keys, layout->count);
    const double last_rank = quanta(layout->slots[(uint32_t)keys[members - 1]].at.x);
    const FormationLayout whole = *layout;
    layout->count = 0;
    for (int32_t i = 0; i < whole.count; i++) {
        if (i == whole.lead) layout->lead = layout->count;
        else if (!whole.slots[i].role && quanta(whole.slots[i].at.x) < last_rank) continue;
        layout->slots[layout->count++] = whole.slots[i];
    }
}

static FormationLayout lay_out(Squads *squads, const Squad *squad)
{
    const Formation *formation = squad->formation;
    const SquadMember *leader = squad_member(squads->crowd, squad, squad->leader);
    const bool goes_by_role = leader && !leader->guest && formation_has_role(formation, leader->role);
    const float spacing =
        formation->spacing ? formation->spacing : max_float(DEFAULT_SPACING, 2 * squad->radius + BODY_GAP);
    /* A ring closes by shrinking; the others keep their shape, and close up within it. */
    const int32_t count = formation->pattern == THRONG_PATTERN_CIRCLE ? squad->members.count : squad->planned;
    FormationLayout layout = {.slots = squads->slots.items};
    formation_lay_out(formation, count, spacing, squad->leader && !goes_by_role, &layout);
    return layout;
}

static Vec2 centre_of(const FormationLayout *layout)
{
    Vec2 sum = vec(0, 0);
    for (int32_t i = 0; i < layout->count; i++) sum = vec_add(sum, layout->slots[i].at);
    return vec_scale(sum, 1.0F / layout->count);
}

static void name_successor(Squad *squad)
{
    const SquadMember *nearest = squad->members.items;
    EACH_MEMBER(member, squad)
        if (vec_length(member->slot_offset) < vec_length(nearest->slot_offset)) nearest = member;
    squad->leader = nearest->id;
}

void squad_assign(Squads *squads, Squad *squad, AssignMode mode)
{
    const Crowd *crowd = squads->crowd;
    if (mode == ASSIGN_FORM || mode == ASSIGN_TURN) {
        squad->planned = squad->members.count;
        EACH_MEMBER(member, squad) member->slot_offset = squad_offset(squad, member_position(crowd, member));
    }
    Assignment assignment = {squad, lay_out(squads, squad), .mode = mode};
    FormationLayout *layout = &assignment.layout;
    assignment.centre = centre_of(layout);
    drop_rear_ranks(layout, squad->members.count, squads->keys.items);
    MatchColumn *columns = squads->columns.items;
    const MatchProblem problem = {layout->count, &assignment,  slot_cost,    member_place,
                                  slot_place,    member_class, MIDDLE_WEIGHT};
    match_places(columns, squads->keys.items, &problem);
    for (int32_t i = 0; i < layout->count; i++)
        if (columns[i].row < squad->members.count)
            squad->members.items[columns[i].row].slot_offset = layout->slots[i].at;
    if (squad->leader && !squad_member(crowd, squad, squad->leader)) name_successor(squad);

    squad->outline = box_around(squad->members.items[0].slot_offset, 0);
    EACH_MEMBER(member, squad) squad->outline = box_union(squad->outline, box_around(member->slot_offset, 0));
}

void squad_fix_anchor(const Crowd *crowd, Squad *squad)
{
    Vec2 nearest = member_position(crowd, squad->members.items);
    EACH_MEMBER(member, squad) {
        const Vec2 at = member_position(crowd, member);
        if (vec_distance_squared(at, squad->anchor) < vec_distance_squared(nearest, squad->anchor)) nearest = at;
    }
    if (level_sweep(crowd->level, nearest, squad->anchor, 0) < 1) squad->anchor = nearest;
    if (!level_free_spot(crowd->level, squad->anchor, squad->radius, 2 * squad->radius + 1, &squad->anchor))
        squad->anchor = nearest;
}

/* How far the members are from slots that would suit them, whether or not two want the same. A sample serves for a
 * large squad. */
static float misfit(const Crowd *crowd, const Squad *squad, const FormationLayout *layout)
{
    float sum = 0;
    for (int32_t k = 0; k < squad->members.count; k += 1 + (squad->members.count - 1) / MOST_SAMPLED) {
        const SquadMember *member = &squad->members.items[k];
        const Vec2 at = squad_offset(squad, member_position(crowd, member));
        const bool has_own = formation_has_role(squad->formation, member->role);
        float least = INFINITY;
        for (int32_t i = 0; i < layout->count; i++)
            if (!has_own || layout->slots[i].role == member->role)
                least = min_float(least, vec_distance_squared(at, layout->slots[i].at));
        sum += least;
    }
    return sum;
}

/* Turns the squad so that its slot `offset` lies on the point. */
static void pivot(Squad *squad, Vec2 heading, Vec2 point, Vec2 offset)
{
    squad->heading = heading;
    squad->anchor = point;
    squad->anchor = squad_point(squad, vec_scale(offset, -1));
}

/* Of those on one surface, which is that of the majority if there is one: Boyer and Moore's vote. */
static Vec2 middle_of_most(const Crowd *crowd, const Squad *squad)
{
    Vec2 chosen = vec(0, 0);
    int32_t lead = 0;
    EACH_MEMBER(member, squad) {
        if (lead == 0) chosen = member_position(crowd, member);
        lead += floors_on_one_surface(crowd->floors, chosen, member_position(crowd, member)) ? 1 : -1;
    }
    int32_t count = 0;
    EACH_MEMBER(member, squad) count += floors_on_one_surface(crowd->floors, chosen, member_position(crowd, member));
    Vec2 middle = vec(0, 0);
    EACH_MEMBER(member, squad)
        if (floors_on_one_surface(crowd->floors, chosen, member_position(crowd, member)))
            middle = vec_along(middle, member_position(crowd, member), 1.0F / (float)count);
    return middle;
}

void squad_center(Squads *squads, Squad *squad, Vec2 heading)
{
    const Crowd *crowd = squads->crowd;
    const FormationLayout layout = lay_out(squads, squad);
    const bool on_leader = layout.lead != NO_FORMATION_SLOT && squad_member(crowd, squad, squad->leader);
    const Vec2 offset = on_leader ? layout.slots[layout.lead].at : centre_of(&layout);
    const Vec2 point = on_leader ? crowd_position(crowd, id_slot(squad->leader)) : middle_of_most(crowd, squad);

    float least = INFINITY;
    for (int32_t i = 0, tries = vec_dot(heading, heading) == 0 ? HEADINGS_TRIED : 0; i < tries; i++) {
        pivot(squad, vec_from_angle(2 * PI * i / HEADINGS_TRIED), point, offset);
        const float score = misfit(crowd, squad, &layout);
        if (score > 0.5F * least - 0.01F) continue; /* a clear gain only, so that ties face +x */
        least = score;
        heading = squad->heading;
    }
    pivot(squad, heading, point, offset);
    squad_fix_anchor(crowd, squad);
}
