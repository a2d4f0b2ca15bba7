/* A flood fills a piece. Where it meets a column twice, the way between the two cells is cut, and it starts again.
 * Once it is clear, each of its seams needs a rectangle that is clear too: it gets one by a second seam on the same
 * stairs, or by being moved. */
#include "pieces.h"

#include "seam_search.h"

#include <unordered_map>
#include <utility>

namespace
{

constexpr double NARROWEST = 0.3; /* metres; a way that is narrower is shut, and needs no seam */
constexpr double SHALLOW = LEAST_DEPTH + 0.02;
constexpr size_t CLASHES_TRIED = 400; /* of one flood */
constexpr size_t MOST_SEAMS = 4096;

/* The flood went from one cell to the next, into a column in which it had met another already. */
struct Clash {
    int from, next, other;
};

class Cutter
{
  public:
    Cutter(Ground &ground, Budget &budget)
        : ground(ground), budget(budget), search(ground, budget), parents(ground.cells.size()),
          depths(ground.cells.size()), cuts(ground.cells.size()), owners(ground.columns * ground.rows, NONE)
    {
        pieces.of_cell.assign(ground.cells.size(), NONE);
    }

    Pieces run()
    {
        for (bool is_done = false; !is_done;) {
            is_done = true;
            for (size_t seed = 0; seed < ground.cells.size(); seed++) {
                while (pieces.of_cell[seed] == NONE && !ground.cells[seed].is_removed) {
                    is_done = false;
                    flood(seed);
                    if (!clashes.empty()) cut_clashes();
                    else if (!mend_rectangles()) keep_piece();
                }
            }
        }
        for (auto &[id, seam] : seams) pieces.seams.push_back(std::move(seam));
        return std::move(pieces);
    }

  private:
    Ground &ground;
    Budget &budget;
    SeamSearch search;
    Pieces pieces;
    std::map<int, Seam> seams;
    int next_id = 0;
    int rival = NONE;                     /* the seam that was in the way of the best place in the last search */
    std::unordered_map<int, int> seam_at; /* by cell */

    /* The last flood. */
    std::vector<int> filled, parents, depths;
    std::vector<uint8_t> cuts; /* a bit for each of a cell's links that a seam cuts */
    std::vector<int> owners;   /* by column */
    std::vector<Clash> clashes;
    std::vector<std::pair<int, int>> banks; /* the seams that it has met, and on which side */

    bool is_filled(int cell) const { return owners[ground.column_of(cell)] == cell; }

    void fill(int from, int next)
    {
        int &owner = owners[ground.column_of(next)];
        if (owner == next) return;
        if (owner != NONE) return clashes.push_back({from, next, owner});
        owner = next;
        parents[next] = from;
        depths[next] = from == NONE ? 0 : depths[from] + 1;
        filled.push_back(next);
    }

    /* All the cells on one side of a seam are one piece, though a wall's corner may part them. */
    void fill_bank(std::pair<int, int> bank)
    {
        const std::vector<int> &cells = seams.at(bank.first).cells[bank.second];
        int from = *std::find_if(cells.begin(), cells.end(), [&](int cell) { return is_filled(cell); });
        for (int cell : cells) fill(from, cell);
    }

    void note_bank(int cell)
    {
        int id = seam_at.at(cell), side = seams.at(id).side_of(ground.cells[cell].centre());
        if (std::find(banks.begin(), banks.end(), std::pair(id, side)) == banks.end()) banks.emplace_back(id, side);
    }

    void flood(int seed)
    {
        for (int cell : filled) owners[ground.column_of(cell)] = NONE;
        filled.clear();
        clashes.clear();
        banks.clear();
        fill(NONE, seed);
        for (size_t done = 0, bank = 0; done < filled.size();) {
            int cell = filled[done++];
            for (int side = 0; side < 4; side++) {
                int next = ground.cells[cell].links[side];
                if (next != NONE && !(cuts[cell] >> side & 1)) fill(cell, next);
            }
            if (cuts[cell]) note_bank(cell);
            for (; done == filled.size() && bank < banks.size(); bank++) fill_bank(banks[bank]);
        }
        budget.spend(filled.size());
    }

    /* Through the flood's tree. */
    std::vector<int> path_between(int a, int b)
    {
        std::vector<int> path, back;
        while (a != b) {
            bool is_a_deeper = depths[a] >= depths[b];
            int &deeper = is_a_deeper ? a : b;
            (is_a_deeper ? path : back).push_back(deeper);
            deeper = parents[deeper];
        }
        path.push_back(a);
        path.insert(path.end(), back.rbegin(), back.rend());
        budget.spend(path.size());
        return path;
    }

    bool is_cut(const std::vector<int> &path) const
    {
        for (size_t i = 0; i < path.size(); i++) {
            const Cell &cell = ground.cells[path[i]];
            if (cell.is_removed) return true;
            for (int side = 0; side < 4 && i > 0; side++) {
                if (cell.links[side] == path[i - 1] && cuts[path[i]] >> side & 1) return true;
            }
        }
        return false;
    }

    /* One that leaves no room for this seam, or NONE. */
    int find_rival(const Seam &seam, double depth)
    {
        for (const std::vector<int> &bank : seam.cells) {
            for (int cell : bank) {
                if (cuts[cell]) return seam_at.at(cell);
            }
        }
        budget.spend(seams.size());
        for (const auto &[id, other] : seams) {
            bool is_near = !is_narrow(seam) && std::abs(other.z - seam.z) < ground.height;
            if (is_near && rectangles_overlap(ground, seam, depth, other, depth)) return id;
        }
        return NONE;
    }

    bool is_narrow(const Seam &seam) const { return seam.length * ground.cell < NARROWEST; }

    void mark(const Seam &seam, int id)
    {
        for (size_t i = 0; i < seam.cells[LEFT].size(); i++) {
            for (int bank : {LEFT, RIGHT}) {
                int cell = seam.cells[bank][i];
                const int *links = ground.cells[cell].links;
                cuts[cell] |= 1 << (std::find(links, links + 4, seam.cells[!bank][i]) - links);
                seam_at[cell] = id;
            }
        }
    }

    bool cut(const std::vector<int> &path, double most_cost, double depth)
    {
        rival = NONE;
        std::optional<Seam> seam = search.find(path, most_cost, [&](const Seam &tried) {
            int found = find_rival(tried, depth);
            if (rival == NONE) rival = found;
            return found == NONE;
        });
        if (!seam) return false;
        if (is_narrow(*seam)) {
            for (int cell : seam->cells[LEFT]) ground.remove(cell);
            return true;
        }
        if (seams.size() == MOST_SEAMS)
            refuse("the mesh has too many stairs and ramps: the limit is %zu seams", MOST_SEAMS);
        mark(*seam, next_id);
        seams.emplace(next_id++, std::move(*seam));
        return true;
    }

    /* Takes a seam away. The next flood finds a new place for it. */
    void move(int id)
    {
        search.discourage(seams.at(id));
        for (const std::vector<int> &bank : seams.at(id).cells) {
            for (int cell : bank) cuts[cell] = 0;
            int piece = pieces.of_cell[bank[0]];
            if (piece == NONE) continue;
            for (int cell : std::exchange(pieces.cells[piece], {})) pieces.of_cell[cell] = NONE;
        }
        seams.erase(id);
    }

    void cut_clashes()
    {
        size_t stride = 1 + clashes.size() / CLASHES_TRIED;
        for (size_t i = 0; i < clashes.size(); i += stride) {
            std::vector<int> path = path_between(clashes[i].other, clashes[i].from);
            path.push_back(clashes[i].next);
            while (!is_cut(path)) cut_or_make_room(path);
        }
    }

    /* Another seam is moved sooner than a hall is cut. */
    void cut_or_make_room(const std::vector<int> &path)
    {
        if (cut(path, SeamSearch::LEVEL_COST, FAIR_DEPTH)) return;
        if (rival == NONE || search.is_last_resort(seams.at(rival))) {
            if (cut(path, SeamSearch::LEVEL_COST, SHALLOW) || cut(path, HUGE_VAL, FAIR_DEPTH) ||
                cut(path, HUGE_VAL, SHALLOW))
                return;
            if (rival == NONE || budget.is_half_spent()) refuse_as_too_tight(ground, path[0]);
        }
        move(rival);
    }

    /* A cell of the flood that lies in the rectangle past the seam, or at another seam whose rectangles do. */
    int find_intruder(int id, int side)
    {
        const Seam &seam = seams.at(id);
        /* Ground can be cut away for one that has no better place, but another seam cannot. */
        bool is_last_resort = search.is_last_resort(seam);
        double depth = is_last_resort ? SHALLOW : FAIR_DEPTH;
        std::vector<int> columns = rectangle_columns(ground, seam, !side, FAIR_DEPTH, RECTANGLE_TRIM);
        budget.spend(2.0 * columns.size() + banks.size());
        for (int column : columns) {
            if (owners[column] != NONE && !is_last_resort) return owners[column];
        }
        for (auto [other_id, other_side] : banks) {
            const Seam &other = seams.at(other_id);
            if (other_id == id || is_filled(other.cells[!other_side][0])) continue;
            if (rectangles_overlap(ground, seam, depth, other, depth)) return other.cells[other_side][0];
        }
        return NONE;
    }

    /* Returns whether it has changed any seam. */
    bool mend_rectangles()
    {
        std::vector<std::pair<int, std::vector<int>>> faults;
        for (auto [id, side] : banks) {
            const Seam &seam = seams.at(id);
            if (is_filled(seam.cells[!side][0]) || budget.is_half_spent()) continue;
            int intruder = find_intruder(id, side);
            if (intruder != NONE) faults.emplace_back(id, path_between(seam.cells[side][0], intruder));
        }
        std::vector<int> moved;
        for (const auto &[id, path] : faults) {
            double most_cost = SeamSearch::LEVEL_COST / 2 + seams.at(id).length * ground.cell;
            if (!is_cut(path) && !cut(path, most_cost, FAIR_DEPTH)) moved.push_back(id);
        }
        for (int id : moved) move(id);
        return !faults.empty();
    }

    void keep_piece()
    {
        for (int cell : filled) pieces.of_cell[cell] = pieces.cells.size();
        pieces.cells.push_back(filled);
    }
};

} // namespace

Pieces cut_into_pieces(Ground &ground, Budget &budget) { return Cutter(ground, budget).run(); }

void refuse_as_too_tight(const Ground &ground, int cell)
{
    Vec2 at = ground.in_metres(ground.cells[cell].centre());
    refuse("its ground winds too tightly to be cut into floors at x = %.1f, y = %.1f, z = %.1f", at.x, at.y,
           ground.cells[cell].z);
}
