/* What a bake gives, in metres. */
#pragma once

#include "geometry.h"

using Outline = std::vector<Vec2>;

struct Heights {
    Vec2 corner = {0, 0};
    double cell = 0;
    int columns = 0, rows = 0;
    std::vector<float> values; /* above the floor's z; none if it is flat */
};

struct Floor {
    double z;
    std::vector<Outline> outlines;
    Heights heights;
};

struct LevelSeam {
    Vec2 from, to;
    int left, right;
    double depth;
};

struct Level {
    std::vector<Floor> floors; /* the ground, and then the rest from the lowest */
    std::vector<LevelSeam> seams;
};
