#include "heights.h"

namespace
{

/* In metres. */
constexpr double SPACINGS[] = {1.6, 0.8, 0.4, 0.2};
constexpr double TOLERANCE = 0.06;
constexpr double LEAST_RADIUS = 0.2;
constexpr int GRADIENT_REACH = 3;      /* cells */
constexpr size_t SPARSE_FROM = 250000; /* columns in a plan */

struct Sampler {
    const Ground &ground;
    const Plan &plan;
    double z;

    float height_at(int x, int y) const { return ground.cells[plan.at(x, y)].z - z; }

    /* The rise per cell along an axis, over the ground that is near. */
    double gradient(int x, int y, int side) const
    {
        int dx = SIDE_X[side], dy = SIDE_Y[side], on = 0, back = 0;
        while (on < GRADIENT_REACH && plan.has(x + (on + 1) * dx, y + (on + 1) * dy)) on++;
        while (back < GRADIENT_REACH && plan.has(x - (back + 1) * dx, y - (back + 1) * dy)) back++;
        double rise = height_at(x + on * dx, y + on * dy) - height_at(x - back * dx, y - back * dy);
        return rise / std::max(1, on + back);
    }

    /* Sample (i, j) lies at the centre of the plan's cell ((i - 1) * stride, (j - 1) * stride). Each takes the height
     * of the nearest cell among those that it is interpolated for. In a coarse grid, a slope goes on past its edge. */
    Heights sample(int stride) const
    {
        Heights heights;
        heights.cell = stride * ground.cell;
        heights.corner = ground.in_metres(plan.corner() + Vec2{1, 1} * (0.5 - 1.5 * stride));
        heights.columns = plan.columns / stride + 4;
        heights.rows = plan.rows / stride + 4;
        heights.values.assign(heights.columns * heights.rows, 0);
        std::vector<int> distances(heights.values.size(), INT32_MAX), nearest(distances.size(), NONE);
        for (int y = 0; y < plan.rows; y++) {
            for (int x = 0; x < plan.columns; x++) {
                if (!plan.has(x, y)) continue;
                /* The outline may lie a little outside the cells. */
                int reach = is_inner(x, y, 1) ? 0 : 2;
                for (int j = std::max(y - reach, 0) / stride; j <= (y + reach) / stride + 1; j++) {
                    for (int i = std::max(x - reach, 0) / stride; i <= (x + reach) / stride + 1; i++) {
                        int distance = (i * stride - x) * (i * stride - x) + (j * stride - y) * (j * stride - y);
                        int index = (j + 1) * heights.columns + i + 1;
                        if (distance >= distances[index]) continue;
                        distances[index] = distance;
                        nearest[index] = y * plan.columns + x;
                    }
                }
            }
        }
        for (int index = 0; index < int(nearest.size()); index++) {
            if (nearest[index] == NONE) continue;
            int x = nearest[index] % plan.columns, y = nearest[index] / plan.columns;
            int dx = (index % heights.columns - 1) * stride - x, dy = (index / heights.columns - 1) * stride - y;
            heights.values[index] =
                height_at(x, y) + (stride > 2 ? gradient(x, y, 0) * dx + gradient(x, y, 1) * dy : 0);
        }
        return heights;
    }

    bool is_inner(int x, int y, int reach) const
    {
        for (int dy = -reach; dy <= reach; dy++) {
            for (int dx = -reach; dx <= reach; dx++) {
                if (!plan.has(x + dx, y + dy)) return false;
            }
        }
        return true;
    }

    bool is_true(const Heights &heights, int stride, double tolerance) const
    {
        int reach = std::max(0L, std::lround(LEAST_RADIUS / ground.cell) - 1);
        for (int y = 0; y < plan.rows; y++) {
            for (int x = 0; x < plan.columns; x++) {
                if (!plan.has(x, y)) continue;
                const float *upper = &heights.values[(y / stride + 1) * heights.columns + x / stride + 1];
                const float *lower = upper + heights.columns;
                double u = double(x % stride) / stride, v = double(y % stride) / stride;
                double value = (upper[0] * (1 - u) + upper[1] * u) * (1 - v) + (lower[0] * (1 - u) + lower[1] * u) * v;
                if (std::abs(value - height_at(x, y)) > tolerance && is_inner(x, y, reach)) return false;
            }
        }
        return true;
    }
};

} // namespace

Heights sample_heights(const Ground &ground, const Plan &plan, double z, Budget &budget)
{
    auto is_level = [&](int cell) { return cell == NONE || std::abs(ground.cells[cell].z - z) < 0.005; };
    if (std::all_of(plan.cells.begin(), plan.cells.end(), is_level)) return {};
    /* Roofs that are scattered over a town would otherwise take a fine grid of all of it. */
    size_t empty = std::count(plan.cells.begin(), plan.cells.end(), NONE);
    bool is_sparse = plan.cells.size() > SPARSE_FROM && empty > 0.9 * plan.cells.size();
    Sampler sampler = {ground, plan, z};
    for (double spacing : SPACINGS) {
        int stride = spacing / ground.cell + 1e-6;
        if (stride < 2) break;
        budget.spend(plan.cells.size());
        Heights heights = sampler.sample(stride);
        bool may_round_steps = is_sparse || spacing == *std::rbegin(SPACINGS);
        if (sampler.is_true(heights, stride, may_round_steps ? std::max(TOLERANCE, 0.8 * ground.step) : TOLERANCE))
            return heights;
    }
    return sampler.sample(1);
}
