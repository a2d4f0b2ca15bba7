/* Interned text: each name and each list of names is stored once, so they compare as pointers. */
#ifndef THRONG_DEFS_NAMES_H
#define THRONG_DEFS_NAMES_H

#include "base/core/table.h"

/* It holds nothing but its text: each module keeps its own table by name. It lasts for as long as a saved table refers
 * to it (see world/save/name_collection.h), and a module's entry for it must be back at zero by then. */
typedef struct Name {
    uint64_t hash; /* no two names share one */
    int32_t id;    /* from 0, in this world alone; that of a freed name is given out again */
    bool marked;   /* the next sweep keeps it */
    bool collided; /* another with the same hash is found by way of it, so it is never freed */
    char text[];
} Name;

/* A table by name is an ARRAY that is indexed by id. It starts out as zeros, and BY_NAME gives NULL past its end. */
#define BY_NAME_RESERVE(memory, table, name) ARRAY_RESERVE(memory, table, (name)->id + 1)
#define BY_NAME(table, name) ((name)->id < (table).capacity ? &(table).items[(name)->id] : NULL)

typedef struct NameList {
    uint64_t hash;
    int32_t count;
    bool marked, collided;
    Name **names;
    const char **texts; /* ending with NULL */
    uint64_t *keys;     /* sorted, for an AreaMask */
} NameList;

typedef struct Names {
    Memory *memory;
    Table names, lists;
    ARRAY(int32_t) free_ids; /* it has room for all */
    uint32_t added;          /* names and lists, since the last sweep */
    uint32_t in_use;         /* and those that it found in use */
} Names;

void names_free(Names *names);
Name *names_find(const Names *names, const char *text);

/* These return NULL when memory runs out. */
Name *names_add(Names *names, const char *text);
const NameList *names_add_list(Names *names, const char *const *texts);

/* These keep a name, or a list and its names, through the next sweep. NULL is fine. */
void name_mark(const Name *name);
void name_list_mark(const NameList *list);
/* The same, for a text or a list of texts that may have been lent to the host. */
void names_mark_text(const Names *names, const char *text);
void names_mark_texts(const Names *names, const char *const *texts);
/* Frees all that are not marked. */
void names_sweep(Names *names);

bool name_list_has(const NameList *list, const Name *name);

static inline uint64_t name_key(const Name *name) { return name->hash; }
static inline const char *name_text(const Name *name) { return name ? name->text : NULL; }

#endif
