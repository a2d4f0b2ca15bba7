#include "nav/routes/planner.h"

enum {
    MOST_ATTEMPTS = 3, /* so that a level that changes every tick still gets answers */
    MOST_SLIDES = 12,
    WORK_PER_JOB = 20
};

static const float SNAP_METRES = 2; /* beyond the radius; a way that ends farther off would be a partial one */

Planner *planner_create(Memory *memory)
{
    Planner *planner = NEW(memory, Planner, 1);
    if (!planner || workshop_init(&planner->atlas.workshop, memory)) return planner;
    memory_free(memory, planner);
    return NULL;
}

void planner_destroy(Planner *planner)
{
    if (!planner) return;
    Memory *memory = planner->atlas.workshop.memory;
    ARRAY_FREE(memory, planner->spells);
    surveyor_free(&planner->surveyor, memory);
    shortener_free(&planner->shortener, memory);
    search_free(&planner->search, memory);
    atlas_free(&planner->atlas);
    memory_free(memory, planner);
}

void planner_begin(Planner *planner, const Job *job)
{
    planner->job = *job;
    planner->stage = STAGE_START;
    planner->attempts = 0;
    planner->atlas.workshop.starved = false;
}

/* Slides the body along the walls, as near to the point as that takes it. */
static Vec2 edge_toward(const Terrain *terrain, Vec2 spot, Vec2 point)
{
    for (int32_t slide = 0; slide < MOST_SLIDES && vec_distance_squared(spot, point) > 0; slide++) {
        float room;
        const Vec2 next = level_move(terrain->level, spot, point, terrain->radius, &room);
        if (vec_distance(next, point) > vec_distance(spot, point) - 0.001F) break;
        spot = next;
    }
    return spot;
}

static bool snap(const Terrain *terrain, Vec2 point, Vec2 *out_spot)
{
    const float reach = terrain->radius + SNAP_METRES;
    if (!box_contains(box_grow(level_bounds(terrain->level), reach), point) ||
        !level_free_spot(terrain->level, point, terrain->radius, reach, out_spot))
        return false;
    *out_spot = edge_toward(terrain, *out_spot, point);
    return true;
}

static void add_point(Planner *planner, Vec2 point)
{
    Workshop *workshop = &planner->atlas.workshop;
    if (!ARRAY_PUSH(workshop->memory, planner->shortener.way, point)) workshop->starved = true;
}

static Stage after_shortening(Planner *planner)
{
    surveyor_begin(&planner->surveyor);
    return planner->job.wants_corridor ? STAGE_SURVEY : STAGE_FOUND;
}

static Stage after_searching(Planner *planner, SearchState state)
{
    if (state != SEARCH_FOUND) return state == SEARCH_GOING ? STAGE_SEARCH : STAGE_UNREACHABLE;
    planner->tracing = &planner->search.goal;
    add_point(planner, planner->end);
    add_point(planner, planner->search.goal.point);
    return STAGE_TRACE;
}

static bool locate_ends(Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    Atlas *atlas = &planner->atlas;
    Mesh *mesh = atlas_mesh(atlas, terrain);
    if (!mesh || !atlas_locate(atlas, mesh, terrain, planner->end, false, &planner->search.goal)) return false;
    const bool barred = !level_allows(terrain->level, &terrain->mask, planner->start);
    /* Every tile of a flooded island is baked. */
    if (!barred && island_of(&planner->search.goal) != 0 && !atlas_covers(atlas, mesh, planner->start)) return false;
    return atlas_locate(atlas, mesh, terrain, planner->start, barred, &planner->search.start) ||
           atlas_locate(atlas, mesh, terrain, planner->start, !barred, &planner->search.start);
}

static Stage start(Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    atlas_refresh(&planner->atlas, terrain->level);
    planner->atlas.workshop.work += WORK_PER_JOB;
    planner->attempts++;
    planner->shortener.way.count = 0;
    if (!snap(terrain, planner->job.from, &planner->start) || !snap(terrain, planner->job.to, &planner->end) ||
        !level_allows(terrain->level, &terrain->mask, planner->end))
        return STAGE_UNREACHABLE;
    if (level_is_direct(terrain->level, &terrain->mask, planner->start, planner->end, terrain->radius)) {
        add_point(planner, planner->start);
        add_point(planner, planner->end);
        return after_shortening(planner);
    }
    if (!locate_ends(planner)) return STAGE_UNREACHABLE;
    return after_searching(planner, search_begin(&planner->search, &planner->atlas));
}

static Stage trace(Planner *planner)
{
    const Gate *gate = planner->tracing;
    if (gate == &planner->search.start) {
        add_point(planner, planner->start);
        shortener_begin(&planner->shortener);
        return STAGE_SHORTEN;
    }
    tile_trace_back(&planner->atlas.workshop, gate->parent, gate->exit, &planner->shortener.way);
    planner->tracing = gate->parent;
    return STAGE_TRACE;
}

static Stage step(Planner *planner)
{
    Workshop *workshop = &planner->atlas.workshop;
    const Terrain *terrain = &planner->job.terrain;
    switch (planner->stage) {
    case STAGE_START: return start(planner);
    case STAGE_SEARCH: return after_searching(planner, search_step(&planner->search));
    case STAGE_TRACE: return trace(planner);
    case STAGE_SHORTEN:
        return shortener_step(&planner->shortener, workshop, terrain) ? after_shortening(planner) : STAGE_SHORTEN;
    default:
        return surveyor_step(&planner->surveyor, workshop, terrain, &planner->shortener.way) ? STAGE_FOUND
                                                                                             : STAGE_SURVEY;
    }
}

/* The level may have changed while the job was under way. */
static bool is_out_of_date(const Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    const uint64_t seen = planner->atlas.changes_seen;
    if (planner->stage < STAGE_FOUND || seen == level_change_count(terrain->level)) return false;
    return planner->stage == STAGE_UNREACHABLE || !corridor_is_clear(planner_corridor(planner), terrain, 0, seen);
}

static void note_spell(Planner *planner)
{
    Workshop *workshop = &planner->atlas.workshop;
    if (planner->stage == STAGE_START) {
        planner->spells.count = workshop->learned.count = 0;
        planner->stamps_before = planner->atlas.stamps;
    }
    const Spell spell = {workshop->work, level_change_count(planner->job.terrain.level)};
    if (planner->spells.count > 0 && planner->spells.items[planner->spells.count - 1].version == spell.version) return;
    if (!ARRAY_PUSH(workshop->memory, planner->spells, spell)) workshop->starved = true;
}

bool planner_run(Planner *planner, int64_t until)
{
    while (planner->stage < STAGE_FOUND && planner_work(planner) < until) {
        note_spell(planner);
        planner->stage = step(planner);
        if (planner->atlas.workshop.starved) planner->stage = STAGE_STARVED;
        else if (planner->attempts < MOST_ATTEMPTS && is_out_of_date(planner)) planner->stage = STAGE_START;
    }
    return planner->stage >= STAGE_FOUND;
}
