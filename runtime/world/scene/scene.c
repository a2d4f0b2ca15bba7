#include "world/scene/scene.h"

#include "behavior/population/displacement.h"
#include "behavior/population/spawner.h"
#include "crowd/store/named_columns.h"
#include "level/walls/index_cost.h"
#include "world/readers/defs.h"
#include "world/readers/read_columns.h"
#include "world/readers/read_floors.h"
#include "world/readers/read_thing.h"
#include "world/readers/reader.h"
#include "world/scene/floor_edits.h"
#include "world/scene/formations.h"
#include "world/scene/renaming.h"
#include "world/scene/thing_edits.h"
#include "world/scene/tier_rules.h"

typedef struct SceneApply {
    SceneEditor *editor;
    ThrongSceneDef scene;
    Box bounds; /* of the scene, and once its floors are laid out of their plane */
    FloorsChange floors;
    uint64_t old_changes; /* of the level, before this scene */
    LevelRoom room;
    TierRules tiers;
    const void *defs[THRONG_THING_COUNT];
    int32_t counts[THRONG_THING_COUNT];
    ARRAY(Thing *) changed; /* or new */
    Table unnamed;          /* the level's unnamed obstacles that the scene has not mentioned yet, by hash */
    Table mentioned;        /* and those that it has */
    FormationList formations;
    NamedColumnList columns;
    Renaming renaming;
    uint64_t hash; /* of its things */
} SceneApply;

ThrongStatus scene_read_bounds(SceneEditor *editor, const ThrongSceneDef *scene, Box *out_bounds)
{
    Units *units = &editor->crowd->units;
    TRY(check_number(editor->reader->error, "meter", scene->meter, 1e-6, 1e6));
    const double most = THRONG_MAX_LEVEL_METERS * scene->meter;
    TRY(check_number(editor->reader->error, "bounds.x", scene->x, -1e6 * most, 1e6 * most));
    TRY(check_number(editor->reader->error, "bounds.y", scene->y, -1e6 * most, 1e6 * most));
    TRY(check_number(editor->reader->error, "size", scene->w, 0.1 * scene->meter, INFINITY));
    TRY(check_number(editor->reader->error, "size", scene->h, 0.1 * scene->meter, INFINITY));
    if (scene->w > most || scene->h > most)
        return FAIL(editor->reader->error, THRONG_ERROR_LIMIT, "size: must be at most %g by %g, not %g by %g", most,
                    most, scene->w, scene->h);

    if (!editor->level) *units = (Units){scene->x + scene->w / 2, scene->y + scene->h / 2, scene->meter};
    if (scene->meter != units->meter)
        return FAIL(editor->reader->error, THRONG_ERROR_STATE, "meter: cannot change from %g to %g in a running world",
                    units->meter, scene->meter);
    *out_bounds = (Box){units_point_in(units, scene->x, scene->y),
                        units_point_in(units, scene->x + scene->w, scene->y + scene->h)};
    const Box allowed = box_around(vec(0, 0), THRONG_MAX_LEVEL_METERS);
    if (box_contains(allowed, out_bounds->low) && box_contains(allowed, out_bounds->high)) return THRONG_OK;
    return FAIL(editor->reader->error, THRONG_ERROR_LIMIT, "bounds: must stay within %g of the first scene's centre",
                most);
}

/* All names come first, as things refer to each other. */
static ThrongStatus stage_names(SceneApply *apply, ThrongThing type)
{
    SceneEditor *editor = apply->editor;
    TRY(check_count(editor->reader, thing_word(type), apply->counts[type], apply->defs[type]));
    TRY(things_check_count(editor, type, apply->counts[type]));
    for (int32_t i = 0; i < apply->counts[type]; i++) {
        const char *text;
        TRY(thing_read_name(editor->reader, type, apply->defs[type], i, &text));
        if (!text) continue;
        Name *name = names_add(editor->reader->names, text);
        if (!name || !BY_NAME_RESERVE(editor->reader->memory, editor->declarations->by_name, name))
            return FAIL_MEMORY(editor->reader->error);
        if (is_staged(editor->declarations, name, type))
            return FAIL(editor->reader->error, THRONG_ERROR_INVALID, "%ss.%s: is given twice", thing_word(type), text);
        editor->declarations->by_name.items[name->id].staged[type] = editor->declarations->staging;
    }
    int64_t kept = 0; /* those that calls have made */
    for (int32_t i = 0; i < editor->things->lists[type].count; i++) {
        const Thing *thing = editor->things->lists[type].items[i];
        kept += !thing->from_scene && thing->name && !is_staged(editor->declarations, thing->name, type);
    }
    TRY(things_check_count(editor, type, apply->counts[type] + kept));
    const int64_t most = (int64_t)editor->things->lists[type].count + apply->counts[type];
    return ARRAY_RESERVE(editor->reader->memory, editor->things->lists[type], most)
               ? THRONG_OK
               : FAIL_MEMORY(editor->reader->error);
}

static ThrongStatus index_unnamed(SceneApply *apply)
{
    SceneEditor *editor = apply->editor;
    for (int32_t i = 0; i < editor->things->lists[THRONG_THING_OBSTACLE].count; i++) {
        Thing *thing = editor->things->lists[THRONG_THING_OBSTACLE].items[i];
        if (!thing->name && !table_add(&apply->unnamed, editor->reader->memory, thing->hash, thing))
            return FAIL_MEMORY(editor->reader->error);
    }
    return THRONG_OK;
}

/* Gives a spawner the hash of its def, whatever floors make of its places. */
static ThrongStatus hash_spawner(const SceneApply *apply, Thing *thing, int32_t index)
{
    const Floors *floors = apply->editor->declarations->staged_floors;
    if (!floors) return THRONG_OK;
    Reader reader = *apply->editor->reader;
    reader.keeps_real = true;
    Thing *real;
    TRY(thing_read(&reader, thing->type, apply->defs[thing->type], index, &real));
    thing->hash = real->hash;
    thing_discard(apply->editor, real);
    const Place *places[] = {&thing->spawner->at, &thing->spawner->enter, &thing->spawner->goal};
    for (int32_t i = 0; i < COUNT_OF(places); i++) {
        const Region *region = places[i]->region;
        if (!region && places[i]->type != PLACE_POINT) continue;
        const int32_t surface = floors_surface_at(floors, region ? region_middle(region) : places[i]->point);
        if (surface != GROUND_FLOOR)
            thing->hash = hash_mix(thing->hash + (uint64_t)i, floors_surface(floors, surface)->name->hash);
    }
    return THRONG_OK;
}

/* Whether new floors put a spawner's places elsewhere in the plane, or cut them otherwise. */
static bool spawner_has_moved(const SceneApply *apply, const Thing *thing)
{
    const Thing *old = thing_named(apply->editor->things, thing->name, THRONG_THING_SPAWNER);
    return apply->floors.differs && old &&
           (place_hash(&old->spawner->at) != place_hash(&thing->spawner->at) ||
            place_hash(&old->spawner->enter) != place_hash(&thing->spawner->enter) ||
            place_hash(&old->spawner->goal) != place_hash(&thing->spawner->goal));
}

static ThrongStatus read_thing(SceneApply *apply, ThrongThing type, int32_t index)
{
    SceneEditor *editor = apply->editor;
    if (!ARRAY_RESERVE(editor->reader->memory, apply->changed, apply->changed.count + 1))
        return FAIL_MEMORY(editor->reader->error);
    Thing *thing;
    TRY(thing_read(editor->reader, type, apply->defs[type], index, &thing));
    const ThrongStatus status = thing->spawner ? hash_spawner(apply, thing, index) : THRONG_OK;
    if (status != THRONG_OK) return thing_discard(editor, thing), status;
    apply->hash += hash_mix(hash_mix(thing->hash, type), thing->name ? thing->name->hash : 0);
    thing->from_scene = true;
    bool known = thing->name ? declared_hash(editor->declarations, thing->name, type) == thing->hash
                             : table_find(&apply->mentioned, thing->hash) != NULL;
    if (thing->name && thing->spawner && spawner_has_moved(apply, thing)) known = false;
    bool listed = true;
    if (!thing->name && !known) {
        listed = table_add(&apply->mentioned, editor->reader->memory, thing->hash, apply);
        known = table_find(&apply->unnamed, thing->hash) != NULL;
    }
    if (known) thing_discard(editor, thing);
    else apply->changed.items[apply->changed.count++] = thing;
    for (int32_t i = 0; !known && i < apply->room.cost_count; i++)
        TRY(thing_add_index_cost(editor, thing, index, &apply->room.costs[i]));
    return listed ? THRONG_OK : FAIL_MEMORY(editor->reader->error);
}

static ThrongStatus stage_renames(SceneApply *apply)
{
    SceneEditor *editor = apply->editor;
    if (!renames_find(&apply->renaming.renames, editor->reader->memory, editor->things, editor->declarations,
                      apply->changed.items, apply->changed.count))
        return FAIL_MEMORY(editor->reader->error);
    for (int32_t i = 0; i < apply->changed.count; i++) renaming_inherit(&apply->renaming, apply->changed.items[i]);
    return renaming_stage(&apply->renaming);
}

/* They come first, as things lie on them. */
static ThrongStatus read_floors(SceneApply *apply)
{
    Floors *floors;
    TRY(floors_read_scene(apply->editor->reader, &apply->scene, apply->bounds, &floors));
    apply->hash += floors_declared_hash(floors);
    const Declarations *declarations = apply->editor->declarations;
    for (int32_t id = 0; id < declarations->by_name.capacity; id++)
        if (declarations->by_name.items[id].staged[REMOVED_LINK] == declarations->staging)
            apply->hash += declarations->by_name.items[id].hashes[REMOVED_LINK];
    TRY(floors_begin(&apply->floors, apply->editor, floors));
    apply->editor->declarations->staged_floors = floors = floors_to_come(&apply->floors);
    if (floors) apply->bounds = floors->plane;
    return THRONG_OK;
}

static ThrongStatus stage(SceneApply *apply)
{
    SceneEditor *editor = apply->editor;
    TRY(read_floors(apply));
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++) TRY(stage_names(apply, type));
    TRY_UNDER(editor->reader->error, tier_rules_read(editor->reader, apply->scene.tiers, &apply->tiers), "tiers.");
    TRY(formations_stage(editor->reader, editor->squads, &apply->scene, &apply->formations));
    TRY(columns_stage(editor->reader, &apply->scene, &apply->columns));
    TRY(index_unnamed(apply));
    TRY(level_room_begin(&apply->room, editor, apply->bounds));
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = 0; i < apply->counts[type]; i++) TRY(read_thing(apply, type, i));
    TRY(stage_renames(apply));
    apply->room.obstacles = apply->changed.count;
    TRY(floors_make_room(&apply->floors, &apply->room));
    TRY(level_room_reserve(&apply->room));
    TRY(floors_stage(&apply->floors));
    for (int32_t i = 0; i < apply->changed.count; i++) TRY(thing_stage(editor, apply->changed.items[i]));
    level_room_commit(&apply->room);
    return THRONG_OK;
}

/* Returns the types that have changed, a bit for each. */
static uint32_t remove_unmentioned(const SceneApply *apply)
{
    SceneEditor *editor = apply->editor;
    uint32_t types = 0;
    Declarations *declarations = editor->declarations;
    for (int32_t id = 0; id < declarations->by_name.capacity; id++)
        for (int32_t type = 0; type <= REMOVED_LINK; type++)
            if (declarations->by_name.items[id].staged[type] != declarations->staging)
                declarations->by_name.items[id].hashes[type] = 0;
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = editor->things->lists[type].count - 1; i >= 0; i--) {
            Thing *thing = editor->things->lists[type].items[i];
            if (thing->name ? will_have_thing(declarations, editor->things, thing->name, type)
                            : table_find(&apply->mentioned, thing->hash) != NULL)
                continue;
            thing_remove(editor, thing);
            types |= 1U << type;
        }
    return types;
}

static uint64_t scene_hash(const SceneApply *apply)
{
    const ThrongSceneDef *scene = &apply->scene;
    const TierRules *tiers = &apply->tiers;
    const double numbers[] = {scene->x,        scene->y,          scene->w,         scene->h,
                              scene->meter,    tiers->promote,    tiers->demote,    tiers->max_hero,
                              tiers->max_mid,  tiers->hero_ticks, tiers->mid_ticks, tiers->segment_ticks,
                              tiers->budget_ms};
    uint64_t hash = apply->hash;
    for (int32_t i = 0; i < COUNT_OF(numbers); i++) hash = hash_double(hash, numbers[i]);
    for (int32_t i = 0; i < apply->formations.count; i++) hash = hash_mix(hash, apply->formations.items[i]->hash);
    return columns_hash(hash, &apply->columns);
}

static void commit(SceneApply *apply, Box old_bounds)
{
    SceneEditor *editor = apply->editor;
    floors_commit(&apply->floors);
    tier_rules_apply(editor->crowd, editor->budget, &apply->tiers);
    uint32_t types = renaming_commit(&apply->renaming);
    types |= remove_unmentioned(apply);
    for (int32_t i = 0; i < apply->changed.count; i++) {
        Thing *thing = apply->changed.items[i];
        if (thing->name) editor->declarations->by_name.items[thing->name->id].hashes[thing->type] = thing->hash;
        types |= 1U << thing->type;
        apply->changed.items[i] = renaming_commit_thing(&apply->renaming, thing);
    }
    floors_follow(&apply->floors);
    if (!box_equal(old_bounds, apply->bounds)) {
        editor->level_version++;
        agents_clear_walls(editor->crowd, old_bounds, apply->old_changes);
    }
    for (int32_t i = 0; i < apply->changed.count; i++) {
        const Thing *thing = apply->changed.items[i];
        if (thing->type == THRONG_THING_OBSTACLE && !thing->open)
            agents_clear_walls(editor->crowd, region_bounds(thing->region), apply->old_changes);
    }
    apply->changed.count = 0;
    if (columns_commit(editor->crowd, &apply->columns)) named_columns_draw_all(editor->crowd);
    things_update_agents(editor, types);
    formations_commit(editor->squads, &apply->formations);
}

ThrongStatus scene_apply(SceneEditor *editor, const ThrongSceneDef *scene, Box bounds, uint64_t *out_hash)
{
    SceneApply apply = {
        .editor = editor,
        .scene = *scene,
        .renaming = {.editor = editor},
        .bounds = bounds,
        .floors = {.editor = editor},
        .old_changes = level_change_count(editor->level),
        .defs = {scene->obstacles, scene->areas, scene->goals, scene->kinds, scene->spawners, scene->paths,
                 scene->districts},
        .counts = {scene->obstacle_count, scene->area_count, scene->goal_count, scene->kind_count, scene->spawner_count,
                   scene->path_count, scene->district_count},
    };
    const Box old_bounds = level_bounds(editor->level);
    editor->declarations->staging = ++editor->applies;
    editor->declarations->staged_columns = &apply.columns;
    const ThrongStatus status = stage(&apply);
    if (status == THRONG_OK) {
        *out_hash = scene_hash(&apply);
        commit(&apply, old_bounds);
    }
    editor->declarations->staging = 0;
    editor->declarations->staged_columns = NULL;
    editor->declarations->staged_floors = NULL;

    level_room_end(&apply.room);
    floors_end(&apply.floors);
    while (apply.changed.count > 0) thing_discard(editor, apply.changed.items[--apply.changed.count]);
    ARRAY_FREE(editor->reader->memory, apply.changed);
    named_columns_free(&apply.columns, editor->reader->memory);
    renaming_free(&apply.renaming);
    formations_free(&apply.formations, editor->reader->memory);
    memory_free(editor->reader->memory, apply.unnamed.entries);
    memory_free(editor->reader->memory, apply.mentioned.entries);
    return status;
}
