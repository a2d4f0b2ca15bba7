/* Format 1 has no sections for a state and a cache: its entries all lie at the top, and its poses are in the order of
 * the stores. What has kept its meaning is read by today's readers under its old name, and the level's slots, the grid,
 * the fields and the routes are passed over. The names, numbers and structs here are that format's, and never change.
 */
#include "world/save/format1.h"

#include "crowd/defs/defs_save.h"

#include <stdio.h>

/* ---- Names ---- */

/* One that ends with a dot stands for all that begin so. The first that fits is taken. */
static const struct {
    const char *section, *name, *old_name;
} OLD_NAMES[] = {
    {"", "activities", "people"},
    {"", "area_triggers", "presence"},
    {"area_triggers", "enabled", "kept"},
    {"goal", "has_rules", "has_terms"},
    {"goal", "rules", "terms"},
    {"tiers", "shed_capacity", "shed_places"},
    {"flyers", "target_speed", "wanted_speed"},
    {"flyers", "target_climb", "wanted_climb"},

    {"agents", "order.given_tick", "ordered_tick"},

    {"agents", "order.", ""},
    {"agents", "mid_requests", "mid_holds"},
    {"agents", "has_hysteresis", "has_tenure"},
    {"agents", "wants_notices", "watched"},

    {"activities", "sleeps", "nap"},
    {"activities", "stopped", "halted"},
    {"activities", "unreachable", "stranded"},
    {"activities", "group.crowding", "company.crush"},
    {"activities", "group.routine_changed", "company.restless"},
    {"activities", "group.is_appointed", "company.is_guide"},
    {"activities", "group.", "company."},
    {"activities", "reaction.had_spot", "reaction.had_post"},
    {"activities", "wayfinding.", "trip."},
    {"activities", "visit.spot_only", "visit.browsing"},
    {"activities", "vacating.", "departure."},

    {"formations", "slots", "posts"},
    {"squads", "order.way.", "errand.passage."},
    {"squads", "order.planned_for", "errand.aimed_at"},
    {"squads", "order.extension", "errand.scouting"},
    {"squads", "order.", "errand."},
    {"squads", "order_count", "orders"},
    {"squads", "track.measured", "track.surveyed"},
    {"squads", "stalled_steps", "halted"},
    {"squads", "leader_idle_steps", "still"},
    {"squads", "samples", "stakes"},
    {"samples", "clearance.", "room."},
    {"members", "slot_offset", "post"},
    {"members", "slot_position", "mark"},
    {"members", "offset", "right"},
    {"members", "target_offset", "lane"},
};

static const char *old_name(const char *section, const char *name, char buffer[LONGEST_TAG])
{
    for (int32_t i = 0; i < COUNT_OF(OLD_NAMES); i++) {
        if (strcmp(OLD_NAMES[i].section, section) != 0) continue;
        const size_t length = strlen(OLD_NAMES[i].name);
        if (strncmp(OLD_NAMES[i].name, name, length) != 0 || (name[length] && name[length - 1] != '.')) continue;
        (void)snprintf(buffer, LONGEST_TAG, "%s%s", OLD_NAMES[i].old_name, name + length);
        return buffer;
    }
    return name;
}

/* ---- Orders ---- */

enum { STATUS_IDLE, STATUS_MOVING, STATUS_ARRIVED, STATUS_BLOCKED, STATUS_UNREACHABLE };

enum {
    GAIT_LOOSE,
    GAIT_PLANTED,
    GAIT_SETTLING,
    GAIT_LOOKING,
    GAIT_STRAIGHT,
    GAIT_FIELD,
    GAIT_ROUTE,
    GAIT_PATH,
    GAIT_TO_SPOT
};

typedef struct OldOrder {
    uint8_t status, gait;
    bool on_routine;
    Vec2 met_at; /* a union: also a squad's velocity, or the bits of a station and then a side */
} OldOrder;

static const Saved OLD_ORDER[] = {
    SAVED_IN(OldOrder, status, 0, STATUS_UNREACHABLE),
    SAVED_IN(OldOrder, gait, 0, GAIT_TO_SPOT),
    SAVED(OldOrder, on_routine),
    SAVED_POINT(OldOrder, met_at),
};

static void convert_phase(Order *order, const OldOrder *old)
{
    static const uint8_t PHASES[] = {[STATUS_IDLE] = PHASE_IDLE,
                                     [STATUS_MOVING] = PHASE_MOVING,
                                     [STATUS_BLOCKED] = PHASE_BLOCKED,
                                     [STATUS_ARRIVED] = PHASE_HOLDING,
                                     [STATUS_UNREACHABLE] = PHASE_FAILED};
    static const uint8_t MEANS[] = {
        [GAIT_LOOSE] = MEANS_NONE,        [GAIT_PLANTED] = MEANS_NONE,      [GAIT_SETTLING] = MEANS_UNDECIDED,
        [GAIT_LOOKING] = MEANS_UNDECIDED, [GAIT_STRAIGHT] = MEANS_STRAIGHT, [GAIT_FIELD] = MEANS_FIELD,
        [GAIT_ROUTE] = MEANS_ROUTE,       [GAIT_PATH] = MEANS_PATH,         [GAIT_TO_SPOT] = MEANS_NONE};
    order->phase = PHASES[old->status];
    order->means = MEANS[old->gait];
    order->has_spot = old->gait == GAIT_PLANTED;
    if (order_is_under_way(order) && order->has_spot) order->phase = PHASE_WAITING;
    if (order_is_under_way(order) && old->gait == GAIT_TO_SPOT) order->phase = PHASE_APPROACHING;
}

/* Stations divided a path evenly, into one more part than it has half metres. */
static float metres_along(const Path *path, int32_t station)
{
    const float length = path->step * (float)(path->loop ? path->count : path->count - 1);
    const float parts = min_float(ceilf(2 * length - 1e-3F) + 1, 0x1p20F);
    return (float)max_int(station, 0) * length / parts;
}

static void convert_order(Order *order, const OldOrder *old)
{
    order->verb = (uint8_t)order_verb_for(order->target);
    order->source = order->verb == VERB_BE_LED ? SOURCE_SQUAD : SOURCE_HOST;
    if (old->on_routine) order->source = SOURCE_ROUTINE;
    convert_phase(order, old);
    if (order->verb == VERB_CHASE) order->follow.met_at = old->met_at;
    if (order->verb == VERB_BE_LED) order->led.velocity = old->met_at;
    if (order->verb != VERB_WALK_PATH || !order->target->path) return;
    int32_t station;
    memcpy(&station, &old->met_at.x, sizeof station);
    order_place_on_path(order, metres_along(order->target->path, station), old->met_at.y);
}

static void read_orders(Archive *archive, Crowd *crowd)
{
    const int32_t count = crowd->slot_count - 1;
    OldOrder *old = SCRATCH(archive, OldOrder, count);
    archive_open(archive, "agents");
    ARCHIVE_RECORDS(archive, old, count, OLD_ORDER);
    archive_close(archive);
    for (int32_t i = 0; old && i < count && archive_ok(archive); i++)
        convert_order(&crowd->agents[i + 1].order, &old[i]);
}

/* ---- Poses ---- */

typedef struct Poses {
    const Crowd *crowd;
    AgentMotion *motions;
    ArchiveClaims slots;
} Poses;

static void put_pose(Archive *archive, const Poses *poses, int32_t slot, bool in_background, AgentMotion motion)
{
    if (!archive_claim(archive, &poses->slots, slot)) return;
    if (slot_is_alive(poses->crowd, slot) &&
        in_background == (poses->crowd->agents[slot].tier == THRONG_TIER_BACKGROUND) &&
        max_float(fabsf(motion.position.x), fabsf(motion.position.y)) <= MOST_METRES)
        poses->motions[slot - 1] = motion;
    else archive_require(archive, false, "the pose of slot %d is at odds with its record", slot);
}

/* A place in the columns. One with slot 0 holds nobody, and may lie far off. */
typedef struct OldLane {
    int32_t slot;
    struct {
        float x, y, vx, vy, heading, stride;
    } pose;
} OldLane;

static const Saved OLD_LANE[] = {
    SAVED_IN(OldLane, slot, 0, MOST_COUNT),
    SAVED(OldLane, pose.x),
    SAVED(OldLane, pose.y),
    SAVED_IN(OldLane, pose.vx, -MOST_SPEED, MOST_SPEED),
    SAVED_IN(OldLane, pose.vy, -MOST_SPEED, MOST_SPEED),
    SAVED_IN(OldLane, pose.heading, -1e3, 1e3),
    SAVED_IN(OldLane, pose.stride, -1e8, 1e8),
};

static void read_columns(Archive *archive, const Poses *poses)
{
    const int32_t count = archive_open_list(archive, "lanes", 0, INT32_MAX);
    OldLane *lanes = SCRATCH(archive, OldLane, count);
    ARCHIVE_RECORDS(archive, lanes, count, OLD_LANE);
    for (const OldLane *lane = lanes; lanes && lane < lanes + count && archive_ok(archive); lane++)
        if (lane->slot)
            put_pose(archive, poses, lane->slot, false,
                     (AgentMotion){{lane->pose.x, lane->pose.y},
                                   {lane->pose.vx, lane->pose.vy},
                                   lane->pose.heading,
                                   lane->pose.stride});
    archive_close(archive);
}

typedef struct OldSegment {
    int32_t slot;
    Vec2 origin, velocity;
    float stride, heading;
    uint32_t timing; /* bit 8 doubles its length, and the bits above are the tick that it began on */
} OldSegment;

static const Saved OLD_SEGMENT[] = {
    SAVED(OldSegment, slot),
    SAVED_POINT(OldSegment, origin),
    SAVED_IN(OldSegment, velocity, -1e3, 1e3),
    SAVED_IN(OldSegment, stride, -1e8, 1e8),
    SAVED_IN(OldSegment, heading, -1e3, 1e3),
    SAVED(OldSegment, timing),
};

/* Whoever has come to the end of a segment waits there. */
static AgentMotion motion_at(const OldSegment *segment, int32_t segment_ticks, int64_t tick)
{
    const int32_t age = (int32_t)(((uint32_t)tick - (segment->timing >> 9U)) & (UINT32_MAX >> 9U));
    const int32_t length = segment->timing & 1U << 8U ? 2 * segment_ticks : segment_ticks;
    const float seconds = (float)min_int(age, length) * (1.0F / 30);
    return (AgentMotion){vec_along(segment->origin, segment->velocity, seconds), segment->velocity, segment->heading,
                         segment->stride + vec_length(segment->velocity) * seconds};
}

static void read_background(Archive *archive, Crowd *crowd, const Poses *poses)
{
    const int32_t count = archive_open_list(archive, "background", 0, INT32_MAX);
    ARCHIVE_VALUE(archive, "segment_ticks", crowd->background.segment_ticks, 4, 60);
    OldSegment *segments = SCRATCH(archive, OldSegment, count);
    archive_open(archive, "strollers");
    ARCHIVE_RECORDS(archive, segments, count, OLD_SEGMENT);
    for (int32_t i = 0; segments && i < count && archive_ok(archive); i++)
        put_pose(archive, poses, segments[i].slot, true,
                 motion_at(&segments[i], crowd->background.segment_ticks, crowd->tick));
    archive_close(archive);
    archive_close(archive);
}

/* ---- The whole ---- */

static void read_population(Archive *archive, ThrongWorld *world, AgentMotion *motions)
{
    Crowd *crowd = &world->crowd;
    read_orders(archive, crowd);
    agents_admit(archive, crowd);
    const Poses poses = {crowd, motions, archive_claims(archive, "slot", crowd->slot_count)};
    read_columns(archive, &poses);
    read_background(archive, crowd, &poses);
    archive_open(archive, "steering");
    pushes_archive(archive, crowd);
    archive_close(archive);
    state_archive_population(archive, world);
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++)
        if (crowd->agents[slot].profile && poses.slots.taken[slot] == crowd_is_flying(crowd, slot))
            archive_require(archive, false, "slot %d is stored nowhere, or twice", slot);
}

void format1_load(Archive *archive, ThrongWorld *world, LoadedState *loaded)
{
    archive->old_name = old_name;
    state_archive_scene(archive, world, loaded);
    loaded->motions = agents_archive(archive, &world->crowd);
    if (loaded->motions) read_population(archive, world, loaded->motions);
    archive->old_name = NULL;
}
