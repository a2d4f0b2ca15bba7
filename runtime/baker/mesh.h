/* Triangles in metres and in throng's axes. Those that face up run so that their cross product has a positive z. */
#pragma once

#include "geometry.h"
#include "refusal.h"

#include <array>

constexpr size_t MOST_TRIANGLES = 4000000, MOST_POINTS = 3 * MOST_TRIANGLES;

using Triangle = std::array<int, 3>;

class Mesh
{
  public:
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;

    Mesh(double unit, bool z_up) : unit(unit), z_up(z_up) {}

    /* These take the file's units, axes and winding. */
    void add_point(Vec3 point);
    void add_triangle(int a, int b, int c);
    void add_polygon(std::vector<int> corners, Budget &budget);

    /* Twice as long as the area. */
    Vec3 normal(const Triangle &triangle) const
    {
        return cross(points[triangle[1]] - points[triangle[0]], points[triangle[2]] - points[triangle[0]]);
    }

  private:
    double unit;
    bool z_up;
};
