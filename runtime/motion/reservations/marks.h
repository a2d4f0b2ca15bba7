/* The ground that courses take up, by place. It is laid out anew from the tickets on every steering step. */
#ifndef THRONG_RESERVATIONS_MARKS_H
#define THRONG_RESERVATIONS_MARKS_H

#include "motion/following/gaps.h"

typedef enum MarkType {
    MARK_HELD = 1,
    MARK_ESCAPE = 2,  /* held by someone who steps out */
    MARK_WANTED = 4,  /* by someone who waits */
    MARK_URGENT = 8,  /* by someone who waits inside */
    MARK_REFUGE = 16, /* where someone who steps out is going to stand */
    MARKS_TAKEN = MARK_HELD | MARK_ESCAPE,
    MARKS_ASKED = MARK_WANTED | MARK_URGENT
} MarkType;

/* All those of one type who go one way at one place share a mark. */
typedef struct Mark {
    Gap gap;
    Vec2 end;
    const Target *target; /* NULL unless they all have the same */
    float radius;         /* of the largest */
    uint32_t turn_ends;
    int32_t next; /* in its bucket, counted from 1 */
    int32_t cell;
    uint8_t type;        /* MarkType */
    bool jammed;         /* it is one way, whether or not two could pass */
    bool entrance, exit; /* of a narrow place */
    bool passes;         /* somebody is going well past it */
    bool passes_waiters; /* and not just to the shut gate that they wait at */
    bool ends;           /* somebody is going to stop near it, at `end` */
} Mark;

typedef struct Marks {
    ARRAY(Mark) list;
    ARRAY(int32_t) buckets; /* a power of two of them */
    int32_t most;
    float widest; /* the most that mark_reach gives */
} Marks;

/* Empties them, and makes room for that many. False when memory runs out. */
bool marks_reset(Marks *marks, Memory *memory, int32_t most);
void marks_free(Marks *marks, Memory *memory);
/* Does nothing once they are full. */
void marks_add(Marks *marks, const Mark *mark);

/* How far from its middle the bodies of those who go there may come. */
static inline float mark_reach(const Mark *mark) { return max_float(mark->radius, 0.5F * mark->gap.width); }

/* Whether someone of that radius is in the way of those who go there. */
static inline bool mark_is_too_narrow(const Mark *mark, float radius)
{
    return mark->gap.width > 0 && mark->gap.width < width_to_pass(mark->radius, radius);
}

/* Visits the marks of some types whose middles are within a distance of a point. */
typedef struct MarkScan {
    const Marks *marks;
    Vec2 point;
    float distance;
    uint32_t types;
    int32_t first_column, last_column, last_row, column, row, next;
} MarkScan;

MarkScan mark_scan_start(const Marks *marks, uint32_t types, Vec2 point, float distance);
/* NULL at the end. */
Mark *mark_scan_next(MarkScan *scan);

/* One that a body there would touch. With `narrow_only`, one at which it could not be passed either. */
const Mark *marks_touched(const Marks *marks, const Level *level, uint32_t types, Vec2 point, float radius,
                          bool narrow_only);
/* Whether a mark of those types goes against someone in that gap, who could not pass it. */
bool marks_oppose(const Marks *marks, uint32_t types, const Gap *gap, float radius, bool heeds_jams);

#endif
