#include "crowd/spawner.h"

#include "crowd/district.h"
#include "crowd/model.h"
#include "crowd/orders.h"
#include "crowd/placement.h"
#include "crowd/routine.h"
#include "crowd/tiers.h"

enum { MOST_MISSES = 8 }; /* in a row, before a place counts as full for now */

static const Traits *radius_source(const Birth *birth)
{
    return birth->own && birth->own->given & 1U << THRONG_TRAIT_RADIUS ? birth->own : &birth->profile->traits;
}

float birth_radius(const Crowd *crowd, const Birth *birth)
{
    return crowd_draw_trait(crowd, radius_source(birth), crowd_next_id(crowd), THRONG_TRAIT_RADIUS);
}

float birth_widest(const Birth *birth)
{
    const Traits *traits = radius_source(birth);
    return traits->given & 1U << THRONG_TRAIT_RADIUS ? traits->numbers[THRONG_TRAIT_RADIUS].high : DEFAULT_RADIUS;
}

int32_t birth_give(Crowd *crowd, const Birth *birth, Vec2 at)
{
    const float drawn = PI * (2 * hash_unit(hash_mix(crowd_next_id(crowd), crowd->seed)) - 1);
    const int32_t slot =
        crowd_add(crowd, birth->profile, birth->own, at, isnan(birth->heading) ? drawn : birth->heading, birth->tier);
    Agent *agent = &crowd->agents[slot];
    agent->spawner = birth->spawner;
    agent->last_stop = -1;
    if (birth->spawner) birth->spawner->population++;
    crowd_report(crowd, slot, THRONG_EVENT_SPAWNED, NULL);
    if (birth->goal.type != PLACE_NONE) order_go(crowd, slot, &birth->goal, 0);
    else routine_start(crowd, slot);
    return slot;
}

static int32_t place_all(Crowd *crowd, const Spawner *spawner, const Birth *birth, int32_t count)
{
    const Place *place = spawner->progress.filled && spawner->enter.type != PLACE_NONE ? &spawner->enter : &spawner->at;
    if (place->type == PLACE_NAME && !place_region(place)) return 0;
    const uint64_t seed = hash_mix(hash_mix(crowd->seed, spawner->name->hash), (uint64_t)crowd->tick);
    Placement placement = placement_begin(crowd, place, birth->profile, count, birth_widest(birth), seed);
    int32_t placed = 0;
    for (int32_t misses = 0; placed < count && misses < MOST_MISSES;) {
        Vec2 spot;
        const Vacancy vacancy = placement_next(&placement, birth_radius(crowd, birth), &spot);
        if (vacancy == VACANCY_NONE) break;
        misses = vacancy == VACANCY_FREE ? 0 : misses + 1;
        if (misses) continue;
        birth_give(crowd, birth, spot);
        placed++;
    }
    return placed;
}

static int32_t spawn(Crowd *crowd, const Spawner *spawner, int32_t count)
{
    if (spawner->kind && !spawner->kind->things[THRONG_THING_KIND]) return 0;
    Kind *kind = spawner->kind ? spawner->kind->kind : crowd->profiles.kinds.items[0];
    count = min_int(count, THRONG_MAX_AGENTS - crowd->population);
    if (spawner->tier == THRONG_TIER_HERO) count = min_int(count, tiers_hero_room(crowd));
    Profile *profile =
        crowd_reserve(crowd, count, spawner->tier) ? profiles_acquire(&crowd->profiles, kind, &(Traits){0}) : NULL;
    if (!profile) return 0;
    const Birth birth = {profile, NULL, spawner->goal, spawner->tier, NAN, spawner->name};
    const int32_t placed = place_all(crowd, spawner, &birth, count);
    profiles_release(&crowd->profiles, profile);
    return placed;
}

static int32_t bursts_due(const Spawner *spawner, int64_t running)
{
    return spawner->every_ticks ? (int32_t)(running / spawner->every_ticks) + 1 : 1;
}

void spawner_take_over(Spawner *spawner, const Spawner *old)
{
    SpawnerProgress *progress = &spawner->progress;
    *progress = old->progress;
    /* A changed period sets off no burst by itself. */
    const int64_t running = progress->age - STEER_TICKS - spawner->after_ticks;
    if (progress->bursts) progress->bursts = running < 0 ? 0 : bursts_due(spawner, running);
}

static void begin_due_burst(Spawner *spawner, int64_t running)
{
    SpawnerProgress *progress = &spawner->progress;
    const int32_t due = bursts_due(spawner, running);
    /* No more than one burst is saved up. */
    if (due > progress->bursts) progress->owed = min_int(progress->owed, spawner->burst) + spawner->burst;
    progress->bursts = due;
}

void spawner_run(Crowd *crowd, Spawner *spawner)
{
    SpawnerProgress *progress = &spawner->progress;
    if (!spawner->enabled || (spawner->district && !district_is_loaded(spawner->district))) return;
    const int64_t running = progress->age - spawner->after_ticks;
    progress->age += STEER_TICKS;
    if (running < 0) return;
    if (spawner->burst) begin_due_burst(spawner, running);

    const int32_t wanted = spawner->burst ? progress->owed : spawner->count - spawner->name->population;
    const double allowance = spawner->rate * STEER_TICKS / THRONG_TICKS_PER_SECOND;
    progress->credit = fmin(progress->credit, 1 - 1e-6) + allowance;
    const bool at_once = spawner->prefill && !progress->filled;
    const int32_t count = at_once ? wanted : (int32_t)fmin(wanted, progress->credit);
    const int32_t placed = count > 0 ? spawn(crowd, spawner, count) : 0;
    progress->credit = fmax(0, progress->credit - placed);
    if (spawner->burst) progress->owed -= placed;
    progress->filled |= placed >= wanted || (at_once && placed > 0);
}
