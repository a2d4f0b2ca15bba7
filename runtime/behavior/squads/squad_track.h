/* A track is the line that a squad's anchor walks, from behind its last member to well ahead of its first, with the
 * room on each side. On the march a post is so far along the track and so far to its right, which bends a formation
 * round corners and never puts a post behind a wall. */
#ifndef THRONG_SQUADS_SQUAD_TRACK_H
#define THRONG_SQUADS_SQUAD_TRACK_H

#include "level/walls/level.h"

#define TRACK_STEP 0.5F   /* m between stakes */
#define FUNNEL_SLOPE 0.6F /* m that a flank draws in, per metre, before a narrow place */

/* Offsets to the right of the track, so `left` is not above 0. */
typedef struct Span {
    float left, right;
} Span;

typedef struct Stake {
    Vec2 point, heading;
    Span room;   /* where a member's centre can be */
    Span funnel; /* the same, drawn in before and after each narrower place */
} Stake;

typedef struct Track {
    ARRAY(Stake) stakes;
    int32_t surveyed; /* stakes whose heading and room are final */
} Track;

/* Who walks a track. */
typedef struct Gauge {
    const Level *level;
    const AreaMask *mask;
    float radius;
    float reach; /* room beyond this is of no use */
} Gauge;

static inline float track_length(const Track *track) { return TRACK_STEP * (float)(track->stakes.count - 1); }
static inline Vec2 track_end(const Track *track) { return track->stakes.items[track->stakes.count - 1].point; }
static inline float span_width(Span span) { return span.right - span.left; }

/* Laying never allocates: it stops at the capacity of `stakes`. A survey must follow it. */

/* Starts anew, straight along the heading, from up to `behind` metres back to the point. */
void track_start(Track *track, const Gauge *gauge, Vec2 point, Vec2 heading, float behind);
/* One more stake, sliding along any wall. False if there is no room for it. */
bool track_step(Track *track, const Gauge *gauge, Vec2 direction);
/* Straight on, until the track is that long or meets a wall. */
void track_run_on(Track *track, const Gauge *gauge, Vec2 direction, float length);
/* Drops the stakes beyond that distance. */
void track_cut(Track *track, float along);
/* Drops the stakes before that distance, and returns how much shorter the track has become. */
float track_forget(Track *track, float along);
void track_survey(Track *track, const Gauge *gauge);

/* Between stakes, and no farther than the ends. */
Stake track_at(const Track *track, float along);
/* How far along the nearest part in sight of the point is; with none in sight, the start. */
float track_project(const Track *track, const Level *level, Vec2 point);
/* The least room across, between two distances. */
float track_narrowest(const Track *track, float from, float to);
bool track_is_clear(const Track *track, const Gauge *gauge, float from);

#endif
