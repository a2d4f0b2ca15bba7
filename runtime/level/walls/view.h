/* Views of the level: which obstacles a query takes for walls. One index holds them all, so that a job of many ticks
 * needs no copy of the level.
 *
 * A gate is an obstacle that the ways of some may lead through, for a toll. Each has a pass, which says whose. */
#ifndef THRONG_WALLS_VIEW_H
#define THRONG_WALLS_VIEW_H

#include "level/walls/area_mask.h"

/* Any of these, and above them a bit for each pass that is held. */
typedef uint64_t LevelView;

enum {
    VIEW_LIVE = 1,    /* what is solid now */
    VIEW_SETTLED = 2, /* what was at the last level_settle */
    VIEW_OPAQUE = 4,  /* the live view, less what is transparent */
    /* A gate whose pass is held is in none of those, and may be in these. */
    VIEW_TOLLS = 8,          /* those whose toll is due now */
    VIEW_SETTLED_TOLLS = 16, /* those whose toll was at the last level_settle */
    VIEW_SHUT_GATES = 32,
    SOLID_VIEWS = VIEW_LIVE | VIEW_SETTLED | VIEW_OPAQUE
};

enum { NO_PASS = 0 /* not a gate */, PASS_OF_ALL = 1, LAST_PASS = 56 };

static inline LevelView pass_bit(uint32_t pass) { return 128ULL << pass; }

/* For one who holds the pass of all, and these. */
static inline LevelView view_with(LevelView view, uint64_t passes) { return view | pass_bit(PASS_OF_ALL) | passes; }

static inline bool mask_has_pass(const AreaMask *mask, uint32_t pass)
{
    return view_with(0, mask->passes) & pass_bit(pass);
}

/* Whether it shows an obstacle that is in those views. */
static inline bool view_shows(LevelView view, uint32_t views, uint32_t pass)
{
    const LevelView common = view & views;
    return common &&
           (view <= SOLID_VIEWS || !pass || common & (view & pass_bit(pass) ? ~(LevelView)SOLID_VIEWS : SOLID_VIEWS));
}

#endif
