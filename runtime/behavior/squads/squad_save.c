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

static const Saved POST[] = {SAVED_IN(Post, at, -500, 500), SAVED_REFERENCE(Post, role, CATALOG_NAMES)};

static void archive_formation(Archive *archive, Formation *formation)
{
    const int32_t posts = archive_open_list(archive, "posts", formation ? formation->post_count : 0, THRONG_MAX_SQUAD);
    if (!formation) {
        formation = memory_take(archive->memory, 1, sizeof(Formation) + (size_t)posts * sizeof(Post));
        archive_have(archive, formation != NULL);
        if (formation) *formation = (Formation){.users = 1, .post_count = posts};
        if (formation) archive_enlist(archive, CATALOG_FORMATIONS, formation);
    }
    if (formation) ARCHIVE_RECORDS(archive, formation->posts, posts, POST);
    archive_close(archive);
    if (!formation) return;
    ARCHIVE_RECORD(archive, formation, FORMATION);
    archive_require(archive,
                    formation->front && formation->center && formation->rear &&
                        (formation->pattern == THRONG_PATTERN_SLOTS) == (posts > 0),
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
#define SAVED_PASSAGE(Type, member)                                                                                    \
    SAVED(Type, member.route), SAVED(Type, member.cursor.station), SAVED_POINT(Type, member.to),                       \
        SAVED(Type, member.version)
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
    SAVED_PLACE(Squad, errand.place),
    SAVED_PLACE(Squad, errand.facing.place),
    SAVED_IN(Squad, errand.facing.heading, -2, 2),
    SAVED_IN(Squad, errand.within, 0, MOST_METRES),
    SAVED_PASSAGE(Squad, errand.passage),
    SAVED_POINT(Squad, errand.aimed_at),
    SAVED(Squad, errand.tries),
    SAVED_IN(Squad, errand.scouting, 0, SCOUTING_ROUTE),
    SAVED(Squad, errand.needs_way),
    SAVED(Squad, errand.awaits_route),
    SAVED(Squad, orders),
    SAVED_IN(Squad, status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Squad, shape, 0, THRONG_SQUAD_FILE),
    SAVED_POINT(Squad, anchor),
    SAVED_IN(Squad, heading, -2, 2),
    SAVED(Squad, version),
    SAVED_IN(Squad, steps, 0, MOST_COUNT),
    SAVED(Squad, marching),
    SAVED_IN(Squad, track.surveyed, 0, MOST_STAKES),
    SAVED_REACH(Squad, along),
    SAVED_IN(Squad, end, -MOST_REACH, INFINITY),
    SAVED_IN(Squad, pace, -200, 200),
    SAVED(Squad, halted),
    SAVED(Squad, still),
};

static const Saved MEMBER[] = {
    SAVED(Member, id),          SAVED_REFERENCE(Member, role, CATALOG_NAMES),
    SAVED_REACH(Member, post),  SAVED_POINT(Member, mark),
    SAVED_REACH(Member, along), SAVED_REACH(Member, right),
    SAVED_REACH(Member, lane),  SAVED_PASSAGE(Member, detour),
    SAVED(Member, stuck),       SAVED_POINT(Member, seen_at),
    SAVED(Member, milling),     SAVED(Member, retried),
    SAVED(Member, guest),       SAVED(Member, hidden),
    SAVED(Member, cut_off),
};

static const Saved STAKE[] = {
    SAVED_POINT(Stake, point),      SAVED_IN(Stake, heading, -2, 2), SAVED_REACH(Stake, room.left),
    SAVED_REACH(Stake, room.right), SAVED_REACH(Stake, funnel.left), SAVED_REACH(Stake, funnel.right),
};

/* A track is laid as far as it has room, so that is part of its state. */
static void archive_track(Archive *archive, Track *track)
{
    int32_t capacity = track->stakes.capacity;
    ARCHIVE_VALUE(archive, "track_capacity", capacity, 0, MOST_STAKES);
    if (archive_loaded(archive) && capacity > 0) {
        track->stakes.items = NEW(archive->memory, Stake, capacity);
        if (archive_have(archive, track->stakes.items != NULL)) track->stakes.capacity = capacity;
    }
    ARCHIVE_ARRAY(archive, "stakes", track->stakes, STAKE);
}

static void check_squad(Archive *archive, Squads *squads, Squad *squad, const SavedRoutes *routes)
{
    const Errand *errand = &squad->errand;
    const Place *own = squad->target ? &squad->target->place : NULL;
    if (!archive_require(archive,
                         own && own->type == PLACE_SQUAD && own->agent == (uint64_t)squad->id && squad->formation,
                         "it lacks its target or its formation"))
        return;
    place_check(archive, &errand->place);
    place_check(archive, &errand->facing.place);
    archive_require(archive, squad->members.count <= THRONG_MAX_SQUAD + 1, "it has too many members");
    archive_require(archive,
                    squad->track.surveyed <= squad->track.stakes.count &&
                        (!squad->marching || squad->track.stakes.count > 0),
                    "it is off its track");
    const bool follows_route = errand->scouting == SCOUTING_ROUTE && !errand->awaits_route && !errand->needs_way;
    archive_require(archive, errand->passage.route >= 0 || !(follows_route || errand->awaits_route), "it has no route");
    routes_claim(archive, routes, errand->passage.route, errand->passage.cursor, follows_route);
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
    place_retain(&squad->errand.place);
    place_retain(&squad->errand.facing.place);
    archive_require(archive, before < squad->id && squad->id <= squads->last_id, "its id is out of order");
    if (archive_ok(archive)) check_squad(archive, squads, squad, routes);
    if (archive_ok(archive)) return;
    /* Freeing it must not release routes that are not its own. */
    squad->errand.passage.route = -1;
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
