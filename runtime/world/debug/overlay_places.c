/* Overlays of where agents belong: in a formation, a queue or a tier. */
#include "base/core/sort.h"
#include "behavior/activities/queue.h"
#include "world/debug/overlays.h"

/* ---- Formation slots ---- */

enum { SLOT_HELD, SLOT_HIDDEN, SLOT_CUT_OFF, SLOT_ANCHOR };

static const LegendEntry SLOTS[] = {
    {"slot", 0x6CE88C}, {"out of its sight", 0xFFB040}, {"no way to it", 0xFF4545}, {"anchor", 0xFFFFFF}};

static void draw_anchor(Sketch *sketch, const Squad *squad)
{
    static const char *const SHAPES[] = {"", ": compressed", ": in file"};
    const float reach = max_float(squad->outline.high.x, 0) + 1.2F;
    sketch_disc(sketch, (Ink){SLOT_ANCHOR, 1, 0}, squad->anchor, 3 * sketch->pixel);
    sketch_arrow(sketch, (Ink){SLOT_ANCHOR, 0.9F, 1.6F}, squad->anchor,
                 vec_along(squad->anchor, squad->heading, reach));
    const float above = max_float(vec_length(squad->outline.low), vec_length(squad->outline.high)) + 14 * sketch->pixel;
    SKETCH_LABEL(sketch, SLOT_ANCHOR, vec(squad->anchor.x, squad->anchor.y - above), "squad %d%s", squad->id,
                 SHAPES[squad->shape]);
}

static void draw_squad(Sketch *sketch, const Squad *squad)
{
    for (const SquadMember *member = squad->members.items; member < squad->members.items + squad->members.count;
         member++) {
        if (!squad_commands(sketch->crowd, squad, member->id)) continue;
        const int32_t slot = id_slot(member->id);
        const int32_t entry = member->cut_off ? SLOT_CUT_OFF : member->hidden ? SLOT_HIDDEN : SLOT_HELD;
        const float radius = agent_radius(&sketch->crowd->agents[slot]) + 0.1F;
        sketch_disc(sketch, (Ink){entry, 0.2F, 0}, member->slot_position, radius);
        sketch_ring(sketch, (Ink){entry, 1, 1.5F}, member->slot_position, radius);
        sketch_line(sketch, (Ink){entry, 0.9F, 1.3F}, sketch_position(sketch, slot), member->slot_position);
    }
    draw_anchor(sketch, squad);
}

static void draw_slots(Sketch *sketch)
{
    const Subjects subjects = sketch_subjects(sketch, sketch->max_agents);
    if (subjects.count == 0) return;
    Sketchbook *book = sketch->book;
    sketch->out_of_memory |= !ARRAY_RESERVE(sketch->memory, book->keys, subjects.count);
    if (sketch->out_of_memory) return;
    uint64_t *ids = book->keys.items;
    for (int32_t i = 0; i < subjects.count; i++)
        ids[i] = (uint64_t)agent_squad(&sketch->crowd->agents[subjects.slots[i]]);
    sort_keys(ids, subjects.count);
    for (int32_t i = 0; i < subjects.count && sketch->room > 0; i++) {
        const Squad *squad =
            i == 0 || ids[i] != ids[i - 1] ? squads_find(sketch->world->squads, (ThrongSquadId)ids[i]) : NULL;
        if (squad) draw_squad(sketch, squad);
    }
}

DEFINE_OVERLAY(OVERLAY_SLOTS, "slots", draw_slots, SLOTS);

/* ---- Queues ---- */

/* The others go by ThrongUseStage. */
enum { QUEUE_LINE = THRONG_USE_NONE };

static const LegendEntry QUEUES[] = {[QUEUE_LINE] = {"queue", 0xFFFFFF},
                                     [THRONG_USE_APPROACHING] = {"on the way", 0x7FD8FF},
                                     [THRONG_USE_QUEUING] = {"waiting", 0xFFB040},
                                     [THRONG_USE_CALLED] = {"called", 0xD890FF},
                                     [THRONG_USE_USING] = {"using", 0x3FE06A}};

static void draw_queue(Sketch *sketch, const Thing *goal)
{
    const GoalRules *rules = goal_rules(sketch->crowd->things, goal->name);
    for (int32_t i = 1; i < rules->point_count; i++)
        (i == 1 ? sketch_arrow : sketch_line)(sketch, (Ink){QUEUE_LINE, 0.85F, 1.6F}, rules->points[i],
                                              rules->points[i - 1]);
    const Box bounds = region_bounds(goal->region);
    const Vec2 above = vec((bounds.low.x + bounds.high.x) / 2, bounds.low.y - 14 * sketch->pixel);
    const GoalQueue line = queue_state(sketch->world->activities, goal->name);
    const int32_t entry = line.waiting > 0 ? THRONG_USE_QUEUING : QUEUE_LINE;
    if (rules->capacity == INT32_MAX) SKETCH_LABEL(sketch, entry, above, "%s: %d using", goal->name->text, line.users);
    else
        SKETCH_LABEL(sketch, entry, above, "%s: %d of %d, %d waiting", goal->name->text, line.users, rules->capacity,
                     line.waiting);
}

static const GoalVisit *visit_of(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    const GoalVisit *visit = crowd->agents[slot].activity ? &activity_of(activities, slot)->visit : NULL;
    return visit && visit->stage != THRONG_USE_NONE && visit->goal && goal_has_rules(crowd->things, visit->goal) ? visit
                                                                                                                 : NULL;
}

static void draw_queues(Sketch *sketch)
{
    const Subjects subjects = sketch_subjects(sketch, sketch->max_agents);
    for (int32_t i = 0; i < subjects.count; i++) {
        const GoalVisit *visit = visit_of(sketch->world->activities, subjects.slots[i]);
        if (!visit) continue;
        const Vec2 at = sketch_position(sketch, subjects.slots[i]);
        const float radius = agent_radius(&sketch->crowd->agents[subjects.slots[i]]) + 0.08F;
        sketch_ring(sketch, (Ink){visit->stage, 1, 1.6F}, at, radius);
        if (visit->stage == THRONG_USE_APPROACHING) continue;
        sketch_disc(sketch, (Ink){visit->stage, 0.35F, 0}, at, radius);
        sketch_line(sketch, (Ink){visit->stage, 0.9F, 1.2F}, at, visit->spot);
    }
    const GoalVisit *own = sketch->only ? visit_of(sketch->world->activities, sketch->only) : NULL;
    for (int32_t i = 0; i < sketch->crowd->things->lists[THRONG_THING_GOAL].count; i++) {
        const Thing *goal = sketch->crowd->things->lists[THRONG_THING_GOAL].items[i];
        if (goal->rules && (!sketch->only || (own && own->goal == goal->name))) draw_queue(sketch, goal);
    }
}

DEFINE_OVERLAY(OVERLAY_QUEUES, "queues", draw_queues, QUEUES);

/* ---- Tiers ---- */

/* The first three go by ThrongTier, less one. A dot is so cheap that more agents get one. */
enum { TIER_PROMOTE = THRONG_TIER_BACKGROUND, TIER_DEMOTE, TIER_BUDGET, DOTS_PER_AGENT = 8 };

static const LegendEntry TIERS[] = {{"hero", 0xFFD030},           {"mid", 0x3FE06A},
                                    {"background", 0x6C9CFF},     {"promoted within", 0x9CF5B4},
                                    {"demoted beyond", 0xA8C4FF}, {"the budget's reach", 0xFF4545}};

static void draw_reach(Sketch *sketch, int32_t entry, Vec2 focus, float reach, const char *word)
{
    if (!isfinite(reach)) return;
    sketch_ring(sketch, (Ink){entry, 0.95F, 1.8F}, focus, reach);
    if (reach < 30 * sketch->pixel) return;
    SKETCH_LABEL(sketch, entry, vec(focus.x, focus.y + (entry == TIER_PROMOTE ? -reach : reach)), "%s %.4g", word,
                 units_length_out(&sketch->crowd->units, reach));
}

static void draw_tiers(Sketch *sketch)
{
    const Subjects subjects = sketch_subjects(sketch, min_int(DOTS_PER_AGENT * sketch->max_agents, THRONG_MAX_AGENTS));
    /* Where the dots ran out would look like the edge of the background. */
    const bool crowded = sketch->cut_short >> sketch->overlay & 1U;
    for (int32_t i = 0; i < subjects.count; i++) {
        const Agent *agent = &sketch->crowd->agents[subjects.slots[i]];
        if (agent->body) continue;
        const int32_t tier = crowd_is_flying(sketch->crowd, subjects.slots[i]) ? THRONG_TIER_MID : agent->tier;
        if (crowded && tier == THRONG_TIER_BACKGROUND) continue;
        const float least = (tier == THRONG_TIER_HERO ? 3.5F : 1.5F) * sketch->pixel;
        sketch_disc(sketch, (Ink){tier - THRONG_TIER_HERO, 0.85F, 0}, sketch_position(sketch, subjects.slots[i]),
                    max_float(agent_radius(agent), least));
    }
    const Tiers *tiers = &sketch->crowd->tiers;
    for (uint32_t i = 0; i < MOST_FOCI; i++) {
        if (!(tiers->focus_bits >> i & 1U)) continue;
        draw_reach(sketch, TIER_PROMOTE, tiers->foci[i], tiers->promote, "promote");
        draw_reach(sketch, TIER_DEMOTE, tiers->foci[i], tiers->demote, "demote");
        draw_reach(sketch, TIER_BUDGET, tiers->foci[i], tiers->shed_reach, "budget");
    }
}

DEFINE_OVERLAY(OVERLAY_TIERS, "tiers", draw_tiers, TIERS);
