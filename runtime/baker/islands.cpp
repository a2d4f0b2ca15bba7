#include "islands.h"

#include <map>
#include <tuple>

namespace
{

constexpr double LEAST_AREA = 1, LEAST_WIDTH = 0.7; /* metres */
constexpr double WELD = 1e-3;                       /* corners that round to the same multiple of this are one */

using Island = std::vector<int>;

std::vector<Island> find_islands(const Ground &ground)
{
    std::vector<Island> islands;
    std::vector<bool> is_met(ground.cells.size());
    for (size_t first = 0; first < is_met.size(); first++) {
        if (is_met[first] || ground.cells[first].is_removed) continue;
        Island island = {int(first)};
        is_met[first] = true;
        for (size_t i = 0; i < island.size(); i++) {
            for (int next : ground.cells[island[i]].links) {
                if (next == NONE || is_met[next]) continue;
                is_met[next] = true;
                island.push_back(next);
            }
        }
        islands.push_back(std::move(island));
    }
    return islands;
}

bool is_tiny(const Ground &ground, const Island &island)
{
    int reach = std::ceil(LEAST_WIDTH / 2 / ground.cell) - 1;
    auto has_room = [&](int index) {
        for (int side = 0; side < 4; side++) {
            for (int at = index, steps = 0; steps < reach; steps++) {
                at = ground.cells[at].links[side];
                if (at == NONE) return false;
            }
        }
        return true;
    };
    return island.size() * ground.cell * ground.cell < LEAST_AREA ||
           std::none_of(island.begin(), island.end(), has_room);
}

/* Ground that faces down is taken for a modeller's slip where it joins other ground, or where there is no other. */
bool is_back_of_ceiling(const Ground &ground, const Island &island)
{
    size_t shared = 0, upward = 0;
    for (int index : island) {
        upward += ground.cells[index].faces_up;
        int column = ground.column_of(index);
        shared += std::any_of(&ground.cells[ground.starts[column]], ground.cells.data() + ground.starts[column + 1],
                              [](const Cell &cell) { return cell.faces_up; });
    }
    return 4 * upward < island.size() && 2 * shared > island.size();
}

/* For each point, the first in the same place. */
std::vector<int> weld(const Mesh &mesh)
{
    auto place = [&](int i) {
        Vec3 point = mesh.points[i] * (1 / WELD);
        return std::make_tuple(std::floor(point.x + 0.5), std::floor(point.y + 0.5), std::floor(point.z + 0.5));
    };
    std::vector<int> order(mesh.points.size()), same(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return place(a) < place(b); });
    for (size_t i = 0; i < order.size(); i++) {
        same[order[i]] = i > 0 && place(order[i]) == place(order[i - 1]) ? same[order[i - 1]] : order[i];
    }
    return same;
}

/* Triangles that share edges. A solid is a shell that is closed, or is open only at its very bottom. */
struct Shells {
    DisjointSets sets;
    std::vector<float> bottoms; /* by a shell's root; infinite unless it is a solid */

    explicit Shells(const Mesh &mesh) : sets(mesh.triangles.size()), bottoms(mesh.triangles.size(), HUGE_VALF)
    {
        std::vector<int> same = weld(mesh);
        std::vector<std::array<int, 4>> edges; /* its ends in order, its direction, and its triangle */
        for (size_t t = 0; t < mesh.triangles.size(); t++) {
            for (int i = 0; i < 3; i++) {
                int a = same[mesh.triangles[t][i]], b = same[mesh.triangles[t][(i + 1) % 3]];
                if (a != b) edges.push_back({std::min(a, b), std::max(a, b), a < b ? 1 : -1, int(t)});
            }
        }
        std::sort(edges.begin(), edges.end());
        std::vector<std::array<int, 4>> open;
        for (size_t first = 0, end = 0; first < edges.size(); first = end) {
            int balance = 0;
            for (; end < edges.size() && edges[end][0] == edges[first][0] && edges[end][1] == edges[first][1]; end++) {
                balance += edges[end][2];
                sets.join(edges[first][3], edges[end][3]);
            }
            if (balance != 0) open.push_back(edges[first]);
        }
        for (size_t t = 0; t < mesh.triangles.size(); t++) {
            float &bottom = bottoms[sets.find(t)];
            for (int corner : mesh.triangles[t]) bottom = std::min<float>(bottom, mesh.points[corner].z);
        }
        for (const auto &edge : open) {
            float &bottom = bottoms[sets.find(edge[3])];
            if (std::max(mesh.points[edge[0]].z, mesh.points[edge[1]].z) > bottom + WELD) bottom = HUGE_VALF;
        }
    }
};

/* 1 if a ray upward from the point leaves through the triangle's front, -1 if through its back, and else 0. */
int crossing(const Mesh &mesh, const Triangle &triangle, Vec3 point)
{
    Vec3 normal = mesh.normal(triangle);
    for (int i = 0; i < 3; i++) {
        Vec2 a = mesh.points[triangle[i]].plan(), b = mesh.points[triangle[(i + 1) % 3]].plan();
        if (cross(b - a, point.plan() - a) * normal.z <= 0) return 0;
    }
    if (dot(mesh.points[triangle[0]] - point, normal) * normal.z <= 0) return 0;
    return normal.z > 0 ? 1 : -1;
}

/* Recast sees only surfaces, so the ground goes on within a pillar. No island leaves a solid, so one point tells. */
std::vector<bool> find_enclosed(const Ground &ground, const std::vector<Island> &islands, const Mesh &mesh,
                                Budget &budget)
{
    std::vector<std::pair<Vec3, int>> probes;
    for (const Island &island : islands) {
        const Cell &cell = ground.cells[island[0]];
        Vec2 at = ground.in_metres(cell.centre() + Vec2{0.1371, 0.2893}); /* so that it lies on no edge */
        probes.push_back({{at.x, at.y, cell.z + ground.height / 2}, int(probes.size())});
    }
    std::stable_sort(probes.begin(), probes.end(), [](auto &a, auto &b) { return a.first.x < b.first.x; });
    Shells shells(mesh);
    std::map<std::pair<int, int>, int> windings; /* by island and shell */
    for (size_t t = 0; t < mesh.triangles.size(); t++) {
        const Triangle &triangle = mesh.triangles[t];
        int shell = shells.sets.find(t);
        auto [left, right] =
            std::minmax({mesh.points[triangle[0]].x, mesh.points[triangle[1]].x, mesh.points[triangle[2]].x});
        auto probe = std::partition_point(probes.begin(), probes.end(), [x = left](auto &p) { return p.first.x < x; });
        for (; probe != probes.end() && probe->first.x <= right; ++probe) {
            budget.spend(1);
            int turn = probe->first.z > shells.bottoms[shell] ? crossing(mesh, triangle, probe->first) : 0;
            if (turn) windings[{probe->second, shell}] += turn;
        }
    }
    std::vector<bool> is_enclosed(islands.size());
    for (auto [key, winding] : windings) {
        if (winding > 0) is_enclosed[key.first] = true;
    }
    return is_enclosed;
}

template <typename Test> void drop_where(Ground &ground, std::vector<Island> &islands, Test is_dropped)
{
    std::vector<Island> kept;
    for (size_t i = 0; i < islands.size(); i++) {
        if (is_dropped(i)) {
            for (int index : islands[i]) ground.remove(index);
        } else {
            kept.push_back(std::move(islands[i]));
        }
    }
    islands = std::move(kept);
}

} // namespace

void drop_islands(Ground &ground, const Mesh &mesh, Budget &budget)
{
    std::vector<Island> islands = find_islands(ground);
    drop_where(ground, islands,
               [&](int i) { return is_tiny(ground, islands[i]) || is_back_of_ceiling(ground, islands[i]); });
    if (islands.size() < 2) return;
    std::vector<bool> is_enclosed = find_enclosed(ground, islands, mesh, budget);
    drop_where(ground, islands, [&](int i) { return bool(is_enclosed[i]); });
}
