#include "seam.h"

#include <unordered_set>

namespace
{

/* Off the centre, so that a line passes through no other centre and no corner. */
constexpr Vec2 NUDGE = {0.0313, 0.0171};

template <typename Visit> double walk(const Ground &ground, int cell, Vec2 direction, double limit, Visit visit)
{
    double per_x = 1 / std::max(std::abs(direction.x), 1e-9), per_y = 1 / std::max(std::abs(direction.y), 1e-9);
    double next_x = (0.5 + (direction.x > 0 ? -NUDGE.x : NUDGE.x)) * per_x;
    double next_y = (0.5 + (direction.y > 0 ? -NUDGE.y : NUDGE.y)) * per_y;
    for (;;) {
        bool is_across = next_x < next_y;
        double distance = std::min(next_x, next_y);
        if (distance > limit) return HUGE_VAL;
        cell = ground.cells[cell].links[is_across ? (direction.x > 0 ? 0 : 2) : (direction.y > 0 ? 1 : 3)];
        if (cell == NONE) return distance;
        visit(cell);
        if (is_across) next_x += per_x;
        else next_y += per_y;
    }
}

bool is_in_rectangle(const Seam &seam, Vec2 point, int side, double depth, double trim)
{
    double along = dot(seam.along, point - seam.from);
    return seam.side_of(point) == side && std::abs(cross(seam.along, point - seam.from)) <= depth && along >= trim &&
           along <= seam.length - trim;
}

} // namespace

double distance_to_wall(const Ground &ground, int cell, Vec2 direction, double limit)
{
    return walk(ground, cell, direction, limit, [](int) {});
}

Seam seam_through(const Ground &ground, int cell, Vec2 direction)
{
    std::vector<int> passed = {cell};
    auto pass = [&](int next) { passed.push_back(next); };
    double to_edge = 0.49 * cell_width(direction);
    double back = walk(ground, cell, direction * -1, HUGE_VAL, pass) + to_edge;
    double on = walk(ground, cell, direction, HUGE_VAL, pass) + to_edge;
    Seam seam = {ground.cells[cell].centre() + NUDGE - direction * back, direction, back + on, 0, {}};
    std::vector<std::pair<int, int>> links;
    for (int index : passed) {
        seam.z += double(ground.cells[index].z) / passed.size();
        int side = seam.side_of(ground.cells[index].centre());
        for (int next : ground.cells[index].links) {
            if (next == NONE || seam.side_of(ground.cells[next].centre()) == side) continue;
            links.push_back(side == LEFT ? std::pair(index, next) : std::pair(next, index));
        }
    }
    std::sort(links.begin(), links.end());
    links.erase(std::unique(links.begin(), links.end()), links.end());
    for (auto [left, right] : links) {
        seam.cells[LEFT].push_back(left);
        seam.cells[RIGHT].push_back(right);
    }
    return seam;
}

std::vector<int> rectangle_columns(const Ground &ground, const Seam &seam, int side, double depth, double trim)
{
    depth /= ground.cell;
    trim = std::min(trim / ground.cell, seam.length / 4);
    Box box;
    for (Vec2 end : {seam.from, seam.from + seam.along * seam.length}) {
        box.add(end);
        box.add(end + right_of(seam.along) * (side == RIGHT ? depth : -depth));
    }
    std::vector<int> columns;
    for (int y = std::max(0.0, box.low.y); y < std::min<double>(ground.rows, box.high.y); y++) {
        for (int x = std::max(0.0, box.low.x); x < std::min<double>(ground.columns, box.high.x); x++) {
            if (is_in_rectangle(seam, {x + 0.5, y + 0.5}, side, depth, trim)) columns.push_back(y * ground.columns + x);
        }
    }
    return columns;
}

bool rectangles_overlap(const Ground &ground, const Seam &a, double a_depth, const Seam &b, double b_depth)
{
    auto reach = [&](const Seam &seam, double depth, Vec2 axis) {
        return std::abs(dot(seam.along, axis)) * seam.length / 2 +
               std::abs(cross(seam.along, axis)) * depth / ground.cell;
    };
    Vec2 apart = a.from + a.along * (a.length / 2) - b.from - b.along * (b.length / 2);
    for (Vec2 axis : {a.along, right_of(a.along), b.along, right_of(b.along)}) {
        if (std::abs(dot(apart, axis)) >= reach(a, a_depth, axis) + reach(b, b_depth, axis)) return false;
    }
    return true;
}

std::vector<int> apron_cells(const Ground &ground, const Seam &seam, int side, double depth)
{
    std::vector<int> cells;
    std::unordered_set<int> met;
    auto add = [&](int index) {
        if (index == NONE || ground.cells[index].is_removed) return;
        bool is_within = is_in_rectangle(seam, ground.cells[index].centre(), side, depth / ground.cell, 0);
        if (is_within && met.insert(index).second) cells.push_back(index);
    };
    for (int index : seam.cells[side]) add(index);
    for (size_t i = 0; i < cells.size(); i++) {
        for (int next : ground.cells[cells[i]].links) add(next);
    }
    return cells;
}
