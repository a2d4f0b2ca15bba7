/* One floor from above: the cell that it has in each column of a box, which has an empty rim. */
#pragma once

#include "ground.h"

struct Plan {
    int left, top, columns, rows;
    std::vector<int> cells; /* or NONE */

    int at(int x, int y) const { return x >= 0 && y >= 0 && x < columns && y < rows ? cells[y * columns + x] : NONE; }
    bool has(int x, int y) const { return at(x, y) != NONE; }
    Vec2 corner() const { return {double(left), double(top)}; }
};
