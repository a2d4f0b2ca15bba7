/* A dropped thing and a new one are the same if each is more like the other than like any third. Things with shapes
 * come first, then spawners and then kinds, since each is judged by the names before it. */
#include "world/scene/renames.h"

#include "base/core/random.h"
#include "behavior/population/spawner.h"

enum {
    MOST_PAIRS = 1 << 22, /* of one type; a scene that replaces more is another scene */
    MOST_ROUNDS = 4       /* each pair that is settled may settle another */
};

/* Scores. Anything above 0 may be a rename. */
static const double UNEDITED = 100;
static const double SPAWNED_INSTEAD = 1000;
static const float LEAST_OVERLAP = 0.25F; /* of the two bounding boxes, over their union */

typedef struct Candidate {
    const Thing *thing; /* NULL once it is paired */
    double best;
    int32_t match; /* on the other side; -1 for none, or for a tie */
} Candidate;

typedef ARRAY(Candidate) Candidates;

typedef struct RenameSearch {
    Renames *renames;
    Memory *memory;
    const Things *things;
    const Declarations *declarations;
    Thing *const *changed;
    int32_t changed_count;
    Candidates dropped, added;
    Table successions; /* the pairs of kinds of which a spawner made the first, and now makes the second */
    Table succeeded;   /* the first of each */
} RenameSearch;

/* No name of one type is both an old one and a new one. */
static uint64_t rename_key(const Name *name, ThrongThing type) { return hash_mix(name->hash, type); }

static const Rename *rename_of(const Renames *renames, const Name *name, ThrongThing type)
{
    const uintptr_t number = name ? (uintptr_t)table_find(&renames->index, rename_key(name, type)) : 0;
    return number ? &renames->list.items[number - 1] : NULL;
}

Name *renamed(const Renames *renames, const Name *name, ThrongThing type)
{
    const Rename *rename = rename_of(renames, name, type);
    return rename ? rename->to : (Name *)name;
}

const Rename *rename_to(const Renames *renames, const Name *name, ThrongThing type)
{
    const Rename *rename = rename_of(renames, name, type);
    return rename && rename->to == name ? rename : NULL;
}

Place renamed_place(const Renames *renames, Place place)
{
    place.name = renamed(renames, place.name, place.type == PLACE_PATH ? THRONG_THING_PATH : THRONG_THING_COUNT);
    return place;
}

static bool is_dropped(const RenameSearch *search, const Name *name, ThrongThing type)
{
    return name && declared_hash(search->declarations, name, type) && !is_staged(search->declarations, name, type);
}

static bool is_added(const RenameSearch *search, const Name *name, ThrongThing type)
{
    return name && !declared_hash(search->declarations, name, type) && !thing_named(search->things, name, type);
}

/* ---- Likeness ---- */

static float box_size(Box box) { return max_float(box.high.x - box.low.x, 0) * max_float(box.high.y - box.low.y, 0); }

/* The boxes are grown, since a line has no size. */
static double shape_likeness(const Region *old, const Region *fresh)
{
    const Box a = box_grow(region_bounds(old), 0.5F);
    const Box b = box_grow(region_bounds(fresh), 0.5F);
    const float common = box_size(box_common(a, b));
    const float overlap = common / (box_size(a) + box_size(b) - common);
    return overlap >= LEAST_OVERLAP ? overlap : 0;
}

static bool same_names(const Renames *renames, const NameList *old, const NameList *fresh, ThrongThing type)
{
    if (!old || !fresh || old->count != fresh->count) return old == fresh;
    for (int32_t i = 0; i < old->count; i++)
        if (!name_list_has(fresh, renamed(renames, old->names[i], type))) return false;
    return true;
}

typedef struct Agreement {
    int32_t given, same; /* keys that either has; and those in which both agree */
} Agreement;

static void compare(Agreement *agreement, bool given, bool same)
{
    agreement->given += given;
    agreement->same += given && same;
}

static bool same_range(TraitRange a, TraitRange b) { return a.low == b.low && a.high == b.high; }

/* The share of their keys in which they agree. A steering or a behaviour may hold the kind's own name, so it is enough
 * that those are of one sort. */
static double traits_likeness(const Renames *renames, const Traits *a, const Traits *b)
{
    Agreement keys = {0};
    for (uint32_t key = 0; key < THRONG_TRAIT_COUNT; key++)
        compare(&keys, (a->given | b->given) & 1U << key,
                a->given & b->given & 1U << key && same_range(a->numbers[key], b->numbers[key]));
    compare(&keys, a->tags || b->tags, a->tags == b->tags);
    compare(&keys, a->areas || b->areas, same_names(renames, a->areas, b->areas, THRONG_THING_AREA));
    compare(&keys, a->avoid_areas || b->avoid_areas,
            same_names(renames, a->avoid_areas, b->avoid_areas, THRONG_THING_AREA));
    compare(&keys, a->steering || b->steering, a->steering && b->steering && a->steering->uses == b->steering->uses);
    compare(&keys, a->routine || b->routine,
            a->routine && b->routine && same_names(renames, a->routine->goals, b->routine->goals, THRONG_THING_COUNT) &&
                same_names(renames, a->routine->exits, b->routine->exits, THRONG_THING_COUNT));
    compare(&keys, a->behavior || b->behavior, a->behavior && b->behavior);
    compare(&keys, a->role || b->role, a->role == b->role);
    compare(&keys, a->mass.high > 0 || b->mass.high > 0, same_range(a->mass, b->mass));
    compare(&keys, a->flight.hash || b->flight.hash, a->flight.hash == b->flight.hash);
    compare(&keys, a->avoidance || b->avoidance, a->avoidance == b->avoidance);
    return keys.given ? (double)keys.same / keys.given : 1;
}

static uint64_t succession_key(const Name *old, const Name *fresh) { return hash_mix(old->hash, fresh->hash); }

static double kind_likeness(const RenameSearch *search, const Thing *old, const Thing *fresh)
{
    const double alike = traits_likeness(search->renames, old->traits, fresh->traits);
    if (table_find(&search->successions, succession_key(old->name, fresh->name))) return SPAWNED_INSTEAD + alike;
    return alike > 0.5 ? alike : 0;
}

static bool same_place(const Renames *renames, const Place *old, const Place *fresh)
{
    const Place now = renamed_place(renames, *old);
    return place_hash(&now) == place_hash(fresh);
}

/* It must make the same people, or a kind that may be theirs renamed; and at the same place, or else keep up as many. A
 * burst somewhere else is a new wave. */
static double spawner_likeness(const RenameSearch *search, const Spawner *old, const Spawner *fresh)
{
    const Renames *renames = search->renames;
    const bool same_kind = old->kind == fresh->kind;
    if (!old->burst != !fresh->burst || (!same_kind && !(is_dropped(search, old->kind, THRONG_THING_KIND) &&
                                                         is_added(search, fresh->kind, THRONG_THING_KIND))))
        return 0;
    const bool same_at = same_place(renames, &old->at, &fresh->at);
    const bool as_many = old->count == fresh->count && old->burst == fresh->burst;
    if (!same_at && (old->burst || !as_many)) return 0;
    return 8 * same_at + 4 * as_many + 2 * same_kind + same_place(renames, &old->goal, &fresh->goal) +
           same_place(renames, &old->enter, &fresh->enter) +
           (renamed(renames, old->district, THRONG_THING_DISTRICT) == fresh->district) +
           (old->after_ticks == fresh->after_ticks) + (old->every_ticks == fresh->every_ticks);
}

static bool is_unedited(const RenameSearch *search, const Thing *old, const Thing *fresh)
{
    return declared_hash(search->declarations, old->name, old->type) == fresh->hash;
}

static double likeness(const RenameSearch *search, int32_t dropped, int32_t added)
{
    const Thing *old = search->dropped.items[dropped].thing;
    const Thing *fresh = search->added.items[added].thing;
    const bool unedited = is_unedited(search, old, fresh);
    /* Equal spawners may be paired in any way, and so are paired in order. */
    if (old->spawner && unedited) return UNEDITED + 1.0 / (1 + max_int(dropped - added, added - dropped));
    if (old->spawner) return spawner_likeness(search, old->spawner, fresh->spawner);
    return UNEDITED * unedited +
           (old->traits ? kind_likeness(search, old, fresh) : shape_likeness(old->region, fresh->region));
}

/* ---- Pairing ---- */

static bool index_rename(RenameSearch *search, const Name *name, ThrongThing type)
{
    void *number = (void *)(uintptr_t)search->renames->list.count; /* NOLINT(performance-no-int-to-ptr) */
    return table_add(&search->renames->index, search->memory, rename_key(name, type), number);
}

static bool add_rename(RenameSearch *search, const Thing *old, const Thing *fresh)
{
    const Things *things = search->things;
    const bool of_place =
        old->region && name_region(things, old->name) == old->region && !name_region(things, fresh->name);
    const Rename rename = {old->type, old->name, fresh->name, of_place, is_unedited(search, old, fresh)};
    return ARRAY_PUSH(search->memory, search->renames->list, rename) && index_rename(search, old->name, old->type) &&
           index_rename(search, fresh->name, old->type) &&
           (!of_place || index_rename(search, old->name, THRONG_THING_COUNT));
}

static void offer(Candidate *candidate, double score, int32_t other)
{
    if (score > candidate->best) candidate->match = other;
    else if (score == candidate->best) candidate->match = -1;
    candidate->best = fmax(candidate->best, score);
}

static void find_best_matches(RenameSearch *search)
{
    Candidate *dropped = search->dropped.items;
    Candidate *added = search->added.items;
    for (int32_t j = 0; j < search->added.count; j++) added[j] = (Candidate){added[j].thing, 0, -1};
    for (int32_t i = 0; i < search->dropped.count; i++) {
        dropped[i] = (Candidate){dropped[i].thing, 0, -1};
        for (int32_t j = 0; dropped[i].thing && j < search->added.count; j++) {
            const double score = added[j].thing ? likeness(search, i, j) : 0;
            offer(&dropped[i], score, j);
            offer(&added[j], score, i);
        }
    }
}

static bool pair_candidates(RenameSearch *search)
{
    if ((int64_t)search->dropped.count * search->added.count > MOST_PAIRS) return true;
    for (int32_t round = 0, before = -1; round < MOST_ROUNDS && before != search->renames->list.count; round++) {
        before = search->renames->list.count;
        find_best_matches(search);
        for (int32_t i = 0; i < search->dropped.count; i++) {
            Candidate *old = &search->dropped.items[i];
            Candidate *fresh = old->match >= 0 ? &search->added.items[old->match] : NULL;
            if (!fresh || fresh->match != i) continue;
            if (!add_rename(search, old->thing, fresh->thing)) return false;
            old->thing = fresh->thing = NULL;
        }
    }
    return true;
}

static bool list_candidates(RenameSearch *search, ThrongThing type)
{
    search->dropped.count = search->added.count = 0;
    for (int32_t i = 0; i < search->things->lists[type].count; i++) {
        const Candidate old = {.thing = search->things->lists[type].items[i]};
        if (is_dropped(search, old.thing->name, type) && !ARRAY_PUSH(search->memory, search->dropped, old))
            return false;
    }
    for (int32_t i = 0; search->dropped.count > 0 && i < search->changed_count; i++) {
        const Candidate fresh = {.thing = search->changed[i]};
        if (fresh.thing->type == type && is_added(search, fresh.thing->name, type) &&
            !ARRAY_PUSH(search->memory, search->added, fresh))
            return false;
    }
    return true;
}

/* A dropped thing is simply gone, unless the scene has added one that it could be, or has put another in its place. */
static bool list_unclear(RenameSearch *search, ThrongThing type)
{
    bool has_new = false;
    for (int32_t j = 0; j < search->added.count; j++) has_new |= search->added.items[j].thing != NULL;
    for (int32_t i = 0; i < search->dropped.count; i++) {
        const Thing *old = search->dropped.items[i].thing;
        const bool unclear = old && (has_new || (old->traits && table_find(&search->succeeded, old->name->hash)));
        if (unclear && !ARRAY_PUSH(search->memory, search->renames->list, ((Rename){type, .from = old->name})))
            return false;
    }
    return true;
}

static bool note_key(RenameSearch *search, Table *set, uint64_t key)
{
    return table_find(set, key) || table_add(set, search->memory, key, search);
}

static bool note_successions(RenameSearch *search)
{
    Table by_name = {0};
    bool noted = true;
    for (int32_t i = 0; noted && i < search->changed_count; i++)
        if (search->changed[i]->spawner)
            noted = table_add(&by_name, search->memory, search->changed[i]->name->hash, search->changed[i]->spawner);
    for (int32_t i = 0; noted && i < search->things->lists[THRONG_THING_SPAWNER].count; i++) {
        const Spawner *old = search->things->lists[THRONG_THING_SPAWNER].items[i]->spawner;
        const Spawner *fresh = table_find(&by_name, renamed(search->renames, old->name, THRONG_THING_SPAWNER)->hash);
        if (!fresh || !fresh->kind || !is_dropped(search, old->kind, THRONG_THING_KIND)) continue;
        noted = note_key(search, &search->successions, succession_key(old->kind, fresh->kind)) &&
                note_key(search, &search->succeeded, old->kind->hash);
    }
    memory_free(search->memory, by_name.entries);
    return noted;
}

static bool search_type(RenameSearch *search, ThrongThing type)
{
    if (!list_candidates(search, type)) return false;
    if (search->dropped.count == 0) return true;
    if (type == THRONG_THING_KIND && !note_successions(search)) return false;
    const bool has_agents = type == THRONG_THING_KIND || type == THRONG_THING_SPAWNER;
    return pair_candidates(search) && (!has_agents || list_unclear(search, type));
}

bool renames_find(Renames *renames, Memory *memory, const Things *things, const Declarations *declarations,
                  Thing *const *changed, int32_t count)
{
    static const ThrongThing ORDER[] = {THRONG_THING_OBSTACLE, THRONG_THING_AREA,     THRONG_THING_GOAL,
                                        THRONG_THING_PATH,     THRONG_THING_DISTRICT, THRONG_THING_SPAWNER,
                                        THRONG_THING_KIND};
    RenameSearch search = {renames, memory, things, declarations, changed, .changed_count = count};
    bool found = true;
    for (int32_t i = 0; found && count > 0 && i < COUNT_OF(ORDER); i++) found = search_type(&search, ORDER[i]);
    ARRAY_FREE(memory, search.dropped);
    ARRAY_FREE(memory, search.added);
    memory_free(memory, search.successions.entries);
    memory_free(memory, search.succeeded.entries);
    return found;
}

void renames_free(Renames *renames, Memory *memory)
{
    ARRAY_FREE(memory, renames->list);
    memory_free(memory, renames->index.entries);
    renames->index = (Table){0};
}
