#include "floors.h"

#include "heights.h"
#include "outlines.h"
#include "storeys.h"

#include <utility>

namespace
{

/* A seam takes the first that is clear of its floors' own ground; the last regardless, and that ground is cut away. */
constexpr double DEPTHS[] = {GOOD_DEPTH, 1.25, FAIR_DEPTH, 0.75};
constexpr double DEPTH_STEP = 0.125;
constexpr size_t MOST_HEIGHTS = 16000000, MOST_CORNERS = 1000000;

struct Joint {
    const Seam *seam;
    int floors[2];
    double depth;
};

class LevelMaker
{
  public:
    LevelMaker(const Ground &ground, const Pieces &pieces, Budget &budget)
        : ground(ground), pieces(pieces), budget(budget), storeys(gather_storeys(ground, pieces, budget)),
          floor_of_piece(pieces.cells.size())
    {
        for (size_t floor = 0; floor < storeys.size(); floor++) {
            for (int piece : storeys[floor].pieces) floor_of_piece[piece] = floor;
        }
        for (const Seam &seam : pieces.seams) {
            Joint joint = {&seam, {floor_of(seam.cells[LEFT][0]), floor_of(seam.cells[RIGHT][0])}, 0};
            if (joint.floors[LEFT] == joint.floors[RIGHT]) continue;
            joint.depth =
                *std::find_if(DEPTHS, std::end(DEPTHS) - 1, [&](double depth) { return is_clear(joint, depth); });
            joints.push_back(joint);
        }
        part_rectangles();
    }

    Level make()
    {
        Level level;
        size_t heights = 0, corners = 0;
        for (size_t index = 0; index < storeys.size(); index++) {
            Plan plan = plan_of(index);
            double z = storeys[index].z;
            level.floors.push_back({z, trace_outlines(ground, plan, budget), sample_heights(ground, plan, z, budget)});
            heights += level.floors.back().heights.values.size();
            for (const Outline &outline : level.floors.back().outlines) corners += outline.size();
            if (heights > MOST_HEIGHTS || corners > MOST_CORNERS) {
                refuse("the level is too large: the limits are %zu heights and %zu corners", MOST_HEIGHTS,
                       MOST_CORNERS);
            }
        }
        for (const Joint &joint : joints) {
            const Seam &seam = *joint.seam;
            level.seams.push_back({ground.in_metres(seam.from), ground.in_metres(seam.from + seam.along * seam.length),
                                   joint.floors[LEFT], joint.floors[RIGHT], joint.depth});
        }
        return level;
    }

  private:
    const Ground &ground;
    const Pieces &pieces;
    Budget &budget;
    std::vector<Storey> storeys;
    std::vector<int> floor_of_piece;
    std::vector<Joint> joints;

    int floor_of(int cell) const { return pieces.of_cell[cell] == NONE ? NONE : floor_of_piece[pieces.of_cell[cell]]; }

    bool is_clear(const Joint &joint, double depth) const
    {
        for (int side : {LEFT, RIGHT}) {
            for (int column : rectangle_columns(ground, *joint.seam, !side, depth, RECTANGLE_TRIM)) {
                for (int cell = ground.starts[column]; cell < ground.starts[column + 1]; cell++) {
                    if (floor_of(cell) == joint.floors[side]) return false;
                }
            }
        }
        return true;
    }

    bool overlap(const Joint &a, const Joint &b) const
    {
        bool shares_floor = std::find_first_of(a.floors, a.floors + 2, b.floors, b.floors + 2) != a.floors + 2;
        return shares_floor && rectangles_overlap(ground, *a.seam, a.depth + 0.01, *b.seam, b.depth + 0.01);
    }

    void part_rectangles()
    {
        for (auto a = joints.begin(); a != joints.end(); ++a) {
            for (auto b = joints.begin(); b != a; ++b) {
                while (overlap(*a, *b)) {
                    double &deeper = a->depth > b->depth ? a->depth : b->depth;
                    if (deeper <= LEAST_DEPTH) refuse_as_too_tight(ground, a->seam->cells[LEFT][0]);
                    deeper -= DEPTH_STEP;
                }
            }
        }
    }

    Plan plan_of(int floor)
    {
        std::vector<int> own, copies, cleared;
        for (int piece : storeys[floor].pieces)
            own.insert(own.end(), pieces.cells[piece].begin(), pieces.cells[piece].end());
        for (const Joint &joint : joints) {
            for (int side : {LEFT, RIGHT}) {
                if (joint.floors[!side] != floor) continue;
                for (int cell : apron_cells(ground, *joint.seam, side, joint.depth)) copies.push_back(cell);
                for (int column : rectangle_columns(ground, *joint.seam, side, joint.depth, 0))
                    cleared.push_back(column);
            }
        }
        Box box;
        for (const std::vector<int> *cells : {&own, &copies}) {
            for (int cell : *cells) box.add(ground.cells[cell].centre());
        }
        Vec2 size = box.high - box.low;
        Plan plan = {int(box.low.x) - 1, int(box.low.y) - 1, int(size.x) + 3, int(size.y) + 3, {}};
        plan.cells.assign(plan.columns * plan.rows, NONE);
        budget.spend(plan.cells.size());
        auto put = [&](int column, int cell) {
            int x = column % ground.columns - plan.left, y = column / ground.columns - plan.top;
            if (cell != NONE || plan.has(x, y)) plan.cells[y * plan.columns + x] = cell;
        };
        for (int cell : own) put(ground.column_of(cell), cell);
        for (int column : cleared) put(column, NONE);
        for (int cell : copies) put(ground.column_of(cell), cell);
        open_gaps(plan);
        return plan;
    }

    /* Parts the cells that touch from above with no step between them, at a side or at a corner alone. */
    void open_gaps(Plan &plan) const
    {
        auto part = [&](int &a, int &b) { (ground.cells[a].z > ground.cells[b].z ? a : b) = NONE; };
        for (size_t i = 0; i + plan.columns < plan.cells.size(); i++) {
            for (int side : {0, 1}) {
                int &cell = plan.cells[i], &next = plan.cells[i + (side == 0 ? 1 : plan.columns)];
                if (cell != NONE && next != NONE && ground.cells[cell].links[side] != next) part(cell, next);
            }
        }
        for (bool has_parted = true; std::exchange(has_parted, false);) {
            for (size_t i = 0; i + plan.columns + 1 < plan.cells.size(); i++) {
                int *upper = &plan.cells[i], *lower = upper + plan.columns;
                for (int k : {0, 1}) {
                    if (upper[k] == NONE || lower[!k] == NONE || upper[!k] != NONE || lower[k] != NONE) continue;
                    part(upper[k], lower[!k]);
                    has_parted = true;
                }
            }
            budget.spend(plan.cells.size() / 4.0);
        }
    }
};

} // namespace

Level make_level(const Ground &ground, const Pieces &pieces, Budget &budget)
{
    return LevelMaker(ground, pieces, budget).make();
}
