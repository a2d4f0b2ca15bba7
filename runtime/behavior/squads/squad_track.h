/* A track is the line that a squad's anchor walks, with the clearance on each side of it. */
#ifndef THRONG_SQUADS_SQUAD_TRACK_H
#define THRONG_SQUADS_SQUAD_TRACK_H

#include "level/walls/level.h"

#define TRACK_STEP 0.5F   /* m between samples */
#define FUNNEL_SLOPE 0.6F /* m that a flank draws in, per metre, before a narrow place */

/* Offsets to the right of the track, so `left` is not above 0. */
typedef struct TrackSpan {
    float left, right;
} TrackSpan;

typedef struct TrackSample {
    Vec2 point, heading;
    TrackSpan clearance; /* where a member's centre can be */
    TrackSpan funnel;    /* the same, drawn in before and after each narrower place */
} TrackSample;

/* It runs from behind the last member to well ahead of the first. On the march a slot is so far along the track and so
 * far to its right, which bends a formation round corners and never puts a slot behind a wall. */
typedef struct SquadTrack {
    ARRAY(TrackSample) samples;
    int32_t measured; /* samples whose heading and clearance are final */
} SquadTrack;

/* What a track is laid for: the size of a squad's members, and the ground that they may walk. */
typedef struct TrackWalker {
    const Level *level;
    const AreaMask *mask;
    float radius;
    float reach; /* clearance beyond this is of no use */
} TrackWalker;

static inline float track_length(const SquadTrack *track) { return TRACK_STEP * (float)(track->samples.count - 1); }
static inline Vec2 track_end(const SquadTrack *track) { return track->samples.items[track->samples.count - 1].point; }
static inline float span_width(TrackSpan span) { return span.right - span.left; }

/* Laying never allocates: it stops at the capacity of `samples`. track_measure must follow it. */

/* Starts anew, straight along the heading, from up to `behind` metres back to the point. */
void track_start(SquadTrack *track, const TrackWalker *walker, Vec2 point, Vec2 heading, float behind);
/* One more sample, sliding along any wall. False if there is no room for it. */
bool track_step(SquadTrack *track, const TrackWalker *walker, Vec2 direction);
/* Straight on, until the track is that long or meets a wall. */
void track_run_on(SquadTrack *track, const TrackWalker *walker, Vec2 direction, float length);
/* Drops the samples beyond that distance. */
void track_cut(SquadTrack *track, float along);
/* Drops the samples before that distance, and returns how much shorter the track has become. */
float track_forget(SquadTrack *track, float along);
/* Works out the heading, clearance and funnel of the samples that lack them. */
void track_measure(SquadTrack *track, const TrackWalker *walker);

/* Between samples, and no farther than the ends. */
TrackSample track_at(const SquadTrack *track, float along);
/* How far along the nearest part in sight of the point is; with none in sight, the start. */
float track_project(const SquadTrack *track, const Level *level, Vec2 point);
/* The least width, between two distances. */
float track_narrowest(const SquadTrack *track, float from, float to);
bool track_is_clear(const SquadTrack *track, const TrackWalker *walker, float from);

#endif
