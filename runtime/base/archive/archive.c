/* Entries and sections. An entry is a tag, a length and that many bytes; a section's bytes are entries. */
#include "base/archive/archive.h"

#include "base/core/random.h"

#include <stdarg.h>
#include <stdio.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Snapshots are little-endian, and values are copied as they lie in memory."
#endif

static const char ITEM[] = "item";

void archive_free(Archive *archive)
{
    for (int32_t i = 0; i < archive->scratch.count; i++) memory_free(archive->memory, archive->scratch.items[i]);
    ARRAY_FREE(archive->memory, archive->scratch);
    for (ArchiveCatalog *catalog = archive->catalogs; catalog < archive->catalogs + CATALOG_COUNT; catalog++) {
        ARRAY_FREE(archive->memory, catalog->items);
        memory_free(archive->memory, catalog->numbers.entries);
    }
}

static ArchiveSection *innermost(Archive *archive) { return &archive->sections[archive->depth]; }

bool archive_accept(Archive *archive, ThrongStatus status)
{
    if (!archive_ok(archive) || status == THRONG_OK) return archive_ok(archive);
    archive->status = status;
    if (status == THRONG_ERROR_MEMORY || !archive->loading) return false;
    archive->status = THRONG_ERROR_INVALID;
    error_prefix(archive->error, "%s byte %zu: ", archive->depth ? ", before" : "before", innermost(archive)->cursor);
    for (int32_t depth = archive->depth; depth > 0; depth--) {
        const ArchiveSection *section = &archive->sections[depth];
        if (section->name) error_prefix(archive->error, "%s%s", depth > 1 ? "." : "", section->name);
        else error_prefix(archive->error, "[%d]", section->index);
    }
    error_prefix(archive->error, "the snapshot is corrupt: ");
    return false;
}

bool archive_require(Archive *archive, bool condition, const char *format, ...)
{
    if (condition || !archive_ok(archive)) return archive_ok(archive);
    va_list arguments;
    va_start(arguments, format);
    (void)format_text(archive->error->text, sizeof archive->error->text, format, arguments);
    va_end(arguments);
    return archive_accept(archive, THRONG_ERROR_INVALID);
}

bool archive_have(Archive *archive, bool allocated)
{
    if (!allocated && archive_ok(archive)) archive->status = FAIL_MEMORY(archive->error);
    return archive_ok(archive);
}

static void *take_scratch(Archive *archive, size_t count, size_t item_size, bool zeroed)
{
    if (!archive_have(archive, ARRAY_RESERVE(archive->memory, archive->scratch, archive->scratch.count + 1)))
        return NULL;
    void *block = zeroed ? memory_take(archive->memory, count, item_size)
                         : memory_take_scratch(archive->memory, count, item_size);
    archive->scratch.items[archive->scratch.count++] = block;
    archive_have(archive, block != NULL);
    return block;
}

void *archive_scratch(Archive *archive, size_t count, size_t item_size)
{
    return take_scratch(archive, count, item_size, true);
}

void *archive_scratch_records(Archive *archive, size_t count, size_t size)
{
    void *records = take_scratch(archive, count, size, false);
    if (records && count > 0) memset(records, 0, size);
    return records;
}

/* 32-bit FNV-1a. */
static uint32_t tag_of(const char *name)
{
    uint32_t tag = 0x811C9DC5U;
    for (; *name; name++) tag = (tag ^ (uint8_t)*name) * 0x01000193U;
    return tag;
}

uint8_t *archive_write_entry(Archive *archive, const char *name, size_t size)
{
    if (archive->tracing) return NULL;
    Bytes *out = archive->out;
    if (archive_ok(archive) &&
        (size > THRONG_MAX_SNAPSHOT_BYTES || (size_t)out->count + ENTRY_HEAD + size > THRONG_MAX_SNAPSHOT_BYTES))
        archive->status = FAIL(archive->error, THRONG_ERROR_LIMIT, "the snapshot would pass the limit of %d bytes",
                               THRONG_MAX_SNAPSHOT_BYTES);
    if (!archive_ok(archive)) return NULL;
    const int32_t end = out->count + ENTRY_HEAD + (int32_t)size;
    if (!archive_have(archive, ARRAY_RESERVE(archive->memory, *out, end))) return NULL;
    uint8_t *head = out->items + out->count;
    memcpy(head, (const uint32_t[]){tag_of(name), (uint32_t)size}, ENTRY_HEAD);
    out->count = end;
    return head + ENTRY_HEAD;
}

/* Among those that begin from `at` up to `end`. */
static const uint8_t *find_between(Archive *archive, uint32_t tag, size_t at, size_t end, size_t *out_size)
{
    ArchiveSection *section = innermost(archive);
    while (archive->in && at < end) {
        uint32_t head[2] = {0, UINT32_MAX};
        if (section->end - at >= ENTRY_HEAD) memcpy(head, archive->in + at, ENTRY_HEAD);
        if (at + ENTRY_HEAD + (uint64_t)head[1] > section->end) {
            archive_require(archive, false, "the entry at byte %zu runs past the end of its section", at);
            return NULL;
        }
        at += ENTRY_HEAD + (size_t)head[1];
        if (head[0] != tag) continue;
        section->cursor = at;
        *out_size = head[1];
        return archive->in + at - head[1];
    }
    return NULL;
}

static uint32_t tag_to_find(const Archive *archive, const char *name)
{
    if (!archive->old_name) return tag_of(name);
    int32_t depth = archive->depth;
    while (depth > 0 && !archive->sections[depth].name) depth--;
    char buffer[LONGEST_TAG];
    return tag_of(archive->old_name(depth > 0 ? archive->sections[depth].name : "", name, buffer));
}

/* As a rule it is the next. An item never lies behind, or a list could be made to repeat one. */
const uint8_t *archive_find_entry(Archive *archive, const char *name, size_t *out_size)
{
    *out_size = 0;
    if (!archive_ok(archive)) return NULL;
    const ArchiveSection section = *innermost(archive);
    const uint32_t tag = tag_to_find(archive, name);
    const uint8_t *found = find_between(archive, tag, section.cursor, section.end, out_size);
    if (found || !archive_ok(archive) || name == ITEM) return found;
    return find_between(archive, tag, section.start, section.cursor, out_size);
}

static void open_section(Archive *archive, const char *name, ArchiveSection section)
{
    if (archive->loading) {
        size_t size;
        const uint8_t *found = archive_find_entry(archive, name, &size);
        archive_require(archive, found || name != ITEM, "item %d is missing", section.index);
        section.start = section.cursor = found ? (size_t)(found - archive->in) : innermost(archive)->cursor;
        section.end = section.start + size;
    } else if (archive->out) {
        archive_write_entry(archive, name, 0);
        section.start = (size_t)archive->out->count;
    }
    archive->sections[++archive->depth] = section;
}

void archive_open(Archive *archive, const char *name) { open_section(archive, name, (ArchiveSection){.name = name}); }
void archive_open_item(Archive *archive, int32_t index)
{
    open_section(archive, ITEM, (ArchiveSection){.index = index});
}

void archive_close(Archive *archive)
{
    const ArchiveSection *section = &archive->sections[archive->depth--];
    if (!archive->out || !archive_ok(archive)) return;
    /* Equal values are written once, but a reader believes no count that is above the bytes. */
    const int32_t lacking = section->count - (archive->out->count - (int32_t)section->start);
    uint8_t *padding = lacking > 0 ? archive_write_entry(archive, "padding", (size_t)lacking) : NULL;
    if (padding) memset(padding, 0, (size_t)lacking);
    const uint32_t size = (uint32_t)archive->out->count - (uint32_t)section->start;
    memcpy(archive->out->items + section->start - sizeof size, &size, sizeof size);
}

int32_t archive_open_list(Archive *archive, const char *name, int32_t count, int32_t most)
{
    archive_open(archive, name);
    ArchiveSection *section = innermost(archive);
    if (archive->loading) count = 0;
    if (archive->loading || count > 0)
        ARCHIVE_VALUE(archive, "(count)", count, -0.5, fmin(most, (double)(section->end - section->start)));
    section->count = count;
    return archive_ok(archive) ? count : 0;
}

void archive_open_array(Archive *archive, const char *name, void *items, int32_t *count, int32_t *capacity,
                        size_t item_size)
{
    const int32_t length = archive_open_list(archive, name, *count, INT32_MAX);
    if (archive->loading && archive_have(archive, memory_reserve(archive->memory, items, capacity, length, item_size)))
        *count = length;
}

void archive_bytes(Archive *archive, const char *name, const void **bytes, size_t *size)
{
    if (archive->loading) {
        *bytes = archive_find_entry(archive, name, size);
        return;
    }
    uint8_t *room = *size > 0 ? archive_write_entry(archive, name, *size) : NULL;
    if (room) memcpy(room, *bytes, *size);
}

uint32_t archive_enlist(Archive *archive, CatalogId id, const void *item)
{
    ArchiveCatalog *catalog = &archive->catalogs[id];
    const uint64_t hash = hash_mix(0, (uintptr_t)item);
    const uintptr_t known = (uintptr_t)table_find(&catalog->numbers, hash);
    if (known) return (uint32_t)known;
    if (!archive_have(archive, ARRAY_PUSH(archive->memory, catalog->items, (void *)item))) return 0;
    void *number = (void *)(uintptr_t)catalog->items.count; /* NOLINT(performance-no-int-to-ptr) */
    if (!archive->loading) archive_have(archive, table_add(&catalog->numbers, archive->memory, hash, number));
    return (uint32_t)catalog->items.count;
}

ArchiveClaims archive_claims(Archive *archive, const char *word, int32_t count)
{
    bool *taken = SCRATCH(archive, bool, count);
    return (ArchiveClaims){word, taken, taken ? count : 0};
}

bool archive_claim(Archive *archive, const ArchiveClaims *claims, int64_t index)
{
    const bool exists = index >= 0 && index < claims->count;
    if (!exists || claims->taken[index])
        return archive_require(archive, false, "%s %lld %s", claims->word, (long long)index,
                               exists ? "is free, or used twice" : "does not exist");
    claims->taken[index] = true;
    return archive_ok(archive);
}
