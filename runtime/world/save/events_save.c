#include "world/save/events_save.h"

#include "world/step/world.h"

/* Texts are saved as names. */
typedef struct SavedEvent {
    ThrongEvent event;
    const Name *name, *kind, *floor;
    const NameList *tags;
} SavedEvent;

static const Saved EVENT[] = {
    SAVED_IN(SavedEvent, event.agent, 0, 0x1p46),
    SAVED_IN(SavedEvent, event.type, 0, THRONG_EVENT_TYPE_COUNT - 1),
    SAVED_IN(SavedEvent, event.other, 0, 0x1p46),
    SAVED(SavedEvent, event.x),
    SAVED(SavedEvent, event.y),
    SAVED_REFERENCE(SavedEvent, name, CATALOG_NAMES),
    SAVED_REFERENCE(SavedEvent, kind, CATALOG_NAMES),
    SAVED_REFERENCE(SavedEvent, floor, CATALOG_NAMES),
    SAVED_REFERENCE(SavedEvent, tags, CATALOG_LISTS),
};

typedef struct SavedNotice {
    ThrongAgentId agent;
    ThrongNoticeType type;
    const Name *behavior;
} SavedNotice;

static const Saved NOTICE[] = {
    SAVED_IN(SavedNotice, agent, 1, 0x1p46),
    SAVED_IN(SavedNotice, type, 0, THRONG_NOTICE_REMOVED),
    SAVED_REFERENCE(SavedNotice, behavior, CATALOG_NAMES),
};

static const Saved TOUCH[] = {SAVED_IN(TouchingPair, agent, 1, 0x1p46), SAVED_IN(TouchingPair, body, 1, 0x1p46)};

static const Name *name_for(Archive *archive, Names *names, const char *text)
{
    const Name *name = text ? names_add(names, text) : NULL;
    archive_have(archive, name || !text);
    return name;
}

/* The event that is saved at that index: those that the host has yet to handle come before the queue. */
static const ThrongEvent *waiting_event(const ThrongWorld *world, int32_t index)
{
    const int32_t queued = index - world->unhandled_events;
    return queued >= 0 ? &world->crowd.events.list.items[queued]
                       : &world->taken_events.items[world->taken_events.count + queued];
}

static void archive_events(Archive *archive, ThrongWorld *world)
{
    Names *names = &world->names;
    EventList *events = &world->crowd.events.list;
    const int32_t count = archive_open_list(archive, "events", world->unhandled_events + events->count, INT32_MAX);
    SavedEvent *saved = SCRATCH(archive, SavedEvent, count);
    for (int32_t i = 0; saved && !archive->loading && i < count; i++) {
        const ThrongEvent *event = waiting_event(world, i);
        saved[i] = (SavedEvent){*event, name_for(archive, names, event->name), name_for(archive, names, event->kind),
                                name_for(archive, names, event->floor), names_add_list(names, event->tags)};
        archive_have(archive, saved[i].tags != NULL);
    }
    ARCHIVE_RECORDS(archive, saved, count, EVENT);
    for (int32_t i = 0; saved && archive_loaded(archive) && i < count; i++) {
        archive_require(archive, saved[i].tags, "tags[%d]: is missing", i);
        ThrongEvent event = saved[i].event;
        event.name = name_text(saved[i].name);
        event.kind = name_text(saved[i].kind);
        event.floor = name_text(saved[i].floor);
        event.tags = saved[i].tags ? saved[i].tags->texts : NULL;
        archive_have(archive, ARRAY_PUSH(archive->memory, *events, event));
    }
    archive_close(archive);
}

static void archive_notices(Archive *archive, Names *names, Notices *notices)
{
    const int32_t count = archive_open_list(archive, "notices", notices->queue.count - notices->taken, INT32_MAX);
    SavedNotice *saved = SCRATCH(archive, SavedNotice, count);
    for (int32_t i = 0; saved && !archive->loading && i < count; i++) {
        const ThrongNotice *notice = &notices->queue.items[notices->taken + i];
        saved[i] = (SavedNotice){notice->agent, notice->type, name_for(archive, names, notice->behavior)};
    }
    ARCHIVE_RECORDS(archive, saved, count, NOTICE);
    for (int32_t i = 0; saved && archive_loaded(archive) && i < count; i++) {
        const ThrongNotice notice = {
            .agent = saved[i].agent, .behavior = name_text(saved[i].behavior), .type = saved[i].type};
        archive_have(archive, ARRAY_PUSH(archive->memory, notices->queue, notice));
    }
    archive_close(archive);
}

static void archive_area_triggers(Archive *archive, AreaTriggers *triggers)
{
    ARCHIVE_OPEN_ARRAY(archive, "area_triggers", triggers->areas);
    ARCHIVE_VALUE(archive, "enabled", triggers->enabled, 0, 0);
    archive_require(archive, triggers->areas.count <= MOST_WATCHED_AREAS, "it has too many areas");
    for (int32_t i = 0; i < triggers->areas.count && archive_ok(archive); i++) {
        AreaOccupants *area = &triggers->areas.items[i];
        archive_open_item(archive, i);
        ARCHIVE_REFERENCES(archive, "area", &area->area, 1, CATALOG_NAMES);
        ARCHIVE_VALUE_ARRAY(archive, "inside", area->inside, 1, 0x1p46);
        archive_require(archive, area->area && (i == 0 || strcmp(area[-1].area->text, area->area->text) < 0),
                        "its name is missing or out of order");
        archive_close(archive);
    }
    archive_close(archive);
}

void events_archive(Archive *archive, ThrongWorld *world)
{
    if (archive->hashing) return;
    archive_events(archive, world);
    archive_notices(archive, &world->names, &world->crowd.events.notices);
    archive_area_triggers(archive, &world->area_triggers);
    if (archive->loading || world->touches.pairs.count > 0)
        ARCHIVE_ARRAY(archive, "touches", world->touches.pairs, TOUCH);
}
