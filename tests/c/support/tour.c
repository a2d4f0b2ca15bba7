#include "support/tour.h"

#include "support/late_tasks.h"

typedef struct Visit {
    Tour *tour;
    ThrongWorld *world;
    Town town;
    ThrongAgentId people[13], body;
    ThrongSquadId squad;
} Visit;

static void fold(Visit *visit, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) visit->tour->digest = visit->tour->digest * 31 + ((const uint8_t *)bytes)[i];
}

#define FOLD(value) fold(visit, &(value), sizeof(value))

static void relent(Tour *tour)
{
    tour->complaints++;
    tour->ledger->fail_to = 0;
}

/* The call succeeds, or else runs out of memory, changes nothing, and succeeds when there is memory again. */
#define STUBBORNLY(call)                                                                                               \
    do {                                                                                                               \
        ThrongWorld *const world = visit->world; /* NOLINT */                                                          \
        const Refusal refusal = {THRONG_ERROR_MEMORY, "memory", throng_world_hash(world), __FILE__, __LINE__};         \
        const ThrongStatus status = (call);                                                                            \
        if (status == THRONG_OK) break;                                                                                \
        expect_refusal(world, status, &refusal);                                                                       \
        relent(visit->tour);                                                                                           \
        OK(call);                                                                                                      \
    } while (0)

static void run(Visit *visit, int32_t ticks)
{
    ThrongWorld *world = visit->world;
    Tour *tour = visit->tour;
    for (int32_t tick = 0; tick < ticks; tick++) {
        if (throng_world_step(world, 0) == THRONG_ERROR_MEMORY) {
            ck_assert_ptr_nonnull(strstr(throng_world_error(world), "memory ran out"));
            tour->went_short = true;
            for (int32_t i = 0; i < tour->hungry_ticks; i++) {
                OK(throng_world_step(world, 1));
                (void)throng_world_step(world, 0);
            }
            relent(tour);
        }
        OK(tick % 2 ? throng_world_begin_tick(world) : throng_world_step(world, 1));
    }
}

static void open_the_town(Visit *visit)
{
    Tour *tour = visit->tour;
    ThrongWorldDef def = ledger_world_def(tour->ledger, tour->threads);
    def.seed = vary_seed(def.seed);
    if (tour->leg == LEG_FLOORS) {
        def.threads++;
        use_late_tasks(&def);
    }
    const ThrongStatus created = throng_world_create(&def, &visit->world);
    if (created != THRONG_OK) {
        ck_assert_int_eq(created, THRONG_ERROR_MEMORY);
        relent(tour);
        ck_assert_int_eq(throng_world_create(&def, &visit->world), THRONG_OK);
    }
    Town *town = &visit->town;
    town_init(town);
    town->scene.spawner_count = 1;
    town->spawner.count = 12;
    STUBBORNLY(throng_world_watch_behaviors(world));
    STUBBORNLY(throng_world_apply(world, &town->scene));
    for (ThrongEventType type = 0; type < THRONG_EVENT_TYPE_COUNT; type++)
        STUBBORNLY(throng_world_listen(world, type, true));
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(8, 6, 6, 3));
    STUBBORNLY(throng_agent_spawn_many(world, &spawn, LENGTH(visit->people), visit->people));
    STUBBORNLY(throng_body_create(world, 3.1, 3.1, 0, &visit->body));
}

static void rename_things(Visit *visit)
{
    Town *town = &visit->town;
    ThrongSpawnerDef spawner = town->spawner;
    spawner.name = "arrivals";
    ThrongSceneDef scene = town->scene;
    scene.spawners = &spawner;
    scene.spawner_count = 1;
    STUBBORNLY(throng_world_apply(world, &scene));
    STUBBORNLY(throng_agent_leave(world, visit->people[7], NAMES("road")));
    town->areas[TOWN_ROAD].name = "street";
    town->kinds[TOWN_SHOPPER].name = spawner.kind = "customer";
    spawner.name = "customers";
    STUBBORNLY(throng_world_apply(world, &scene));
    ck_assert_int_eq(throng_world_rename_count(visit->world), 3);
}

static void change_the_level(Visit *visit)
{
    Town *town = &visit->town;
    run(visit, 4);
    town->obstacles[TOWN_CRATE].name = "cart";
    town->areas[TOWN_ROAD].cost = 3;
    town->goals[TOWN_WELL].name = "pump";
    town->kinds[TOWN_SHOPPER].name = "browser";
    town->spawner.name = "ferry";
    STUBBORNLY(throng_world_set_door(world, "gate", false));
    STUBBORNLY(throng_world_set_obstacle(world, &town->obstacles[TOWN_CRATE]));
    STUBBORNLY(throng_world_set_area(world, &town->areas[TOWN_ROAD]));
    STUBBORNLY(throng_world_set_goal(world, &town->goals[TOWN_WELL]));
    STUBBORNLY(throng_world_set_kind(world, &town->kinds[TOWN_SHOPPER]));
    STUBBORNLY(throng_world_set_spawner(world, &town->spawner));
    STUBBORNLY(throng_world_remove_thing(world, THRONG_THING_OBSTACLE, "cart"));
    run(visit, 4);
    town_init(town);
    town->scene.obstacle_count--;
    town->scene.w = 47.3;
    STUBBORNLY(throng_world_apply(world, &town->scene));
    rename_things(visit);
}

static void give_orders(Visit *visit)
{
    const ThrongAgentId *people = visit->people;
    DEF(Path, path, path);
    path.name = "parade";
    path.points = (const double[]){3, 3, 15, 3.3, 15, 12};
    path.point_count = 3;
    STUBBORNLY(throng_world_set_path(world, &path));
    STUBBORNLY(throng_agent_watch(world, people[0], true));
    STUBBORNLY(throng_agent_go(world, people[0], &AT_SHAPE(RECT(2, 17, 2, 2)), 0.3));
    STUBBORNLY(throng_agent_go(world, people[1], &AT_POINT(35, 5), 0));
    STUBBORNLY(throng_agent_go(world, people[2], &(ThrongPlace){.type = THRONG_PLACE_PATH, .name = "parade"}, 0));
    STUBBORNLY(throng_agent_face(world, people[3], &AT_AGENT(visit->body)));
    STUBBORNLY(throng_agent_leave(world, people[4], NAMES("east", "road")));
    STUBBORNLY(throng_agent_push(world, people[5], 0.1, 1e-40));
    STUBBORNLY(throng_world_push(world, people + 6, (const double[]){0.3, 0.7}, 1));
    STUBBORNLY(throng_agent_teleport(world, people[6], 5.1, 14.1));
    STUBBORNLY(throng_body_move(world, visit->body, 3.3, 3.7));
    STUBBORNLY(throng_body_slide(world, visit->body, 0.1, 0.3));
}

static void give_traits(Visit *visit)
{
    DEF(Flight, flight, flight);
    flight.low = 1;
    flight.high = 4.1;
    DEF(Traits, traits, traits);
    traits.flying = &flight;
    traits.behavior = "soar";
    traits.tags = NAMES("bird");
    DEF(Change, change, change);
    change.traits = &traits;
    STUBBORNLY(throng_agent_set(world, visit->people[12], &change));
    change.traits = &visit->town.traits[TOWN_SHOPPER];
    DEF(Filter, filter, filter);
    filter.within = AT_SHAPE(RECT(10, 0, 3, 6));
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_NAME("lawn");
    spawn.goal = AT_POINT(35, 5);
    STUBBORNLY(throng_agent_spawn_many(world, &spawn, 10, NULL));
    spawn.traits = &visit->town.traits[TOWN_GUARD];
    STUBBORNLY(throng_agent_spawn(world, &spawn, &(ThrongAgentId){0}));
    STUBBORNLY(throng_world_set(world, &filter, &change, NULL));
}

static void ask_questions(Visit *visit)
{
    const ThrongAgentId id = visit->people[0];
    const ThrongAgentId *ids = NULL;
    double read[10] = {0};
    int32_t count = 0;
    ThrongAgentInfo info = {.size = sizeof info};
    ThrongForce forces[THRONG_BEHAVIOR_COUNT];
    ThrongReading reading;
    ThrongRayHit hit = {.size = sizeof hit};
    ThrongWay way = {.size = sizeof way};
    const ThrongPathQueryDef query = {sizeof query, .from_x = 3.1, .from_y = 3, .to_x = 35, .to_y = 18.7};
    STUBBORNLY(throng_world_find(world, NULL, &ids, &count));
    STUBBORNLY(throng_world_nearest(world, 3.3, 3, NULL, &(ThrongAgentId){0}, &read[0]));
    STUBBORNLY(throng_world_density(world, 9.1, 7, &read[1]));
    STUBBORNLY(throng_world_walkable(world, 9.1, 7, "gardener", &(bool){false}));
    STUBBORNLY(throng_world_raycast(world, 3.1, 3, 30, 4.7, &hit));
    STUBBORNLY(throng_world_path(world, &query, &way));
    STUBBORNLY(throng_world_survey(world, &id, 1, &reading));
    STUBBORNLY(throng_agent_position(world, id, &read[2]));
    STUBBORNLY(throng_agent_drawn(world, id, &read[4]));
    STUBBORNLY(throng_agent_trait(world, id, THRONG_TRAIT_PRIORITY, &read[7]));
    STUBBORNLY(throng_agent_mass(world, id, &read[8], &read[9]));
    STUBBORNLY(throng_agent_info(world, id, &info));
    STUBBORNLY(throng_agent_order_info(world, id, &(ThrongOrderInfo){.size = sizeof(ThrongOrderInfo)}));
    STUBBORNLY(throng_agent_forces(world, id, forces, LENGTH(forces), &count, NULL));
    STUBBORNLY(throng_agent_blending(world, id, &(bool){false}, NULL));
    STUBBORNLY(throng_world_stats(world, &(ThrongStats){.size = sizeof(ThrongStats)}));
    FOLD(read);
    FOLD(info.vx);
    FOLD(hit.y);
    FOLD(way.length);
}

static void start_a_fight(Visit *visit)
{
    Town *town = &visit->town;
    const ThrongColumn columns[] = {{"health", {90.1, 100}}, {"coins", {0, 0}}};
    town->scene.columns = town->traits[TOWN_GARDENER].columns = columns;
    town->scene.column_count = LENGTH(columns);
    town->traits[TOWN_GARDENER].column_count = 1;
    STUBBORNLY(throng_world_apply(world, &town->scene));
    town->scene.column_count = town->traits[TOWN_GARDENER].column_count = 0;
    const ThrongAgentId id = visit->people[7];
    const ThrongColumnAmount wound = {"health", -10.3};
    DEF(Filter, filter, filter);
    filter.sees = AT_AGENT(visit->body);
    filter.above = &wound;
    filter.above_count = 1;
    DEF(Blast, blast, blast);
    blast.at = AT_POINT(9.1, 7);
    blast.radius = blast.speed = 3.3;
    DEF(Cast, cast, cast);
    cast.from = AT_AGENT(visit->body);
    cast.to = AT_POINT(19, 11.3);
    cast.filter = blast.filter = &filter;
    ThrongCastHit hit = {.size = sizeof hit};
    double health = 0;
    STUBBORNLY(throng_agent_impulse(world, id, 4.1, 1e-40));
    STUBBORNLY(throng_world_blast(world, &blast, NULL));
    STUBBORNLY(throng_world_cast(world, &cast, &hit));
    STUBBORNLY(throng_agent_add(world, id, &wound, 1));
    STUBBORNLY(throng_world_add(world, &filter, &wound, 1, NULL));
    STUBBORNLY(throng_agent_column(world, id, "health", &health));
    STUBBORNLY(throng_agent_unset(world, visit->people[6], NAMES("health", "tags")));
    FOLD(hit.x);
    FOLD(health);
}

static void direct_the_crowd(Visit *visit)
{
    give_orders(visit);
    give_traits(visit);
    start_a_fight(visit);
    run(visit, 9);
    ask_questions(visit);
    STUBBORNLY(throng_agent_stop(world, visit->people[1]));
    STUBBORNLY(throng_agent_resume(world, visit->people[1]));
    STUBBORNLY(throng_agent_remove(world, visit->body));
}

static void raise_a_squad(Visit *visit)
{
    DEF(Squad, squad, squad);
    squad.members = visit->people;
    squad.member_count = 4;
    squad.formation = "wedge";
    STUBBORNLY(throng_squad_create(world, &squad, &visit->squad));
    STUBBORNLY(throng_squad_add(world, visit->squad, visit->people + 4, 2));
    DEF(SquadOrder, squad_order, order);
    order.place = AT_POINT(35, 5);
    order.facing = AT_NAME("stall");
    STUBBORNLY(throng_squad_go(world, visit->squad, &order));
}

static void form_groups_and_queues(Visit *visit)
{
    ThrongGoalDef well = visit->town.goals[TOWN_WELL];
    well.queue = &(ThrongShape){THRONG_SHAPE_LINE, 2, (const double[]){11, 8.5, 11, 4}, .width = 0.2};
    well.crowd_aware = 1;
    STUBBORNLY(throng_world_set_goal(world, &well));
    STUBBORNLY(throng_group_create(world, visit->people + 6, 3));
    STUBBORNLY(throng_agent_go(world, visit->people[6], &AT_NAME("stall"), 0));
    for (int32_t i = 9; i < 12; i++) STUBBORNLY(throng_agent_use(world, visit->people[i], "well"));
}

static void keep_company(Visit *visit)
{
    raise_a_squad(visit);
    form_groups_and_queues(visit);
    run(visit, 12);
    DEF(Formation, formation, pair);
    pair.slots = (const ThrongSlot[]){{0, -0.6, "tank"}, {0, 0.6, NULL}};
    pair.slot_count = 2;
    STUBBORNLY(throng_squad_set_formation(world, visit->squad, NULL, &pair));
    STUBBORNLY(throng_squad_set_leader(world, visit->squad, visit->body));
    STUBBORNLY(throng_squad_remove(world, visit->squad, visit->people[0]));
    DEF(Incident, incident, incident);
    incident.x = incident.y = 7.7;
    STUBBORNLY(throng_world_add_incident(world, &incident));
    run(visit, 12);
    const ThrongAgentId *ids = NULL;
    STUBBORNLY(throng_world_queue(world, "well", &ids, &(int32_t){0}, &(int32_t){0}));
    STUBBORNLY(throng_agent_quit_use(world, visit->people[9]));
    STUBBORNLY(throng_world_calm(world));
    STUBBORNLY(throng_squad_stop(world, visit->squad));
    STUBBORNLY(throng_squad_disband(world, visit->squad));
}

static void fill_the_background(Visit *visit)
{
    DEF(District, district, docks);
    docks.name = "docks";
    docks.shapes = RECT(21, 10, 18, 9);
    docks.shape_count = 1;
    STUBBORNLY(throng_world_set_district(world, &docks));
    STUBBORNLY(throng_world_set_focus(world, 0, 3.1, 3));
    STUBBORNLY(throng_agent_pin(world, visit->people[11], "mayor"));
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(22, 3, 16, 15));
    spawn.kind = "shopper";
    STUBBORNLY(throng_agent_spawn_many(world, &spawn, 40, NULL));
}

static void cross_the_tiers(Visit *visit)
{
    fill_the_background(visit);
    run(visit, 9);
    STUBBORNLY(throng_world_set_focus(world, 0, 35, 9));
    run(visit, 18);
    DEF(Change, change, change);
    change.set_tier = true;
    change.tier = THRONG_TIER_BACKGROUND;
    STUBBORNLY(throng_world_set(world, NULL, &change, NULL));
    STUBBORNLY(throng_world_freeze(world, THRONG_TIER_HERO, true));
    run(visit, 3);
    STUBBORNLY(throng_agent_release(world, visit->people[11]));
    STUBBORNLY(throng_world_load_district(world, "docks", false));
    STUBBORNLY(throng_world_clear_focus(world, 0));
}

static void draw(Visit *visit)
{
    const ThrongInstance *instances = NULL;
    int32_t count = 0;
    DEF(View, view, view);
    view.sort_y = true;
    view.alpha = 0.3;
    STUBBORNLY(throng_world_instances(world, &view, &instances, &count));
    ck_assert_int_gt(count, LENGTH(visit->people));
    FOLD(instances[0].x);
}

/* A recorder that runs out of memory ends there, and says so when it is asked. */
static bool film(Visit *visit, ThrongFormat format, ThrongRecorderInfo *info)
{
    DEF(Recorder, recorder, def);
    def.format = format;
    def.notes = "a tour";
    ThrongRecorderId id = 0;
    STUBBORNLY(throng_world_record(world, &def, &id));
    run(visit, 4);
    const ThrongStatus status = throng_recorder_finish(visit->world, id, info);
    if (status == THRONG_OK) return true;
    ck_assert_int_eq(status, THRONG_ERROR_MEMORY);
    relent(visit->tour);
    visit->tour->went_short = true;
    return false;
}

static void record_and_play(Visit *visit)
{
    ThrongRecorderInfo info = {.size = sizeof info};
    (void)film(visit, THRONG_FORMAT_TRAJECTORIES, &info);
    if (!film(visit, THRONG_FORMAT_RECORDING, &info)) return;
    const ThrongRecordingDef def = {sizeof def,      info.bytes,     (size_t)info.byte_count,
                                    ledger_allocate, ledger_release, visit->tour->ledger};
    ThrongRecording *recording = NULL;
    char message[80] = "";
    if (throng_recording_open(&def, &recording, message, sizeof message) == THRONG_ERROR_MEMORY) {
        ck_assert_ptr_nonnull(strstr(message, "memory"));
        relent(visit->tour);
        ck_assert_int_eq(throng_recording_open(&def, &recording, NULL, 0), THRONG_OK);
    }
    ck_assert_ptr_nonnull(recording);
    ThrongPlaybackId id = 0;
    DEF(Playback, playback, playback);
    STUBBORNLY(throng_world_play(world, recording, NULL, &id));
    throng_recording_close(recording);
    draw(visit);
    playback.time = playback.angle = 0.1;
    STUBBORNLY(throng_playback_set(world, id, &playback));
    draw(visit);
}

static void set_everything_going(Visit *visit)
{
    give_orders(visit);
    give_traits(visit);
    raise_a_squad(visit);
    form_groups_and_queues(visit);
    fill_the_background(visit);
    STUBBORNLY(throng_agent_go(world, visit->people[1], &AT_POINT(35, 18), 0));
    run(visit, 6);
    visit->tour->opening_requests = visit->tour->ledger->requests;
}

static void show_overlays(Visit *visit)
{
    set_everything_going(visit);
    DEF(Overlay, overlay, request);
    request.overlays = (1U << THRONG_OVERLAY_COUNT) - 1;
    for (int32_t i = 0; i < 2; i++) {
        ThrongMarks marks = {.size = sizeof marks};
        STUBBORNLY(throng_world_overlays(world, &request, &marks));
        ck_assert_int_gt(marks.count, 0);
        run(visit, 6);
    }
}

static void save_and_restore(Visit *visit)
{
    set_everything_going(visit);
    const void *bytes = NULL;
    size_t size = 0;
    STUBBORNLY(throng_world_save(world, "extra", 5, &bytes, &size));
    const uint64_t saved = throng_world_hash(visit->world);
    (void)throng_world_random(visit->world);
    STUBBORNLY(
        throng_world_inspect_snapshot(world, bytes, size, &(ThrongSnapshotInfo){.size = sizeof(ThrongSnapshotInfo)}));
    STUBBORNLY(throng_world_restore(world, bytes, size));
    ck_assert_uint_eq(throng_world_hash(visit->world), saved);
}

static void send_upstairs(Visit *visit)
{
    const ThrongPlace upstairs = {THRONG_PLACE_FLOOR_POINT, .name = "roof", .x = 5, .y = 5};
    for (int32_t i = 0; i < 4; i++) STUBBORNLY(throng_agent_go(world, visit->people[i], &upstairs, 0));
    DEF(Link, link, lift);
    lift.name = "lift";
    lift.type = THRONG_LINK_LIFT;
    lift.shapes = RECT(10, 3.3, 2, 2);
    lift.shape_count = 1;
    STUBBORNLY(throng_world_set_link(world, &lift));
    run(visit, 9);
    STUBBORNLY(throng_world_set_door(world, "lift", false));
    STUBBORNLY(throng_world_remove_link(world, "lift"));
}

static void add_a_floor(Visit *visit)
{
    DEF(Floor, floor, roof);
    roof.name = "roof";
    roof.z = 1.1;
    roof.shapes = RECT(2, 2, 11, 6);
    roof.shape_count = 1;
    DEF(Link, link, stairs);
    stairs.name = "stairs";
    stairs.from = (ThrongLinkEnd){.x = 15.1, 6, 15.1, 8};
    stairs.to = (ThrongLinkEnd){13, 6, 13, 8, {.name = "roof"}};
    /* The leg is played again for each allocation, and every goal's field takes time. */
    visit->town.scene.goal_count = 1;
    visit->town.scene.spawner_count = visit->town.scene.kind_count = 0;
    ThrongSceneDef scene = visit->town.scene;
    scene.floors = &roof;
    scene.links = &stairs;
    scene.floor_count = scene.link_count = 1;
    STUBBORNLY(throng_world_apply(world, &scene));
    ThrongAreaDef belt = visit->town.areas[TOWN_ROAD];
    belt.shapes = RECT(8, 6, 3, 3);
    belt.speed = belt.carry_x = belt.direction_x = 0.7;
    STUBBORNLY(throng_world_set_area(world, &belt));
    send_upstairs(visit);
    const void *bytes = NULL;
    size_t size = 0;
    STUBBORNLY(throng_world_save(world, NULL, 0, &bytes, &size));
    STUBBORNLY(throng_world_restore(world, bytes, size));
    STUBBORNLY(throng_world_apply(world, &visit->town.scene));
}

static void set_link(Visit *visit, const char *name, ThrongLinkType type, ThrongLinkEnd from, ThrongLinkEnd to)
{
    DEF(Link, link, link);
    link.name = name;
    link.type = type;
    link.from = from;
    link.to = to;
    link.scripted = type == THRONG_LINK_JUMP;
    STUBBORNLY(throng_world_set_link(world, &link));
}

/* An uneven roof and a terrace, with a seam between them. */
static void build_two_floors(Visit *visit)
{
    DEF(Floor, floor, roof);
    roof.name = "roof";
    roof.z = 1.1;
    roof.shapes = RECT(2, 2, 7.5, 3);
    roof.shape_count = roof.rows = 1;
    ThrongFloorDef floors[] = {roof, roof};
    floors[0].heights = (const float[]){0.1F, 0};
    floors[0].columns = 2;
    floors[0].cell = 4;
    floors[1].name = "terrace";
    floors[1].shapes = RECT(6.5, 2, 6, 3);
    floors[1].rows = 0;
    DEF(Seam, seam, seam);
    seam.x = seam.x2 = 8;
    seam.y = 2;
    seam.y2 = 5;
    seam.left = "terrace";
    seam.right = "roof";
    ThrongSceneDef scene = visit->town.scene;
    scene.floors = floors;
    scene.floor_count = LENGTH(floors);
    scene.seams = &seam;
    scene.seam_count = 1;
    scene.spawner_count = scene.kind_count = scene.goal_count = 0;
    STUBBORNLY(throng_world_apply(world, &scene));
}

static void ask_about_floors(Visit *visit, const ThrongPlace *place)
{
    ThrongRayHit hit = {.size = sizeof hit};
    double density = 0;
    DEF(Floor, floor, floor);
    DEF(Seam, seam, seam);
    DEF(Link, link, link);
    STUBBORNLY(throng_world_floor_at(world, 1, &floor));
    STUBBORNLY(throng_world_seam_at(world, 0, &seam));
    STUBBORNLY(throng_world_link_at(world, 0, &link));
    STUBBORNLY(throng_world_surface(world, place, &(ThrongSurface){.size = sizeof(ThrongSurface)}));
    STUBBORNLY(throng_world_nearest_at(world, place, NULL, &(ThrongAgentId){0}, &(double){0}));
    STUBBORNLY(throng_world_walkable_at(world, place, NULL, &(bool){false}));
    STUBBORNLY(throng_world_density_at(world, place, &density));
    STUBBORNLY(throng_world_raycast_at(world, place, 19, 3.3, &hit));
    FOLD(density);
    FOLD(hit.x);
}

/* Each starts at the near end of a link or the seam, and is sent to the far one. */
static void cross(Visit *visit, int32_t person, ThrongPlace from, ThrongPlace to)
{
    STUBBORNLY(throng_agent_teleport_at(world, visit->people[person], &from));
    STUBBORNLY(throng_agent_go_partial(world, visit->people[person], &to, 0));
}

#define ON(floor, at_x, at_y) ((ThrongPlace){THRONG_PLACE_FLOOR_POINT, .name = (floor), .x = (at_x), .y = (at_y)})

static void cross_links(Visit *visit)
{
    const ThrongFloorRef roof = {.name = "roof"};
    build_two_floors(visit);
    set_link(visit, "belt", THRONG_LINK_ESCALATOR, (ThrongLinkEnd){.x = 3, 7, 3.8, 7},
             (ThrongLinkEnd){3, 5, 3.8, 5, roof});
    set_link(visit, "drop", THRONG_LINK_JUMP, (ThrongLinkEnd){6, 4, .floor = roof}, (ThrongLinkEnd){.x = 6, 6});
    cross(visit, 0, ON("ground", 3.4, 7.1), ON("roof", 3.4, 4));
    cross(visit, 1, ON("roof", 6, 4), ON("ground", 6, 7));
    cross(visit, 2, ON("roof", 7.9, 3), ON("terrace", 11, 3));
    STUBBORNLY(throng_body_move_at(world, visit->body, &ON("roof", 3, 3)));
    STUBBORNLY(throng_world_set_focus_at(world, 0, &ON("roof", 3, 3)));
    ThrongRecorderInfo info = {.size = sizeof info};
    run(visit, 6);
    (void)film(visit, THRONG_FORMAT_RECORDING, &info);
    ThrongLinkInfo drop = {.size = sizeof drop};
    STUBBORNLY(throng_world_link_info(world, "drop", &drop));
    ck_assert(drop.riders == 1 || visit->tour->went_short);
    ask_about_floors(visit, &ON("roof", 5, 3));
    STUBBORNLY(throng_agent_finish_link(world, visit->people[1]));
}

static void sit_and_take_fright(Visit *visit)
{
    DEF(Goal, goal, bench);
    bench.name = "bench";
    bench.spots = (const double[]){9, 5.5, 1.5, 9.7, 5.5, 1.5};
    bench.spot_count = 2;
    bench.activity = THRONG_ACTIVITY_SIT;
    STUBBORNLY(throng_world_set_goal(world, &bench));
    for (int32_t i = 0; i < 3; i++) STUBBORNLY(throng_agent_use(world, visit->people[i], "bench"));
    ThrongObstacleDef gate = visit->town.obstacles[TOWN_GATE];
    gate.open = false;
    gate.passable = gate.transparent = true;
    STUBBORNLY(throng_world_set_obstacle(world, &gate));
    cross(visit, 3, AT_POINT(19.2, 10), AT_POINT(25, 10));
    run(visit, 6);
    STUBBORNLY(throng_world_approaching(world, "bench", &(const ThrongAgentId *){NULL}, &(int32_t){0}));
    DEF(Incident, incident, scare);
    scare.type = THRONG_INCIDENT_SCARE;
    scare.place = AT_AGENT(visit->people[4]);
    scare.exits = NAMES("west");
    scare.contagion = 2.2;
    ThrongIncidentId id = 0;
    STUBBORNLY(throng_incident_create(world, &scare, &id));
    run(visit, 12);
    STUBBORNLY(throng_incident_move(world, id, &AT_POINT(9.1, 7)));
    STUBBORNLY(throng_incident_stop(world, id));
}

static void leave_the_town(Visit *visit)
{
    run(visit, 4);
    draw(visit);
    int32_t count = 0;
    const ThrongEvent *events = throng_world_events(visit->world, &count);
    for (int32_t i = 0; i < count; i++) FOLD(events[i].x);
    for (ThrongNotice notice; throng_world_take_notice(visit->world, &notice);) FOLD(notice.type);
    const uint64_t hash = throng_world_hash(visit->world);
    FOLD(hash);
    if (throng_world_begin_tick(visit->world) == THRONG_ERROR_MEMORY) {
        relent(visit->tour);
        visit->tour->went_short = true;
    }
    throng_world_destroy(visit->world);
    ledger_assert_empty(visit->tour->ledger);
}

void tour_play(Tour *tour)
{
    static void (*const legs[LEG_COUNT])(Visit *) = {
        change_the_level, direct_the_crowd, keep_company, cross_the_tiers, record_and_play,
        show_overlays,    save_and_restore, add_a_floor,  cross_links,     sit_and_take_fright};
    Visit visit = {.tour = tour};
    open_the_town(&visit);
    tour->opening_requests = tour->leg == LEG_LEVEL ? 0 : tour->ledger->requests;
    legs[tour->leg](&visit);
    leave_the_town(&visit);
}
