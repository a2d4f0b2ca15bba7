/* Reads a snapshot of format 1 as a state. */
#ifndef THRONG_SAVE_FORMAT1_H
#define THRONG_SAVE_FORMAT1_H

#include "world/save/state_save.h"

/* In place of state_archive. */
void format1_load(Archive *archive, ThrongWorld *world, LoadedState *loaded);

#endif
