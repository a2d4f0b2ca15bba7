/* A digest of the simulation's state, by logical fields and never by where they are stored. */
#include "behavior/activities/activities.h"
#include "behavior/population/spawner.h"
#include "crowd/store/entries.h"
#include "crowd/store/flyers.h"
#include "world/api/checks.h"

static uint64_t hash_point(uint64_t hash, Vec2 point) { return hash_double(hash_double(hash, point.x), point.y); }

static uint64_t hash_lane(uint64_t hash, const Columns *c, int32_t lane)
{
    const float parts[] = {c->target_vx[lane],       c->target_vy[lane], c->facing[lane],
                           c->stiffness_scale[lane], c->rank[lane],      c->stall[lane]};
    return hash_floats(hash, parts, COUNT_OF(parts));
}

static uint64_t hash_agent(uint64_t hash, const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const AgentMotion motion = crowd_motion(crowd, slot);
    hash = hash_point(hash_point(hash, motion.position), motion.velocity);
    hash = hash_point(hash_double(hash, motion.heading), agent->order.spot);
    for (int32_t key = 0; key < KEPT_TRAITS; key++) hash = hash_double(hash, agent->numbers[key]);
    hash = hash_point(hash_double(hash, agent->order.within), agent->gaze_point);
    if (crowd_in_columns(crowd, slot)) hash = hash_lane(hash, &crowd->store.now, crowd->entries[slot]);
    if (crowd_is_flying(crowd, slot)) hash = flyer_hash(crowd, slot, hash);
    const uint64_t parts[] = {crowd_id(crowd, slot),
                              agent->profile->hash,
                              agent->order.target ? agent->order.target->hash : 0,
                              agent->order.phase,
                              agent->order.means,
                              agent->order.has_spot,
                              agent->draws,
                              agent->wake_tick,
                              (uint64_t)agent->stops_made,
                              agent->order.source,
                              agent->wanted_tier,
                              agent->tier,
                              agent->pinned,
                              agent->order.follower != 0,
                              (uint64_t)agent->order.field,
                              (uint64_t)agent->last_stop,
                              (uint64_t)agent->pace,
                              agent->order.given_tick,
                              agent->gaze,
                              agent->gaze_agent,
                              agent->order.steps,
                              agent->passage_steps,
                              agent->passage_stalls,
                              agent->overridden,
                              agent->mid_requests,
                              agent->has_hysteresis,
                              agent->order.returning,
                              agent->order.spot_claim,
                              agent->order.dealt_among,
                              agent->spawner ? agent->spawner->hash : 0};
    return hash_words(hash, parts, COUNT_OF(parts));
}

static uint64_t hash_thing(const Thing *thing)
{
    uint64_t hash =
        hash_mix(hash_mix(thing->hash, thing->name ? thing->name->hash : 0), 2U * thing->type + thing->open);
    if (thing->district) return hash_mix(hash, 2U * thing->district->proximity + thing->district->loaded);
    if (!thing->spawner) return hash;
    const SpawnerProgress *progress = &thing->spawner->progress;
    hash = hash_mix(hash_mix(hash, (uint64_t)progress->age), (uint64_t)progress->owed);
    hash = hash_mix(hash_mix(hash, (uint64_t)progress->groups), (uint64_t)progress->waited);
    return hash_double(hash, progress->credit);
}

uint64_t throng_world_hash(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    if (world_enter(world) != THRONG_OK) return 0;
    const Crowd *crowd = &world->crowd;
    uint64_t hash = hash_mix(hash_mix(crowd->seed, (uint64_t)crowd->tick), world->random.counter);
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = 0; i < world->things.lists[type].count; i++)
            hash += hash_thing(world->things.lists[type].items[i]);
    for (uint32_t index = 0; index < MOST_FOCI; index++)
        if (crowd->tiers.focus_bits >> index & 1U) hash = hash_point(hash_mix(hash, index), crowd->tiers.foci[index]);
    hash = squads_hash(&world->squads, hash);
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile) hash = hash_agent(hash, crowd, slot);
    for (int32_t tier = 0; tier < TIER_COUNT; tier++) hash = hash_mix(hash, crowd->tiers.frozen[tier]);
    for (int32_t i = 0; i < crowd->free_count; i++) hash = hash_mix(hash, crowd_id(crowd, crowd->free_slots[i]));
    for (int32_t i = 0; i < crowd->tiers.pins.count; i++) {
        const QuestPin *pin = &crowd->tiers.pins.items[i];
        hash += hash_mix(pin->name ? pin->name->hash : 0, (uint64_t)pin->slot);
    }
    hash = activities_hash(&world->activities, hash);
    hash = pushes_hash(&crowd->pushes, hash);
    return routes_hash(world->routes, fields_hash(world->fields, hash));
}
