#include "nav/graph/search.h"

enum { WORK_PER_STEP = 2, PORTALS_PER_WORK = 3, SEARCH_PER_FLOOD = 5 };

/* Far from the goal the estimate is inflated, which keeps a search in a city from baking every block on either side. */
static const float EXACT_METRES = 100;
static const float INFLATION = 0.5F;

static bool point_before(Vec2 a, Vec2 b) { return a.x != b.x ? a.x < b.x : a.y < b.y; }

/* A total order, so that the way found does not depend on which costs were known beforehand. */
static bool comes_before(const SearchCrossing *a, const SearchCrossing *b)
{
    if (a->estimate != b->estimate) return a->estimate < b->estimate;
    if (a->exact != b->exact) return b->exact;
    if (a->cost != b->cost) return a->cost < b->cost;
    if (a->to->border != b->to->border) return a->to->border < b->to->border;
    if (a->to != b->to) return point_before(a->to->point, b->to->point);
    if (a->from->border != b->from->border) return a->from->border < b->from->border;
    return point_before(a->from->point, b->from->point);
}

static void push(PortalSearch *search, SearchCrossing crossing)
{
    TileContext *context = &search->cache->context;
    if (!ARRAY_RESERVE(context->memory, search->heap, search->heap.count + 1)) {
        context->out_of_memory = true;
        return;
    }
    SearchCrossing *heap = search->heap.items;
    int32_t at = search->heap.count++;
    for (; at > 0 && comes_before(&crossing, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = crossing;
}

static SearchCrossing pop(PortalSearch *search)
{
    SearchCrossing *heap = search->heap.items;
    const SearchCrossing first = heap[0];
    const int32_t count = --search->heap.count;
    int32_t at = 0;
    for (int32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && comes_before(&heap[child + 1], &heap[child])) child++;
        if (!comes_before(&heap[child], &heap[count])) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

static void claim(const PortalSearch *search, TilePortal *portal)
{
    if (portal->search == search->stamp) return;
    portal->search = search->stamp;
    portal->cost = INFINITY;
    portal->settled = false;
}

static float lower_bound(const TilePortal *from, const TilePortal *to)
{
    return vec_distance(from->point, to->point) * from->tile->grounds.least;
}

static void offer(PortalSearch *search, TilePortal *from, TilePortal *to, float crossing_cost, bool exact)
{
    const float cost = from->cost + max_float(crossing_cost, lower_bound(from, to));
    if (cost > to->cost || cost == INFINITY) return;
    if (exact) to->cost = cost;
    const float distance = vec_distance(to->point, search->goal.point);
    const float rest = (distance + INFLATION * max_float(distance - EXACT_METRES, 0)) * search->least_cost;
    push(search, (SearchCrossing){cost + rest, cost, from, to, exact});
}

static void consider(PortalSearch *search, TilePortal *from, TilePortal *to)
{
    if (from->component && from->component != to->component) return;
    claim(search, to);
    if (to->settled) return;
    const float known = tile_known_cost(from, to);
    offer(search, from, to, known, known > 0);
}

static void enter(PortalSearch *search, TilePortal *portal, float cost)
{
    Tile *tile = portal->tile;
    portal->search = search->stamp;
    portal->cost = cost;
    portal->settled = true;
    if (portal->component) {
        portal->component->reached = search->stamp;
        if (portal->component->flooded == search->flood.stamp) search->flood.met_search = true;
    }
    for (int32_t i = 0; i < tile->portal_count; i++) consider(search, portal, &tile->portals[i]);
    if (tile == search->goal.tile) consider(search, portal, &search->goal);
    search->cache->context.work += tile->portal_count / PORTALS_PER_WORK;
}

static void flood_into(PortalSearch *search, const TilePortal *portal)
{
    SearchFlood *flood = &search->flood;
    if (!portal || !portal->component || portal->component->flooded == flood->stamp) return;
    portal->component->flooded = flood->stamp;
    if (portal->component->reached == search->stamp) flood->met_search = true;
    TileContext *context = &search->cache->context;
    if (!ARRAY_PUSH(context->memory, flood->entries, portal)) context->out_of_memory = true;
}

static void begin_flood(PortalSearch *search, const TilePortal *source)
{
    search->flood.stamp = ++search->cache->stamps;
    search->flood.entries.count = search->flood.done = 0;
    search->flood.met_search = false;
    flood_into(search, source);
}

/* Returns whether the whole island is flooded, and then names it. */
static bool step_flood(PortalSearch *search)
{
    SearchFlood *flood = &search->flood;
    const TilePortal *entry = flood->entries.items[flood->done++];
    const Tile *tile = entry->tile;
    for (int32_t i = 0; i < tile->portal_count; i++)
        if (tile->portals[i].component == entry->component)
            flood_into(search, tile_cache_opposite(search->cache, &tile->portals[i]));
    search->cache->context.work += WORK_PER_STEP + tile->portal_count / PORTALS_PER_WORK;
    if (flood->done < flood->entries.count || search->cache->context.out_of_memory) return false;
    for (int32_t i = 0; i < flood->entries.count; i++) flood->entries.items[i]->component->island = flood->stamp;
    return true;
}

SearchState search_begin(PortalSearch *search, TileCache *cache)
{
    if (search->start.component && island_of(&search->start) != island_of(&search->goal)) return SEARCH_UNREACHABLE;
    search->cache = cache;
    search->stamp = ++cache->stamps;
    search->least_cost = level_least_cost(search->start.tile->mesh->terrain.level);
    search->heap.count = 0;
    search->lead = 0;
    search->exhausted = false;
    begin_flood(search, &search->goal);
    /* From barred ground any island may be in reach, and on a named one the goal is. */
    if (!search->start.component || island_of(&search->goal) != 0) search->flood.met_search = true;
    enter(search, &search->start, 0);
    return SEARCH_GOING;
}

static SearchState take_crossing(PortalSearch *search)
{
    const SearchCrossing crossing = pop(search);
    TilePortal *exit = crossing.to;
    search->cache->context.work += WORK_PER_STEP;
    if (exit->settled || crossing.cost > exit->cost) return SEARCH_GOING;
    if (!crossing.exact) {
        offer(search, crossing.from, exit, tile_cost(&search->cache->context, crossing.from, exit), true);
        return SEARCH_GOING;
    }
    exit->settled = true;
    TilePortal *entry = exit == &search->goal ? exit : tile_cache_opposite(search->cache, exit);
    if (!entry || (entry != exit && entry->search == search->stamp && entry->settled)) return SEARCH_GOING;
    entry->parent = crossing.from;
    entry->exit = exit;
    if (entry == &search->goal) return SEARCH_FOUND;
    enter(search, entry, crossing.cost);
    return SEARCH_GOING;
}

SearchState search_step(PortalSearch *search)
{
    if (tile_cache_is_full(search->cache)) return SEARCH_UNREACHABLE;
    if (search->exhausted) return step_flood(search) ? SEARCH_UNREACHABLE : SEARCH_GOING;
    if (search->heap.count == 0) {
        /* It is the start that is sealed in. Naming its island answers the next search from there. */
        if (!search->start.component) return SEARCH_UNREACHABLE;
        search->exhausted = true;
        begin_flood(search, &search->start);
        return SEARCH_GOING;
    }

    const int64_t *work = &search->cache->context.work;
    const int64_t before = *work;
    if (search->lead >= 0 && !search->flood.met_search) {
        const bool finished = step_flood(search);
        search->lead -= SEARCH_PER_FLOOD * (*work - before);
        return finished && !search->flood.met_search ? SEARCH_UNREACHABLE : SEARCH_GOING;
    }
    const SearchState state = take_crossing(search);
    search->lead += *work - before;
    return state;
}

void search_free(PortalSearch *search, Memory *memory)
{
    ARRAY_FREE(memory, search->heap);
    ARRAY_FREE(memory, search->flood.entries);
}
