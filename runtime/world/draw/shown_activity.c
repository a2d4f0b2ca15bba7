#include "world/draw/shown_activity.h"

#include "base/core/prefetch.h"
#include "behavior/activities/seats.h"

static ThrongActivity shown_reaction(const Activity *activity, ThrongActivity gait)
{
    const Reaction *reaction = &activity->reaction;
    if (reaction->scared && (reaction->stage == REACTION_MOVING || reaction_has_order(reaction)))
        return THRONG_ACTIVITY_FLEE;
    const bool looks = reaction->stage == REACTION_WATCHING || reaction->stage == REACTION_CALMING;
    return looks && activity->stopped && gait == THRONG_ACTIVITY_STAND ? THRONG_ACTIVITY_WATCH : gait;
}

ThrongActivity shown_activity(const Activities *activities, int32_t slot, ThrongActivity gait)
{
    const Agent *agent = &activities->crowd->agents[slot];
    if (!agent->activity) return gait;
    const Activity *activity = activity_of(activities, slot);
    if (activity->reaction.stage > REACTION_NOTICING) return shown_reaction(activity, gait);
    if (activity->visit.stage == THRONG_USE_QUEUING) return THRONG_ACTIVITY_QUEUE;
    const Things *things = activities->crowd->things;
    if (seat_is_in_use(activities, activity))
        return seat_is_occupied(activities, activity) ? goal_rules(things, activity->seat.goal)->activity : gait;
    /* A goal's script may walk its user about. */
    if (activity->visit.stage == THRONG_USE_USING && !order_is_walking(&agent->order))
        return goal_rules(things, activity->visit.goal)->activity;
    const bool in_ring = activity->group.ring_size && (activity->stopped || activity->group.leader == slot);
    return in_ring && gait == THRONG_ACTIVITY_STAND ? THRONG_ACTIVITY_TALK : gait;
}

static int32_t slot_of(const ThrongInstance *record) { return id_slot((ThrongAgentId)(int64_t)record->id); }

void show_activities(const Activities *activities, ThrongInstance *records, int32_t count)
{
    enum { AT_ONCE = 64 };
    if (activities->records.count - activities->free_count <= 1) return;
    const Agent *agents = activities->crowd->agents;
    /* Few have an activity, and each is found through its agent, so many are fetched at once. */
    for (int32_t first = 0; first < count; first += AT_ONCE) {
        const int32_t end = min_int(first + AT_ONCE, count);
        int32_t busy[AT_ONCE] = {0};
        int32_t listed = 0;
        for (int32_t i = first; i < end; i++) {
            busy[listed] = i;
            listed += agents[slot_of(&records[i])].activity != 0;
        }
        for (int32_t n = 0; n < listed; n++)
            prefetch_bytes(activity_of(activities, slot_of(&records[busy[n]])), sizeof(Activity));
        for (int32_t n = 0; n < listed; n++) {
            ThrongInstance *record = &records[busy[n]];
            record->activity = (uint8_t)shown_activity(activities, slot_of(record), record->activity);
        }
    }
}

const char *activity_name(ThrongActivity activity)
{
    static const char *const NAMES[THRONG_ACTIVITY_COUNT] = {NULL,  "stand", "walk",  "run",  "queue",   "use",
                                                             "sit", "talk",  "watch", "flee", "stagger", "climb"};
    return (uint32_t)activity < THRONG_ACTIVITY_COUNT ? NAMES[activity] : NULL;
}
