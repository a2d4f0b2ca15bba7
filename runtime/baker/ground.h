/* The ground that can be walked, as a grid of columns with a cell for each surface in them. Every edge of the ground,
 * at a wall or over a drop, runs through the first column that has no cell. */
#pragma once

#include "baker.h"
#include "mesh.h"

constexpr int NONE = -1;
constexpr int SIDE_X[4] = {1, 0, -1, 0}, SIDE_Y[4] = {0, 1, 0, -1};

struct Cell {
    uint16_t x, y;
    float z;
    int links[4]; /* the cell that can be stepped to on each side, or NONE */
    bool faces_up, is_removed;

    Vec2 centre() const { return {x + 0.5, y + 0.5}; }
};

struct Ground {
    int columns, rows;
    Vec2 origin;               /* metres, as are the next three */
    double cell, height, step; /* a cell's width, the headroom, and the highest step */
    std::vector<Cell> cells;   /* column by column, from the lowest */
    std::vector<int> starts;   /* of each column's cells, and one more for the end */

    int column_of(int index) const { return cells[index].y * columns + cells[index].x; }
    Vec2 in_metres(Vec2 point) const { return origin + point * cell; }
    void remove(int index);
};

Ground find_ground(const Mesh &mesh, const ThrongBakerJob &job);
