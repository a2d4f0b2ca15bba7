#include "crowd/store/crowd.h"

#include "behavior/activities/activities.h"
#include "behavior/activities/character.h"
#include "behavior/population/pins.h"
#include "crowd/defs/model.h"
#include "crowd/store/flyers.h"
#include "crowd/tiers/tier_moves.h"
#include "motion/orders/orders.h"

static const float DEFAULT_TRAITS[THRONG_TRAIT_COUNT] = {
    [THRONG_TRAIT_RADIUS] = DEFAULT_RADIUS, [THRONG_TRAIT_SPEED] = 1.4F,         [THRONG_TRAIT_PRIORITY] = 0.5F,
    [THRONG_TRAIT_PATIENCE] = INFINITY,     [THRONG_TRAIT_ASSERTIVENESS] = 0.5F, [THRONG_TRAIT_AGE] = 30,
    [THRONG_TRAIT_FAMILIARITY] = 1,         [THRONG_TRAIT_CURIOSITY] = 0.5F,
};

bool crowd_init(Crowd *crowd, Memory *memory, uint64_t seed)
{
    crowd->memory = crowd->targets.memory = memory;
    crowd->targets.units = &crowd->units;
    crowd->seed = seed;
    for (int code = 0; code < FLOW_HEADINGS; code++)
        crowd->flow_headings[code] = vec_from_angle((float)code * (2 * PI / FLOW_HEADINGS));
    if (!profiles_init(&crowd->profiles, memory) || !crowd_reserve(crowd, 1, THRONG_TIER_MID)) return false;
    memset(crowd->agents, 0, (size_t)crowd->slot_capacity * sizeof(Agent));
    crowd->lane_of[crowd->slot_count++] = NO_LANE;
    return true;
}

bool crowd_open_level(Crowd *crowd, Box bounds)
{
    crowd->level = level_create(crowd->memory, bounds);
    crowd->fields = crowd->level ? fields_create(crowd->memory, crowd->level) : NULL;
    crowd->routes = crowd->fields ? routes_create(crowd->memory, crowd->level) : NULL;
    return crowd->routes && crowd_cover(crowd, bounds);
}

void crowd_close_level(Crowd *crowd)
{
    if (crowd->routes) routes_destroy(crowd->routes);
    crowd->routes = NULL;
    if (crowd->fields) fields_destroy(crowd->fields);
    if (crowd->level) level_destroy(crowd->level);
    crowd->fields = NULL;
    crowd->level = NULL;
}

void crowd_free(Crowd *crowd)
{
    Memory *memory = crowd->memory;
    crowd_close_level(crowd);
    targets_free(&crowd->targets);
    profiles_free(&crowd->profiles);
    steering_state_free(&crowd->steering, memory);
    grid_free(&crowd->grid, memory);
    background_free(&crowd->background, memory);
    memory_free(memory, crowd->flyers.skyline);
    ARRAY_FREE(memory, crowd->tiers.heroes);
    ARRAY_FREE(memory, crowd->tiers.pins);
    ARRAY_FREE(memory, crowd->tiers.keys);
    ARRAY_FREE(memory, crowd->journeys);
    store_free(&crowd->store, memory);
    memory_free(memory, crowd->agents);
    memory_free(memory, crowd->lane_of);
    memory_free(memory, crowd->generations);
    memory_free(memory, crowd->free_slots);
    ARRAY_FREE(memory, crowd->bodies);
    people_free(crowd);
    ARRAY_FREE(memory, crowd->newsworthy);
    ARRAY_FREE(memory, crowd->news_counts);
    ARRAY_FREE(memory, crowd->events);
    ARRAY_FREE(memory, crowd->notices.queue);
}

/* Rows list their news by lane, and then everybody's may be gathered. */
static bool reserve_news(Crowd *crowd, int32_t population)
{
    return ARRAY_EXTEND(crowd->memory, crowd->newsworthy, max_int(population, crowd->store.capacity));
}

bool crowd_cover(Crowd *crowd, Box bounds)
{
    const int32_t rows = grid_rows_for(bounds);
    return ARRAY_RESERVE(crowd->memory, crowd->news_counts, rows) &&
           reserve_news(crowd, crowd->population + LANES * (rows + 1)) &&
           grid_cover(&crowd->grid, &crowd->store, crowd->memory, bounds, crowd_lanes_in_use(crowd));
}

bool crowd_reserve_lanes(Crowd *crowd, int32_t more)
{
    return grid_reserve(&crowd->grid, &crowd->store, crowd->memory, crowd_lanes_in_use(crowd) + more, more) &&
           reserve_news(crowd, 0);
}

bool crowd_reserve_slots(Crowd *crowd, int32_t needed)
{
    if (needed <= crowd->slot_capacity) return true;
    int32_t grown[4] = {crowd->slot_capacity, crowd->slot_capacity, crowd->slot_capacity, crowd->slot_capacity};
    if (!memory_extend(crowd->memory, &crowd->agents, &grown[0], needed, sizeof(Agent)) ||
        !memory_extend(crowd->memory, &crowd->lane_of, &grown[1], needed, sizeof(int32_t)) ||
        !memory_extend(crowd->memory, &crowd->generations, &grown[2], needed, sizeof(uint32_t)) ||
        !memory_extend(crowd->memory, &crowd->free_slots, &grown[3], needed, sizeof(int32_t)))
        return false;
    memset(crowd->generations + crowd->slot_capacity, 0, (size_t)(grown[0] - crowd->slot_capacity) * sizeof(uint32_t));
    crowd->slot_capacity = grown[0];
    return true;
}

bool crowd_reserve(Crowd *crowd, int32_t more, ThrongTier wanted)
{
    const int32_t slots = crowd->slot_count + max_int(0, more - crowd->free_count);
    if (slots > 1 << SLOT_BITS || !crowd_reserve_slots(crowd, slots) || !reserve_news(crowd, crowd->population + more))
        return false;
    if (wanted != THRONG_TIER_AUTO) return tiers_reserve(crowd, more, wanted);
    const bool all_mid = !crowd->tiers.focus_bits && more <= tiers_mid_vacancies(&crowd->tiers);
    return tiers_reserve(crowd, more, all_mid ? THRONG_TIER_MID : THRONG_TIER_BACKGROUND);
}

ThrongAgentId crowd_next_id(const Crowd *crowd)
{
    return crowd_id(crowd, crowd->free_count ? crowd->free_slots[crowd->free_count - 1] : crowd->slot_count);
}

float crowd_draw_trait(const Crowd *crowd, const Traits *traits, ThrongAgentId id, ThrongTraitKey key)
{
    if (!(traits->given & 1U << key)) return DEFAULT_TRAITS[key];
    const Range range = traits->numbers[key];
    return range.low + (range.high - range.low) * hash_unit(hash_mix(hash_mix(~crowd->seed, id), key));
}

static void draw_numbers(Crowd *crowd, int32_t slot, const Traits *own)
{
    Agent *agent = &crowd->agents[slot];
    const Traits *inherited = &agent->profile->traits;
    const uint32_t overriding = own ? own->given : 0;
    for (ThrongTraitKey key = 0; key < (ThrongTraitKey)KEPT_TRAITS; key++) {
        const Traits *source = overriding & 1U << key ? own : inherited;
        if (source == own || !(agent->overridden & 1U << key))
            agent->numbers[key] = crowd_draw_trait(crowd, source, crowd_id(crowd, slot), key);
    }
    agent->overridden |= overriding;
    notices_follow_profile(crowd, slot);
    const float pace = max_float(agent->numbers[THRONG_TRAIT_SPEED], 0.5F);
    if (!((agent->overridden | inherited->given) & 1U << THRONG_TRAIT_ACCELERATION))
        agent->numbers[THRONG_TRAIT_ACCELERATION] = RESPONSE * pace;
    character_follow_traits(crowd, slot);
}

void crowd_update_traits(Crowd *crowd, int32_t slot, const Traits *own)
{
    draw_numbers(crowd, slot, own);
    crowd_refresh(crowd, slot);
    flyer_follow_traits(crowd, slot, false);
}

int32_t crowd_add(Crowd *crowd, Profile *profile, const Traits *own, Vec2 at, float heading, ThrongTier wanted)
{
    ThrongTier tier = tier_at_birth(crowd, wanted, at);
    if (wanted == THRONG_TIER_AUTO && tier == THRONG_TIER_MID && !crowd_reserve_lanes(crowd, 1))
        tier = THRONG_TIER_BACKGROUND;
    const int32_t slot = crowd->free_count ? crowd->free_slots[--crowd->free_count] : crowd->slot_count++;
    crowd->population++;
    crowd->lane_of[slot] = NO_LANE;
    crowd->agents[slot] = (Agent){.profile = profile,
                                  .order = {.spot = at, .field = NO_FIELD, .has_spot = true},
                                  .tier = (uint8_t)tier,
                                  .wanted_tier = (uint8_t)wanted};
    profile->users++;
    draw_numbers(crowd, slot, own);
    tier_enroll(crowd, slot);
    if (tier == THRONG_TIER_HERO) crowd->tiers.heroes.items[crowd->tiers.heroes.count++] = slot;

    const Motion motion = {.position = at, .heading = heading};
    if (tier == THRONG_TIER_BACKGROUND) {
        crowd_open_segment(crowd, slot, &motion);
    } else {
        crowd_open_lane(crowd, slot, &motion);
        crowd_refresh(crowd, slot);
    }
    flyer_follow_traits(crowd, slot, true);
    return slot;
}

static void forget_body(Crowd *crowd, int32_t slot)
{
    const int32_t index = crowd->agents[slot].body_index;
    crowd->bodies.items[index] = crowd->bodies.items[--crowd->bodies.count];
    crowd->agents[crowd->bodies.items[index].slot].body_index = index;
}

void crowd_remove(Crowd *crowd, int32_t slot, const char *reason)
{
    Agent *agent = &crowd->agents[slot];
    notices_add(crowd, slot, THRONG_NOTICE_REMOVED);
    if (agent->body) forget_body(crowd, slot);
    else crowd_report(crowd, slot, THRONG_EVENT_REMOVED, reason);
    if (agent->spawner) agent->spawner->population--;
    if (agent->person) people_forget(crowd, slot);
    order_drop(crowd, slot);
    pin_forget(crowd, slot);
    if (!agent->body) tier_unenroll(crowd, slot);
    push_set(&crowd->steering, slot, vec(0, 0));
    profiles_release(&crowd->profiles, agent->profile);
    agent->profile = NULL;
    crowd_close_entry(crowd, slot);
    crowd->lane_of[slot] = NO_LANE;
    crowd->population--;
    /* A slot that has run out of generations is retired, so that no id ever comes back. */
    if (++crowd->generations[slot] < 1U << (uint32_t)GENERATION_BITS) crowd->free_slots[crowd->free_count++] = slot;
}

void crowd_report(Crowd *crowd, int32_t slot, ThrongEventType type, const char *name)
{
    static const char *const NO_TAGS[] = {NULL};
    notices_follow_event(crowd, slot, type);
    if (!(crowd->listened & 1U << type)) return;
    const Profile *profile = crowd->agents[slot].profile;
    const Vec2 at = crowd_position(crowd, slot);
    const ThrongEvent event = {
        .agent = crowd_id(crowd, slot),
        .type = type,
        .x = units_x_out(&crowd->units, at.x),
        .y = units_y_out(&crowd->units, at.y),
        .name = name,
        .kind = name_text(profile->kind->name),
        .tags = profile->traits.tags ? profile->traits.tags->texts : NO_TAGS,
    };
    (void)ARRAY_PUSH(crowd->memory, crowd->events, event);
}
