/* The move pass: integrates, pushes overlapping bodies apart, and gives walls the last word. */
#ifndef THRONG_PHYSICS_MOVE_H
#define THRONG_PHYSICS_MOVE_H

#include "crowd/store/crowd.h"

/* Reads the store's present pose and writes its spare one. */
WIDE_DECLARE(RowPass, move_row);

#endif
