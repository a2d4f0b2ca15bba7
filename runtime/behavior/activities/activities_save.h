/* The activities' part of a snapshot. */
#ifndef THRONG_ACTIVITIES_ACTIVITIES_SAVE_H
#define THRONG_ACTIVITIES_ACTIVITIES_SAVE_H

#include "base/archive/archive.h"
#include "behavior/activities/activity.h"

void activities_archive(Archive *archive, Activities *activities);

#endif
