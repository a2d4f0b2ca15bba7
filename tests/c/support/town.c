#include "support/town.h"

static const double NORTH_WALL[] = {20, 0, 20, 9};
static const double SOUTH_WALL[] = {20, 11, 20, 20};
static const double ROCK[] = {34, 15, 36, 18, 32, 18};

static const ThrongShape GATE = {THRONG_SHAPE_RECT, .x = 19.9, .y = 9, .w = 0.2, .h = 2};
static const ThrongShape WALL[] = {{THRONG_SHAPE_LINE, 2, NORTH_WALL, .width = 0.2},
                                   {THRONG_SHAPE_LINE, 2, SOUTH_WALL, .width = 0.2}};
static const ThrongShape CRATE = {THRONG_SHAPE_RECT, .x = 5, .y = 14, .w = 2, .h = 2};
static const ThrongShape FOUNTAIN = {THRONG_SHAPE_CIRCLE, .x = 27, .y = 16, .radius = 1};
static const ThrongShape ROCK_SHAPE = {THRONG_SHAPE_POLYGON, .point_count = 3, .points = ROCK};

static void init_level(Town *town)
{
    const ThrongShape *const solid[TOWN_OBSTACLES] = {&GATE, WALL, &CRATE, &FOUNTAIN, &ROCK_SHAPE};
    for (int32_t i = 0; i < TOWN_OBSTACLES; i++) {
        throng_obstacle_def_init(&town->obstacles[i], sizeof town->obstacles[i]);
        town->obstacles[i].shapes = solid[i];
        town->obstacles[i].shape_count = i == TOWN_WALL ? LENGTH(WALL) : 1;
    }
    town->obstacles[TOWN_GATE].name = "gate";
    town->obstacles[TOWN_GATE].open = true;

    static const ThrongShape areas[TOWN_AREAS] = {{.x = 10, .y = 0, .w = 6, .h = 6},
                                                  {.x = 21, .y = 0, .w = 18, .h = 2}};
    for (int32_t i = 0; i < TOWN_AREAS; i++) {
        throng_area_def_init(&town->areas[i], sizeof town->areas[i]);
        town->areas[i].name = NAMES("lawn", "road")[i];
        town->areas[i].shapes = &areas[i];
        town->areas[i].shape_count = 1;
    }

    static const ThrongShape goals[TOWN_GOALS] = {{.x = 10, .y = 9, .w = 2, .h = 2},
                                                  {.x = 30, .y = 3, .w = 2, .h = 2},
                                                  {.x = 0, .y = 0, .w = 1, .h = 20},
                                                  {.x = 39, .y = 0, .w = 1, .h = 20}};
    for (int32_t i = 0; i < TOWN_GOALS; i++) {
        throng_goal_def_init(&town->goals[i], sizeof town->goals[i]);
        town->goals[i].name = NAMES("well", "stall", "west", "east")[i];
        town->goals[i].shapes = &goals[i];
        town->goals[i].shape_count = 1;
    }
}

static void init_shoppers(Town *town)
{
    static const char *const stops[] = {"well", "stall", NULL};
    static const char *const exits[] = {"west", "east", NULL};
    throng_routine_def_init(&town->shopping, sizeof town->shopping);
    town->shopping.goals = stops;
    town->shopping.exits = exits;
    town->shopping.linger = (ThrongRange){1, 2};

    for (int32_t i = 0; i < LENGTH(town->behaviors); i++) {
        throng_behavior_def_init(&town->behaviors[i], sizeof town->behaviors[i]);
        town->behaviors[i].behavior = (ThrongBehavior)i;
    }
    town->behaviors[THRONG_BEHAVIOR_COHESION].weight = 0.3;
    throng_steering_def_init(&town->flocking, sizeof town->flocking);
    town->flocking.behaviors = town->behaviors;
    town->flocking.behavior_count = LENGTH(town->behaviors);

    static const ThrongTrait speed = {THRONG_TRAIT_SPEED, {1.1, 1.5}};
    static const char *const tags[] = {"civilian", NULL};
    ThrongTraitsDef *traits = &town->traits[TOWN_SHOPPER];
    traits->numbers = &speed;
    traits->number_count = 1;
    traits->tags = tags;
    traits->routine = &town->shopping;
    traits->steering = &town->flocking;

    static const ThrongShape square = {THRONG_SHAPE_RECT, .x = 2, .y = 1, .w = 16, .h = 18};
    throng_spawner_def_init(&town->spawner, sizeof town->spawner);
    town->spawner.name = "square";
    town->spawner.kind = "shopper";
    town->spawner.at = AT_SHAPE(&square);
    town->spawner.count = 40;
}

static void init_kinds(Town *town)
{
    for (int32_t i = 0; i < TOWN_KINDS; i++) {
        throng_traits_def_init(&town->traits[i], sizeof town->traits[i]);
        throng_kind_def_init(&town->kinds[i], sizeof town->kinds[i]);
        town->kinds[i].name = NAMES("shopper", "guard", "gardener")[i];
        town->kinds[i].traits = &town->traits[i];
    }
    static const ThrongTrait broad = {THRONG_TRAIT_RADIUS, {0.3, 0.3}};
    static const char *const watch[] = {"watch", "armed", NULL};
    static const char *const lawn[] = {"lawn", NULL};
    town->traits[TOWN_GUARD].numbers = &broad;
    town->traits[TOWN_GUARD].number_count = 1;
    town->traits[TOWN_GUARD].tags = watch;
    town->traits[TOWN_GUARD].role = "tank";
    town->traits[TOWN_GARDENER].areas = lawn;
    init_shoppers(town);
}

void town_init(Town *town)
{
    init_level(town);
    init_kinds(town);
    ThrongSceneDef *scene = &town->scene;
    throng_scene_def_init(scene, sizeof *scene);
    scene->w = 40;
    scene->h = 20;
    scene->obstacles = town->obstacles;
    scene->obstacle_count = TOWN_OBSTACLES;
    scene->areas = town->areas;
    scene->area_count = TOWN_AREAS;
    scene->goals = town->goals;
    scene->goal_count = TOWN_GOALS;
    scene->kinds = town->kinds;
    scene->kind_count = TOWN_KINDS;
    scene->spawners = &town->spawner;
}

ThrongWorld *world_of(const ThrongSceneDef *scene, const ThrongWorldDef *def)
{
    DEF(World, world, single);
    single.threads = 1;
    ThrongWorldDef varied = def ? *def : single;
    varied.seed = vary_seed(varied.seed);
    ThrongWorld *world = NULL;
    ck_assert_int_eq(throng_world_create(&varied, &world), THRONG_OK);
    OK(throng_world_apply(world, scene));
    return world;
}

ThrongWorld *town_world(void)
{
    Town town;
    town_init(&town);
    return world_of(&town.scene, NULL);
}

void expect_success(const ThrongWorld *world, ThrongStatus status, const char *file, int line)
{
    if (status == THRONG_OK) return;
    ck_abort_msg("%s:%d: %s (%s)", file, line, throng_status_text(status), throng_world_error(world));
}

void expect_refusal(ThrongWorld *world, ThrongStatus status, const Refusal *refusal)
{
    const char *message = throng_world_error(world);
    ck_assert_msg(status == refusal->status && strstr(message, refusal->mention),
                  "%s:%d: expected %s about '%s', got %s (%s)", refusal->file, refusal->line,
                  throng_status_text(refusal->status), refusal->mention, throng_status_text(status), message);
    ck_assert_msg(throng_world_hash(world) == refusal->hash, "%s:%d: a refused call changed the world", refusal->file,
                  refusal->line);
}

void run_seconds(ThrongWorld *world, double seconds)
{
    OK(throng_world_step(world, (int32_t)lround(seconds * THRONG_TICKS_PER_SECOND)));
}

bool run_after_shortage(ThrongWorld *world, double seconds)
{
    const Refusal refusal = {THRONG_ERROR_MEMORY, "memory ran out", throng_world_hash(world), __FILE__, __LINE__};
    const ThrongStatus status = throng_world_step(world, (int32_t)lround(seconds * THRONG_TICKS_PER_SECOND));
    if (status == THRONG_OK) return false;
    expect_refusal(world, status, &refusal);
    run_seconds(world, seconds);
    return true;
}

bool run_until(ThrongWorld *world, ThrongAgentId id, ThrongAgentStatus status, double seconds)
{
    for (int32_t tick = 0; tick < seconds * THRONG_TICKS_PER_SECOND; tick++) {
        OK(throng_world_step(world, 1));
        if (info_of(world, id).status == status) return true;
    }
    return false;
}

ThrongAgentId spawn_at(ThrongWorld *world, const char *kind, double x, double y)
{
    DEF(Spawn, spawn, def);
    def.kind = kind;
    def.at = AT_POINT(x, y);
    ThrongAgentId id = 0;
    OK(throng_agent_spawn(world, &def, &id));
    return id;
}

ThrongAgentInfo info_of(ThrongWorld *world, ThrongAgentId id)
{
    ThrongAgentInfo info = {.size = sizeof info};
    OK(throng_agent_info(world, id, &info));
    return info;
}

double trait_of(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key)
{
    double value = NAN;
    OK(throng_agent_trait(world, id, key, &value));
    return value;
}

double distance_from(ThrongWorld *world, ThrongAgentId id, double x, double y)
{
    double xy[2];
    OK(throng_agent_position(world, id, xy));
    return hypot(xy[0] - x, xy[1] - y);
}

void set_traits(ThrongWorld *world, ThrongAgentId id, const ThrongTraitsDef *traits)
{
    DEF(Change, change, change);
    change.traits = traits;
    OK(throng_agent_set(world, id, &change));
}

void set_trait(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key, double value)
{
    DEF(Traits, traits, traits);
    traits.numbers = &(ThrongTrait){key, {value, value}};
    traits.number_count = 1;
    set_traits(world, id, &traits);
}

int32_t count_of(ThrongWorld *world, const ThrongFilterDef *filter)
{
    int32_t count = -1;
    OK(throng_world_count(world, filter, &count));
    return count;
}

int32_t count_within(ThrongWorld *world, ThrongPlace place)
{
    DEF(Filter, filter, filter);
    filter.within = place;
    return count_of(world, &filter);
}

bool walkable_at(ThrongWorld *world, double x, double y)
{
    bool walkable = false;
    OK(throng_world_walkable(world, x, y, NULL, &walkable));
    return walkable;
}

ThrongStats stats_of(const ThrongWorld *world)
{
    ThrongStats stats = {.size = sizeof stats};
    OK(throng_world_stats(world, &stats));
    return stats;
}

double narrowest_gap(ThrongWorld *world)
{
    DEF(View, view, view);
    view.alpha = 1;
    const ThrongInstance *all = NULL;
    int32_t count = 0;
    OK(throng_world_instances(world, &view, &all, &count));
    float narrowest = INFINITY;
    for (const ThrongInstance *a = all; a < all + count; a++)
        for (const ThrongInstance *b = all; b < a; b++)
            narrowest = fminf(narrowest, hypotf(a->x - b->x, a->y - b->y) - a->radius - b->radius);
    return narrowest;
}
