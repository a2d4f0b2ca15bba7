/* What the host has yet to hear, and who is in which area. None of it is hashed. */
#ifndef THRONG_SAVE_EVENTS_SAVE_H
#define THRONG_SAVE_EVENTS_SAVE_H

#include "base/archive/archive.h"

void events_archive(Archive *archive, ThrongWorld *world);

#endif
