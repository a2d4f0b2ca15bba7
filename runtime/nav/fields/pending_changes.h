/* The changes to the level that a solution has not followed, and whom they affect. A change that affects none of a
 * field's users is only remembered, until one of them comes where it matters. */
#ifndef THRONG_FIELDS_PENDING_CHANGES_H
#define THRONG_FIELDS_PENDING_CHANGES_H

#include "nav/eikonal/solution.h"

enum { MOST_PENDING_CHANGES = 32, MOST_CUT_NODES = 8192 };

/* Whom a change affects. */
typedef enum ChangeImpact {
    IMPACT_UNKNOWN,
    IMPACT_NONE,
    IMPACT_LOCAL,     /* those who stand there: it cleared ground that no way comes near */
    IMPACT_CUT_NODES, /* those whose way it cuts, who are few enough to be marked node by node */
    IMPACT_DEAD_END,  /* those who were cut off: it opens from one side only */
    IMPACT_UPSTREAM   /* those who are far enough from the goal that a way by there could be their best */
} ChangeImpact;

typedef struct PendingChange {
    LevelChange change;
    ChangeImpact impact;
    Box reach;        /* in which nodes feel it */
    float least_time; /* of the nodes there */
} PendingChange;

/* All zeros is none. */
typedef struct PendingChanges {
    ARRAY(PendingChange) list;
    uint8_t *cut_nodes;  /* a bit for each node whose way is cut */
    int32_t openings;    /* that some way leads to */
    float cheapest;      /* time a metre, then or now */
    bool affects_anyone; /* some of them do */
} PendingChanges;

/* For the flood that marks the nodes whose way one obstacle cuts. */
typedef struct CutNodeQueue {
    int32_t nodes[MOST_CUT_NODES];
} CutNodeQueue;

typedef struct ImpactQuery {
    const Level *level;
    const FieldSpec *spec;
    const FieldSolution *solution;
    CutNodeQueue *queue;
    Work *work;
} ImpactQuery;

/* Takes in the changes since the solution's version. Returns false if they affect everybody, or may. */
bool pending_changes_update(PendingChanges *pending, const ImpactQuery *query);
void pending_changes_free(PendingChanges *pending, Memory *memory);

/* Whether a fresh solution might lead someone at that point another way. */
bool pending_changes_affect(const PendingChanges *pending, const FieldSolution *solution, const Level *level,
                            Vec2 point, float radius);

#endif
