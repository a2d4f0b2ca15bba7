/* Names, and the things that bear them. Each name and each list of names is stored once and lasts as long as the world,
 * so they compare as pointers, and whoever refers to a thing by name never holds a dangling one. */
#ifndef THRONG_DEFS_NAMES_H
#define THRONG_DEFS_NAMES_H

#include "base/core/table.h"
#include "level/shapes/region.h"

typedef struct Name Name;

/* An obstacle, area, goal, kind, spawner, path or district. */
typedef struct Thing {
    ThrongThing type;
    Name *name;    /* NULL for an unnamed obstacle */
    uint64_t hash; /* of its def */
    bool from_scene;
    int32_t index;  /* in the world's list of its type */
    Region *region; /* obstacles, areas and goals; a path's is one line */
    int32_t handle; /* obstacles and areas, in the level */
    float cost;
    bool open, declared_open;
    int32_t debounce_ticks;
    float height;
    struct Traits *traits; /* kinds */
    struct Spawner *spawner;
    struct District *district;
    struct Terms *terms; /* goals that are used in turn */
} Thing;

/* Who uses a goal, and who waits for it. It goes with the name, so that it outlasts a change to the goal. */
typedef struct Line {
    int32_t users, waiting;
    int32_t first, last; /* slots, or 0 */
} Line;

struct Name {
    uint64_t hash;
    Thing *things[THRONG_THING_COUNT];
    uint64_t scene_hashes[THRONG_THING_COUNT]; /* of the def that the scene last gave; 0 for none */
    uint32_t staged[THRONG_THING_COUNT];       /* the last apply whose scene had such a thing */
    struct Kind *kind;                         /* it outlives the kind's definition, as its agents do */
    int32_t population;                        /* living agents from the spawner of this name */
    Line line;
    char text[];
};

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
    uint32_t staging; /* the number of the apply that is being checked, or 0 */
    bool restoring;   /* a snapshot may speak of things and agents that were gone by then */
} Names;

void names_free(Names *names);
Name *names_find(const Names *names, const char *text);

/* These return NULL when memory runs out. */
Name *names_add(Names *names, const char *text);
const NameList *names_add_list(Names *names, const char *const *texts);

/* Whether there is such a thing, or will be once the scene that is being checked has been applied. */
bool names_have(const Names *names, const Name *name, ThrongThing type);
bool name_list_has(const NameList *list, const Name *name);

static inline uint64_t name_key(const Name *name) { return name->hash; }
static inline const char *name_text(const Name *name) { return name ? name->text : NULL; }

/* The goal of that name, else the area, else the path, else NULL. */
static inline Region *name_region(const Name *name)
{
    const Thing *thing = name->things[THRONG_THING_GOAL];
    if (!thing) thing = name->things[THRONG_THING_AREA];
    if (!thing) thing = name->things[THRONG_THING_PATH];
    return thing ? thing->region : NULL;
}

#endif
