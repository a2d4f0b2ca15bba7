/* The tiers' rules, foci, heroes and pins. */
#include "crowd/tiers/tiers_save.h"

#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"
#include "crowd/store/entries.h"
#include "crowd/tiers/tier_moves.h"

static const Saved TIERS[] = {
    SAVED_IN(Tiers, promote, 0, MOST_FLOAT),
    SAVED_IN(Tiers, demote, 0, MOST_FLOAT),
    SAVED_IN(Tiers, max_hero, 0, INT32_MAX),
    SAVED_IN(Tiers, max_mid, 0, INT32_MAX),
    SAVED_IN(Tiers, hero_ticks, 1, THRONG_TICKS_PER_SECOND),
    SAVED_IN(Tiers, mid_ticks, 1, THRONG_TICKS_PER_SECOND),

    SAVED(Tiers, frozen),
    SAVED(Tiers, focus_bits),
    SAVED_POINT(Tiers, foci),
    SAVED_POINT(Tiers, reviewed_foci),
    SAVED(Tiers, review_due),
    SAVED_IN(Tiers, shed_reach, 0, INFINITY),
    SAVED_AS("shed_places", Tiers, shed_capacity, 0, INT32_MAX),
    SAVED(Tiers, heroes_marked),
};

static const Saved PIN[] = {SAVED(QuestPin, slot), SAVED_REFERENCE(QuestPin, name, CATALOG_NAMES)};

static void enroll_all(Archive *archive, Crowd *crowd)
{
    const Tiers *tiers = &crowd->tiers;
    const ArchiveClaims pinned = archive_claims(archive, "pinned slot", tiers->pins.count ? crowd->slot_count : 0);
    for (const QuestPin *pin = tiers->pins.items; pin && pin < tiers->pins.items + tiers->pins.count; pin++)
        if (archive_claim(archive, &pinned, pin->slot))
            archive_require(archive, slot_is_alive(crowd, pin->slot) && crowd->agents[pin->slot].pinned,
                            "slot %d has a pin, but is not pinned", pin->slot);
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile) continue;
        if (crowd->entries[slot] == NO_ENTRY) archive_require(archive, false, "slot %d is stored nowhere", slot);
        if (crowd_in_columns(crowd, slot)) crowd_set_pace(crowd, slot);
        if (!agent->body) tier_add_to_counts(crowd, slot);
    }
    archive_have(archive, crowd_reserve_columns(crowd, 0) &&
                              ARRAY_RESERVE(crowd->memory, crowd->with_results, crowd->population));
}

void tiers_archive(Archive *archive, Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    archive_open(archive, "tiers");
    ARCHIVE_RECORD(archive, tiers, TIERS);
    ARCHIVE_VALUE_ARRAY(archive, "heroes", tiers->heroes, 1, crowd->slot_count - 1);
    ARCHIVE_ARRAY(archive, "pins", tiers->pins, PIN);
    if (archive_loaded(archive)) enroll_all(archive, crowd);
    archive_close(archive);
}
