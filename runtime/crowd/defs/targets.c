#include "crowd/defs/targets.h"

uint64_t place_hash(const Place *place)
{
    const uint64_t hash = hash_mix(0, place->type);
    switch (place->type) {
    case PLACE_POINT: return hash_double(hash_double(hash, place->point.x), place->point.y);
    case PLACE_REGION: return hash_mix(hash, region_hash(place->region));
    case PLACE_NAME: return hash_mix(hash, place->name->hash);
    case PLACE_SQUAD:
    case PLACE_AGENT: return hash_mix(hash, place->agent);
    case PLACE_EXITS: return hash_mix(hash, place->exits->hash);
    case PLACE_PATH: return hash_mix(hash, place->name ? place->name->hash : region_hash(place->region));
    default: return hash;
    }
}

void targets_free(Targets *targets)
{
    for (Target *next; targets->spare; targets->spare = next) {
        next = targets->spare->next_spare;
        memory_free(targets->memory, targets->spare);
    }
    for (uint32_t i = 0; i < targets->by_hash.capacity; i++) {
        const Target *target = targets->by_hash.entries[i].item;
        if (!target) continue;
        region_release(target->region);
        memory_free(targets->memory, target->path);
    }
    table_free(&targets->by_hash, targets->memory);
}

static bool join_exits(const Targets *targets, const NameList *exits, Region **out_region)
{
    Memory *memory = targets->memory;
    Region **parts = NEW(memory, Region *, exits->count);
    if (!parts) return false;
    int32_t count = 0;
    for (int32_t i = 0; i < exits->count; i++)
        if (open_region(targets->things, exits->names[i]))
            parts[count++] = name_region(targets->things, exits->names[i]);
    *out_region = count ? region_create_union(memory, parts, count) : NULL;
    memory_free(memory, (void *)parts);
    return count == 0 || *out_region;
}

/* Without memory, the target keeps the region that it had. */
static bool look_up_region(Targets *targets, Target *target)
{
    Region *region = place_region(targets->things, &target->place);
    if (target->place.type == PLACE_PATH && region && region != target->region) {
        Path *path = path_bake(targets->memory, targets->units, region);
        if (!path) return false;
        memory_free(targets->memory, target->path);
        target->path = path;
    }
    if (region) region_retain(region);
    if (target->place.type == PLACE_EXITS && !join_exits(targets, target->place.exits, &region)) return false;
    region_release(target->region);
    target->region = region;
    return true;
}

static void retire(Targets *targets, Target *target)
{
    region_release(target->region);
    memory_free(targets->memory, target->path);
    *target = (Target){.next_spare = targets->spare};
    targets->spare = target;
}

Target *targets_acquire(Targets *targets, const Place *place)
{
    const uint64_t hash = place_hash(place);
    Target *target = table_find(&targets->by_hash, hash);
    if (!target) {
        target = targets->spare ? targets->spare : NEW(targets->memory, Target, 1);
        if (!target) return NULL;
        targets->spare = target->next_spare;
        *target = (Target){.place = *place, .hash = hash};
        if (!look_up_region(targets, target) || !table_add(&targets->by_hash, targets->memory, hash, target)) {
            retire(targets, target);
            return NULL;
        }
    }
    target->users++;
    return target;
}

void targets_release(Targets *targets, Target *target)
{
    /* Exit targets are kept: they are few and often reused, and joining them allocates. */
    if (!target || --target->users > 0 || target->place.type == PLACE_EXITS) return;
    table_remove(&targets->by_hash, target->hash);
    retire(targets, target);
}

void targets_prune(Targets *targets)
{
    for (uint32_t i = 0; i < targets->by_hash.capacity; i++)
        for (Target *target; (target = targets->by_hash.entries[i].item) && target->users == 0;) {
            table_remove(&targets->by_hash, target->hash);
            retire(targets, target);
        }
}

bool target_move(Targets *targets, Target *target, const Place *place)
{
    if (table_find(&targets->by_hash, place_hash(place))) return false;
    table_remove(&targets->by_hash, target->hash);
    target->place = *place;
    target->hash = place_hash(place);
    return table_add(&targets->by_hash, targets->memory, target->hash, target); /* it has just made room */
}

void targets_follow_names(Targets *targets)
{
    for (uint32_t i = 0; i < targets->by_hash.capacity; i++) {
        Target *target = targets->by_hash.entries[i].item;
        if (target && (target->place.name || target->place.type == PLACE_EXITS)) look_up_region(targets, target);
    }
}

bool target_set_point(Targets *targets, Target *target, Vec2 point, float tolerance)
{
    if (target->region && vec_distance(region_nearest(target->region, point), point) <= tolerance) return true;
    Region *region = region_create_point(targets->memory, point);
    if (!region) return false;
    region_release(target->region);
    target->region = region;
    return true;
}
