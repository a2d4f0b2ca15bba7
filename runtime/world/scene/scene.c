/* Applying a scene. A thing whose def is the same as in the last scene is left alone, whatever the game has done to it
 * since; that is what keeps an unchanged scene from changing anything. */
#include "behavior/population/displacement.h"
#include "level/walls/index_cost.h"
#include "world/api/tiers.h"
#include "world/scene/defs.h"
#include "world/scene/formations.h"
#include "world/scene/read.h"
#include "world/scene/thing_edits.h"
#include "world/step/world.h"

typedef struct Apply {
    ThrongWorld *world;
    ThrongSceneDef scene;
    Box bounds;
    IndexCost burdens[2]; /* obstacles are filed within the old bounds, and then within the new if those differ */
    int32_t index_cost_count;
    TierRules tiers;
    const void *defs[THRONG_THING_COUNT];
    int32_t counts[THRONG_THING_COUNT];
    ARRAY(Thing *) fresh; /* new or changed */
    Table unnamed;        /* the level's unnamed obstacles that the scene has yet to mention, by hash */
    Table mentioned;      /* and those that it has */
    FormationList formations;
    uint64_t hash; /* of its things */
} Apply;

static ThrongStatus read_bounds(Apply *apply)
{
    ThrongWorld *world = apply->world;
    const ThrongSceneDef *scene = &apply->scene;
    Units *units = &world->crowd.units;
    TRY(check_number(&world->error, "meter", scene->meter, 1e-6, 1e6));
    const double most = THRONG_MAX_LEVEL_METERS * scene->meter;
    TRY(check_number(&world->error, "bounds.x", scene->x, -1e6 * most, 1e6 * most));
    TRY(check_number(&world->error, "bounds.y", scene->y, -1e6 * most, 1e6 * most));
    TRY(check_number(&world->error, "size", scene->w, 0.1 * scene->meter, INFINITY));
    TRY(check_number(&world->error, "size", scene->h, 0.1 * scene->meter, INFINITY));
    if (scene->w > most || scene->h > most)
        return FAIL(&world->error, THRONG_ERROR_LIMIT, "size: must be at most %g by %g, not %g by %g", most, most,
                    scene->w, scene->h);

    if (!world->level) *units = (Units){scene->x + scene->w / 2, scene->y + scene->h / 2, scene->meter};
    if (scene->meter != units->meter)
        return FAIL(&world->error, THRONG_ERROR_STATE, "meter: cannot change from %g to %g in a running world",
                    units->meter, scene->meter);
    apply->bounds = (Box){units_point_in(units, scene->x, scene->y),
                          units_point_in(units, scene->x + scene->w, scene->y + scene->h)};
    const Box allowed = box_around(vec(0, 0), THRONG_MAX_LEVEL_METERS);
    if (box_contains(allowed, apply->bounds.low) && box_contains(allowed, apply->bounds.high)) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_LIMIT, "bounds: must stay within %g of the first scene's centre", most);
}

/* All names come first, as things refer to each other. */
static ThrongStatus stage_names(Apply *apply, ThrongThing type)
{
    ThrongWorld *world = apply->world;
    TRY(check_count(world, thing_word(type), apply->counts[type], apply->defs[type]));
    TRY(things_check_count(world, type, apply->counts[type]));
    for (int32_t i = 0; i < apply->counts[type]; i++) {
        const char *text;
        TRY(thing_read_name(world, type, apply->defs[type], i, &text));
        if (!text) continue;
        Name *name = names_add(&world->names, text);
        if (!name || !BY_NAME_RESERVE(&world->memory, world->declarations.by_name, name))
            return FAIL_MEMORY(&world->error);
        if (is_staged(&world->declarations, name, type))
            return FAIL(&world->error, THRONG_ERROR_INVALID, "%ss.%s: is given twice", thing_word(type), text);
        world->declarations.by_name.items[name->id].staged[type] = world->declarations.staging;
    }
    int64_t kept = 0; /* those that calls have made */
    for (int32_t i = 0; i < world->things.lists[type].count; i++) {
        const Thing *thing = world->things.lists[type].items[i];
        kept += !thing->from_scene && thing->name && !is_staged(&world->declarations, thing->name, type);
    }
    TRY(things_check_count(world, type, apply->counts[type] + kept));
    const int64_t most = (int64_t)world->things.lists[type].count + apply->counts[type];
    return ARRAY_RESERVE(&world->memory, world->things.lists[type], most) ? THRONG_OK : FAIL_MEMORY(&world->error);
}

static ThrongStatus index_unnamed(Apply *apply)
{
    ThrongWorld *world = apply->world;
    for (int32_t i = 0; i < world->things.lists[THRONG_THING_OBSTACLE].count; i++) {
        Thing *thing = world->things.lists[THRONG_THING_OBSTACLE].items[i];
        if (!thing->name && !table_add(&apply->unnamed, &world->memory, thing->hash, thing))
            return FAIL_MEMORY(&world->error);
    }
    return THRONG_OK;
}

static bool same_box(Box a, Box b)
{
    return a.low.x == b.low.x && a.low.y == b.low.y && a.high.x == b.high.x && a.high.y == b.high.y;
}

static ThrongStatus weigh_level(Apply *apply)
{
    const Level *level = apply->world->level;
    apply->burdens[apply->index_cost_count++] = index_cost_of_level(level);
    if (same_box(level_bounds(level), apply->bounds)) return THRONG_OK;
    apply->burdens[apply->index_cost_count++] = index_cost_within(level, apply->bounds);
    TRY_UNDER(apply->world, index_cost_check(&apply->burdens[1], &apply->world->error), "size: ");
    return THRONG_OK;
}

static ThrongStatus read_thing(Apply *apply, ThrongThing type, int32_t index)
{
    ThrongWorld *world = apply->world;
    if (!ARRAY_RESERVE(&world->memory, apply->fresh, apply->fresh.count + 1)) return FAIL_MEMORY(&world->error);
    Thing *thing;
    TRY(thing_read(world, type, apply->defs[type], index, &thing));
    thing->from_scene = true;
    apply->hash += hash_mix(hash_mix(thing->hash, type), thing->name ? thing->name->hash : 0);
    bool known = thing->name ? declared_hash(&world->declarations, thing->name, type) == thing->hash
                             : table_find(&apply->mentioned, thing->hash) != NULL;
    bool listed = true;
    if (!thing->name && !known) {
        listed = table_add(&apply->mentioned, &world->memory, thing->hash, apply);
        known = table_find(&apply->unnamed, thing->hash) != NULL;
    }
    if (known) thing_free(world, thing);
    else apply->fresh.items[apply->fresh.count++] = thing;
    for (int32_t i = 0; !known && i < apply->index_cost_count; i++)
        TRY(thing_weigh(world, thing, index, &apply->burdens[i]));
    return listed ? THRONG_OK : FAIL_MEMORY(&world->error);
}

static bool stage_bounds(ThrongWorld *world, Box bounds)
{
    Crowd *crowd = &world->crowd;
    const Box old = level_bounds(crowd->level);
    if (same_box(old, bounds)) return true;
    if (!crowd_cover(crowd, bounds)) return false;
    if (level_set_bounds(world->level, bounds)) return true;
    crowd_cover(crowd, old); /* needs no more than it has */
    return false;
}

static ThrongStatus stage(Apply *apply)
{
    ThrongWorld *world = apply->world;
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++) TRY(stage_names(apply, type));
    TRY_UNDER(world, tier_rules_read(world, apply->scene.tiers, &apply->tiers), "tiers.");
    TRY(formations_stage(world, &apply->scene, &apply->formations));
    TRY(index_unnamed(apply));
    TRY(weigh_level(apply));
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = 0; i < apply->counts[type]; i++) TRY(read_thing(apply, type, i));
    if (!index_cost_reserve(world->level, &apply->burdens[0])) return FAIL_MEMORY(&world->error);
    for (int32_t i = 0; i < apply->fresh.count; i++) TRY(thing_stage(world, apply->fresh.items[i]));
    return stage_bounds(world, apply->bounds) ? THRONG_OK : FAIL_MEMORY(&world->error);
}

/* Returns the types that have changed, a bit to each. */
static uint32_t remove_unmentioned(const Apply *apply)
{
    ThrongWorld *world = apply->world;
    uint32_t changed = 0;
    Declarations *declarations = &world->declarations;
    for (int32_t id = 0; id < declarations->by_name.capacity; id++)
        for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
            if (declarations->by_name.items[id].staged[type] != declarations->staging)
                declarations->by_name.items[id].hashes[type] = 0;
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = world->things.lists[type].count - 1; i >= 0; i--) {
            Thing *thing = world->things.lists[type].items[i];
            if (thing->name ? will_have_thing(declarations, &world->things, thing->name, type)
                            : table_find(&apply->mentioned, thing->hash) != NULL)
                continue;
            thing_remove(world, thing);
            changed |= 1U << type;
        }
    return changed;
}

static uint64_t scene_hash(const Apply *apply)
{
    const ThrongSceneDef *scene = &apply->scene;
    const TierRules *tiers = &apply->tiers;
    const double figures[] = {scene->x,        scene->y,          scene->w,         scene->h,
                              scene->meter,    tiers->promote,    tiers->demote,    tiers->max_hero,
                              tiers->max_mid,  tiers->hero_ticks, tiers->mid_ticks, tiers->segment_ticks,
                              tiers->budget_ms};
    uint64_t hash = apply->hash;
    for (int32_t i = 0; i < COUNT_OF(figures); i++) hash = hash_double(hash, figures[i]);
    for (int32_t i = 0; i < apply->formations.count; i++) hash = hash_mix(hash, apply->formations.items[i]->hash);
    return hash;
}

static void commit(Apply *apply, Box old_bounds)
{
    ThrongWorld *world = apply->world;
    world->scene_hash = scene_hash(apply);
    tier_rules_apply(world, &apply->tiers);
    uint32_t changed = remove_unmentioned(apply);
    for (int32_t i = 0; i < apply->fresh.count; i++) {
        Thing *thing = apply->fresh.items[i];
        if (thing->name) world->declarations.by_name.items[thing->name->id].hashes[thing->type] = thing->hash;
        changed |= 1U << thing->type;
        thing_commit(world, thing);
    }
    if (!same_box(old_bounds, apply->bounds)) {
        world->level_version++;
        agents_clear_walls(&world->crowd, old_bounds);
    }
    for (int32_t i = 0; i < apply->fresh.count; i++) {
        const Thing *thing = apply->fresh.items[i];
        if (thing->type == THRONG_THING_OBSTACLE && !thing->open)
            agents_clear_walls(&world->crowd, region_bounds(thing->region));
    }
    apply->fresh.count = 0;
    things_settle(world, changed);
    formations_commit(world, &apply->formations);
}

static ThrongStatus apply_scene(Apply *apply)
{
    ThrongWorld *world = apply->world;
    TRY(read_bounds(apply));
    if (!world->level && !world_open_level(world, apply->bounds)) return FAIL_MEMORY(&world->error);
    const Box old_bounds = level_bounds(world->level);
    TRY(stage(apply));
    commit(apply, old_bounds);
    return THRONG_OK;
}

ThrongStatus throng_world_apply(ThrongWorld *world, const ThrongSceneDef *scene)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return THRONG_ERROR_INVALID;
    tick_finish(world);
    READ_DEF(ThrongSceneDef, def, throng_scene_def_init, scene, 0, &world->error);
    Apply apply = {
        .world = world,
        .scene = def,
        .defs = {def.obstacles, def.areas, def.goals, def.kinds, def.spawners, def.paths, def.districts},
        .counts = {def.obstacle_count, def.area_count, def.goal_count, def.kind_count, def.spawner_count,
                   def.path_count, def.district_count},
    };
    const bool first = !world->level;
    world->declarations.staging = ++world->applies;
    const ThrongStatus status = apply_scene(&apply);
    world->declarations.staging = 0;

    while (apply.fresh.count > 0) thing_free(world, apply.fresh.items[--apply.fresh.count]);
    ARRAY_FREE(&world->memory, apply.fresh);
    formations_free(&apply.formations, &world->memory);
    memory_free(&world->memory, apply.unnamed.entries);
    memory_free(&world->memory, apply.mentioned.entries);
    if (first && status != THRONG_OK) world_close_level(world);
    return status;
}
