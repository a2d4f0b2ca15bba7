#pragma once

#include "level.h"
#include "pieces.h"

/* Gives each storey its copies of the ground past its seams, its outlines and its heights. */
Level make_level(const Ground &ground, const Pieces &pieces, Budget &budget);
