#include "world/scene/renaming.h"

#include "behavior/activities/queue.h"
#include "behavior/population/spawner.h"
#include "behavior/squads/squad_state.h"
#include "world/readers/read_traits.h"

/* ---- Staging ---- */

void renaming_inherit(const Renaming *renaming, Thing *thing)
{
    const Rename *rename = rename_to(&renaming->renames, thing->name, thing->type);
    if (!rename) return;
    const Thing *old = thing_named(renaming->editor->things, rename->from, thing->type);
    if (old->declared_open == thing->declared_open) thing->open = old->open;
    /* The level knows an area by its name, so one that a call has changed cannot simply be kept. */
    if (thing->type != THRONG_THING_AREA || old->from_scene || !rename->unedited) return;
    region_release(thing->region);
    region_release(thing->real);
    thing->region = region_retain(old->region);
    thing->real = old->real ? region_retain(old->real) : NULL;
    thing->floor = old->floor;
    thing->effects = old->effects;
    thing->cost = old->cost;
}

static ThrongStatus rename_list(const Renaming *renaming, ThrongThing type, const NameList **list)
{
    const Reader *reader = renaming->editor->reader;
    if (!*list) return THRONG_OK;
    const char **texts = NEW(reader->memory, const char *, (*list)->count + 1);
    for (int32_t i = 0; texts && i < (*list)->count; i++)
        texts[i] = renamed(&renaming->renames, (*list)->names[i], type)->text;
    const NameList *fresh = texts ? names_add_list(reader->names, texts) : NULL;
    memory_free(reader->memory, (const void *)texts);
    if (!fresh) return FAIL_MEMORY(reader->error);
    *list = fresh;
    return THRONG_OK;
}

static ThrongStatus rename_routine(const Renaming *renaming, const Routine *routine, ThrongRoutineDef *out_def)
{
    const NameList *goals = routine->goals;
    const NameList *exits = routine->exits;
    TRY(rename_list(renaming, THRONG_THING_COUNT, &goals));
    TRY(rename_list(renaming, THRONG_THING_COUNT, &exits));
    *out_def = routine->def;
    out_def->size = sizeof *out_def;
    out_def->goals = goals->texts;
    out_def->exits = exits->texts;
    return THRONG_OK;
}

static ThrongStatus rename_behavior(const Renaming *renaming, const Behavior *behavior, ThrongBehaviorDef *def)
{
    const NameList *kinds = behavior->kinds;
    TRY(rename_list(renaming, THRONG_THING_KIND, &kinds));
    const ThrongThing type = behavior->type == THRONG_BEHAVIOR_FOLLOW_PATH ? THRONG_THING_PATH : THRONG_THING_COUNT;
    def->size = sizeof *def;
    def->kinds = kinds ? kinds->texts : NULL;
    def->target.name = name_text(renamed(&renaming->renames, behavior->target.name, type));
    def->other.name = name_text(renamed(&renaming->renames, behavior->other.name, type));
    return THRONG_OK;
}

/* The routine and the steering never change once read, so they are read again. The result needs a release. */
static ThrongStatus rename_traits(const Renaming *renaming, const Traits *old, Traits *out_traits)
{
    Traits traits = *old;
    TRY(rename_list(renaming, THRONG_THING_AREA, &traits.areas));
    TRY(rename_list(renaming, THRONG_THING_AREA, &traits.avoid_areas));
    ThrongRoutineDef routine;
    if (old->routine) TRY(rename_routine(renaming, old->routine, &routine));
    ThrongBehaviorDef behaviors[THRONG_BEHAVIOR_COUNT];
    ThrongSteeringDef steering = {sizeof steering, .behaviors = behaviors};
    if (old->steering)
        steering.behavior_count = old->steering->def.behavior_count, steering.mixer = old->steering->mixer;
    for (int32_t i = 0; old->steering && i < steering.behavior_count; i++) {
        behaviors[i] = old->steering->def.behaviors[i];
        TRY(rename_behavior(renaming, old->steering->by_type[behaviors[i].behavior], &behaviors[i]));
    }

    Reader reader = *renaming->editor->reader;
    reader.restoring = true; /* they may name what has gone since they were given */
    const ThrongTraitsDef def = {sizeof def, .routine = old->routine ? &routine : NULL,
                                 .steering = old->steering ? &steering : NULL};
    Traits parts;
    TRY(read_traits(&reader, &def, &parts));
    traits.routine = parts.routine;
    traits.steering = parts.steering;
    *out_traits = traits;
    return THRONG_OK;
}

static ThrongStatus stage_profile(Renaming *renaming, Profile *profile)
{
    const Reader *reader = renaming->editor->reader;
    Kind *kind = profiles_kind(reader->profiles, renamed(&renaming->renames, profile->kind->name, THRONG_THING_KIND));
    Traits own;
    TRY(rename_traits(renaming, &profile->own, &own));
    const bool changes = kind != profile->kind || traits_hash(&own) != traits_hash(&profile->own);
    if (changes) profile->successor = profiles_acquire(reader->profiles, kind, &own);
    traits_release(&own, reader->memory);
    if (!changes) return THRONG_OK;
    if (!profile->successor) return FAIL_MEMORY(reader->error);
    profile->users++;
    profile->next_changing = renaming->changing;
    renaming->changing = profile;
    return THRONG_OK;
}

static ThrongStatus stage_kind(Renaming *renaming, Thing *thing)
{
    const Reader *reader = renaming->editor->reader;
    if (!ARRAY_RESERVE(reader->memory, renaming->kinds, renaming->kinds.count + 1)) return FAIL_MEMORY(reader->error);
    RewrittenKind *kind = &renaming->kinds.items[renaming->kinds.count];
    kind->thing = thing;
    TRY(rename_traits(renaming, thing->traits, &kind->traits));
    renaming->kinds.count++;
    return THRONG_OK;
}

static ThrongStatus stage_target(Renaming *renaming, Target *target)
{
    const Reader *reader = renaming->editor->reader;
    MovedTarget moved = {target, renamed_place(&renaming->renames, target->place)};
    TRY(rename_list(renaming, THRONG_THING_COUNT, &moved.place.exits));
    if (place_hash(&moved.place) == target->hash) return THRONG_OK;
    return ARRAY_PUSH(reader->memory, renaming->targets, moved) ? THRONG_OK : FAIL_MEMORY(reader->error);
}

/* NULL if it has not been staged. */
static const NameList *renamed_exits(const Renaming *renaming, const NameList *exits)
{
    for (int32_t i = 0; exits && i < renaming->exits.count; i++)
        if (renaming->exits.items[i].from == exits) return renaming->exits.items[i].to;
    return NULL;
}

static ThrongStatus stage_exits(Renaming *renaming, const NameList *exits)
{
    const Reader *reader = renaming->editor->reader;
    if (!exits || renamed_exits(renaming, exits)) return THRONG_OK;
    RewrittenList list = {exits, exits};
    TRY(rename_list(renaming, THRONG_THING_COUNT, &list.to));
    return ARRAY_PUSH(reader->memory, renaming->exits, list) ? THRONG_OK : FAIL_MEMORY(reader->error);
}

static ThrongStatus stage_scares(Renaming *renaming)
{
    const Activities *activities = renaming->editor->activities;
    for (int32_t i = 0; i < activities->incidents.count; i++)
        TRY(stage_exits(renaming, activities->incidents.items[i].exits));
    for (int32_t i = 1; i < activities->records.count; i++)
        TRY(stage_exits(renaming, activities->records.items[i].reaction.exits));
    return THRONG_OK;
}

static bool reserve_tables(SceneEditor *editor, const Rename *rename)
{
    Memory *memory = editor->reader->memory;
    return (!rename->of_place || BY_NAME_RESERVE(memory, editor->activities->queues, rename->to)) &&
           (rename->type != THRONG_THING_SPAWNER || BY_NAME_RESERVE(memory, editor->population->spawned, rename->to));
}

ThrongStatus renaming_stage(Renaming *renaming)
{
    SceneEditor *editor = renaming->editor;
    if (!ARRAY_RESERVE(editor->reader->memory, editor->renames, renaming->renames.list.count))
        return FAIL_MEMORY(editor->reader->error);
    if (renaming->renames.index.count == 0) return THRONG_OK;
    for (int32_t i = 0; i < renaming->renames.list.count; i++) {
        const Rename *rename = &renaming->renames.list.items[i];
        if (rename->to && !reserve_tables(editor, rename)) return FAIL_MEMORY(editor->reader->error);
    }
    Targets *targets = &editor->activities->orders->targets;
    targets_prune(targets);
    for (uint32_t i = 0; i < targets->by_hash.capacity; i++)
        if (targets->by_hash.entries[i].item) TRY(stage_target(renaming, targets->by_hash.entries[i].item));
    for (int32_t i = 0; i < editor->things->lists[THRONG_THING_KIND].count; i++) {
        Thing *kind = editor->things->lists[THRONG_THING_KIND].items[i];
        if (!kind->from_scene) TRY(stage_kind(renaming, kind));
    }
    const Profiles *profiles = &editor->crowd->profiles;
    for (int32_t id = 0; id < profiles->by_id.count; id++)
        if (profiles->by_id.items[id]->kind) TRY(stage_profile(renaming, profiles->by_id.items[id]));
    return stage_scares(renaming);
}

/* ---- Committing ---- */

static void rename_thing(SceneEditor *editor, const Rename *rename)
{
    NamedThings *by_name = editor->things->by_name.items;
    Thing *thing = by_name[rename->to->id].by_type[rename->type] = by_name[rename->from->id].by_type[rename->type];
    by_name[rename->from->id].by_type[rename->type] = NULL;
    thing->name = rename->to;
    editor->level_version += thing->region != NULL;

    GoalQueue *queue = rename->of_place ? BY_NAME(editor->activities->queues, rename->from) : NULL;
    if (queue) {
        const GoalQueue none = *queue_of(editor->activities, rename->to);
        *queue_of(editor->activities, rename->to) = *queue;
        *queue = none;
    }
    int32_t *spawned = thing->spawner ? BY_NAME(editor->population->spawned, rename->from) : NULL;
    if (spawned) {
        editor->population->spawned.items[rename->to->id] += *spawned;
        *spawned = 0;
    }
}

static void rename_in_spawner(const Renames *renames, Spawner *spawner)
{
    spawner->name = renamed(renames, spawner->name, THRONG_THING_SPAWNER);
    spawner->kind = renamed(renames, spawner->kind, THRONG_THING_KIND);
    spawner->district = renamed(renames, spawner->district, THRONG_THING_DISTRICT);
    spawner->at = renamed_place(renames, spawner->at);
    spawner->enter = renamed_place(renames, spawner->enter);
    spawner->goal = renamed_place(renames, spawner->goal);
}

static void rename_in_agent(const Renames *renames, Profiles *profiles, Agent *agent)
{
    agent->spawner = renamed(renames, agent->spawner, THRONG_THING_SPAWNER);
    Profile *old = agent->profile;
    if (!old->successor) return;
    agent->profile = old->successor;
    agent->profile->users++;
    profiles_mark_redefined(profiles, agent->profile);
    old->users--;
}

static void move_target(SceneEditor *editor, const MovedTarget *moved)
{
    const uint64_t old_hash = moved->target->hash;
    if (!target_move(&editor->activities->orders->targets, moved->target, &moved->place)) return;
    uint64_t *to_deal = editor->crowd->targets_to_deal.items;
    for (int32_t i = 0; moved->target->listed && i < editor->crowd->targets_to_deal.count; i++)
        if (to_deal[i] == old_hash) to_deal[i] = moved->target->hash;
}

static void rename_in_orders(const Renaming *renaming)
{
    SceneEditor *editor = renaming->editor;
    const Renames *renames = &renaming->renames;
    for (int32_t i = 0; i < renaming->targets.count; i++) move_target(editor, &renaming->targets.items[i]);
    for (int32_t i = 1; i < editor->activities->records.count; i++) {
        Activity *activity = &editor->activities->records.items[i];
        activity->visit.goal = renamed(renames, activity->visit.goal, THRONG_THING_COUNT);
        activity->vacating.goal = renamed(renames, activity->vacating.goal, THRONG_THING_COUNT);
        activity->seat.goal = renamed(renames, activity->seat.goal, THRONG_THING_COUNT);
        activity->reaction.exits = renamed_exits(renaming, activity->reaction.exits);
    }
    for (int32_t i = 0; i < editor->activities->incidents.count; i++) {
        Incident *incident = &editor->activities->incidents.items[i];
        incident->exits = renamed_exits(renaming, incident->exits);
    }
    for (int32_t i = 0; i < editor->squads->list.count; i++) {
        SquadOrder *order = &editor->squads->list.items[i]->order;
        order->place = renamed_place(renames, order->place);
        order->facing.place = renamed_place(renames, order->facing.place);
    }
}

/* An unclear rename matters only if somebody is left behind by it. */
static bool has_agents(const SceneEditor *editor, const Rename *rename)
{
    if (rename->type == THRONG_THING_SPAWNER) return population_spawned(editor->population, rename->from) > 0;
    return profiles_kind(&editor->crowd->profiles, rename->from)->profiles > 0;
}

static uint32_t rename_all(Renaming *renaming)
{
    SceneEditor *editor = renaming->editor;
    Crowd *crowd = editor->crowd;
    const Renames *renames = &renaming->renames;
    uint32_t types = 1U << THRONG_THING_KIND;
    for (int32_t i = 0; i < renames->list.count; i++) {
        if (!renames->list.items[i].to) continue;
        rename_thing(editor, &renames->list.items[i]);
        types |= 1U << renames->list.items[i].type;
    }
    for (int32_t i = 0; i < editor->things->lists[THRONG_THING_SPAWNER].count; i++)
        rename_in_spawner(renames, editor->things->lists[THRONG_THING_SPAWNER].items[i]->spawner);
    for (int32_t i = 0; i < renaming->kinds.count; i++) {
        RewrittenKind *kind = &renaming->kinds.items[i];
        const Traits old = *kind->thing->traits;
        *kind->thing->traits = kind->traits;
        kind->traits = old;
        profiles_define_kind(&crowd->profiles, profiles_kind(&crowd->profiles, kind->thing->name), kind->thing->traits);
    }
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile) rename_in_agent(renames, &crowd->profiles, &crowd->agents[slot]);
    rosters_forget(&crowd->profiles.rosters, ROSTER_OF_KIND);
    rosters_forget(&crowd->profiles.rosters, ROSTER_OF_TAG);
    rename_in_orders(renaming);
    return types;
}

uint32_t renaming_commit(Renaming *renaming)
{
    SceneEditor *editor = renaming->editor;
    editor->renames.count = 0;
    for (int32_t i = 0; i < renaming->renames.list.count; i++) {
        const Rename *rename = &renaming->renames.list.items[i];
        if (rename->to || has_agents(editor, rename)) editor->renames.items[editor->renames.count++] = *rename;
    }
    return renaming->renames.index.count > 0 ? rename_all(renaming) : 0;
}

Thing *renaming_commit_thing(const Renaming *renaming, Thing *thing)
{
    SceneEditor *editor = renaming->editor;
    const Rename *rename = rename_to(&renaming->renames, thing->name, thing->type);
    Thing *old = rename && rename->unedited ? thing_named(editor->things, thing->name, thing->type) : NULL;
    if (old && !old->from_scene && thing->type != THRONG_THING_AREA) {
        thing_discard(editor, thing);
        return old;
    }
    if (old) thing->hash = old->hash, thing->from_scene = old->from_scene;
    thing_commit(editor, thing);
    return thing;
}

void renaming_free(Renaming *renaming)
{
    Memory *memory = renaming->editor->reader->memory;
    profiles_forget_successors(&renaming->editor->crowd->profiles, &renaming->changing);
    for (int32_t i = 0; i < renaming->kinds.count; i++) traits_release(&renaming->kinds.items[i].traits, memory);
    ARRAY_FREE(memory, renaming->kinds);
    ARRAY_FREE(memory, renaming->targets);
    ARRAY_FREE(memory, renaming->exits);
    renames_free(&renaming->renames, memory);
}
