#include "storeys.h"

#include <map>
#include <set>
#include <utility>

namespace
{

constexpr size_t MOST_FLOORS = 256;

/* The commonest height within the commonest half metre. */
double usual_height(const Ground &ground, const Pieces &pieces, const std::vector<int> &members)
{
    std::map<long, size_t> coarse, fine;
    for (int piece : members) {
        for (int cell : pieces.cells[piece]) fine[std::lround(ground.cells[cell].z * 100)]++;
    }
    for (auto [centimetres, count] : fine) coarse[std::lround(centimetres / 50.0)] += count;
    auto commonest = [](auto first, auto end) {
        return std::max_element(first, end, [](auto &a, auto &b) { return a.second < b.second; })->first;
    };
    long middle = 50 * commonest(coarse.begin(), coarse.end());
    return commonest(fine.lower_bound(middle - 25), fine.upper_bound(middle + 25)) / 100.0;
}

class Gatherer
{
  public:
    Gatherer(const Ground &ground, const Pieces &pieces, Budget &budget)
        : ground(ground), pieces(pieces), budget(budget), sets(pieces.cells.size()), groups(pieces.cells.size())
    {
        for (size_t piece = 0; piece < groups.size(); piece++) {
            size_t area = pieces.cells[piece].size();
            if (area > 0) groups[piece].storey = {{int(piece)}, usual_height(ground, pieces, {int(piece)}), area};
        }
        note_overlaps();
        for (size_t i = 0; i < pieces.seams.size(); i++) {
            intruders.emplace_back();
            for (int side : {LEFT, RIGHT}) {
                groups[pieces.beside(pieces.seams[i], side)].banks.emplace_back(i, side);
                intruders[i][side] =
                    pieces_in(rectangle_columns(ground, pieces.seams[i], side, FAIR_DEPTH, RECTANGLE_TRIM));
            }
        }
    }

    /* Undoes the seams that are not needed, first those between pieces of a like height. */
    void join_neighbours()
    {
        std::vector<std::pair<double, int>> order;
        for (const Seam &seam : pieces.seams) {
            order.emplace_back(
                std::abs(storey_of(pieces.beside(seam, LEFT)).z - storey_of(pieces.beside(seam, RIGHT)).z),
                order.size());
        }
        std::sort(order.begin(), order.end());
        for (bool has_joined = true; std::exchange(has_joined, false);) {
            for (auto [rise, index] : order) {
                int a = group_beside(index, LEFT), b = group_beside(index, RIGHT);
                if (a == b || !can_join(a, b)) continue;
                join(a, b);
                has_joined = true;
            }
        }
    }

    /* Puts what lies apart on one storey. Small parts go with each other sooner than with a large one, so that the
     * tops of crates are no part of the ground, and nobody is spawned there. Returns the storeys' groups. */
    std::vector<int> share(bool minds_height)
    {
        std::vector<int> order, kept;
        for (size_t group = 0; group < groups.size(); group++) {
            if (groups[group].storey.area > 0) order.push_back(group);
        }
        std::stable_sort(order.begin(), order.end(),
                         [&](int a, int b) { return storey_of(a).area > storey_of(b).area; });
        size_t large = storey_of(order[0]).area / 10;
        std::vector<double> reaches;
        for (int group : order) {
            size_t i = 0;
            for (; i < kept.size(); i++) {
                budget.spend(1);
                bool is_near = std::abs(storey_of(kept[i]).z - storey_of(group).z) <= reaches[i];
                if ((is_near || !minds_height) && can_join(group, sets.find(kept[i]))) break;
            }
            if (i < kept.size()) {
                join(sets.find(kept[i]), group);
            } else {
                kept.push_back(group);
                reaches.push_back(storey_of(group).area > large ? ground.step : 0.75 * ground.height);
            }
        }
        return kept;
    }

    Storey &storey_of(int piece) { return groups[sets.find(piece)].storey; }

  private:
    struct Group {
        Storey storey;
        std::set<int> overlapped;               /* pieces */
        std::vector<std::pair<int, int>> banks; /* its seams, and on which side it lies */
    };

    const Ground &ground;
    const Pieces &pieces;
    Budget &budget;
    DisjointSets sets;
    std::vector<Group> groups;                           /* by their root pieces */
    std::vector<std::array<std::set<int>, 2>> intruders; /* the pieces in each seam's rectangles */

    int group_beside(int seam, int side) { return sets.find(pieces.beside(pieces.seams[seam], side)); }

    std::set<int> pieces_in(const std::vector<int> &columns)
    {
        std::set<int> found;
        for (int column : columns) {
            found.insert(pieces.of_cell.begin() + ground.starts[column],
                         pieces.of_cell.begin() + ground.starts[column + 1]);
        }
        found.erase(NONE);
        return found;
    }

    void note_overlaps()
    {
        std::vector<int> stack, before;
        for (size_t column = 0; column + 1 < ground.starts.size(); column++) {
            stack.assign(pieces.of_cell.begin() + ground.starts[column],
                         pieces.of_cell.begin() + ground.starts[column + 1]);
            stack.erase(std::remove(stack.begin(), stack.end(), NONE), stack.end());
            if (stack.size() < 2 || stack == before) continue;
            budget.spend(5.0 * stack.size() * stack.size());
            for (int piece : stack) groups[piece].overlapped.insert(stack.begin(), stack.end());
            before = stack;
        }
    }

    bool has_any(int group, const std::set<int> &members)
    {
        budget.spend(members.size());
        return std::any_of(members.begin(), members.end(), [&](int piece) { return sets.find(piece) == group; });
    }

    /* Whether the seams that a would still have are clear of b, and of the seams that b would still have. */
    bool are_seams_clear(int a, int b)
    {
        auto remains = [&](int seam, int side) {
            return group_beside(seam, !side) != a && group_beside(seam, !side) != b;
        };
        budget.spend(1.0 * groups[a].banks.size() * groups[b].banks.size());
        for (auto [seam, side] : groups[a].banks) {
            if (!remains(seam, side)) continue;
            if (has_any(b, intruders[seam][!side])) return false;
            for (auto [other, other_side] : groups[b].banks) {
                if (remains(other, other_side) &&
                    rectangles_overlap(ground, pieces.seams[seam], FAIR_DEPTH, pieces.seams[other], FAIR_DEPTH)) {
                    return false;
                }
            }
        }
        return true;
    }

    bool can_join(int a, int b)
    {
        return !has_any(b, groups[a].overlapped) && are_seams_clear(a, b) && are_seams_clear(b, a);
    }

    void join(int a, int b)
    {
        if (groups[a].storey.area < groups[b].storey.area) std::swap(a, b);
        Group &kept = groups[a], other = std::exchange(groups[b], {});
        kept.storey.area += other.storey.area;
        kept.storey.pieces.insert(kept.storey.pieces.end(), other.storey.pieces.begin(), other.storey.pieces.end());
        kept.banks.insert(kept.banks.end(), other.banks.begin(), other.banks.end());
        kept.overlapped.merge(other.overlapped);
        sets.join(a, b);
    }
};

} // namespace

std::vector<Storey> gather_storeys(const Ground &ground, const Pieces &pieces, Budget &budget)
{
    Gatherer gatherer(ground, pieces, budget);
    gatherer.join_neighbours();
    std::vector<int> groups = gatherer.share(true);
    if (groups.size() > MOST_FLOORS) groups = gatherer.share(false);
    if (groups.size() > MOST_FLOORS)
        refuse("it has too many floors: %zu, and the limit is %zu", groups.size(), MOST_FLOORS);
    std::vector<Storey> storeys;
    size_t largest = 0;
    for (int group : groups) {
        storeys.push_back(gatherer.storey_of(group));
        largest = std::max(largest, storeys.back().area);
    }
    std::stable_sort(storeys.begin(), storeys.end(), [](const Storey &a, const Storey &b) { return a.z < b.z; });
    auto first =
        std::find_if(storeys.begin(), storeys.end(), [&](const Storey &storey) { return 2 * storey.area >= largest; });
    std::rotate(storeys.begin(), first, first + 1);
    return storeys;
}
