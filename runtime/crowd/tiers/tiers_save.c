/* The tiers' rules, foci, heroes and pins. */
#include "crowd/tiers/tiers_save.h"

#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"
#include "crowd/tiers/tier_moves.h"

static const Saved TIERS[] = {
    SAVED_IN(Tiers, promote, 0, MOST_FLOAT),
    SAVED_IN(Tiers, demote, 0, MOST_FLOAT),
    SAVED_IN(Tiers, nearest, 0, THRONG_MAX_AGENTS),
    SAVED_IN(Tiers, nearest_promote, 0, INFINITY),
    SAVED_IN(Tiers, nearest_demote, 0, INFINITY),
    SAVED_IN(Tiers, max_hero, 0, INT32_MAX),
    SAVED_IN(Tiers, max_mid, 0, INT32_MAX),
    SAVED_IN(Tiers, hero_ticks, 1, THRONG_TICKS_PER_SECOND),
    SAVED_IN(Tiers, mid_ticks, 1, THRONG_TICKS_PER_SECOND),

    SAVED(Tiers, frozen),
    SAVED(Tiers, focus_bits),
    SAVED_POINT(Tiers, foci),
    SAVED(Tiers, focus_heights),
    SAVED_IN(Tiers, shed_reach, 0, INFINITY),
    SAVED_IN(Tiers, shed_capacity, 0, INT32_MAX),
};

static const Saved REVIEW[] = {SAVED_POINT(Tiers, reviewed_foci), SAVED(Tiers, review_due)};

static const Saved PIN[] = {SAVED(QuestPin, slot), SAVED_REFERENCE(QuestPin, name, CATALOG_NAMES)};

static void enroll_all(Archive *archive, Crowd *crowd)
{
    const Tiers *tiers = &crowd->tiers;
    const ArchiveClaims pinned = archive_claims(archive, "pinned slot", tiers->pins.count ? crowd->slot_count : 0);
    for (const QuestPin *pin = tiers->pins.items; pin && pin < tiers->pins.items + tiers->pins.count; pin++)
        if (archive_claim(archive, &pinned, pin->slot))
            archive_require(archive, slot_is_alive(crowd, pin->slot) && crowd->agents[pin->slot].pinned,
                            "slot %d has a pin, but is not pinned", pin->slot);
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && !crowd->agents[slot].body) tier_add_to_counts(crowd, slot);
}

/* A focus that has been cleared leaves no trace in the hash. */
static void hash_rules(Archive *archive, Tiers tiers)
{
    for (uint32_t i = 0; i < MOST_FOCI; i++)
        if (!(tiers.focus_bits >> i & 1U)) tiers.foci[i] = vec(0, 0), tiers.focus_heights[i] = 0;
    ARCHIVE_RECORD(archive, &tiers, TIERS);
}

void tiers_archive(Archive *archive, Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    archive_open(archive, "tiers");
    if (archive->hashing) {
        hash_rules(archive, *tiers);
    } else {
        ARCHIVE_RECORD(archive, tiers, TIERS);
        ARCHIVE_RECORD(archive, tiers, REVIEW);
    }
    ARCHIVE_VALUE(archive, "segment_ticks", crowd->background.segment_ticks, 4, 2 * THRONG_TICKS_PER_SECOND);
    ARCHIVE_ARRAY(archive, "pins", tiers->pins, PIN);
    if (archive_loaded(archive)) enroll_all(archive, crowd);
    archive_close(archive);
}

void heroes_archive(Archive *archive, Crowd *crowd)
{
    if (archive->hashing) return; /* each agent's tier says as much */
    ARCHIVE_VALUE(archive, "heroes_marked", crowd->tiers.heroes_marked, 0, 0);
    ARCHIVE_VALUE_ARRAY(archive, "heroes", crowd->tiers.heroes, 1, crowd->slot_count - 1);
}

void heroes_list_anew(Archive *archive, Crowd *crowd)
{
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++)
        if (crowd->agents[slot].profile && crowd->agents[slot].tier == THRONG_TIER_HERO)
            archive_have(archive, ARRAY_PUSH(crowd->memory, crowd->tiers.heroes, slot));
}
