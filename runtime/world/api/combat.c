/* The calls for named columns, impulses and casts. */
#include "crowd/store/named_columns.h"
#include "motion/impulses/impulses.h"
#include "world/api/checks.h"
#include "world/query/cast.h"
#include "world/readers/defs.h"

#include <float.h>

/* m/s. It gives the greatest mass the fastest knock, and a float can still square what it gives the least. */
static const double MOST_IMPULSE = 1e12;

ThrongStatus throng_agent_column(ThrongWorld *world, ThrongAgentId id, const char *column, double *out_value)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    int32_t number;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_value);
    TRY(read_column(&world->reader, column, &number));
    *out_value = world->crowd.named_columns.items[number].values.items[slot];
    return THRONG_OK;
}

static ThrongStatus add_to_columns(ThrongWorld *world, const ThrongColumnAmount *given, int32_t amount_count,
                                   const int32_t *slots, int32_t slot_count)
{
    ColumnAmount amounts[THRONG_MAX_COLUMNS];
    TRY(read_column_amounts(&world->reader, given, amount_count, MOST_IN_COLUMN, amounts));
    for (int32_t i = 0; i < amount_count; i++)
        named_column_add(&world->crowd.named_columns.items[amounts[i].column], slots, slot_count, amounts[i].amount);
    return THRONG_OK;
}

ThrongStatus throng_agent_add(ThrongWorld *world, ThrongAgentId id, const ThrongColumnAmount *amounts, int32_t count)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    return add_to_columns(world, amounts, count, &slot, 1);
}

ThrongStatus throng_world_add(ThrongWorld *world, const ThrongFilterDef *filter, const ThrongColumnAmount *amounts,
                              int32_t count, int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(filter_collect(&world->reader, filter, &world->slots));
    TRY(add_to_columns(world, amounts, count, world->slots.items, world->slots.count));
    if (out_count) *out_count = world->slots.count;
    return THRONG_OK;
}

static ThrongStatus reserve_knocks(ThrongWorld *world)
{
    return knocks_reserve(&world->crowd.knocks, &world->memory, world->crowd.slot_count) ? THRONG_OK
                                                                                         : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_agent_impulse(ThrongWorld *world, ThrongAgentId id, double vx, double vy)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    TRY(check_number(&world->error, "vx", vx, -DBL_MAX, DBL_MAX));
    TRY(check_number(&world->error, "vy", vy, -DBL_MAX, DBL_MAX));
    TRY(reserve_knocks(world));
    const double unit = fmax(world->crowd.units.meter, fmax(fabs(vx), fabs(vy)) / MOST_IMPULSE);
    impulse_give(&world->crowd, slot, vec((float)(vx / unit), (float)(vy / unit)));
    return THRONG_OK;
}

ThrongStatus throng_world_blast(ThrongWorld *world, const ThrongBlastDef *blast, int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    READ_DEF(ThrongBlastDef, def, DEFAULT_DEFS.blast, blast, 0, &world->error);
    Blast shock;
    TRY(read_point_or_agent(&world->reader, "at", &def.at, &shock.center, &shock.spared));
    TRY(read_length(&world->reader, "radius", def.radius, 0, INFINITY, &shock.radius));
    TRY(check_number(&world->error, "speed", def.speed, 0, DBL_MAX));
    shock.speed = (float)fmin(def.speed / world->crowd.units.meter, MOST_IMPULSE);
    if (!ARRAY_RESERVE(&world->memory, world->slots, world->crowd.population + 1)) return FAIL_MEMORY(&world->error);
    TRY(reserve_knocks(world));
    AgentFilter filter;
    TRY(filter_read(&world->reader, def.filter, &filter));
    const int32_t listed = filter_list_around(&filter, shock.center, shock.radius, world->slots.items);
    filter_release(&filter);
    TRY(world_sort_slots(world, listed));
    const int32_t count = impulses_blast(&world->crowd, &shock, world->slots.items, listed);
    if (out_count) *out_count = count;
    return THRONG_OK;
}

ThrongStatus throng_world_cast(ThrongWorld *world, const ThrongCastDef *cast, ThrongCastHit *out_hit)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_hit);
    READ_DEF(ThrongCastDef, def, DEFAULT_DEFS.cast, cast, 0, &world->error);
    Vec2 from;
    Vec2 to;
    float radius;
    int32_t shooter;
    int32_t aimed_at;
    AgentFilter filter;
    TRY(read_point_or_agent(&world->reader, "from", &def.from, &from, &shooter));
    const Reader beside = reader_beside(&world->reader, from);
    TRY(read_point_or_agent(&beside, "to", &def.to, &to, &aimed_at));
    const Vec2 shift = vec_sub(from, floors_real_position(world->crowd.floors, from));
    /* It stays on the floor that it starts on. */
    if (world->crowd.floors)
        to = vec_add(aimed_at ? floors_real_position(world->crowd.floors, to)
                              : units_point_in(&world->crowd.units, def.to.x, def.to.y),
                     shift);
    TRY(read_length(&world->reader, "radius", def.radius, 0, THRONG_MAX_LEVEL_METERS, &radius));
    TRY(filter_read(&world->reader, def.filter, &filter));
    const CastHit first = cast_first_hit(&filter, from, to, radius, shooter);
    filter_release(&filter);
    ThrongCastHit hit = {.hit = first.found};
    if (first.found) {
        hit.x = units_x_out(&world->crowd.units, first.point.x - shift.x);
        hit.y = units_y_out(&world->crowd.units, first.point.y - shift.y);
        hit.agent = first.slot ? crowd_id(&world->crowd, first.slot) : 0;
    }
    return def_write(out_hit, &hit, sizeof hit, &world->error);
}
