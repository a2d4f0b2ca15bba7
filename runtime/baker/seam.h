/* A straight cut across the ground, from wall to wall. Points are in cells, and depths in metres. */
#pragma once

#include "ground.h"

constexpr double GOOD_DEPTH = 1.5, FAIR_DEPTH = 1, LEAST_DEPTH = 0.5;
constexpr int LEFT = 0, RIGHT = 1;

struct Seam {
    Vec2 from, along; /* `along` is a unit vector */
    double length, z;
    std::array<std::vector<int>, 2> cells; /* at the ends of the links that it cuts, on each side and in pairs */

    int side_of(Vec2 point) const { return cross(along, point - from) > 0 ? RIGHT : LEFT; }
};

/* How far a line from near a cell's centre runs to a wall, or infinity if that is over the limit. */
double distance_to_wall(const Ground &ground, int cell, Vec2 direction, double limit);
Seam seam_through(const Ground &ground, int cell, Vec2 direction);

/* The columns in a seam's rectangle on one side. `trim` is taken off each of its ends, in metres. */
std::vector<int> rectangle_columns(const Ground &ground, const Seam &seam, int side, double depth, double trim);
/* Whether two seams' rectangles, on both their sides, overlap from above. */
bool rectangles_overlap(const Ground &ground, const Seam &a, double a_depth, const Seam &b, double b_depth);
/* The cells that are reached from the seam within its rectangle on that side. */
std::vector<int> apron_cells(const Ground &ground, const Seam &seam, int side, double depth);
