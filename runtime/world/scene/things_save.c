#include "world/scene/things_save.h"

#include "base/core/sort.h"
#include "behavior/population/spawner.h"
#include "crowd/defs/defs_save.h"
#include "level/walls/gates.h"
#include "level/walls/level_save.h"
#include "world/readers/reader.h"
#include "world/scene/floor_edits.h"
#include "world/scene/thing_edits.h"

static const Saved THING[] = {
    SAVED_REFERENCE(Thing, name, CATALOG_NAMES),
    SAVED(Thing, hash),
    SAVED(Thing, from_scene),
    SAVED_REFERENCE(Thing, region, CATALOG_REGIONS),
    SAVED_REFERENCE(Thing, real, CATALOG_REGIONS),
    SAVED_REFERENCE(Thing, floor, CATALOG_NAMES),
    SAVED_POINT(Thing, shift),
    SAVED_IN(Thing, cost, 0, 100),
    SAVED_IN(Thing, effects.speed, 0, MOST_GROUND_PACE),
    SAVED_IN(Thing, effects.direction, -1.01, 1.01),
    SAVED_IN(Thing, effects.carry, -1.01 * MOST_CARRY, 1.01 * MOST_CARRY),
    SAVED(Thing, open),
    SAVED(Thing, declared_open),
    SAVED(Thing, closed),
    SAVED_IN(Thing, debounce_ticks, 0, MOST_COUNT),
    SAVED_IN(Thing, height, 0, INFINITY),
    SAVED(Thing, transparent),
    SAVED_IN(Thing, gate.toll, 0, MOST_TOLL),
    SAVED_REFERENCE(Thing, gate.by, CATALOG_LISTS),
    SAVED_IN(Thing, gate.pass, 0, LAST_PASS),
    SAVED(Thing, gate.switches),
    SAVED(Thing, gate.switched_tick),
};

static const Saved SPAWNER[] = {
    SAVED_REFERENCE(Spawner, kind, CATALOG_NAMES),
    SAVED_REFERENCE(Spawner, district, CATALOG_NAMES),
    SAVED_PLACE(Spawner, at),
    SAVED_PLACE(Spawner, enter),
    SAVED_PLACE(Spawner, goal),
    SAVED_IN(Spawner, count, 0, THRONG_MAX_AGENTS),
    SAVED_IN(Spawner, burst, 0, THRONG_MAX_AGENTS),
    SAVED_IN(Spawner, every_ticks, 0, MOST_COUNT),
    SAVED_IN(Spawner, burst_spread, 0, THRONG_MAX_AGENTS),
    SAVED_IN(Spawner, every_spread, 0, MOST_COUNT),
    SAVED_IN(Spawner, after_ticks, 0, MOST_COUNT),
    SAVED_IN(Spawner, rate, 0, INFINITY),
    SAVED_IN(Spawner, groups, 0, 1),
    SAVED_IN(Spawner, tier, 0, THRONG_TIER_BACKGROUND),
    SAVED(Spawner, enabled),
    SAVED(Spawner, prefill),
    SAVED_IN(Spawner, progress.age, 0, 2 * MOST_COUNT),
    SAVED_IN(Spawner, progress.gained, 0, 0x1p53),
    SAVED(Spawner, progress.bursts),
    SAVED_IN(Spawner, progress.owed, 0, 2 * THRONG_MAX_AGENTS),
    SAVED_IN(Spawner, progress.credit, -THRONG_MAX_AGENTS, INFINITY),
    SAVED(Spawner, progress.filled),
    SAVED(Spawner, progress.groups),
    SAVED(Spawner, progress.waited),
};

static const Saved DISTRICT[] = {
    SAVED_IN(District, load_within, 0, INFINITY),
    SAVED_IN(District, proximity, 0, PROXIMITY_FAR),
    SAVED(District, loaded),
};

static const Saved GOAL_RULES[] = {
    SAVED_IN(GoalRules, capacity, 1, INT32_MAX),
    SAVED_IN(GoalRules, duration, 0, 1e308),
    SAVED(GoalRules, scripted),
    SAVED_IN(GoalRules, length, 0, 1e13),
    SAVED_IN(GoalRules, activity, THRONG_ACTIVITY_STAND, THRONG_ACTIVITY_COUNT - 1),
};

static const Saved GOAL_SPOT[] = {SAVED_POINT(GoalSpot, at), SAVED_IN(GoalSpot, facing, -2, 2)};

/* A loaded thing's part is made here. */
static void *part_of(Archive *archive, void *part, size_t size)
{
    if (!archive_loaded(archive)) return part;
    part = memory_take(archive->memory, 1, size);
    archive_have(archive, part != NULL);
    return part;
}

static bool is_given_place(const Place *place) { return place->type != PLACE_EXITS && place->type != PLACE_SQUAD; }

static void archive_spawner(Archive *archive, Thing *thing)
{
    Spawner *spawner = thing->spawner = part_of(archive, thing->spawner, sizeof(Spawner));
    ARCHIVE_RECORD(archive, spawner, SPAWNER);
    if (!archive->loading || !spawner) return;
    spawner->name = thing->name;
    const Place *places[] = {&spawner->at, &spawner->enter, &spawner->goal};
    for (int32_t i = 0; i < COUNT_OF(places); i++) {
        place_retain(places[i]);
        place_check(archive, places[i]);
        archive_require(archive, is_given_place(places[i]), "a spawner cannot have that type of place");
    }
    archive_require(archive, spawner->burst_spread <= spawner->burst && spawner->every_spread <= spawner->every_ticks,
                    "a range of its bursts begins below 0");
    archive_require(archive, spawner->at.type != PLACE_NONE, "at: must be given");
}

static void archive_goal_spots(Archive *archive, GoalRules *rules)
{
    const int32_t count = archive_open_list(archive, "spots", rules->spot_count, THRONG_MAX_SPOTS);
    if (count > 0) rules->spots = part_of(archive, rules->spots, (size_t)count * sizeof(GoalSpot));
    if (rules->spots) rules->spot_count = count;
    ARCHIVE_RECORDS(archive, rules->spots, rules->spot_count, GOAL_SPOT);
    archive_close(archive);
}

static void archive_goal_rules(Archive *archive, Thing *thing)
{
    bool has_rules = thing->rules != NULL;
    ARCHIVE_VALUE(archive, "has_rules", has_rules, 0, 0);
    if (!has_rules) return;
    const int32_t count =
        archive_open_list(archive, "rules", thing->rules ? thing->rules->point_count : 0, THRONG_MAX_SHAPE_POINTS);
    GoalRules *rules = thing->rules = part_of(archive, thing->rules, sizeof(GoalRules) + (size_t)count * sizeof(Vec2));
    if (rules && archive_ok(archive)) {
        rules->point_count = count;
        if (archive->loading) rules->activity = THRONG_ACTIVITY_USE;
        ARCHIVE_RECORD(archive, rules, GOAL_RULES);
        archive_goal_spots(archive, rules);
        ARCHIVE_VALUES(archive, "points", rules->points, count, -MOST_METRES, MOST_METRES);
        bool distinct = count != 1;
        for (int32_t i = 1; i < count; i++)
            distinct &= vec_distance_squared(rules->points[i - 1], rules->points[i]) > 0;
        if (archive->loading) archive_require(archive, distinct, "its queue is no line");
    }
    archive_close(archive);
}

static void archive_parts(Archive *archive, Thing *thing)
{
    if (thing->type != THRONG_THING_GOAL && thing->type != THRONG_THING_SPAWNER && thing->type != THRONG_THING_DISTRICT)
        return;
    archive_open_item(archive, thing->index);
    if (thing->type == THRONG_THING_GOAL) archive_goal_rules(archive, thing);
    if (thing->type == THRONG_THING_SPAWNER) archive_spawner(archive, thing);
    if (thing->type == THRONG_THING_DISTRICT) {
        thing->district = part_of(archive, thing->district, sizeof(District));
        ARCHIVE_RECORD(archive, thing->district, DISTRICT);
    }
    archive_close(archive);
}

static bool thing_is_whole(SceneEditor *editor, const Thing *thing)
{
    const ThrongThing type = thing->type;
    if (thing->name ? thing_named(editor->things, thing->name, type) != NULL : type != THRONG_THING_OBSTACLE)
        return false;
    if (!thing->region != (type == THRONG_THING_KIND || type == THRONG_THING_SPAWNER)) return false;
    if (thing->floor && floors_surface_named(editor->crowd->floors, thing->floor) == NO_SURFACE) return false;
    int32_t count = 0;
    const ThrongShape *shapes = thing->region ? region_shapes(thing->region, &count) : NULL;
    if (type == THRONG_THING_AREA) return thing->cost >= LEAST_AREA_COST;
    if (type == THRONG_THING_PATH) return count == 1 && shapes->type == THRONG_SHAPE_LINE;
    return type != THRONG_THING_KIND || (thing->name && profiles_kind(&editor->crowd->profiles, thing->name));
}

static bool gate_is_whole(const Profiles *profiles, const Thing *thing)
{
    const ThingGate *gate = &thing->gate;
    if (gate->toll == 0) return !gate->pass && !gate->by && !gate->switches;
    const GatePass *pass = &profiles->passes[gate->pass];
    return thing->type == THRONG_THING_OBSTACLE && gate->toll >= LEAST_TOLL && gate->pass &&
           !gate->by == (gate->pass == PASS_OF_ALL) && (pass->gates == 0 || pass->tags == gate->by);
}

/* The list has room. */
static void load_thing(Archive *archive, SceneEditor *editor, const Thing *saved, Table *seen)
{
    if (!archive_require(archive, thing_is_whole(editor, saved), "thing %d lacks its name, its shape or its cost",
                         saved->index))
        return;
    Profiles *profiles = &editor->crowd->profiles;
    if (!archive_require(archive, gate_is_whole(profiles, saved), "thing %d has the wrong pass", saved->index)) return;
    if (saved->gate.pass) profiles_count_gate(profiles, saved->gate.pass, saved->gate.by, 1);
    /* Applying a scene tells unnamed obstacles apart by their hashes. */
    if (!saved->name && archive_require(archive, !table_find(seen, saved->hash), "thing %d comes twice", saved->index))
        archive_have(archive, table_add(seen, archive->memory, saved->hash, editor));
    if (saved->name) archive_have(archive, BY_NAME_RESERVE(archive->memory, editor->things->by_name, saved->name));
    Thing *thing = part_of(archive, NULL, sizeof(Thing));
    if (!thing) return;
    *thing = *saved;
    editor->things->lists[thing->type].items[editor->things->lists[thing->type].count++] = thing;
    if (thing->region) region_retain(thing->region);
    if (thing->real) region_retain(thing->real);
    if (thing->type == THRONG_THING_AREA && thing->effects.speed == 0) thing->effects.speed = 1; /* format 1 has none */
    if (thing->name) editor->things->by_name.items[thing->name->id].by_type[thing->type] = thing;
    if (thing->type != THRONG_THING_KIND || !thing->name) return;
    thing->traits = part_of(archive, NULL, sizeof(Traits));
    if (!thing->traits) return;
    *thing->traits = profiles_kind(&editor->crowd->profiles, thing->name)->traits;
    traits_retain(thing->traits);
}

static void get_thing(void *source, int32_t index, void *out_record)
{
    *(Thing *)out_record = *((Thing **)source)[index];
}

static void archive_type(Archive *archive, SceneEditor *editor, ThrongThing type)
{
    const int32_t count =
        archive_open_list(archive, thing_word(type), editor->things->lists[type].count, things_limit(type));
    Thing *saved = ARCHIVE_GATHER(archive, Thing, get_thing, (void *)editor->things->lists[type].items, count, THING);
    archive_have(archive, ARRAY_RESERVE(archive->memory, editor->things->lists[type], count));
    Table seen = {0};
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        if (saved) {
            saved[i].type = type;
            saved[i].index = i;
            saved[i].handle = -1;
            load_thing(archive, editor, &saved[i], &seen);
        }
        if (archive_ok(archive)) archive_parts(archive, editor->things->lists[type].items[i]);
    }
    memory_free(archive->memory, seen.entries);
    archive_close(archive);
}

typedef struct Declared {
    Name *name;
    uint64_t hash;
} Declared;

static const Saved DECLARED[] = {SAVED_REFERENCE(Declared, name, CATALOG_NAMES), SAVED(Declared, hash)};

/* By the names' hashes, since their order in the table depends on its past. */
static void archive_declared(Archive *archive, SceneEditor *editor, ThrongThing type, uint64_t *keys)
{
    const Table *names = &editor->reader->names->names;
    Declarations *declared = editor->declarations;
    int32_t count = 0;
    for (uint32_t i = 0; keys && i < names->capacity; i++) {
        const Name *name = names->entries[i].item;
        if (name && declared_hash(declared, name, type)) keys[count++] = name->hash;
    }
    sort_keys(keys, count);
    if (type == REMOVED_LINK && count == 0 && !archive->loading) return;
    count = archive_open_list(archive, type == REMOVED_LINK ? "removed_link" : thing_word(type), count, INT32_MAX);
    Declared *saved = SCRATCH(archive, Declared, count);
    for (int32_t i = 0; saved && keys && i < count; i++) {
        Name *name = table_find(names, keys[i]);
        saved[i] = (Declared){name, declared_hash(declared, name, type)};
    }
    ARCHIVE_RECORDS(archive, saved, count, DECLARED);
    for (int32_t i = 0; saved && i < count && archive_loaded(archive); i++)
        if (saved[i].name && archive_have(archive, BY_NAME_RESERVE(archive->memory, declared->by_name, saved[i].name)))
            declared->by_name.items[saved[i].name->id].hashes[type] = saved[i].hash;
    archive_close(archive);
}

void things_archive(Archive *archive, SceneEditor *editor)
{
    archive_open(archive, "things");
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++) archive_type(archive, editor, type);
    if (archive_loaded(archive)) profiles_follow_passes(&editor->crowd->profiles, false);
    archive_close(archive);
    if (archive->hashing) return;
    archive_open(archive, "declared");
    uint64_t *keys = archive->loading ? NULL : SCRATCH(archive, uint64_t, editor->reader->names->names.count);
    for (ThrongThing type = 0; type <= REMOVED_LINK; type++) archive_declared(archive, editor, type, keys);
    archive_close(archive);
}

static void get_handle(void *source, int32_t index, void *out_record)
{
    *(int32_t *)out_record = ((Thing **)source)[index]->handle;
}

static void archive_handles(Archive *archive, SceneEditor *editor, ThrongThing type)
{
    Thing **things = editor->things->lists[type].items;
    const int32_t count = editor->things->lists[type].count;
    const Saved member[] = {{thing_word(type), 0, sizeof(int32_t), .type = VALUE_I32}};
    const int32_t *handles = ARCHIVE_GATHER(archive, int32_t, get_handle, (void *)things, count, member);
    Table seen = {0};
    for (int32_t i = 0; handles && i < count && archive_ok(archive); i++) {
        Thing *thing = things[i];
        const uint64_t key = hash_mix(0, (uint64_t)handles[i]);
        const bool fits = type == THRONG_THING_AREA ? level_has_area(editor->level, handles[i], thing->region)
                                                    : level_has_obstacle(editor->level, handles[i], thing->region,
                                                                         !thing->open, thing->gate.pass);
        if (archive_require(archive, fits && !table_find(&seen, key), "%s %d has no place in the level",
                            thing_word(type), i))
            archive_have(archive, table_add(&seen, archive->memory, key, thing));
        thing->handle = handles[i];
        if (fits && thing->gate.pass) gate_set_name(editor->level, thing->handle, name_text(thing->name));
    }
    memory_free(archive->memory, seen.entries);
}

void things_archive_handles(Archive *archive, SceneEditor *editor)
{
    if (archive->hashing) return;
    archive_open(archive, "handles");
    archive_handles(archive, editor, THRONG_THING_OBSTACLE);
    archive_handles(archive, editor, THRONG_THING_AREA);
    archive_close(archive);
}

void things_add_to_level(Archive *archive, SceneEditor *editor)
{
    const Things *things = editor->things;
    IndexCost index_cost = index_cost_of_level(editor->level);
    for (int32_t i = 0; i < things->lists[THRONG_THING_OBSTACLE].count; i++)
        index_cost_add(&index_cost, things->lists[THRONG_THING_OBSTACLE].items[i]->region);
    if (!archive_accept(archive, index_cost_check(&index_cost, archive->error)) ||
        !archive_have(archive, index_cost_reserve(editor->level, &index_cost)))
        return;
    archive_accept(archive, floors_add_to_level(editor));
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = 0; i < things->lists[type].count && archive_ok(archive); i++)
            archive_accept(archive, thing_stage(editor, things->lists[type].items[i]));
}
