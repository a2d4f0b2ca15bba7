/* The changes to the level that a solution has not followed, and whom they concern. A change that concerns none of a
 * field's holders is only remembered, until one of them comes where it matters. */
#ifndef THRONG_FIELDS_PENDING_CHANGES_H
#define THRONG_FIELDS_PENDING_CHANGES_H

#include "nav/eikonal/solution.h"

enum { MOST_DOUBTS = 32, MOST_SHADOW_NODES = 8192 };

/* Whom a change concerns. */
typedef enum Scope {
    SCOPE_UNJUDGED,
    SCOPE_NOBODY,
    SCOPE_SPOT,     /* those who stand there: it cleared ground that no way comes near */
    SCOPE_SHADOW,   /* those whose way it cuts, who are few enough to be marked node by node */
    SCOPE_DEAD_END, /* those who were cut off: it opens from one side only */
    SCOPE_UPSTREAM  /* those who are far enough from the goal that a way by there could be their best */
} Scope;

typedef struct Doubt {
    Change change;
    Scope scope;
    Box reach;        /* in which nodes feel it */
    float least_time; /* of the nodes there */
} Doubt;

/* All zeros is none. */
typedef struct Doubts {
    ARRAY(Doubt) list;
    uint8_t *shadow;  /* a bit for each node */
    int32_t openings; /* that some way leads to */
    float cheapest;   /* time a metre, then or now */
    bool weighty;     /* some concern somebody */
} Doubts;

/* Room for the nodes of one shadow. */
typedef struct ShadowQueue {
    int32_t nodes[MOST_SHADOW_NODES];
} ShadowQueue;

typedef struct Appraisal {
    const Level *level;
    const Question *question;
    const Solution *solution;
    ShadowQueue *queue;
    Work *work;
} Appraisal;

/* Takes in the changes since the solution's version. Returns false if they concern everybody, or may. */
bool doubts_update(Doubts *doubts, const Appraisal *appraisal);
void doubts_free(Doubts *doubts, Memory *memory);

/* Whether a fresh solution might lead someone at that point another way. */
bool doubts_concern(const Doubts *doubts, const Solution *solution, const Level *level, Vec2 point, float radius);

#endif
