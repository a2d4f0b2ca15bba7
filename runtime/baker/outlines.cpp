/* The cells' edges are traced, and simplified as by Douglas and Peucker. Each side is then fitted to the edges that it
 * stands for, and moved out to where the wall most likely is. Where sides come to touch, that is undone step by step.
 * Lengths are in cells. */
#include "outlines.h"

#include <map>
#include <set>

namespace
{

constexpr double OUTSET = 0.45; /* under a half, so that the sides of a thin wall stay apart */
constexpr double FARTHEST_MOVE = 2, LEAST_GAP = 0.05, BUCKET = 16;

struct Line {
    Vec2 point, along;
    Vec2 nearest(Vec2 to) const { return point + along * dot(to - point, along); }
    /* Whether a wall along it would leave that corner of a cell at the edge of the ground. */
    bool explains(Vec2 traced) const { return std::abs(cross(along, traced - point) / cell_width(along) - 0.5) < 0.7; }

    /* Far off, if they are parallel. */
    Vec2 meeting(const Line &other) const
    {
        double turn = cross(along, other.along);
        return point + along * (std::abs(turn) > 1e-6 ? cross(other.point - point, other.along) / turn : 1e9);
    }
};

struct Corner {
    int index;       /* among the traced points */
    double move = 1; /* the share of the way from there to where its sides meet */
    Vec2 at = {0, 0};
};

/* The ground lies on its right. */
class Ring
{
  public:
    std::vector<Corner> corners;

    Ring(std::vector<Vec2> traced, Budget &budget) : points(std::move(traced)), budget(&budget)
    {
        int count = points.size(), farthest = farthest_between(0, count).second;
        std::set<int> kept = {0, farthest};
        /* Each half is split at least once, or a thin wall would have no area. */
        std::vector<std::array<int, 3>> spans = {{0, farthest, true}, {farthest, count, true}};
        while (!spans.empty()) {
            auto [first, last, must_split] = spans.back();
            spans.pop_back();
            auto [distance, index] = farthest_between(first, last);
            if (distance <= (must_split ? 0 : tolerance(first, last))) continue;
            kept.insert(index);
            spans.push_back({first, index, false});
            spans.push_back({index, last, false});
        }
        for (int index : kept) corners.push_back({index});
        drop_needless_corners();
        sharpen_corners();
    }

    size_t after(size_t corner) const { return (corner + 1) % corners.size(); }

    void place_corners()
    {
        Line before = fit(corners.size() - 1);
        for (size_t i = 0; i < corners.size(); i++) {
            Line next = fit(i);
            Vec2 traced = point(corners[i].index), at = (before.nearest(traced) + next.nearest(traced)) * 0.5;
            if (Vec2 met = before.meeting(next); length(met - traced) <= FARTHEST_MOVE) at = met;
            corners[i].at = traced + (at - traced) * corners[i].move;
            before = next;
        }
        budget->spend(points.size());
    }

    /* Whether it has been turned inside out, or has shrunk to nothing. */
    bool has_collapsed() const
    {
        double area = 0, traced_area = 0;
        for (size_t i = 0; i < points.size(); i++) traced_area += cross(points[i], point(i + 1));
        for (size_t i = 0; i < corners.size(); i++) area += cross(corners[i].at, corners[after(i)].at);
        return area / traced_area < 0.02;
    }

    /* Brings those sides nearer to the traced edges, which touch no others. Returns whether any could be. */
    bool retreat(const std::set<int> &sides)
    {
        std::set<int> moved;
        std::vector<Corner> added;
        for (int side : sides) {
            if (corners[side].move > 0 || corners[after(side)].move > 0) {
                moved.insert({side, int(after(side))});
                continue;
            }
            auto [distance, index] = farthest_between(corners[side].index, end_of(side));
            if (distance > 1e-9) added.push_back({index % int(points.size()), 0});
        }
        for (int corner : moved) corners[corner].move = std::max(0.0, corners[corner].move - 0.5);
        corners.insert(corners.end(), added.begin(), added.end());
        sort_corners();
        return !moved.empty() || !added.empty();
    }

  private:
    std::vector<Vec2> points; /* a cell apart */
    Budget *budget;

    Vec2 point(size_t index) const { return points[index % points.size()]; }
    int unwrapped(int first, int last) const { return last > first ? last : last + points.size(); }
    int end_of(size_t side) const { return unwrapped(corners[side].index, corners[after(side)].index); }

    /* The steps of a slanted wall stray this far from a line through two of them. */
    double tolerance(int first, int last) const
    {
        Vec2 along = point(last) - point(first);
        return cell_width(along) / length(along) + 0.05;
    }

    std::pair<double, int> farthest_between(int first, int last) const
    {
        std::pair<double, int> farthest = {0, first};
        for (int i = first + 1; i < last; i++) {
            double distance = distance_to_segment(point(i), point(first), point(last));
            if (distance > farthest.first + 1e-9) farthest = {distance, i};
        }
        budget->spend(last - first);
        return farthest;
    }

    void drop_needless_corners()
    {
        for (size_t i = 0; i < corners.size() && corners.size() > 4;) {
            int first = corners[(i + corners.size() - 1) % corners.size()].index;
            int last = unwrapped(first, corners[after(i)].index);
            if (farthest_between(first, last).first <= tolerance(first, last)) corners.erase(corners.begin() + i);
            else i++;
        }
    }

    /* Cells blunt a slanted corner. A side goes if the two beside it account for its edges. */
    void sharpen_corners()
    {
        for (size_t side = 0; side < corners.size() && corners.size() > 4; side++) {
            Line before = fit((side + corners.size() - 1) % corners.size()), next = fit(after(side));
            Vec2 met = before.meeting(next);
            int nearest = corners[side].index;
            bool is_explained = true;
            for (int i = nearest; i <= end_of(side); i++) {
                is_explained &= before.explains(point(i)) || next.explains(point(i));
                if (length(point(i) - met) < length(point(nearest) - met)) nearest = i;
            }
            if (!is_explained || length(point(nearest) - met) > FARTHEST_MOVE) continue;
            corners[after(side)].index = nearest % points.size();
            corners.erase(corners.begin() + side);
        }
        sort_corners();
    }

    void sort_corners()
    {
        std::sort(corners.begin(), corners.end(), [](const Corner &a, const Corner &b) { return a.index < b.index; });
    }

    /* By least squares, through the middles of the edges. */
    Line fit(size_t side) const
    {
        int first = corners[side].index, last = end_of(side);
        Vec2 chord = point(last) - point(first), along = chord * (1 / length(chord)), mean = {0, 0};
        auto middle = [&](int i) { return (point(i) + point(i + 1)) * 0.5; };
        for (int i = first; i < last; i++) mean = mean + middle(i);
        mean = mean * (1.0 / (last - first));
        double spread = 1e-9, tilt = 0;
        for (int i = first; i < last; i++) {
            Vec2 off = middle(i) - mean;
            spread += dot(along, off) * dot(along, off);
            tilt += dot(along, off) * cross(along, off);
        }
        along = along + right_of(along) * (tilt / spread);
        along = along * (1 / length(along));
        return {mean - right_of(along) * (OUTSET * cell_width(along)), along};
    }
};

std::vector<Ring> trace(const Plan &plan, Budget &budget)
{
    std::vector<Ring> rings;
    std::vector<bool> is_traced(plan.cells.size()); /* a cell's upper edge */
    for (int start = 0; start < int(plan.cells.size()); start++) {
        int x = start % plan.columns, y = start / plan.columns, heading = 0;
        if (plan.cells[start] == NONE || plan.has(x, y - 1) || is_traced[start]) continue;
        std::vector<Vec2> points;
        do {
            int left = (heading + 3) % 4, on_x = SIDE_X[heading], on_y = SIDE_Y[heading];
            if (heading == 0) is_traced[y * plan.columns + x] = true;
            points.push_back({x + 0.5 + 0.5 * (SIDE_X[left] - on_x), y + 0.5 + 0.5 * (SIDE_Y[left] - on_y)});
            if (!plan.has(x + on_x, y + on_y)) {
                heading = (heading + 1) % 4;
                continue;
            }
            x += on_x;
            y += on_y;
            if (plan.has(x + SIDE_X[left], y + SIDE_Y[left])) {
                x += SIDE_X[left];
                y += SIDE_Y[left];
                heading = left;
            }
        } while (heading != 0 || y * plan.columns + x != start);
        rings.emplace_back(std::move(points), budget);
    }
    return rings;
}

struct Side {
    int ring, index;
    Vec2 a, b;
};

bool touch(const Side &p, const Side &q, const std::vector<Ring> &rings)
{
    auto is_near = [](Vec2 point, const Side &side) { return distance_to_segment(point, side.a, side.b) < LEAST_GAP; };
    auto parts = [](const Side &s, const Side &t) {
        return cross(s.b - s.a, t.a - s.a) * cross(s.b - s.a, t.b - s.a) < 0;
    };
    if (p.ring == q.ring && int(rings[p.ring].after(p.index)) == q.index) return is_near(p.a, q) || is_near(q.b, p);
    if (p.ring == q.ring && int(rings[p.ring].after(q.index)) == p.index) return is_near(q.a, p) || is_near(p.b, q);
    return (parts(p, q) && parts(q, p)) || is_near(p.a, q) || is_near(p.b, q) || is_near(q.a, p) || is_near(q.b, p);
}

/* The sides at fault, by ring. */
std::map<int, std::set<int>> find_faults(const std::vector<Ring> &rings, Budget &budget)
{
    std::map<int, std::set<int>> faults;
    std::vector<Side> sides;
    std::vector<std::array<int, 3>> buckets; /* x, y and a side */
    for (int r = 0; r < int(rings.size()); r++) {
        const Ring &ring = rings[r];
        bool has_collapsed = ring.has_collapsed();
        for (int i = 0; i < int(ring.corners.size()); i++) {
            if (has_collapsed) faults[r].insert(i);
            Vec2 a = ring.corners[i].at, b = ring.corners[ring.after(i)].at;
            int parts = 1 + length(b - a) / BUCKET;
            for (int part = 0; part < parts; part++) {
                Box box;
                for (int end : {part, part + 1}) box.add(a + (b - a) * (double(end) / parts));
                for (int y = (box.low.y - LEAST_GAP) / BUCKET; y <= int((box.high.y + LEAST_GAP) / BUCKET); y++) {
                    for (int x = (box.low.x - LEAST_GAP) / BUCKET; x <= int((box.high.x + LEAST_GAP) / BUCKET); x++) {
                        buckets.push_back({x, y, int(sides.size())});
                    }
                }
            }
            sides.push_back({r, i, a, b});
        }
    }
    std::sort(buckets.begin(), buckets.end());
    buckets.erase(std::unique(buckets.begin(), buckets.end()), buckets.end());
    for (auto p = buckets.begin(); p != buckets.end(); ++p) {
        for (auto q = p + 1; q != buckets.end() && (*q)[0] == (*p)[0] && (*q)[1] == (*p)[1]; ++q) {
            const Side &one = sides[(*p)[2]], &other = sides[(*q)[2]];
            budget.spend(4);
            if (!touch(one, other, rings)) continue;
            faults[one.ring].insert(one.index);
            faults[other.ring].insert(other.index);
        }
    }
    return faults;
}

} // namespace

std::vector<Outline> trace_outlines(const Ground &ground, const Plan &plan, Budget &budget)
{
    std::vector<Ring> rings = trace(plan, budget);
    for (Ring &ring : rings) ring.place_corners();
    for (bool has_retreated = true; has_retreated;) {
        has_retreated = false;
        for (const auto &[index, sides] : find_faults(rings, budget)) {
            has_retreated |= rings[index].retreat(sides);
            rings[index].place_corners();
        }
    }
    std::vector<Outline> outlines;
    for (const Ring &ring : rings) {
        outlines.emplace_back();
        for (const Corner &corner : ring.corners)
            outlines.back().push_back(ground.in_metres(plan.corner() + corner.at));
    }
    return outlines;
}
