#include "mesh.h"

constexpr double FARTHEST = 1e8; /* metres from the origin */

void Mesh::add_point(Vec3 point)
{
    point = (z_up ? point : Vec3{point.x, point.z, point.y}) * unit;
    if (!(dot(point, point) <= FARTHEST * FARTHEST)) {
        refuse("a vertex is not a number, or is more than %.0f m from the origin", FARTHEST);
    }
    if (points.size() == MOST_POINTS) refuse("the mesh is too large: the limit is %zu vertices", MOST_POINTS);
    points.push_back(point);
}

void Mesh::add_triangle(int a, int b, int c)
{
    if (triangles.size() == MOST_TRIANGLES) refuse("the mesh is too large: the limit is %zu triangles", MOST_TRIANGLES);
    /* Swapping two axes mirrors the mesh. */
    triangles.push_back(z_up ? Triangle{a, b, c} : Triangle{a, c, b});
}

/* By clipping ears. tinyobjloader's own way fills the notches of some concave faces. */
void Mesh::add_polygon(std::vector<int> corners, Budget &budget)
{
    Vec3 facing = {0, 0, 0};
    for (size_t i = 2; i < corners.size(); i++) facing = facing + normal({corners[0], corners[i - 1], corners[i]});
    auto turn = [&](int a, int b, int c) { return dot(normal({a, b, c}), facing); };
    auto is_at = [&](int a, int b) { return dot(points[a] - points[b], points[a] - points[b]) == 0; };
    size_t tip = 1, misses = 0;
    while (corners.size() >= 3) {
        size_t count = corners.size();
        tip %= count;
        int a = corners[(tip + count - 1) % count], b = corners[tip], c = corners[(tip + 1) % count];
        auto is_within = [&](int other) {
            return turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0 && !is_at(other, a) &&
                   !is_at(other, b) && !is_at(other, c);
        };
        budget.spend(2.0 * count);
        /* A face that crosses itself has no ear at some point, and is cut up anyhow. */
        if (misses < count && (turn(a, b, c) < 0 || std::any_of(corners.begin(), corners.end(), is_within))) {
            tip++;
            misses++;
            continue;
        }
        add_triangle(a, b, c);
        corners.erase(corners.begin() + tip);
        misses = 0;
    }
}
