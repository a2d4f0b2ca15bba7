#pragma once

#include "level.h"
#include "plan.h"

/* The coarsest grid of heights above z that is true wherever a body's centre can be. */
Heights sample_heights(const Ground &ground, const Plan &plan, double z, Budget &budget);
