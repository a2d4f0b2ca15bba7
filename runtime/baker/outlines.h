#pragma once

#include "level.h"
#include "plan.h"

/* Simple polygons that do not touch, with few corners. No two of the plan's cells may meet at a corner alone. */
std::vector<Outline> trace_outlines(const Ground &ground, const Plan &plan, Budget &budget);
