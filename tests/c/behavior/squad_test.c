/* Squads through throng.h, and the matching behind their slots. */
#include "base/core/random.h"
#include "behavior/squads/formation_split.h"
#include "support/ledger.h"
#include "support/town.h"

enum { SQUAD_SIZE = 6 };

static const ThrongSlot ESCORT[] = {{2, 0, "tank"}, {0, 0, "medic"}, {-1.5, -1, NULL}, {-1.5, 1, NULL}};

/* Spawns the members, and writes their ids. */
static ThrongSquadDef spawn_members(ThrongWorld *world, ThrongAgentId *ids, const char *formation)
{
    for (int32_t i = 0; i < SQUAD_SIZE; i++) ids[i] = spawn_at(world, "guard", 3 + i, 8 + i % 2);
    DEF(Squad, squad, def);
    def.members = ids;
    def.member_count = SQUAD_SIZE;
    def.formation = formation;
    return def;
}

static ThrongStatus send(ThrongWorld *world, ThrongSquadId squad, ThrongPlace place)
{
    DEF(SquadOrder, squad_order, order);
    order.place = place;
    return throng_squad_go(world, squad, &order);
}

static ThrongSquadInfo squad_info(ThrongWorld *world, ThrongSquadId squad)
{
    ThrongSquadInfo info = {.size = sizeof info};
    OK(throng_squad_info(world, squad, &info));
    return info;
}

START_TEST(a_scenes_formation_goes_through_the_gate_by_role)
{
    Town town;
    town_init(&town);
    DEF(Formation, formation, escort);
    escort.name = "escort";
    escort.slots = ESCORT;
    escort.slot_count = LENGTH(ESCORT);
    town.scene.formations = &escort;
    town.scene.formation_count = 1;
    ThrongWorld *world = world_of(&town.scene, NULL);
    ThrongAgentId ids[SQUAD_SIZE];
    const ThrongSquadDef def = spawn_members(world, ids, "escort");
    DEF(Traits, traits, medic);
    medic.role = "medic";
    set_traits(world, ids[0], &medic);

    ThrongSquadId squad;
    OK(throng_squad_create(world, &def, &squad));
    DEF(SquadOrder, squad_order, order);
    order.place = AT_POINT(26, 10);
    order.heading = 0;
    OK(throng_squad_go(world, squad, &order));
    run_seconds(world, 40);
    ck_assert_int_eq(squad_info(world, squad).status, THRONG_AGENT_ARRIVED);
    ck_assert_str_eq(squad_info(world, squad).formation, "escort");
    ck_assert_double_lt(distance_from(world, ids[0], 26, 10), 0.2);
    for (int32_t i = 0; i < SQUAD_SIZE; i++) {
        double slot[4];
        OK(throng_squad_slot(world, squad, ids[i], slot));
        ck_assert_double_lt(distance_from(world, ids[i], 26 + slot[2], 10 + slot[3]), 0.2);
    }

    OK(throng_agent_stop(world, ids[1]));
    DEF(Filter, filter, filter);
    filter.squad = squad;
    ck_assert_int_eq(count_of(world, &filter), SQUAD_SIZE - 1);
    ThrongAgentId listed[2];
    OK(throng_squad_members(world, squad, listed, 2));
    ck_assert_uint_eq(listed[1], ids[2]);
    throng_world_destroy(world);
}
END_TEST

START_TEST(mistakes_are_refused)
{
    ThrongWorld *world = town_world();
    ThrongAgentId ids[SQUAD_SIZE];
    ThrongSquadId squad;
    ThrongSquadDef def = spawn_members(world, ids, "phalanx");
    REFUSED(UNKNOWN_NAME, "phalanx", throng_squad_create(world, &def, &squad));
    def.formation = NULL;
    REFUSED(INVALID, "out_id", throng_squad_create(world, &def, NULL));
    def.member_count = THRONG_MAX_SQUAD + 1;
    REFUSED(LIMIT, "at most", throng_squad_create(world, &def, &squad));
    def.member_count = SQUAD_SIZE;
    def.heading = INFINITY;
    REFUSED(INVALID, "facing", throng_squad_create(world, &def, &squad));
    def.heading = 1;
    OK(throng_squad_create(world, &def, &squad));

    DEF(Formation, formation, own);
    REFUSED(INVALID, "slots", throng_squad_set_formation(world, squad, NULL, &own));
    own.pattern = THRONG_PATTERN_LINE;
    own.spacing = NAN;
    REFUSED(INVALID, "spacing", throng_squad_set_formation(world, squad, NULL, &own));
    ck_assert_int_eq(throng_formation_lay_out(&own, 1, &(ThrongSlot){0}), THRONG_ERROR_INVALID);
    REFUSED(INVALID, "place", send(world, squad, (ThrongPlace){0}));
    REFUSED(INVALID, "def", throng_squad_go(world, squad, NULL));
    REFUSED(GONE, "squad 7", send(world, 7, AT_NAME("east")));
    REFUSED(INVALID, "members", throng_squad_add(world, squad, NULL, 1));
    throng_world_destroy(world);
}
END_TEST

static ThrongWorld *town_on(Ledger *ledger)
{
    Town town;
    town_init(&town);
    const ThrongWorldDef def = ledger_world_def(ledger, 1);
    return world_of(&town.scene, &def);
}

/* Each run fails one request more along. Returns whether that one was reached. */
static bool marches_despite_failure(long nth)
{
    Ledger ledger = ledger_open();
    ThrongWorld *world = town_on(&ledger);
    ThrongAgentId ids[SQUAD_SIZE];
    ThrongSquadId squad;
    const ThrongSquadDef def = spawn_members(world, ids, "wedge");
    const uint64_t hash = throng_world_hash(world);
    ledger.fail_from = ledger.fail_to = ledger.requests + nth;
    if (throng_squad_create(world, &def, &squad) != THRONG_OK) {
        ck_assert_uint_eq(throng_world_hash(world), hash);
        OK(throng_squad_create(world, &def, &squad));
    }
    if (send(world, squad, AT_SHAPE(RECT(24, 8, 4, 4))) != THRONG_OK) OK(send(world, squad, AT_POINT(26, 10)));
    run_seconds(world, 35);
    ck_assert_int_eq(squad_info(world, squad).status, THRONG_AGENT_ARRIVED);
    const bool reached = ledger.requests >= ledger.fail_from;
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    return reached;
}

START_TEST(any_allocation_may_fail)
{
    long nth = 1;
    while (marches_despite_failure(nth)) nth++;
    ck_assert_int_gt(nth, 10);
}
END_TEST

START_TEST(a_patrol_allocates_nothing)
{
    Ledger ledger = ledger_open();
    ThrongWorld *world = town_on(&ledger);
    ThrongAgentId ids[SQUAD_SIZE];
    ThrongSquadId squad;
    const ThrongSquadDef def = spawn_members(world, ids, "wedge");
    OK(throng_squad_create(world, &def, &squad));
    long warm = 0;
    for (int32_t leg = 0; leg < 8; leg++) {
        if (leg == 4) warm = ledger.requests;
        OK(send(world, squad, leg % 2 ? AT_POINT(5, 5) : AT_POINT(30, 10)));
        run_seconds(world, 40);
        ck_assert_int_eq(squad_info(world, squad).status, THRONG_AGENT_ARRIVED);
    }
    ck_assert_int_eq(ledger.requests, warm);
    throng_world_destroy(world);
}
END_TEST

enum { AGENTS = 16, SQUADS = 3 };

/* Some of these are refused, which must do no harm either. */
static void meddle(ThrongWorld *world, Random *random, ThrongAgentId *agents, ThrongSquadId *squad)
{
    static const char *const SHAPES[] = {"line", "column", "wedge", "box", "circle"};
    ThrongAgentId *agent = &agents[random_bits(random) % AGENTS];
    const double x = random_between(random, 1, 39);
    const double y = random_between(random, 1, 19);
    DEF(Squad, squad, def);
    switch (random_bits(random) % 16) {
    case 0: send(world, *squad, AT_POINT(x, y)); break;
    case 1: send(world, *squad, AT_AGENT(*agent)); break;
    case 2: send(world, *squad, AT_NAME(x < 20 ? "well" : "east")); break;
    case 3: OK(throng_squad_stop(world, *squad)); break;
    case 4: OK(throng_squad_remove(world, *squad, *agent)); break;
    case 5: OK(throng_squad_set_leader(world, *squad, x < 10 ? 0 : *agent)); break;
    case 6: OK(throng_squad_set_formation(world, *squad, SHAPES[(int32_t)x % LENGTH(SHAPES)], NULL)); break;
    case 7: OK(throng_agent_go(world, *agent, &AT_POINT(x, y), 0)); break;
    case 8: throng_agent_teleport(world, *agent, x, y); break;
    case 9: OK(throng_world_set_door(world, "gate", x < 25)); break;
    case 10: set_trait(world, *agent, THRONG_TRAIT_SPEED, x < 5 ? 0 : x / 10); break;
    case 11:
        OK(throng_agent_remove(world, *agent));
        *agent = spawn_at(world, "guard", 3, 3);
        break;
    case 12:
        if (x < 8) OK(throng_squad_disband(world, *squad));
        if (x < 8) OK(throng_squad_create(world, &def, squad));
        break;
    default: OK(throng_squad_add(world, *squad, agent, 1));
    }
}

START_TEST(membership_stays_true_under_any_calls)
{
    Ledger ledger = ledger_open();
    ThrongWorld *world = town_on(&ledger);
    Random random = {vary_seed(1), 0};
    ThrongAgentId agents[AGENTS];
    ThrongSquadId squads[SQUADS];
    DEF(Squad, squad, def);
    for (int32_t i = 0; i < AGENTS; i++) agents[i] = spawn_at(world, "guard", 2 + i, 8);
    for (int32_t i = 0; i < SQUADS; i++) OK(throng_squad_create(world, &def, &squads[i]));
    for (int32_t round = 0; round < 4000; round++) {
        const ThrongSquadId *squad = &squads[round % SQUADS];
        meddle(world, &random, agents, &squads[round % SQUADS]);
        if (random_unit(&random) < 0.5F) OK(throng_world_step(world, (int32_t)(random_bits(&random) % 20)));
        int32_t members = 0;
        for (int32_t i = 0; i < AGENTS; i++) {
            ThrongSquadId own;
            double slot[4];
            OK(throng_agent_squad(world, agents[i], &own));
            if (own != *squad) continue;
            members++;
            OK(throng_squad_slot(world, own, agents[i], slot));
            if (!(distance_from(world, agents[i], slot[0], slot[1]) < 100)) ck_abort_msg("a slot is off the map");
        }
        ck_assert_int_eq(squad_info(world, *squad).member_count, members);
    }
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
}
END_TEST

enum { COLUMNS = 6 };

static double drawn_cost(const void *seed, int32_t row, int32_t column)
{
    return (double)(hash_mix(*(const uint64_t *)seed, (uint64_t)row * COLUMNS + (uint64_t)column) % 20) - 10;
}

/* Tries every way. */
static double least_cost(const uint64_t *seed, int32_t rows, uint32_t taken)
{
    double least = rows ? INFINITY : 0;
    for (uint32_t column = 0; rows && column < COLUMNS; column++)
        if (!(taken >> column & 1U))
            least = fmin(least, drawn_cost(seed, rows - 1, (int32_t)column) +
                                    least_cost(seed, rows - 1, taken | 1U << column));
    return least;
}

START_TEST(matching_finds_the_least_total)
{
    for (uint64_t seed = vary_seed(0); seed < vary_seed(300); seed++) {
        MatchColumn columns[COLUMNS];
        match_rows(columns, COLUMNS, drawn_cost, &seed);
        double total = 0;
        uint32_t matched = 0;
        for (int32_t i = 0; i < COLUMNS; i++) {
            total += drawn_cost(&seed, columns[i].row, i);
            matched += 1U << (uint32_t)columns[i].row;
        }
        ck_assert_uint_eq(matched, (1U << (uint32_t)COLUMNS) - 1);
        ck_assert_double_eq(total, least_cost(&seed, COLUMNS, 0));
    }
}
END_TEST

enum { MANY = 390, CHOOSY = 50, ACROSS = 30 };

static Vec2 scattered_place(const void *context, int32_t row)
{
    (void)context;
    return vec(hash_mix(vary_seed(1), (uint64_t)row) % 4000 * 0.01F,
               hash_mix(vary_seed(2), (uint64_t)row) % 4000 * 0.01F);
}

static Vec2 ranked_place(const void *context, int32_t column)
{
    (void)context;
    const int32_t rank = column / ACROSS;
    return vec(5 + column % ACROSS, 10 + rank);
}

static uint32_t choosy_class(const void *context, int32_t row) { return context && row < CHOOSY; }

static double ranked_walk(int32_t row, int32_t column)
{
    return vec_distance(scattered_place(NULL, row), ranked_place(NULL, column));
}

/* With a context, the first rows want the last columns. */
static double ranked_cost(const void *context, int32_t row, int32_t column)
{
    return ranked_walk(row, column) - 1e4 * column * choosy_class(context, row);
}

START_TEST(matching_many_keeps_priorities_and_is_near_the_least_total)
{
    for (int32_t choosy = 0; choosy < 2; choosy++) {
        MatchColumn exact[MANY];
        MatchColumn near[MANY];
        uint64_t keys[2 * MANY];
        const MatchProblem problem = {MANY,         choosy ? keys : NULL, ranked_cost, scattered_place,
                                      ranked_place, choosy_class,         1e4};
        match_rows(exact, MANY, ranked_cost, problem.context);
        match_places(near, keys, &problem);
        bool matched[MANY] = {false};
        double least = 0;
        double total = 0;
        for (int32_t i = 0; i < MANY; i++) {
            ck_assert(!matched[near[i].row]);
            matched[near[i].row] = true;
            if (choosy) ck_assert((near[i].row < CHOOSY) == (i >= MANY - CHOOSY));
            least += ranked_walk(exact[i].row, i);
            total += ranked_walk(near[i].row, i);
        }
        ck_assert_double_le(total, 1.05 * least);
    }
}
END_TEST

SUITE("squad", a_scenes_formation_goes_through_the_gate_by_role, mistakes_are_refused, any_allocation_may_fail,
      a_patrol_allocates_nothing, membership_stays_true_under_any_calls, matching_finds_the_least_total,
      matching_many_keeps_priorities_and_is_near_the_least_total)
