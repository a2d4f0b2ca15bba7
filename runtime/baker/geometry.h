#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

constexpr double PI = 3.14159265358979323846;

struct Vec2 {
    double x, y;
};

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(Vec2 a, double scale) { return {a.x * scale, a.y * scale}; }
inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline Vec2 right_of(Vec2 a) { return {-a.y, a.x}; }
/* How wide a unit square is, measured along a unit vector. */
inline double cell_width(Vec2 along) { return std::abs(along.x) + std::abs(along.y); }

inline double distance_to_segment(Vec2 point, Vec2 a, Vec2 b)
{
    Vec2 along = b - a;
    double share = std::clamp(dot(point - a, along) / std::max(dot(along, along), 1e-12), 0.0, 1.0);
    return length(point - a - along * share);
}

struct Vec3 {
    double x, y, z;
    Vec2 plan() const { return {x, y}; }
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

struct Box {
    Vec2 low = {HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL};

    void add(Vec2 point)
    {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
};

class DisjointSets
{
  public:
    explicit DisjointSets(size_t count) : parents(count) { std::iota(parents.begin(), parents.end(), 0); }

    int find(int item)
    {
        while (parents[item] != item) item = parents[item] = parents[parents[item]];
        return item;
    }

    void join(int root, int other) { parents[find(other)] = find(root); }

  private:
    std::vector<int> parents;
};
