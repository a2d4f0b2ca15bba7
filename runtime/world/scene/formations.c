#include "world/scene/formations.h"

#include "world/readers/defs.h"
#include "world/readers/reader.h"

static const double FARTHEST_SLOT = 500; /* m from the anchor */

static const char *const PATTERN_NAMES[] = {NULL, "line", "column", "wedge", "box", "circle"};

static ThrongStatus read_roles(const Reader *reader, const char *const *given, const char *default_role,
                               const NameList **out_list)
{
    *out_list = names_add_list(reader->names, given ? given : (const char *const[]){default_role, NULL});
    return *out_list ? THRONG_OK : FAIL_MEMORY(reader->error);
}

static ThrongStatus read_formation_slot(const Reader *reader, const ThrongSlot *slot, FormationSlot *own)
{
    TRY(read_length(reader, "forward", slot->forward, -FARTHEST_SLOT, FARTHEST_SLOT, &own->at.x));
    TRY(read_length(reader, "right", slot->right, -FARTHEST_SLOT, FARTHEST_SLOT, &own->at.y));
    if (!slot->role) return THRONG_OK;
    own->role = names_add(reader->names, slot->role);
    return own->role ? THRONG_OK : FAIL_MEMORY(reader->error);
}

static uint64_t formation_hash(const Formation *formation)
{
    uint64_t hash = hash_double(hash_mix(formation->pattern, (uint64_t)formation->width), formation->spacing);
    hash = hash_mix(hash_mix(hash_mix(hash, formation->front->hash), formation->center->hash), formation->rear->hash);
    for (const FormationSlot *own = formation->slots; own < formation->slots + formation->slot_count; own++)
        hash = hash_mix(hash_double(hash_double(hash, own->at.x), own->at.y), own->role ? own->role->hash : 0);
    return hash_mix(hash, formation->name ? formation->name->hash : 0);
}

static ThrongStatus fill_formation(const Reader *reader, const ThrongFormationDef *def, Formation *formation)
{
    if (def->spacing != 0)
        TRY(read_length(reader, "spacing", def->spacing, LEAST_SPACING, MOST_SPACING, &formation->spacing));
    TRY(read_roles(reader, def->front, "tank", &formation->front));
    TRY(read_roles(reader, def->center, "medic", &formation->center));
    TRY(read_roles(reader, def->rear, "ranged", &formation->rear));
    for (int32_t i = 0; i < def->slot_count; i++) {
        TRY_UNDER(reader->error, read_formation_slot(reader, &def->slots[i], &formation->slots[i]), "slots[%d].",
                  i + 1);
        for (int32_t k = 0; k < i; k++)
            if (vec_distance_squared(formation->slots[k].at, formation->slots[i].at) == 0)
                return FAIL(reader->error, THRONG_ERROR_INVALID, "slots[%d]: is in the same place as slots[%d]", i + 1,
                            k + 1);
    }
    if (def->name) formation->name = names_add(reader->names, def->name);
    if (def->name && !formation->name) return FAIL_MEMORY(reader->error);
    formation->hash = formation_hash(formation);
    return THRONG_OK;
}

static ThrongStatus check_pattern(Error *error, const ThrongFormationDef *def)
{
    if ((uint32_t)def->pattern > THRONG_PATTERN_CIRCLE)
        return FAIL(error, THRONG_ERROR_INVALID, "pattern: there is no pattern %d", (int)def->pattern);
    if ((def->pattern == THRONG_PATTERN_SLOTS) != (def->slot_count > 0))
        return FAIL(error, THRONG_ERROR_INVALID, "slots: a formation has either some slots or a pattern");
    if (def->slot_count > THRONG_MAX_SQUAD)
        return FAIL(error, THRONG_ERROR_LIMIT, "slots: must be at most %d in number, not %d", THRONG_MAX_SQUAD,
                    def->slot_count);
    return check_number(error, "width", def->width, 0, THRONG_MAX_SQUAD);
}

static ThrongStatus read_formation(const Reader *reader, const ThrongFormationDef *def, Formation **out_formation)
{
    TRY(check_count(reader, "slots", def->slot_count, def->slots));
    TRY(check_pattern(reader->error, def));
    Formation *formation =
        memory_take(reader->memory, 1, sizeof(Formation) + (size_t)def->slot_count * sizeof(FormationSlot));
    if (!formation) return FAIL_MEMORY(reader->error);
    *formation = (Formation){.users = 1, .pattern = def->pattern, .width = def->width, .slot_count = def->slot_count};
    const ThrongStatus status = fill_formation(reader, def, formation);
    if (status == THRONG_OK) *out_formation = formation;
    else formation_release(formation, reader->memory);
    return status;
}

static Formation *find_named(const FormationList *list, const Name *name)
{
    for (int32_t i = 0; name && i < list->count; i++)
        if (list->items[i]->name == name) return list->items[i];
    return NULL;
}

ThrongStatus formation_pick(const Reader *reader, Squads *squads, const char *name, const ThrongFormationDef *def,
                            Formation **out_formation)
{
    if (def) {
        READ_DEF(ThrongFormationDef, own, DEFAULT_DEFS.formation, def, 0, reader->error);
        own.name = NULL;
        TRY_UNDER(reader->error, read_formation(reader, &own, out_formation), "formation.");
        return THRONG_OK;
    }
    if (!name) name = PATTERN_NAMES[THRONG_PATTERN_BOX];
    Formation *named = find_named(&squads->formations, names_find(reader->names, name));
    if (named) {
        *out_formation = formation_retain(named);
        return THRONG_OK;
    }
    for (ThrongPattern pattern = THRONG_PATTERN_LINE; pattern <= THRONG_PATTERN_CIRCLE; pattern++)
        if (strcmp(name, PATTERN_NAMES[pattern]) == 0)
            return read_formation(reader, &(ThrongFormationDef){.pattern = pattern, .name = name}, out_formation);
    return FAIL(reader->error, THRONG_ERROR_UNKNOWN_NAME, "formation: no formation is named '%s'", name);
}

static ThrongStatus stage_one(const Reader *reader, const ThrongSceneDef *scene, int32_t index, FormationList *staged)
{
    READ_DEF(ThrongFormationDef, def, DEFAULT_DEFS.formation, scene->formations, index, reader->error);
    if (!def.name || !*def.name)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "formations[%d].name: must be given", index + 1);
    if (find_named(staged, names_find(reader->names, def.name)))
        return FAIL(reader->error, THRONG_ERROR_INVALID, "formations.%s: is given twice", def.name);
    TRY_UNDER(reader->error, read_formation(reader, &def, &staged->items[index]), "formations.%s.", def.name);
    staged->count++;
    return THRONG_OK;
}

ThrongStatus formations_stage(const Reader *reader, Squads *squads, const ThrongSceneDef *scene, FormationList *staged)
{
    TRY(check_count(reader, "formations", scene->formation_count, scene->formations));
    if (!ARRAY_RESERVE(reader->memory, *staged, scene->formation_count)) return FAIL_MEMORY(reader->error);
    for (int32_t i = 0; i < scene->formation_count; i++) TRY(stage_one(reader, scene, i, staged));
    for (int32_t i = 0; i < squads->list.count; i++) {
        Squad *squad = squads->list.items[i];
        const Formation *formation = find_named(staged, squad->formation->name);
        if (formation && !squad_reserve(squads, squad, formation, squad->members.count))
            return FAIL_MEMORY(reader->error);
    }
    return THRONG_OK;
}

void formations_commit(Squads *squads, FormationList *staged)
{
    for (int32_t i = 0; i < squads->list.count; i++) {
        Formation *formation = find_named(staged, squads->list.items[i]->formation->name);
        if (formation) squad_set_formation(squads, squads->list.items[i], formation);
    }
    const FormationList old = squads->formations;
    squads->formations = *staged;
    *staged = old;
}

ThrongStatus formation_write_slots(const ThrongFormationDef *def, int32_t count, ThrongSlot *out_slots)
{
    Error ignored;
    READ_DEF(ThrongFormationDef, given, DEFAULT_DEFS.formation, def, 0, &ignored);
    TRY(check_pattern(&ignored, &given));
    TRY(check_number(&ignored, "spacing", given.spacing, 0, 1e12));
    if (given.pattern == THRONG_PATTERN_SLOTS || count < 0 || (count > 0 && !out_slots)) return THRONG_ERROR_INVALID;
    if (count > THRONG_MAX_SQUAD) return THRONG_ERROR_LIMIT;
    FormationSlot slots[THRONG_MAX_SQUAD];
    FormationLayout layout = {.slots = slots};
    formation_lay_out(&(Formation){.pattern = given.pattern, .width = given.width}, count, 1, false, &layout);
    const double spacing = given.spacing != 0 ? given.spacing : DEFAULT_SPACING;
    for (int32_t i = 0; i < count; i++)
        out_slots[i] = (ThrongSlot){spacing * slots[i].at.x, spacing * slots[i].at.y, NULL};
    return THRONG_OK;
}
