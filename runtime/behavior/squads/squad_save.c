#include "behavior/squads/squad_save.h"

#include "crowd/defs/defs_save.h"

#define MOST_REACH 1e5 /* m from an anchor, or along a track */
enum { MOST_SAMPLES = 1 << 18 };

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

static const Saved FORMATION_SLOT[] = {SAVED_IN(FormationSlot, at, -500, 500),
                                       SAVED_REFERENCE(FormationSlot, role, CATALOG_NAMES)};

static void archive_formation(Archive *archive, Formation *formation)
{
    const int32_t slots = archive_open_list(archive, "slots", formation ? formation->slot_count : 0, THRONG_MAX_SQUAD);
    if (!formation) {
        formation = memory_take(archive->memory, 1, sizeof(Formation) + (size_t)slots * sizeof(FormationSlot));
        archive_have(archive, formation != NULL);
        if (formation) *formation = (Formation){.users = 1, .slot_count = slots};
        if (formation) archive_enlist(archive, CATALOG_FORMATIONS, formation);
    }
    if (formation) ARCHIVE_RECORDS(archive, formation->slots, slots, FORMATION_SLOT);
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
    SAVED_PLACE(Squad, order.place),
    SAVED_PLACE(Squad, order.facing.place),
    SAVED_IN(Squad, order.facing.heading, -2, 2),
    SAVED_IN(Squad, order.within, 0, MOST_METRES),
    SAVED_POINT(Squad, order.way.to),
    SAVED_POINT(Squad, order.planned_for),
    SAVED(Squad, order.tries),
    SAVED_IN(Squad, order.extension, 0, EXTEND_BY_ROUTE),
    SAVED(Squad, order.needs_way),
    SAVED(Squad, order.awaits_route),
    SAVED(Squad, order.rallying),
    SAVED(Squad, order_count),
    SAVED_IN(Squad, status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Squad, shape, 0, THRONG_SQUAD_FILE),
    SAVED_POINT(Squad, anchor),
    SAVED_IN(Squad, heading, -2, 2),
    SAVED_IN(Squad, steps, 0, MOST_COUNT),
    SAVED(Squad, marching),
    SAVED_IN(Squad, track.measured, 0, MOST_SAMPLES),
    SAVED_REACH(Squad, along),
    SAVED_IN(Squad, end, -MOST_REACH, INFINITY),
    SAVED_IN(Squad, pace, -200, 200),
    SAVED(Squad, stalled_steps),
    SAVED(Squad, leader_idle_steps),
};

static const Saved MEMBER[] = {
    SAVED(SquadMember, id),
    SAVED_REFERENCE(SquadMember, role, CATALOG_NAMES),
    SAVED_REACH(SquadMember, slot_offset),
    SAVED_POINT(SquadMember, slot_position),
    SAVED_REACH(SquadMember, along),
    SAVED_REACH(SquadMember, offset),
    SAVED_REACH(SquadMember, target_offset),

    SAVED(SquadMember, stuck),
    SAVED_POINT(SquadMember, seen_at),
    SAVED(SquadMember, milling),
    SAVED(SquadMember, retried),
    SAVED(SquadMember, guest),
    SAVED(SquadMember, hidden),
    SAVED(SquadMember, cut_off),
};

static const Saved TRACK_SAMPLE[] = {
    SAVED_POINT(TrackSample, point),          SAVED_IN(TrackSample, heading, -2, 2),
    SAVED_REACH(TrackSample, clearance.left), SAVED_REACH(TrackSample, clearance.right),
    SAVED_REACH(TrackSample, funnel.left),    SAVED_REACH(TrackSample, funnel.right),
};

/* The cache holds the routes, and the versions of the level that were last looked at. */
static const Saved SQUAD_CACHE[] = {
    SAVED(Squad, order.way.route),
    SAVED(Squad, order.way.cursor.station),
    SAVED(Squad, order.way.version),
    SAVED(Squad, version),
};

static const Saved DETOUR[] = {
    SAVED(SquadRoute, route),
    SAVED(SquadRoute, cursor.station),
    SAVED_POINT(SquadRoute, to),
    SAVED(SquadRoute, version),
};

/* A track is laid as far as it has room, so that is part of its state. */
static void archive_track(Archive *archive, SquadTrack *track)
{
    int32_t capacity = track->samples.capacity;
    if (!archive->hashing) ARCHIVE_VALUE(archive, "track_capacity", capacity, 0, MOST_SAMPLES);
    if (archive_loaded(archive) && capacity > 0) {
        track->samples.items = NEW(archive->memory, TrackSample, capacity);
        if (archive_have(archive, track->samples.items != NULL)) track->samples.capacity = capacity;
    }
    ARCHIVE_ARRAY(archive, "samples", track->samples, TRACK_SAMPLE);
}

static void check_squad(Archive *archive, Squads *squads, Squad *squad)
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
    if (archive_ok(archive))
        archive_have(archive, squad_reserve(squads, squad, squad->formation, squad->members.count));
}

static void archive_squad(Archive *archive, Squad *squad)
{
    ARCHIVE_RECORD(archive, squad, SQUAD);
    ARCHIVE_ARRAY(archive, "members", squad->members, MEMBER);
    archive_track(archive, &squad->track);
}

static void load_squad(Archive *archive, Squads *squads)
{
    Squad *squad = NEW(archive->memory, Squad, 1);
    if (!archive_have(archive, squad != NULL) || !squad) {
        memory_free(archive->memory, squad);
        return;
    }
    const ThrongSquadId before = squads->list.count > 0 ? squads->list.items[squads->list.count - 1]->id : 0;
    squads->list.items[squads->list.count++] = squad;
    archive_squad(archive, squad);
    squad->order.way.route = -1;
    for (int32_t i = 0; i < squad->members.count; i++) squad->members.items[i].detour.route = -1;
    if (squad->target) squad->target->users++;
    if (squad->formation) formation_retain(squad->formation);
    place_retain(&squad->order.place);
    place_retain(&squad->order.facing.place);
    archive_require(archive, before < squad->id && squad->id <= squads->last_id, "its id is out of order");
    if (archive_ok(archive)) check_squad(archive, squads, squad);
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

void squads_archive(Archive *archive, Squads *squads)
{
    const int32_t count = archive_open_list(archive, "squads", squads->list.count, INT32_MAX);
    ARCHIVE_VALUE(archive, "last_id", squads->last_id, 0, MOST_COUNT);
    archive_scene_formations(archive, &squads->formations);
    archive_have(archive, ARRAY_RESERVE(archive->memory, squads->list, count));
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        if (!archive->loading) archive_squad(archive, squads->list.items[i]);
        else if (archive_ok(archive)) load_squad(archive, squads);
        archive_close(archive);
    }
    archive_close(archive);
}

static void get_detour(void *source, int32_t index, void *out_record)
{
    *(SquadRoute *)out_record = ((const Squad *)source)->members.items[index].detour;
}

/* Freeing a squad releases its routes, so it gets none that has not been checked. */
static void archive_routes(Archive *archive, Squad *squad, const SavedRoutes *routes)
{
    Squad saved = *squad;
    ARCHIVE_RECORD(archive, &saved, SQUAD_CACHE);
    const SquadRoute *detours = ARCHIVE_GATHER(archive, SquadRoute, get_detour, squad, squad->members.count, DETOUR);
    if (!detours) return;
    const SquadOrder *order = &saved.order;
    const bool follows_route = order->extension == EXTEND_BY_ROUTE && !order->awaits_route && !order->needs_way;
    archive_require(archive, order->way.route >= 0 || !(follows_route || order->awaits_route), "it has no route");
    routes_claim(archive, routes, order->way.route, order->way.cursor, follows_route);
    for (int32_t i = 0; i < squad->members.count; i++)
        routes_claim(archive, routes, detours[i].route, detours[i].cursor, false);
    if (!archive_ok(archive)) return;
    *squad = saved;
    for (int32_t i = 0; i < squad->members.count; i++) squad->members.items[i].detour = detours[i];
}

void squads_archive_cache(Archive *archive, Squads *squads, const SavedRoutes *routes)
{
    archive_open(archive, "squads");
    for (int32_t i = 0; i < squads->list.count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        archive_routes(archive, squads->list.items[i], routes);
        archive_close(archive);
    }
    archive_close(archive);
}

/* Their versions stay 0, so each looks at the level again. A member who needs a detour asks for it by itself. */
void squads_ask_again(Squads *squads)
{
    for (int32_t i = 0; i < squads->list.count; i++) {
        const bool marching = squads->list.items[i]->marching;
        SquadOrder *order = &squads->list.items[i]->order;
        order->needs_way |=
            order->place.type != PLACE_NONE && (marching || order->awaits_route || order->extension == EXTEND_BY_ROUTE);
        order->awaits_route = false;
        order->extension = EXTEND_NONE;
    }
}
