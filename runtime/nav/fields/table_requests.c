#include "nav/fields/table_requests.h"

/* Work is in the tiles' units, of about a tenth of a microsecond. */
enum {
    LEAST_TABLE_WORK = 5000, /* a tick */
    MOST_TABLE_WORK = 30000,
    WORK_PER_WAITING = 250,
    AT_ONCE_WORK = 1000000,
    SLICE_WORK = 10000, /* after which a search goes to the back of its queue */
    WORK_PER_REQUEST = 5,
    WORK_PER_GOAL = 30,
    MOST_TILES_COMPARED = 24, /* after one change; a larger one outdates whatever it touches */
    MOST_RENEWALS = 1024      /* that wait */
};

/* m by which a way from elsewhere in the same tile may be longer, and still be found in the same search. */
static const float SEARCH_SLACK = 4;
static const float EXACT_METRES = 24;

static Terrain terrain_of(const Fields *fields, const Field *field)
{
    return (Terrain){.level = fields->level, field->spec.mask, field->spec.radius};
}

static Memory *memory_of(const Fields *fields) { return fields->tables.cache.context.memory; }

/* ---- Requests ---- */

static int32_t waiting_in(const WayQueue *queue) { return queue->requests.count - queue->first; }

static bool enqueue(Fields *fields, WayQueue *queue, WayRequest request)
{
    if (queue->first > waiting_in(queue)) {
        memmove(queue->requests.items, queue->requests.items + queue->first,
                (size_t)waiting_in(queue) * sizeof request);
        queue->requests.count -= queue->first;
        queue->baked = max_int(queue->baked - queue->first, 0);
        queue->first = 0;
    }
    return ARRAY_PUSH(memory_of(fields), queue->requests, request);
}

static TableRow *row_at(const FieldTable *table, Vec2 point)
{
    const int32_t row = table ? goal_table_find(&table->current, tile_index(point.x), tile_index(point.y)) : NO_ROW;
    return row == NO_ROW ? NULL : &table->current.rows.items[row];
}

/* One at a time from each tile. Without memory the user asks again. */
static void request_way(Fields *fields, FieldId id, Vec2 from, WayUrgency urgency)
{
    Field *field = &fields->fields.items[id];
    if (!field->table) {
        field->table = NEW(memory_of(fields), FieldTable, 1);
        if (!field->table) return;
        field->table->debounce = -TABLE_REST_TICKS;
    }
    GoalTable *table = &field->table->current;
    const int32_t row = goal_table_add(table, memory_of(fields), tile_index(from.x), tile_index(from.y));
    if (row == NO_ROW || table->rows.items[row].asked ||
        !enqueue(fields, &fields->tables.queues[urgency], (WayRequest){id, from, false}))
        return;
    table->rows.items[row].asked = true;
    field->table->asked_rows++;
}

static bool find_footing(const Fields *fields, const Field *field, Vec2 point, TilePlace *out_place)
{
    const TileCache *cache = &fields->tables.cache;
    const NavMesh *mesh = tile_cache_find_mesh(cache, field->spec.radius, &field->spec.mask);
    return cache->changes_seen == fields->level->version &&
           table_footing(cache, mesh, point, out_place) == FOOTING_FOUND;
}

void fields_ask(Fields *fields, FieldId id, Vec2 from)
{
    const Field *field = &fields->fields.items[id];
    if (!field->on_table) return;
    const TableRow *row = row_at(field->table, from);
    TilePlace place;
    if (row && (row->asked || (!field->table->outdated && find_footing(fields, field, from, &place) &&
                               table_has_served(&field->table->current, &place))))
        return;
    const bool near = vec_distance(region_nearest(field->spec.goal, from), from) <= TABLE_SIGHT;
    request_way(fields, id, from, near ? URGENCY_NEAR : URGENCY_FAR);
}

void table_requests_report(Fields *fields, FieldId id, Vec2 from)
{
    const Field *field = &fields->fields.items[id];
    const FieldTable *table = field->table;
    const TableRow *row = row_at(table, from);
    if ((row && row->asked) || waiting_in(&fields->tables.queues[URGENCY_RENEWAL]) >= MOST_RENEWALS) return;
    TilePlace place;
    if (!row || (table->outdated && table->age >= TABLE_REST_TICKS) || !find_footing(fields, field, from, &place) ||
        !(table_has_served(&table->current, &place) || goal_table_has_exit(&table->current, &place)))
        request_way(fields, id, from, URGENCY_RENEWAL);
}

/* ---- Searching ---- */

/* Begins the current table anew, but for the rows that have asked. */
static bool restart(Fields *fields, Field *field)
{
    FieldTable *table = field->table;
    GoalTable fresh = {0};
    for (int32_t i = 0; i < table->current.rows.count; i++) {
        const TableRow *old = &table->current.rows.items[i];
        if (!old->asked) continue;
        const int32_t row = goal_table_add(&fresh, memory_of(fields), old->x, old->y);
        if (row == NO_ROW) {
            goal_table_free(&fresh, memory_of(fields));
            return false;
        }
        fresh.rows.items[row].asked = true;
    }
    goal_table_free(&table->previous, memory_of(fields));
    table->previous = table->current;
    table->current = fresh;
    table->age = 0;
    table->has_goal = table->outdated = false;
    return true;
}

static void bake_around(TileCache *cache, NavMesh *mesh, Vec2 point, float reach)
{
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++)
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++)
            tile_cache_tile(cache, mesh, x, y);
}

/* Bakes what that takes. */
static Footing gain_footing(Fields *fields, const Field *field, Vec2 point)
{
    TileCache *cache = &fields->tables.cache;
    PortalSearch *search = &fields->tables.search;
    const Terrain terrain = terrain_of(fields, field);
    cache->context.work += WORK_PER_REQUEST;
    search->mesh = tile_cache_mesh(cache, &terrain);
    if (!search->mesh) return FOOTING_NOT_BAKED;
    bake_around(cache, search->mesh, point, 0);
    const Footing footing = table_footing(cache, search->mesh, point, &search->start);
    if (footing != FOOTING_NOT_BAKED) return footing;
    bake_around(cache, search->mesh, point, FOOTING_REACH);
    return table_footing(cache, search->mesh, point, &search->start);
}

/* A search keeps nothing but its table from one slice to the next. A slice is longer where taking it up is dear. */
static SearchState run_slice(Fields *fields, Field *field)
{
    FieldTable *table = field->table;
    PortalSearch *search = &fields->tables.search;
    TileContext *context = &fields->tables.cache.context;
    search->cache = &fields->tables.cache;
    search->table = &table->current;
    search->slack = SEARCH_SLACK;
    search->exact_metres = EXACT_METRES;
    if (!table->has_goal) {
        search_set_goal(search, nav_goal_make(&search->mesh->terrain, field->spec.goal, vec(0, 0), 0));
        context->work += WORK_PER_GOAL;
        table->has_goal = !context->out_of_memory;
        if (!table->has_goal) return SEARCH_GOING;
    }
    const int64_t before = context->work;
    search_begin(search);
    const int64_t until = context->work + SLICE_WORK + 3 * (context->work - before);
    SearchState state = SEARCH_GOING;
    while (state == SEARCH_GOING && context->work < until) state = search_step(search);
    search_end(search);

    return context->out_of_memory ? SEARCH_GOING : state;
}

/* Returns whether the request has its answer. */
static bool search_for(Fields *fields, Field *field, WayRequest *request)
{
    FieldTable *table = field->table;
    const Footing footing = gain_footing(fields, field, request->from);
    if (footing != FOOTING_FOUND) return footing == FOOTING_NONE;
    const bool is_due = table->outdated && table->age >= TABLE_REST_TICKS && !request->restarted;
    SearchState state = is_due ? SEARCH_UNREACHABLE : run_slice(fields, field);
    /* Only once for its age, or an obstacle that moves on every tick would put the verdict off for ever. */
    if (state == SEARCH_UNREACHABLE && ((table->outdated && !request->restarted) || fields->tables.search.spoiled)) {
        request->restarted = restart(fields, field);
        state = request->restarted ? run_slice(fields, field) : SEARCH_GOING;
    }
    if (state == SEARCH_GOING) return false;
    const TilePlace *start = &fields->tables.search.start;
    const int32_t row = goal_table_find(&table->current, start->tile->x, start->tile->y);
    if (row >= 0 && row < table->current.rows.count) table->current.rows.items[row].served |= component_bit(start);
    return true;
}

static Field *field_of(const Fields *fields, const WayRequest *request)
{
    Field *field = &fields->fields.items[request->field];
    const TableRow *row = row_at(field->table, request->from);
    return row && row->asked ? field : NULL;
}

static void serve_first(Fields *fields, WayQueue *queue)
{
    WayRequest request = queue->requests.items[queue->first++];
    Field *field = field_of(fields, &request);
    fields->tables.cache.context.work++;
    if (!field || (!search_for(fields, field, &request) && enqueue(fields, queue, request))) return;
    TableRow *row = row_at(field->table, request.from);
    if (row) row->asked = false;
    field->table->asked_rows--;
}

/* With its own tile, a user can set out while it waits. */
static void bake_starts(Fields *fields, WayQueue *queue, int64_t until)
{
    const TileContext *context = &fields->tables.cache.context;
    for (queue->baked = max_int(queue->baked, queue->first);
         queue->baked < queue->requests.count && context->work < until && !context->out_of_memory; queue->baked++) {
        const WayRequest *request = &queue->requests.items[queue->baked];
        const Field *field = field_of(fields, request);
        if (field) gain_footing(fields, field, request->from);
    }
}

static void serve(Fields *fields, WayQueue *queue, int64_t until)
{
    const TileContext *context = &fields->tables.cache.context;
    while (waiting_in(queue) > 0 && context->work < until && !context->out_of_memory) serve_first(fields, queue);
}

/* ---- Changes ---- */

/* `may_compare` says that the tile may be baked, to see whether its ways are the same. */
static void note_change_in_row(Fields *fields, Field *field, TableRow *row, bool may_compare)
{
    const Level *level = fields->level;
    TileCache *cache = &fields->tables.cache;
    FieldTable *table = field->table;
    if (row->portal_count < 0) return;
    /* Its components may now be others. */
    table->outdated |= row->served != 0;
    if (table->debounce == -TABLE_REST_TICKS && level->due_version != level->version)
        table->debounce = level->ticks_until_due;
    const Terrain terrain = terrain_of(fields, field);
    NavMesh *mesh = may_compare ? tile_cache_mesh(cache, &terrain) : NULL;
    const Tile *tile = mesh ? tile_cache_tile(cache, mesh, row->x, row->y) : NULL;
    table->outdated |= !tile || !row_is_current(row, tile->graph);
}

static void note_change(Fields *fields, Field *field, Box changed, int64_t until)
{
    const GoalTable *table = &field->table->current;
    const TileSpan span = tiles_affected(changed, field->spec.radius);
    if (tile_span_size(span) > MOST_TILES_COMPARED) {
        for (TableRow *row = table->rows.items; row < table->rows.items + table->rows.count; row++)
            if (tile_span_has(span, row->x, row->y)) note_change_in_row(fields, field, row, false);
        return;
    }
    for (int32_t y = span.top; y <= span.bottom; y++)
        for (int32_t x = span.left; x <= span.right; x++) {
            const int32_t row = goal_table_find(table, x, y);
            if (row != NO_ROW)
                note_change_in_row(fields, field, &table->rows.items[row], fields->tables.cache.context.work < until);
        }
}

static void follow_level(Fields *fields)
{
    const Level *level = fields->level;
    TileCache *cache = &fields->tables.cache;
    /* Of those that are too old to be remembered, one stands for all. */
    const uint64_t seen = cache->changes_seen;
    const uint64_t end = level->version - seen > REMEMBERED_CHANGES ? seen + 1 : level->version;
    tile_cache_refresh(cache, level);
    const int64_t until = cache->context.work + MOST_TABLE_WORK;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        FieldTable *table = field->table;
        if (!table) continue;
        table->age += table->age < TABLE_OLD_TICKS;
        table->debounce -= table->debounce > -TABLE_REST_TICKS;
        if (table->age == TABLE_OLD_TICKS && table->previous.rows.items)
            goal_table_free(&table->previous, memory_of(fields));
        for (uint64_t number = seen; number < end; number++) {
            const LevelChange change = level_change(level, number);
            if (change_matters(&change, &field->spec.mask)) note_change(fields, field, change.box, until);
        }
    }
}

void table_requests_work(Fields *fields, bool at_once)
{
    FieldTables *tables = &fields->tables;
    WayQueue *queues = tables->queues;
    TileContext *context = &tables->cache.context;
    context->work = 0;
    context->out_of_memory = false;
    follow_level(fields);
    const int64_t waiting = waiting_in(&queues[URGENCY_NEAR]) + waiting_in(&queues[URGENCY_FAR]);
    const int64_t wanted = LEAST_TABLE_WORK + waiting * WORK_PER_WAITING;
    const int64_t share = at_once ? AT_ONCE_WORK : wanted < MOST_TABLE_WORK ? wanted : MOST_TABLE_WORK;
    /* Following the level is not counted, or an obstacle that moves on every tick could use all the work up. */
    context->work = 0;
    const int64_t until = tables->credit + share;
    /* Each queue has a part that no other can take from it. */
    serve(fields, &queues[URGENCY_NEAR], until / 4);
    bake_starts(fields, &queues[URGENCY_FAR], until * 3 / 4);
    serve(fields, &queues[URGENCY_RENEWAL], context->work + until / 8);
    serve(fields, &queues[URGENCY_FAR], until);
    serve(fields, &queues[URGENCY_NEAR], until);
    serve(fields, &queues[URGENCY_RENEWAL], until);
    tables->credit = until < context->work && !at_once ? until - context->work : 0;
}
