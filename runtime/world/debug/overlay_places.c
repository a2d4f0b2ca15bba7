/* Overlays of where agents belong: in a formation, a queue, an incident or a tier. */
#include "base/core/sort.h"
#include "behavior/activities/incidents.h"
#include "behavior/activities/queue.h"
#include "crowd/tiers/tiers.h"
#include "motion/following/gate_watch.h"
#include "world/debug/overlays.h"

/* ---- Formation slots ---- */

enum { SLOT_HELD, SLOT_HIDDEN, SLOT_CUT_OFF, SLOT_ANCHOR };

static const LegendEntry SLOTS[] = {
    {"slot", 0x6CE88C}, {"out of its sight", 0xFFB040}, {"no way to it", 0xFF4545}, {"anchor", 0xFFFFFF}};

static void draw_anchor(DebugDraw *draw, const Squad *squad)
{
    static const char *const SHAPES[] = {"", ": compressed", ": in file"};
    const float reach = max_float(squad->outline.high.x, 0) + 1.2F;
    debug_draw_disc(draw, (MarkStyle){SLOT_ANCHOR, 1, 0}, squad->anchor, 3 * draw->pixel);
    debug_draw_arrow(draw, (MarkStyle){SLOT_ANCHOR, 0.9F, 1.6F}, squad->anchor,
                     vec_along(squad->anchor, squad->heading, reach));
    const float above = max_float(vec_length(squad->outline.low), vec_length(squad->outline.high)) + 14 * draw->pixel;
    DEBUG_DRAW_LABEL(draw, SLOT_ANCHOR, vec(squad->anchor.x, squad->anchor.y - above), "squad %d%s", squad->id,
                     SHAPES[squad->shape]);
}

static void draw_squad(DebugDraw *draw, const Squad *squad)
{
    for (const SquadMember *member = squad->members.items; member < squad->members.items + squad->members.count;
         member++) {
        if (!squad_commands(draw->crowd, squad, member->id)) continue;
        const int32_t slot = id_slot(member->id);
        const int32_t entry = member->cut_off ? SLOT_CUT_OFF : member->hidden ? SLOT_HIDDEN : SLOT_HELD;
        const float radius = agent_radius(&draw->crowd->agents[slot]) + 0.1F;
        debug_draw_disc(draw, (MarkStyle){entry, 0.2F, 0}, member->slot_position, radius);
        debug_draw_ring(draw, (MarkStyle){entry, 1, 1.5F}, member->slot_position, radius);
        debug_draw_line(draw, (MarkStyle){entry, 0.9F, 1.3F}, debug_agent_position(draw, slot), member->slot_position);
    }
    draw_anchor(draw, squad);
}

static void draw_slots(DebugDraw *draw)
{
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    if (selected.count == 0) return;
    DebugDrawState *state = draw->state;
    draw->out_of_memory |= !ARRAY_RESERVE(draw->memory, state->keys, selected.count);
    if (draw->out_of_memory) return;
    uint64_t *ids = state->keys.items;
    for (int32_t i = 0; i < selected.count; i++)
        ids[i] = (uint64_t)agent_squad(&draw->crowd->agents[selected.slots[i]]);
    sort_keys(ids, selected.count);
    for (int32_t i = 0; i < selected.count && draw->marks_left > 0; i++) {
        const Squad *squad =
            i == 0 || ids[i] != ids[i - 1] ? squads_find(draw->world->squads, (ThrongSquadId)ids[i]) : NULL;
        if (squad) draw_squad(draw, squad);
    }
}

DEFINE_OVERLAY(OVERLAY_SLOTS, "slots", draw_slots, SLOTS);

/* ---- Queues ---- */

/* The other entries are indexed by ThrongUseStage. */
enum { QUEUE_LINE = THRONG_USE_NONE, QUEUE_CLOSED = THRONG_USE_USING + 1 };

static const LegendEntry QUEUES[] = {
    [QUEUE_LINE] = {"queue, free spot", 0xFFFFFF}, [THRONG_USE_APPROACHING] = {"on the way", 0x7FD8FF},
    [THRONG_USE_QUEUING] = {"waiting", 0xFFB040},  [THRONG_USE_CALLED] = {"called", 0xD890FF},
    [THRONG_USE_USING] = {"using", 0x3FE06A},      [QUEUE_CLOSED] = {"closed", 0xFF4545}};

static void draw_queue(DebugDraw *draw, const Thing *goal)
{
    const GoalRules *rules = goal_rules(draw->crowd->things, goal->name);
    for (int32_t i = 1; i < rules->point_count; i++)
        (i == 1 ? debug_draw_arrow : debug_draw_line)(draw, (MarkStyle){QUEUE_LINE, 0.85F, 1.6F}, rules->points[i],
                                                      rules->points[i - 1]);
    for (const GoalSpot *spot = rules->spots; spot && spot < rules->spots + rules->spot_count; spot++) {
        const MarkStyle style = {spot->holder ? THRONG_USE_USING : QUEUE_LINE, 0.85F, 1.3F};
        debug_draw_ring(draw, style, spot->at, 0.2F);
        if (!vec_is_zero(spot->facing))
            debug_draw_line(draw, style, spot->at, vec_along(spot->at, spot->facing, 0.45F));
    }
    const Box bounds = region_bounds(goal->region);
    const Vec2 above = vec((bounds.low.x + bounds.high.x) / 2, bounds.low.y - 14 * draw->pixel);
    const GoalQueue queue = queue_state(draw->world->activities, goal->name);
    const int32_t entry = queue.waiting > 0 ? THRONG_USE_QUEUING : QUEUE_LINE;
    const int32_t users = rules->spot_count ? rules->spots_held : queue.users;
    if (goal->closed) DEBUG_DRAW_LABEL(draw, QUEUE_CLOSED, above, "%s: closed", goal->name->text);
    else if (rules->capacity == INT32_MAX)
        DEBUG_DRAW_LABEL(draw, entry, above, "%s: %d using", goal->name->text, users);
    else
        DEBUG_DRAW_LABEL(draw, entry, above, "%s: %d of %d, %d waiting", goal->name->text, users, rules->capacity,
                         queue.waiting);
}

static const GoalVisit *visit_of(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    const GoalVisit *visit = crowd->agents[slot].activity ? &activity_of(activities, slot)->visit : NULL;
    return visit && visit->stage != THRONG_USE_NONE && visit->goal && goal_has_rules(crowd->things, visit->goal) ? visit
                                                                                                                 : NULL;
}

static void draw_wait_at_gate(DebugDraw *draw, int32_t slot)
{
    const int32_t gate = awaited_gate(draw->crowd, slot);
    if (gate == NO_GATE) return;
    const Vec2 at = debug_agent_position(draw, slot);
    debug_draw_ring(draw, (MarkStyle){THRONG_USE_QUEUING, 1, 1.6F}, at,
                    agent_radius(&draw->crowd->agents[slot]) + 0.08F);
    debug_draw_line(draw, (MarkStyle){THRONG_USE_QUEUING, 0.4F, 1.2F}, at,
                    region_nearest(gate_region(draw->crowd->level, gate), at));
}

static void draw_queues(DebugDraw *draw)
{
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    for (int32_t i = 0; i < selected.count; i++) {
        draw_wait_at_gate(draw, selected.slots[i]);
        const GoalVisit *visit = visit_of(draw->world->activities, selected.slots[i]);
        if (!visit) continue;
        const Vec2 at = debug_agent_position(draw, selected.slots[i]);
        const float radius = agent_radius(&draw->crowd->agents[selected.slots[i]]) + 0.08F;
        debug_draw_ring(draw, (MarkStyle){visit->stage, 1, 1.6F}, at, radius);
        if (visit->stage == THRONG_USE_APPROACHING) continue;
        debug_draw_disc(draw, (MarkStyle){visit->stage, 0.35F, 0}, at, radius);
        debug_draw_line(draw, (MarkStyle){visit->stage, 0.9F, 1.2F}, at, visit->spot);
    }
    const GoalVisit *own = draw->only_slot ? visit_of(draw->world->activities, draw->only_slot) : NULL;
    for (int32_t i = 0; i < draw->crowd->things->lists[THRONG_THING_GOAL].count; i++) {
        const Thing *goal = draw->crowd->things->lists[THRONG_THING_GOAL].items[i];
        if ((goal->rules || goal->closed) && (!draw->only_slot || (own && own->goal == goal->name)))
            draw_queue(draw, goal);
    }
}

DEFINE_OVERLAY(OVERLAY_QUEUES, "queues", draw_queues, QUEUES);

/* ---- Incidents ---- */

enum { INCIDENT_SPECTACLE, INCIDENT_SCARE, INCIDENT_CAUGHT };

static const LegendEntry INCIDENTS[] = {{"spectacle", 0x7FD8FF}, {"scare", 0xFF4545}, {"scared by another", 0xFFB040}};

static void draw_incidents(DebugDraw *draw)
{
    const Activities *activities = draw->world->activities;
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    for (int32_t i = 0; i < selected.count; i++) {
        const Agent *agent = &draw->crowd->agents[selected.slots[i]];
        const Reaction *reaction = agent->activity ? &activity_of(activities, selected.slots[i])->reaction : NULL;
        if (!reaction || reaction_mood(reaction) == THRONG_MOOD_CALM) continue;
        const int32_t entry = reaction->secondhand ? INCIDENT_CAUGHT
                              : reaction->scared   ? INCIDENT_SCARE
                                                   : INCIDENT_SPECTACLE;
        debug_draw_ring(draw, (MarkStyle){entry, 1, 1.6F}, debug_agent_position(draw, selected.slots[i]),
                        agent_radius(agent) + 0.08F);
    }
    for (int32_t i = 0; i < activities->incidents.count; i++) {
        const Incident *incident = &activities->incidents.items[i];
        if (!incident_is_on(incident)) continue;
        const int32_t entry = incident->scare ? INCIDENT_SCARE : INCIDENT_SPECTACLE;
        debug_draw_disc(draw, (MarkStyle){entry, 0.3F, 0}, incident->at, incident->ring);
        debug_draw_ring(draw, (MarkStyle){entry, 0.9F, 1.6F}, incident->at, incident->radius);
        DEBUG_DRAW_LABEL(draw, entry, incident->at, "%s %u", INCIDENTS[entry].label, incident->serial);
    }
}

DEFINE_OVERLAY(OVERLAY_INCIDENTS, "incidents", draw_incidents, INCIDENTS);

/* ---- Tiers ---- */

/* The first three entries are indexed by ThrongTier, less one. A dot is so cheap that more agents get one. */
enum { TIER_PROMOTE = THRONG_TIER_BACKGROUND, TIER_DEMOTE, TIER_BUDGET, DOTS_PER_AGENT = 8 };

static const LegendEntry TIERS[] = {{"hero", 0xFFD030},           {"mid", 0x3FE06A},
                                    {"background", 0x6C9CFF},     {"promoted within", 0x9CF5B4},
                                    {"demoted beyond", 0xA8C4FF}, {"the budget's reach", 0xFF4545}};

static void draw_reach(DebugDraw *draw, int32_t entry, Vec2 focus, float reach, const char *word)
{
    if (!isfinite(reach)) return;
    debug_draw_ring(draw, (MarkStyle){entry, 0.95F, 1.8F}, focus, reach);
    if (reach < 30 * draw->pixel) return;
    DEBUG_DRAW_LABEL(draw, entry, vec(focus.x, focus.y + (entry == TIER_PROMOTE ? -reach : reach)), "%s %.4g", word,
                     units_length_out(&draw->crowd->units, reach));
}

static void draw_tiers(DebugDraw *draw)
{
    const AgentSelection selected =
        debug_select_agents(draw, min_int(DOTS_PER_AGENT * draw->max_agents, THRONG_MAX_AGENTS));
    /* When not everybody gets a dot, the background gets none, or the cut-off would look like the edge of that tier. */
    const bool crowded = draw->cut_short >> draw->overlay & 1U;
    for (int32_t i = 0; i < selected.count; i++) {
        const Agent *agent = &draw->crowd->agents[selected.slots[i]];
        if (agent->body) continue;
        const int32_t tier = crowd_is_flying(draw->crowd, selected.slots[i]) ? THRONG_TIER_MID : agent->tier;
        if (crowded && tier == THRONG_TIER_BACKGROUND) continue;
        const float least = (tier == THRONG_TIER_HERO ? 3.5F : 1.5F) * draw->pixel;
        debug_draw_disc(draw, (MarkStyle){tier - THRONG_TIER_HERO, 0.85F, 0},
                        debug_agent_position(draw, selected.slots[i]), max_float(agent_radius(agent), least));
    }
    const Tiers *tiers = &draw->crowd->tiers;
    for (uint32_t i = 0; i < MOST_FOCI; i++) {
        if (!(tiers->focus_bits >> i & 1U)) continue;
        draw_reach(draw, TIER_PROMOTE, tiers->foci[i], tiers_promote_distance(tiers), "promote");
        draw_reach(draw, TIER_DEMOTE, tiers->foci[i], tiers_demote_distance(tiers), "demote");
        draw_reach(draw, TIER_BUDGET, tiers->foci[i], tiers->shed_reach, "budget");
    }
}

DEFINE_OVERLAY(OVERLAY_TIERS, "tiers", draw_tiers, TIERS);
