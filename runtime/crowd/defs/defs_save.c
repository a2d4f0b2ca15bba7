#include "crowd/defs/defs_save.h"

enum { LONGEST_LIST = 100000 };

static void write_names(Archive *archive)
{
    const ArchiveCatalog *catalog = &archive->catalogs[CATALOG_NAMES];
    size_t size = 0;
    for (int32_t i = 0; i < catalog->items.count; i++) size += strlen(name_text(catalog->items.items[i])) + 1;
    char *texts = (char *)archive_write_entry(archive, "names", size);
    for (int32_t i = 0; texts && i < catalog->items.count; i++) {
        const char *text = name_text(catalog->items.items[i]);
        const size_t bytes = strlen(text) + 1;
        memcpy(texts, text, bytes);
        texts += bytes;
    }
}

/* Each ends with a zero byte. */
void names_archive(Archive *archive, Names *names)
{
    if (!archive->loading) {
        write_names(archive);
        return;
    }
    size_t size;
    const char *texts = (const char *)archive_find_entry(archive, "names", &size);
    archive_require(archive, size == 0 || texts[size - 1] == '\0', "names: the last has no end");
    for (size_t at = 0; at < size && archive_ok(archive); at += strlen(texts + at) + 1) {
        Name *name = names_add(names, texts + at);
        if (archive_have(archive, name != NULL)) archive_enlist(archive, CATALOG_NAMES, name);
    }
}

static void load_list(Archive *archive, Names *names, int32_t count)
{
    Name **members = SCRATCH(archive, Name *, count);
    const char **texts = SCRATCH(archive, const char *, count + 1);
    ARCHIVE_REFERENCES(archive, "name", members, count, CATALOG_NAMES);
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        texts[i] = name_text(members[i]);
        archive_require(archive, texts[i], "name[%d]: is missing", i);
    }
    if (!archive_ok(archive)) return;
    const NameList *list = names_add_list(names, texts);
    if (archive_have(archive, list != NULL)) archive_enlist(archive, CATALOG_LISTS, list);
}

void lists_archive(Archive *archive, Names *names)
{
    const int32_t count = archive_open_catalog(archive, "lists", CATALOG_LISTS);
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        const NameList *list = archive->loading ? NULL : archive->catalogs[CATALOG_LISTS].items.items[i];
        archive_open_item(archive, i);
        const int32_t length = archive_open_list(archive, "names", list ? list->count : 0, LONGEST_LIST);
        if (list) ARCHIVE_REFERENCES(archive, "name", list->names, length, CATALOG_NAMES);
        else load_list(archive, names, length);
        archive_close(archive);
        archive_close(archive);
    }
    archive_close(archive);
}

bool place_check(Archive *archive, const Place *place)
{
    bool whole = !place->region;
    if (place->type == PLACE_REGION) whole = place->region;
    if (place->type == PLACE_NAME) whole &= place->name != NULL;
    if (place->type == PLACE_EXITS) whole &= place->exits != NULL;
    if (place->type == PLACE_PATH) {
        int32_t count = 0;
        const ThrongShape *shapes = place->region ? region_shapes(place->region, &count) : NULL;
        whole = place->name ? !place->region : count == 1 && shapes->type == THRONG_SHAPE_LINE;
    }
    return archive_require(archive, whole, "a place is not what its type says");
}

/* Only a point has a region of its own choosing. */
static const Saved TARGET[] = {SAVED_PLACE(Target, place), SAVED_REFERENCE(Target, region, CATALOG_REGIONS)};

static void load_target(Archive *archive, Targets *targets, const Target *saved)
{
    if (!place_check(archive, &saved->place) ||
        !archive_require(archive, saved->place.type != PLACE_NONE, "a target is no place"))
        return;
    Target *target = targets_acquire(targets, &saved->place);
    if (!archive_have(archive, target != NULL) || !target) return;
    archive_enlist(archive, CATALOG_TARGETS, target);
    if (archive_require(archive, target->users == 1, "a target comes twice") && target_is_point(target) &&
        saved->region)
        target->region = region_retain(saved->region);
}

void targets_archive(Archive *archive, Targets *targets)
{
    const int32_t count = archive_open_catalog(archive, "targets", CATALOG_TARGETS);
    Target *saved = SCRATCH(archive, Target, count);
    for (int32_t i = 0; saved && !archive->loading && i < count; i++) {
        const Target *target = archive->catalogs[CATALOG_TARGETS].items.items[i];
        saved[i] = (Target){target->place, .region = target_is_point(target) ? target->region : NULL};
    }
    ARCHIVE_RECORDS(archive, saved, count, TARGET);
    for (int32_t i = 0; saved && i < count && archive_loaded(archive); i++) load_target(archive, targets, &saved[i]);
    archive_close(archive);
}
