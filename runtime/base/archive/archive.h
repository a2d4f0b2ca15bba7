/* Writes a snapshot, reads one, or hashes what it would hold, through the same calls. Its layout is in
 * world/save/README.md.
 *
 * Everything is tagged with its name, so a name in the state must never change, nor come back with another type or
 * meaning. What a snapshot lacks keeps the value that it had before the call. After a failure every call does nothing.
 *
 * Hashing goes the way of saving, but it has no Memory and so cannot fail. Tracing goes that way too, but writes
 * nothing, and only fills the catalogues. */
#ifndef THRONG_ARCHIVE_ARCHIVE_H
#define THRONG_ARCHIVE_ARCHIVE_H

#include "base/core/error.h"
#include "base/core/maths.h"
#include "base/core/memory.h"
#include "base/core/table.h"

#include <string.h>

/* What is shared by pointer is saved once, in a catalogue, and referred to by its place there. */
typedef enum CatalogId {
    CATALOG_NAMES,
    CATALOG_LISTS,
    CATALOG_REGIONS,
    CATALOG_ROUTINES,
    CATALOG_STEERINGS,
    CATALOG_FORMATIONS,
    CATALOG_PROFILES,
    CATALOG_TARGETS,
    CATALOG_COUNT
} CatalogId;

/* Saving fills it as references are met. Loading fills it first, and holds one reference to each item. */
typedef struct ArchiveCatalog {
    ARRAY(void *) items;
    Table numbers;
} ArchiveCatalog;

typedef struct ArchiveSection {
    const char *name; /* NULL for an item of a list */
    int32_t index, count;
    size_t start, end, cursor;
} ArchiveSection;

enum { ARCHIVE_DEPTH = 10, ENTRY_HEAD = 8 };

typedef ARRAY(uint8_t) Bytes;

enum { LONGEST_TAG = 64 };

/* Returns what an entry was called: `name` itself, or a text that may lie in `buffer`. */
typedef const char *OldName(const char *section, const char *name, char buffer[LONGEST_TAG]);

typedef struct Archive {
    bool loading, hashing, tracing;
    ThrongStatus status;
    Memory *memory;
    Error *error;
    Bytes *out;
    const uint8_t *in;
    ArchiveSection sections[ARCHIVE_DEPTH];
    int32_t depth;
    ArchiveCatalog catalogs[CATALOG_COUNT];
    ARRAY(void *) scratch;
    OldName *old_name; /* for loading a format that has other names; else NULL */
    uint64_t hash;
    uint64_t (*item_hash)(CatalogId id, const void *item); /* stands for a reference in the hash */
} Archive;

static inline bool archive_ok(const Archive *archive) { return archive->status == THRONG_OK; }
/* Whether there is something loaded to check and to build on. */
static inline bool archive_loaded(const Archive *archive) { return archive->loading && archive_ok(archive); }

void archive_free(Archive *archive);

/* These return their condition, and false after any failure. The message gets the place before it. */
bool archive_require(Archive *archive, bool condition, const char *format, ...) PRINTF_LIKE(3, 4);
bool archive_have(Archive *archive, bool allocated);
/* For a reader that has written its own message. */
bool archive_accept(Archive *archive, ThrongStatus status);

/* Zeroed, and freed with the archive. NULL after any failure. Hashing must not ask for any. */
void *archive_scratch(Archive *archive, size_t count, size_t item_size);
#define SCRATCH(archive, Type, count) ((Type *)archive_scratch(archive, (size_t)(count), sizeof(Type)))
/* Only the first is zeroed, which is all that loading them needs. */
void *archive_scratch_records(Archive *archive, size_t count, size_t size);

/* Each open needs a close, even after a failure. A section that is missing is empty. Items must come in order. */
void archive_open(Archive *archive, const char *name);
void archive_open_item(Archive *archive, int32_t index);
void archive_close(Archive *archive);

/* Opens a section that holds `count` of something, and returns the count: 0 after a failure, and never more than the
 * section has bytes. */
int32_t archive_open_list(Archive *archive, const char *name, int32_t count, int32_t most);

/* Loading points into the snapshot. */
void archive_bytes(Archive *archive, const char *name, const void **bytes, size_t *size);

/* For the functions below: room for an entry's contents, or its contents as found. NULL for none. */
uint8_t *archive_write_entry(Archive *archive, const char *name, size_t size);
const uint8_t *archive_find_entry(Archive *archive, const char *name, size_t *out_size);

/* ---- Values ---- */

typedef enum ValueType {
    VALUE_BOOL,
    VALUE_U8,
    VALUE_I8,
    VALUE_U16,
    VALUE_I32,
    VALUE_U32,
    VALUE_I64,
    VALUE_U64,
    VALUE_FLOAT,
    VALUE_DOUBLE,
    VALUE_REFERENCE
} ValueType;

/* One member of a record. A vector, a box or an array is a run of values. */
typedef struct Saved {
    const char *name;
    size_t offset, size;
    ValueType type;
    double low, high; /* both 0: whatever is finite and far from overflowing. NaN: anything */
    CatalogId catalog;
    bool unhashed;
} Saved;

/* clang-format off */
#define VALUE_TYPE(value) _Generic((value), \
    bool: VALUE_BOOL, bool *: VALUE_BOOL, uint8_t: VALUE_U8, int8_t: VALUE_I8, uint16_t: VALUE_U16, \
    int32_t: VALUE_I32, uint32_t: VALUE_U32, int64_t: VALUE_I64, uint64_t: VALUE_U64, \
    float: VALUE_FLOAT, float *: VALUE_FLOAT, Vec2: VALUE_FLOAT, Vec2 *: VALUE_FLOAT, Box: VALUE_FLOAT, \
    double: VALUE_DOUBLE, ThrongRange: VALUE_DOUBLE)
/* clang-format on */
#define MEMBER_OF(Type, member) (((Type *)0)->member) /* NOLINT(bugprone-macro-parentheses) */

/* SAVED_AS keeps the name of a member that has been renamed. */
#define SAVED_AS(tag, Type, member, least, most)                                                                       \
    {                                                                                                                  \
        tag, offsetof(Type, member), sizeof MEMBER_OF(Type, member), VALUE_TYPE(MEMBER_OF(Type, member)),              \
            .low = (least), .high = (most)                                                                             \
    }
#define SAVED_IN(Type, member, low, high) SAVED_AS(#member, Type, member, low, high)
#define SAVED(Type, member) SAVED_AS(#member, Type, member, 0, 0)
/* For what the hash leaves out. */
#define SAVED_UNHASHED(Type, member, least, most)                                                                      \
    {                                                                                                                  \
#member, offsetof(Type, member), sizeof MEMBER_OF(Type, member), VALUE_TYPE(MEMBER_OF(Type, member)),          \
            .low = (least), .high = (most), .unhashed = true                                                           \
    }
/* A pointer, which may be NULL. Loading takes no reference. */
#define SAVED_REFERENCE_AS(tag, Type, member, id)                                                                      \
    {                                                                                                                  \
        tag, offsetof(Type, member), sizeof(void *), VALUE_REFERENCE, .catalog = (id)                                  \
    }
#define SAVED_REFERENCE(Type, member, catalog) SAVED_REFERENCE_AS(#member, Type, member, catalog)

#define MOST_COUNT 1e9 /* for a counter that still has to grow */
#define MOST_FLOAT 1e10

/* A column for each member. Loading takes the defaults from the first record, and overwrites the others whole. */
void archive_records(Archive *archive, void *records, int32_t count, size_t size, const Saved *members,
                     int32_t member_count);
#define ARCHIVE_RECORDS(archive, records, count, members)                                                              \
    archive_records(archive, records, count, sizeof *(records), members, COUNT_OF(members))
#define ARCHIVE_RECORD(archive, record, members) ARCHIVE_RECORDS(archive, record, 1, members)

#define ARCHIVE_VALUES(archive, name, values, count, least, most)                                                      \
    archive_records(archive, values, count, sizeof *(values),                                                          \
                    &(Saved){name, 0, sizeof *(values), VALUE_TYPE(*(values)), .low = (least), .high = (most)}, 1)
#define ARCHIVE_VALUE(archive, name, value, low, high) ARCHIVE_VALUES(archive, name, &(value), 1, low, high)
#define ARCHIVE_REFERENCES(archive, name, pointers, count, id)                                                         \
    archive_records(archive, (void *)(pointers), count, sizeof(void *),                                                \
                    &(Saved){name, 0, sizeof(void *), VALUE_REFERENCE, .catalog = (id)}, 1)

enum { MOST_MEMBERS = 96 }; /* of one table */

/* For the functions below: records that pass a batch at a time, and so stay in the processor's cache. */
typedef struct RecordStream {
    Archive *archive;
    uint8_t *model; /* the first record. Loading takes the defaults from it */
    size_t count, size, done;
    const Saved *members;
    int32_t member_count;
    int32_t scratch_before;
    union { /* by member, if it varies */
        uint8_t *collected[MOST_MEMBERS];
        const uint8_t *found[MOST_MEMBERS];
    };
} RecordStream;

void stream_open(RecordStream *stream, Archive *archive, void *model, int32_t count, size_t size, const Saved *members,
                 int32_t member_count);
void stream_pass(RecordStream *stream, void *records, int32_t count);

/* The first fills in every saved member of one record, and the second takes one that was loaded. They are called for
 * each index in turn, and must not ask the archive for scratch. */
typedef void RecordGetter(void *source, int32_t index, void *out_record);
typedef void RecordSetter(Archive *archive, void *source, int32_t index, const void *record);

/* For records that lie in no array. It is inline so that the getter and the setter are. */
static inline __attribute__((always_inline)) void archive_exchange(Archive *archive, RecordGetter *get,
                                                                   RecordSetter *set, void *source, int32_t count,
                                                                   size_t size, const Saved *members,
                                                                   int32_t member_count)
{
    _Alignas(max_align_t) uint8_t block[8192];
    _Alignas(max_align_t) uint8_t model[sizeof block];
    const int32_t batch = (int32_t)(sizeof block / size);
    RecordStream stream;
    stream_open(&stream, archive, memset(model, 0, size), count, size, members, member_count);
    for (int32_t first = 0; first < count && archive_ok(archive); first += batch) {
        const int32_t length = min_int(batch, count - first);
        if (!archive->loading) {
            for (int32_t i = 0; i < length; i++) get(source, first + i, block + (size_t)i * size);
            if (first == 0) memcpy(model, block, size);
        }
        stream_pass(&stream, block, length);
        if (set && archive_loaded(archive))
            for (int32_t i = 0; i < length; i++) set(archive, source, first + i, block + (size_t)i * size);
    }
}
#define ARCHIVE_EXCHANGE(archive, Type, get, set, source, count, members)                                              \
    archive_exchange(archive, get, set, source, count, sizeof(Type), members, COUNT_OF(members))

/* The same, but loading returns them in the archive's scratch, and NULL after a failure. */
static inline __attribute__((always_inline)) void *archive_gather(Archive *archive, RecordGetter *get, void *source,
                                                                  int32_t count, size_t size, const Saved *members,
                                                                  int32_t member_count)
{
    void *records = archive->loading ? archive_scratch_records(archive, (size_t)count, size) : NULL;
    if (records) archive_records(archive, records, count, size, members, member_count);
    if (!archive->loading) archive_exchange(archive, get, NULL, source, count, size, members, member_count);
    return archive_loaded(archive) ? records : NULL;
}
#define ARCHIVE_GATHER(archive, Type, get, source, count, members)                                                     \
    ((Type *)archive_gather(archive, get, source, count, sizeof(Type), members, COUNT_OF(members)))

/* Opens a list for an ARRAY, which loading makes as long. */
void archive_open_array(Archive *archive, const char *name, void *items, int32_t *count, int32_t *capacity,
                        size_t item_size);
#define ARCHIVE_OPEN_ARRAY(archive, name, array)                                                                       \
    archive_open_array(archive, name, (void *)&(array).items, &(array).count, &(array).capacity,                       \
                       sizeof(__typeof__(*(array).items)))

/* A whole ARRAY, of records or of plain values. */
#define ARCHIVE_ARRAY(archive, name, array, members)                                                                   \
    (ARCHIVE_OPEN_ARRAY(archive, name, array), ARCHIVE_RECORDS(archive, (array).items, (array).count, members),        \
     archive_close(archive))
#define ARCHIVE_VALUE_ARRAY(archive, name, array, low, high)                                                           \
    (ARCHIVE_OPEN_ARRAY(archive, name, array),                                                                         \
     ARCHIVE_VALUES(archive, "values", (array).items, (array).count, low, high), archive_close(archive))

/* The item's place in the catalogue, from 1. Saving adds it if it is new, and loading always. */
uint32_t archive_enlist(Archive *archive, CatalogId id, const void *item);

/* Opens the list of a catalogue's items. */
static inline int32_t archive_open_catalog(Archive *archive, const char *name, CatalogId id)
{
    const int32_t count = archive_open_list(archive, name, archive->catalogs[id].items.count, INT32_MAX);
    return archive_have(archive, ARRAY_RESERVE(archive->memory, archive->catalogs[id].items, count)) ? count : 0;
}

/* ---- Ownership ---- */

/* Sees to it that each of so many records has one owner, or one place in a chain. */
typedef struct ArchiveClaims {
    const char *word;
    bool *taken;
    int32_t count;
} ArchiveClaims;

ArchiveClaims archive_claims(Archive *archive, const char *word, int32_t count);
/* Refuses one that is taken, or does not exist. */
bool archive_claim(Archive *archive, const ArchiveClaims *claims, int64_t index);

#endif
