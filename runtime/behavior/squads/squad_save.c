#include "behavior/squads/squad_save.h"

#include "crowd/defs/defs_save.h"

#define MOST_REACH 1e5 /* m from an anchor, or along a track */
enum { MOST_STAKES = 1 << 18 };

static const Saved FORMATION[] = {
    SAVED(Formation, hash),
    SAVED_REFERENCE(Formation, name, CATALOG_NAMES),
    SAVED_IN(Formation, pattern, 0, THRONG_PATTERN_CIRCLE),
    SAVED_IN(Formation, spacing, 0, MOST_SPACING),
    SAVED_IN(Formation, width, 0, THRONG_MAX_SQUAD),
    SAVED_REFERENCE(Formation, front, CATALOG_LISTS),
    SAVED_REFERENCE(Formation, center, CATALOG_LISTS),
    SAVED_REFERENCE(Formation, rear, CATALOG_LISTS),
};

static const Saved POST[] = {SAVED_IN(FormationSlot, at, -500, 500),
                             SAVED_REFERENCE(FormationSlot, role, CATALOG_NAMES)};

static void archive_formation(Archive *archive, Formation *formation)
{
    const int32_t slots = archive_open_list(archive, "posts", formation ? formation->slot_count : 0, THRONG_MAX_SQUAD);
    if (!formation) {
        formation = memory_take(archive->memory, 1, sizeof(Formation) + (size_t)slots * sizeof(FormationSlot));
        archive_have(archive, formation != NULL);
        if (formation) *formation = (Formation){.users = 1, .slot_count = slots};
        if (formation) archive_enlist(archive, CATALOG_FORMATIONS, formation);
    }
    if (formation) ARCHIVE_RECORDS(archive, formation->slots, slots, POST);
    archive_close(archive);
    if (!formation) return;
    ARCHIVE_RECORD(archive, formation, FORMATION);
    archive_require(archive,
                    formation->front && formation->center && formation->rear &&
                        (formation->pattern == THRONG_PATTERN_SLOTS) == (slots > 0),
                    "it lacks its roles or its slots");
    archive_require(archive, formation->spacing == 0 || formation->spacing > 0.99 * LEAST_SPACING,
                    "spacing: is too small");
}

void formations_archive(Archive *archive)
{
    const int32_t count = archive_open_catalog(archive, "formations", CATALOG_FORMATIONS);
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        archive_formation(archive, archive->loading ? NULL : archive->catalogs[CATALOG_FORMATIONS].items.items[i]);
        archive_close(archive);
    }
    archive_close(archive);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SAVED_ROUTE_AS(name, Type, member)                                                                             \
    SAVED_AS(name ".route", Type, member.route, 0, 0),                                                                 \
        SAVED_AS(name ".cursor.station", Type, member.cursor.station, 0, 0),                                           \
        SAVED_AS(name ".to", Type, member.to, -MOST_METRES, MOST_METRES),                                              \
        SAVED_AS(name ".version", Type, member.version, 0, 0)
/* NOLINTEND(bugprone-macro-parentheses) */
#define SAVED_REACH(Type, member) SAVED_IN(Type, member, -MOST_REACH, MOST_REACH)

static const Saved SQUAD[] = {
    SAVED_IN(Squad, id, 1, MOST_COUNT),
    SAVED_REFERENCE(Squad, target, CATALOG_TARGETS),
    SAVED_REFERENCE(Squad, formation, CATALOG_FORMATIONS),
    SAVED(Squad, leader),
    SAVED_IN(Squad, planned, 0, THRONG_MAX_SQUAD + 1),
    SAVED_REACH(Squad, outline),
    SAVED_IN(Squad, radius, 0, 5.001),
    SAVED_IN(Squad, top_pace, 0, 200),
    SAVED_PLACE_AS("errand.place", Squad, order.place),
    SAVED_PLACE_AS("errand.facing.place", Squad, order.facing.place),
    SAVED_AS("errand.facing.heading", Squad, order.facing.heading, -2, 2),
    SAVED_AS("errand.within", Squad, order.within, 0, MOST_METRES),
    SAVED_ROUTE_AS("errand.passage", Squad, order.way),
    SAVED_AS("errand.aimed_at", Squad, order.planned_for, -MOST_METRES, MOST_METRES),
    SAVED_AS("errand.tries", Squad, order.tries, 0, 0),
    SAVED_AS("errand.scouting", Squad, order.extension, 0, EXTEND_BY_ROUTE),
    SAVED_AS("errand.needs_way", Squad, order.needs_way, 0, 0),
    SAVED_AS("errand.awaits_route", Squad, order.awaits_route, 0, 0),
    SAVED_AS("orders", Squad, order_count, 0, 0),
    SAVED_IN(Squad, status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Squad, shape, 0, THRONG_SQUAD_FILE),
    SAVED_POINT(Squad, anchor),
    SAVED_IN(Squad, heading, -2, 2),
    SAVED(Squad, version),
    SAVED_IN(Squad, steps, 0, MOST_COUNT),
    SAVED(Squad, marching),
    SAVED_AS("track.surveyed", Squad, track.measured, 0, MOST_STAKES),
    SAVED_REACH(Squad, along),
    SAVED_IN(Squad, end, -MOST_REACH, INFINITY),
    SAVED_IN(Squad, pace, -200, 200),
    SAVED_AS("halted", Squad, stalled_steps, 0, 0),
    SAVED_AS("still", Squad, leader_idle_steps, 0, 0),
};

static const Saved MEMBER[] = {
    SAVED(SquadMember, id),
    SAVED_REFERENCE(SquadMember, role, CATALOG_NAMES),
    SAVED_AS("post", SquadMember, slot_offset, -MOST_REACH, MOST_REACH),
    SAVED_AS("mark", SquadMember, slot_position, -MOST_METRES, MOST_METRES),
    SAVED_REACH(SquadMember, along),
    SAVED_AS("right", SquadMember, offset, -MOST_REACH, MOST_REACH),
    SAVED_AS("lane", SquadMember, target_offset, -MOST_REACH, MOST_REACH),
    SAVED_ROUTE_AS("detour", SquadMember, detour),
    SAVED(SquadMember, stuck),
    SAVED_POINT(SquadMember, seen_at),
    SAVED(SquadMember, milling),
    SAVED(SquadMember, retried),
    SAVED(SquadMember, guest),
    SAVED(SquadMember, hidden),
    SAVED(SquadMember, cut_off),
};

static const Saved STAKE[] = {
    SAVED_POINT(TrackSample, point),
    SAVED_IN(TrackSample, heading, -2, 2),
    SAVED_AS("room.left", TrackSample, clearance.left, -MOST_REACH, MOST_REACH),
    SAVED_AS("room.right", TrackSample, clearance.right, -MOST_REACH, MOST_REACH),
    SAVED_REACH(TrackSample, funnel.left),
    SAVED_REACH(TrackSample, funnel.right),
};

/* A track is laid as far as it has room, so that is part of its state. */
static void archive_track(Archive *archive, SquadTrack *track)
{
    int32_t capacity = track->samples.capacity;
    ARCHIVE_VALUE(archive, "track_capacity", capacity, 0, MOST_STAKES);
    if (archive_loaded(archive) && capacity > 0) {
        track->samples.items = NEW(archive->memory, TrackSample, capacity);
        if (archive_have(archive, track->samples.items != NULL)) track->samples.capacity = capacity;
    }
    ARCHIVE_ARRAY(archive, "stakes", track->samples, STAKE);
}

static void check_squad(Archive *archive, Squads *squads, Squad *squad, const SavedRoutes *routes)
{
    const SquadOrder *order = &squad->order;
    const Place *own = squad->target ? &squad->target->place : NULL;
    if (!archive_require(archive,
                         own && own->type == PLACE_SQUAD && own->agent == (uint64_t)squad->id && squad->formation,
                         "it lacks its target or its formation"))
        return;
    place_check(archive, &order->place);
    place_check(archive, &order->facing.place);
    archive_require(archive, squad->members.count <= THRONG_MAX_SQUAD + 1, "it has too many members");
    archive_require(archive,
                    squad->track.measured <= squad->track.samples.count &&
                        (!squad->marching || squad->track.samples.count > 0),
                    "it is off its track");
    const bool follows_route = order->extension == EXTEND_BY_ROUTE && !order->awaits_route && !order->needs_way;
    archive_require(archive, order->way.route >= 0 || !(follows_route || order->awaits_route), "it has no route");
    routes_claim(archive, routes, order->way.route, order->way.cursor, follows_route);
    for (int32_t i = 0; i < squad->members.count; i++)
        routes_claim(archive, routes, squad->members.items[i].detour.route, squad->members.items[i].detour.cursor,
                     false);
    if (archive_ok(archive))
        archive_have(archive, squad_reserve(squads, squad, squad->formation, squad->members.count));
}

static void archive_squad(Archive *archive, Squad *squad)
{
    ARCHIVE_RECORD(archive, squad, SQUAD);
    ARCHIVE_ARRAY(archive, "members", squad->members, MEMBER);
    archive_track(archive, &squad->track);
}

static void load_squad(Archive *archive, Squads *squads, const SavedRoutes *routes)
{
    Squad *squad = NEW(archive->memory, Squad, 1);
    if (!archive_have(archive, squad != NULL) || !squad) {
        memory_free(archive->memory, squad);
        return;
    }
    const ThrongSquadId before = squads->list.count > 0 ? squads->list.items[squads->list.count - 1]->id : 0;
    squads->list.items[squads->list.count++] = squad;
    archive_squad(archive, squad);
    if (squad->target) squad->target->users++;
    if (squad->formation) formation_retain(squad->formation);
    place_retain(&squad->order.place);
    place_retain(&squad->order.facing.place);
    archive_require(archive, before < squad->id && squad->id <= squads->last_id, "its id is out of order");
    if (archive_ok(archive)) check_squad(archive, squads, squad, routes);
    if (archive_ok(archive)) return;
    /* Freeing it must not release routes that are not its own. */
    squad->order.way.route = -1;
    squad->members.count = 0;
}

static void archive_scene_formations(Archive *archive, FormationList *list)
{
    ARCHIVE_OPEN_ARRAY(archive, "formations", *list);
    ARCHIVE_REFERENCES(archive, "formation", list->items, list->count, CATALOG_FORMATIONS);
    for (int32_t i = 0; archive->loading && i < list->count; i++) {
        archive_require(archive, list->items[i], "formation[%d]: is missing", i);
        if (list->items[i]) formation_retain(list->items[i]);
    }
    archive_close(archive);
}

void squads_archive(Archive *archive, Squads *squads, const SavedRoutes *routes)
{
    const int32_t count = archive_open_list(archive, "squads", squads->list.count, INT32_MAX);
    ARCHIVE_VALUE(archive, "last_id", squads->last_id, 0, MOST_COUNT);
    archive_scene_formations(archive, &squads->formations);
    archive_have(archive, ARRAY_RESERVE(archive->memory, squads->list, count));
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        if (!archive->loading) archive_squad(archive, squads->list.items[i]);
        else if (archive_ok(archive)) load_squad(archive, squads, routes);
        archive_close(archive);
    }
    archive_close(archive);
}
