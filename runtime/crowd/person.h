/* What is kept of an agent that is doing more than carrying out an order. The others have no such record. */
#ifndef THRONG_CROWD_PERSON_H
#define THRONG_CROWD_PERSON_H

#include "crowd/names.h"

/* Walking up to a goal, waiting for a turn there, and using it. */
typedef struct GoalVisit {
    Name *goal;
    Vec2 spot;             /* where it stands to wait, or to use the goal */
    float along;           /* m from the head of the queue; negative while it has no place on it */
    int32_t ahead, behind; /* slots in the line, or 0 */
    uint32_t until;        /* the tick at which its patience or its use runs out */
    uint8_t stage;         /* ThrongUseStage */
    bool by_routine;
    bool browsing; /* it only walks to a far spot of an ordinary goal */
    bool scripted; /* the host has yet to finish the use */
} GoalVisit;

/* Making way after a visit. */
typedef struct Departure {
    Name *goal;
    uint32_t since;
    bool has_turn; /* still counts among the users */
    bool ordered;  /* somebody has told it where to go next */
} Departure;

typedef struct Person {
    int32_t slot; /* 0 for a free record */
    int32_t next_free;
    bool led;      /* a feature moves it, and its order's news is that feature's */
    bool halted;   /* since it was last led somewhere it has got there, or got stuck */
    bool stranded; /* there is no way to where it was led */
    GoalVisit visit;
    Departure departure;
} Person;

typedef struct People {
    ARRAY(Person) persons; /* the first is never used */
    int32_t first_free, free_count;
} People;

#endif
