/* Interned text: each name and each list of names is stored once, so they compare as pointers. */
#ifndef THRONG_DEFS_NAMES_H
#define THRONG_DEFS_NAMES_H

#include "base/core/table.h"

/* It lasts as long as the world, and holds nothing but its text: each module keeps its own table by name. */
typedef struct Name {
    uint64_t hash; /* no two names share one */
    int32_t id;    /* counts up from 0, in this world alone */
    char text[];
} Name;

/* A table by name is an ARRAY that is indexed by id. It starts out as zeros, and BY_NAME gives NULL past its end. */
#define BY_NAME_RESERVE(memory, table, name) ARRAY_RESERVE(memory, table, (name)->id + 1)
#define BY_NAME(table, name) ((name)->id < (table).capacity ? &(table).items[(name)->id] : NULL)

typedef struct NameList {
    uint64_t hash;
    int32_t count;
    Name **names;
    const char **texts; /* ending with NULL */
    uint64_t *keys;     /* sorted, for an AreaMask */
} NameList;

typedef struct Names {
    Memory *memory;
    Table names, lists;
} Names;

void names_free(Names *names);
Name *names_find(const Names *names, const char *text);

/* These return NULL when memory runs out. */
Name *names_add(Names *names, const char *text);
const NameList *names_add_list(Names *names, const char *const *texts);

bool name_list_has(const NameList *list, const Name *name);

static inline uint64_t name_key(const Name *name) { return name->hash; }
static inline const char *name_text(const Name *name) { return name ? name->text : NULL; }

#endif
