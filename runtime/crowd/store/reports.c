#include "crowd/store/reports.h"

static const char *behavior_of(const Agent *agent)
{
    const char *text = name_text(agent->profile->traits.behavior);
    return text && *text ? text : NULL;
}

void notices_add(Crowd *crowd, int32_t slot, ThrongNoticeType type)
{
    const Agent *agent = &crowd->agents[slot];
    if (!agent->wants_notices) return;
    const ThrongNotice notice = {.agent = crowd_id(crowd, slot), .behavior = behavior_of(agent), .type = type};
    (void)ARRAY_PUSH(crowd->memory, crowd->events.notices.queue, notice);
}

static void notices_follow_event(Crowd *crowd, int32_t slot, ThrongEventType event)
{
    if (event == THRONG_EVENT_ARRIVED) notices_add(crowd, slot, THRONG_NOTICE_ARRIVED);
    if (event == THRONG_EVENT_UNREACHABLE)
        notices_add(crowd, slot,
                    crowd->agents[slot].order.target ? THRONG_NOTICE_UNREACHABLE : THRONG_NOTICE_TARGET_GONE);
}

void notices_follow_profile(Crowd *crowd, int32_t slot)
{
    if (!crowd->events.notices.watching_behaviors) return;
    Agent *agent = &crowd->agents[slot];
    if (behavior_of(agent)) agent->wants_notices = true;
    notices_add(crowd, slot, THRONG_NOTICE_TRAITS);
}

void notices_follow_change(Crowd *crowd, int32_t slot, const Traits *given)
{
    if (given->routine) notices_add(crowd, slot, THRONG_NOTICE_ORDERED);
    if (given->behavior) notices_add(crowd, slot, THRONG_NOTICE_BEHAVIOR_SET);
}

bool notices_take(Notices *notices, ThrongNotice *out_notice)
{
    if (notices->queue.count == 0) return false;
    *out_notice = notices->queue.items[notices->taken++];
    if (notices->taken == notices->queue.count) notices->taken = notices->queue.count = 0;
    return true;
}

static void report(Crowd *crowd, int32_t slot, ThrongEventType type, const char *name, ThrongAgentId other)
{
    static const char *const NO_TAGS[] = {NULL};
    /* These would be about the place that stands in for its target. */
    if (crowd->agents[slot].order.cut_off &&
        (type == THRONG_EVENT_ARRIVED || type == THRONG_EVENT_BLOCKED || type == THRONG_EVENT_UNREACHABLE))
        return;
    notices_follow_event(crowd, slot, type);
    if (!(crowd->events.listened & 1U << type)) return;
    const Profile *profile = crowd->agents[slot].profile;
    const Location location = crowd_location(crowd, slot);
    const Vec2 at = location.real;
    const ThrongEvent event = {
        .agent = crowd_id(crowd, slot),
        .type = type,
        .x = units_x_out(&crowd->units, at.x),
        .y = units_y_out(&crowd->units, at.y),
        .name = name,
        .kind = name_text(profile->kind->name),
        .tags = profile->traits.tags ? profile->traits.tags->texts : NO_TAGS,
        .other = other,
        .floor = crowd->floors ? location_name(crowd->floors, location) : NULL,
    };
    (void)ARRAY_PUSH(crowd->memory, crowd->events.list, event);
}

void crowd_report(Crowd *crowd, int32_t slot, ThrongEventType type, const char *name)
{
    report(crowd, slot, type, name, 0);
}

void crowd_report_pair(Crowd *crowd, int32_t slot, ThrongEventType type, ThrongAgentId other)
{
    report(crowd, slot, type, NULL, other);
}
