/* A bare crowd kernel behind peer.h: one tier, one thread, no features, no input checks. It is the
 * baseline for speed. It must stay as it is, or the ratios to it lose their meaning. */
#include "peer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float SIGHT = 2.0f;          /* m: how far an agent looks, and the height of a grid row */
static const float HORIZON = 1.45f;       /* s: collisions later than this are ignored */
static const float MARGIN = 0.069f;       /* m: gap aimed for when passing */
static const float SIDESTEP = 0.748f;     /* strength of the sidestep */
static const float KEEP_RIGHT = 0.078f;   /* m: breaks the symmetry of head-on meetings */
static const float TIME_GAP = 0.728f;     /* s: headway kept to whoever walks ahead */
static const float CREEP = 0.219f;        /* m/s: pace kept up in any jam */
static const float RESPONSE = 0.09f;      /* share of the gap to the wanted velocity that one substep closes */
static const float SKIN = 0.04f;          /* m: contacts act this much before bodies touch */
static const float STIFFNESS = 0.255f;    /* share of an overlap that one substep removes */
static const float DENSITY_GAIN = 0.859f; /* scales the density sensed ahead */
static const float SPACING = 0.622f;      /* m/s: sideways speed left to someone who cannot advance */
static const float YIELD = 0.492f;        /* mass of someone standing, against 1 for a walker */
static const float CLEARANCE = 1.0f;      /* m: fields are dearer this near a wall */
static const float WALL_COST = 0.526f;    /* by this much at the wall itself */
static const float ONCOMING = 0.539f;     /* headway waived toward someone who wants to come this way */
static const float LANE = 0.251f;         /* drift away from oncoming people, which forms lanes */
static const float LANE_BIAS = 0.135f;    /* m: makes that drift prefer one side */
static const float SLIDE = 1.51f;         /* sideways speed against forward speed */
static const float WIDTH = 0.784f;        /* share of two radii within which someone ahead is in the way */
static const float VISCOSITY = 0.076f;    /* damps bodies that close on each other */
static const float SHARPNESS = 9.03f;     /* 1/m: how quickly "left of me" turns into "right of me" */

enum { LANES = 8, SUBSTEPS = 3 };
typedef float Wide __attribute__((vector_size(32), aligned(4)));
typedef int Mask __attribute__((vector_size(32), aligned(4)));
#define AT(array, i) (*(Wide *)((array) + (i)))

#ifdef __AVX2__
#include <immintrin.h>
static inline Wide root(Wide v) { return _mm256_sqrt_ps(v); }
static inline Wide least(Wide a, Wide b) { return _mm256_min_ps(a, b); }
static inline Wide most(Wide a, Wide b) { return _mm256_max_ps(a, b); }
static inline Wide pick(Mask m, Wide a, Wide b) { return _mm256_blendv_ps(b, a, (Wide)m); }
static inline int any(Mask m) { return _mm256_movemask_ps((Wide)m); }
#else /* left to the compiler's vectoriser */
static inline Wide root(Wide v)
{
    for (int k = 0; k < LANES; k++) v[k] = sqrtf(v[k]);
    return v;
}
static inline Wide pick(Mask m, Wide a, Wide b) { return (Wide)((m & (Mask)a) | (~m & (Mask)b)); }
static inline Wide least(Wide a, Wide b) { return pick(a < b, a, b); }
static inline Wide most(Wide a, Wide b) { return pick(a > b, a, b); }
static inline int any(Mask m) { return m[0] | m[1] | m[2] | m[3] | m[4] | m[5] | m[6] | m[7]; }
#endif
static inline Wide all(float v) { return (Wide){v, v, v, v, v, v, v, v}; }
static inline Wide only(Mask m, Wide v) { return (Wide)(m & (Mask)v); }
static inline Wide size(Wide v) { return (Wide)((Mask)v & 0x7fffffff); }
static inline Wide side_of(Wide v) { return least(all(1), most(all(-1), v * SHARPNESS)); } /* a soft sign */
static inline float lower(float a, float b) { return a < b ? a : b; }
static inline float higher(float a, float b) { return a > b ? a : b; }
static inline int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

typedef struct {
    float box[4], *flow;
    int users;
} Goal; /* flow: unit x, y per cell; NULL walks straight */
typedef struct {
    float x, y, ex, ey, inverse;
} Wall;
typedef struct {
    int from[3], to[3];
} Reach; /* the candidates of a block in its own and the two next rows */
typedef struct {
    int first, count;
    Reach sight, touch;
} Block;
typedef struct {
    float *x, *y, *vx, *vy, *radius, *speed, *mass;
    int *goal, *id;
} Columns;

struct Peer {
    float width, height, widest, cell;
    int count, added, rows, bins, field_w, field_h, wall_w, wall_h, goal_count, block_count;
    Columns now, spare;
    float *want_x, *want_y, *next_x, *next_y, *clearance;
    int *key, *order, *start, *wall_start, *wall_list, *near_wall, near_count;
    char *gone;
    Wall *walls;
    Goal *goals;
    Block *blocks;
};

static void *zeros(size_t count) { return calloc(count + 2 * LANES, 4); }

static float wall_offset(const Wall *wall, float x, float y, float *dx, float *dy)
{
    float along = lower(1, higher(0, ((x - wall->x) * wall->ex + (y - wall->y) * wall->ey) * wall->inverse));
    *dx = x - wall->x - along * wall->ex;
    *dy = y - wall->y - along * wall->ey;
    return *dx * *dx + *dy * *dy;
}

/* Lists, for each square metre, the walls that a body there can touch within a step; and fills `clearance`. */
static void index_walls(Peer *p, int wall_count)
{
    p->wall_w = (int)p->width + 1, p->wall_h = (int)p->height + 1;
    p->wall_start = zeros((size_t)p->wall_w * p->wall_h + 2);
    for (int pass = 0; pass < 2; pass++) {
        for (int w = 0; w < wall_count; w++) {
            const Wall *s = p->walls + w;
            int x0 = (int)lower(s->x, s->x + s->ex) - 2, x1 = (int)higher(s->x, s->x + s->ex) + 2;
            int y0 = (int)lower(s->y, s->y + s->ey) - 2, y1 = (int)higher(s->y, s->y + s->ey) + 2;
            float dx, dy, reach = p->widest + 1.0f;
            for (int y = clamp(y0, 0, p->wall_h - 1); y <= y1 && y < p->wall_h; y++)
                for (int x = clamp(x0, 0, p->wall_w - 1); x <= x1 && x < p->wall_w; x++) {
                    if (wall_offset(s, x + 0.5f, y + 0.5f, &dx, &dy) > reach * reach) continue;
                    if (pass == 0) p->wall_start[y * p->wall_w + x + 2]++;
                    else p->wall_list[p->wall_start[y * p->wall_w + x + 1]++] = w;
                }
        }
        for (int c = 1; pass == 0 && c < p->wall_w * p->wall_h + 2; c++) p->wall_start[c] += p->wall_start[c - 1];
        if (pass == 0) p->wall_list = zeros(p->wall_start[p->wall_w * p->wall_h + 1]);
    }
    p->clearance = zeros((size_t)p->field_w * p->field_h);
    for (int c = 0; c < p->field_w * p->field_h; c++) {
        const int column = c % p->field_w, row = c / p->field_w;
        float x = (column + 0.5f) * p->cell, y = (row + 0.5f) * p->cell, dx, dy, nearest = 1;
        int home = clamp((int)y, 0, p->wall_h - 1) * p->wall_w + clamp((int)x, 0, p->wall_w - 1);
        for (int k = p->wall_start[home]; k < p->wall_start[home + 1]; k++)
            nearest = lower(nearest, wall_offset(p->walls + p->wall_list[k], x, y, &dx, &dy));
        p->clearance[c] = x < p->width && y < p->height ? sqrtf(nearest) : 0;
    }
}

Peer *peer_create(float width, float height, const float *quads, int quad_count, int max_agents, float radius)
{
    Peer *p = calloc(1, sizeof *p);
    *p = (Peer){.width = width, .height = height, .widest = radius};
    p->cell = width * height > 5000 ? 0.5f : 0.2f;
    p->field_w = (int)ceilf(width / p->cell), p->field_h = (int)ceilf(height / p->cell);
    p->rows = (int)(height / SIGHT) + 3, p->bins = (int)width + 1;
    for (Columns *c = &p->now; c <= &p->spare; c++)
        *c = (Columns){zeros(max_agents), zeros(max_agents), zeros(max_agents), zeros(max_agents), zeros(max_agents),
                       zeros(max_agents), zeros(max_agents), zeros(max_agents), zeros(max_agents)};
    p->want_x = zeros(max_agents), p->want_y = zeros(max_agents);
    p->next_x = zeros(max_agents), p->next_y = zeros(max_agents);
    p->key = zeros(max_agents), p->order = zeros(max_agents), p->gone = zeros(max_agents);
    p->near_wall = zeros(2 * (size_t)max_agents);
    p->start = zeros((size_t)p->rows * p->bins + 3);
    p->goals = calloc(max_agents, sizeof(Goal));
    p->blocks = calloc(max_agents / LANES + p->rows + 1, sizeof(Block));
    p->walls = calloc(4 * quad_count + 4, sizeof(Wall));
    const float edge[8] = {0, 0, width, 0, width, height, 0, height};
    for (int w = 0; w < 4 * quad_count + 4; w++) {
        const float *quad = w / 4 < quad_count ? quads + 8 * (w / 4) : edge;
        const float *a = quad + 2 * (w % 4), *b = quad + 2 * ((w + 1) % 4);
        float ex = b[0] - a[0], ey = b[1] - a[1];
        p->walls[w] = (Wall){a[0], a[1], ex, ey, 1 / (ex * ex + ey * ey)};
    }
    index_walls(p, 4 * quad_count + 4);
    return p;
}

/* Travel time to the goal by fast sweeping, dearer near walls; the flow is its downhill direction. */
static float *build_flow(const Peer *p, const float box[4])
{
    const int w = p->field_w, h = p->field_h;
    const float far = 1e9f, tight = higher(0.55f * p->cell, lower(p->widest, 0.25f) * 0.75f);
    float *time = zeros((size_t)w * h), *flow = zeros(2 * (size_t)w * h);
    for (int c = 0; c < w * h; c++) {
        const int column = c % w, row = c / w;
        float x = (column + 0.5f) * p->cell, y = (row + 0.5f) * p->cell;
        time[c] = x > box[0] && y > box[1] && x < box[0] + box[2] && y < box[1] + box[3] ? 0 : far;
    }
#define TIME(x, y) ((x) < 0 || (y) < 0 || (x) >= w || (y) >= h ? far : time[(y)*w + (x)])
    for (int sweep = 0, calm = 0; calm < 4; sweep++, calm++)
        for (int j = 0, y = sweep & 1 ? h - 1 : 0; j < h; j++, y += sweep & 1 ? -1 : 1)
            for (int i = 0, x = sweep & 2 ? w - 1 : 0; i < w; i++, x += sweep & 2 ? -1 : 1) {
                float clear = p->clearance[y * w + x], near = higher(0, 1 - clear / CLEARANCE);
                float a = lower(TIME(x - 1, y), TIME(x + 1, y)), b = lower(TIME(x, y - 1), TIME(x, y + 1));
                float cost = 1 + WALL_COST * near * near, gap = fabsf(a - b);
                if (clear < tight || lower(a, b) == far) continue;
                float t = gap >= cost ? lower(a, b) + cost : (a + b + sqrtf(2 * cost * cost - gap * gap)) / 2;
                if (t < time[y * w + x] - 0.01f) time[y * w + x] = t, calm = 0;
            }
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            float west = TIME(x - 1, y), east = TIME(x + 1, y), north = TIME(x, y - 1), south = TIME(x, y + 1);
            float t = lower(time[y * w + x], lower(lower(west, east), lower(north, south)) + 2);
            float dx = west < east ? -higher(0, t - west) : higher(0, t - east);
            float dy = north < south ? -higher(0, t - north) : higher(0, t - south);
            float length = sqrtf(dx * dx + dy * dy) + 1e-9f;
            flow[2 * (y * w + x)] = dx / length, flow[2 * (y * w + x) + 1] = dy / length;
        }
    free(time);
    return flow;
}

static int same_box(const float a[4], const float b[4])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

void peer_add(Peer *p, float x, float y, float radius, float speed, const float goal[4])
{
    int g = 0, i = p->count++;
    while (g < p->goal_count && !same_box(p->goals[g].box, goal)) g++;
    if (g == p->goal_count) {
        memcpy(p->goals[p->goal_count++].box, goal, sizeof(float[4]));
        p->goals[g].flow = goal[2] > 0 ? build_flow(p, goal) : NULL;
    }
    p->goals[g].users++;
    Columns *a = &p->now;
    a->x[i] = x + 1e-3f * sinf(2.4f * i), a->y[i] = y + 1e-3f * cosf(2.4f * i); /* no two on one spot */
    a->radius[i] = radius, a->speed[i] = speed, a->mass[i] = 1, a->goal[i] = g, a->id[i] = p->added++;
}

static Reach reach_of(const Peer *p, int row, float x0, float x1, float range)
{
    Reach reach;
    int from = clamp((int)(x0 - range), 0, p->bins), to = clamp((int)(x1 + range) + 1, 0, p->bins);
    for (int k = 0; k < 3; k++) {
        reach.from[k] = p->start[(row + k - 1) * p->bins + from];
        reach.to[k] = p->start[(row + k - 1) * p->bins + to];
    }
    return reach;
}

/* Counting sort of every column by grid row and metre, then blocks of up to eight neighbours in a row. */
static void sort(Peer *p)
{
    const Columns a = p->now, b = p->spare;
    const int cells = p->rows * p->bins;
    memset(p->start, 0, (cells + 3) * sizeof(int));
    for (int i = 0; i < p->count; i++) {
        p->key[i] = p->gone[a.id[i]] ? cells : ((int)(a.y[i] * (1 / SIGHT)) + 1) * p->bins + (int)a.x[i];
        p->start[p->key[i] + 2]++;
    }
    for (int c = 2; c < cells + 3; c++) p->start[c] += p->start[c - 1];
    for (int i = 0; i < p->count; i++) p->order[p->start[p->key[i] + 1]++] = i;
    p->count = p->start[cells];
    for (int i = 0; i < p->count; i++) {
        int j = p->order[i];
        b.x[i] = a.x[j], b.y[i] = a.y[j], b.vx[i] = a.vx[j], b.vy[i] = a.vy[j], b.radius[i] = a.radius[j];
        b.speed[i] = a.speed[j], b.mass[i] = a.mass[j], b.goal[i] = a.goal[j], b.id[i] = a.id[j];
    }
    p->now = b, p->spare = a, p->block_count = 0;
    for (int row = 1; row < p->rows - 1; row++)
        for (int i = p->start[row * p->bins], end = p->start[(row + 1) * p->bins]; i < end; i += LANES) {
            int count = clamp(end - i, 0, LANES);
            float x0 = b.x[i], x1 = x0;
            for (int k = 1; k < count; k++) x0 = lower(x0, b.x[i + k]), x1 = higher(x1, b.x[i + k]);
            p->blocks[p->block_count++] =
                (Block){i, count, reach_of(p, row, x0, x1, SIGHT), reach_of(p, row, x0, x1, 2 * p->widest + 0.3f)};
        }
}

/* Where each agent would walk if it were alone. Those who have arrived get a small mass, and so give way. */
static void aim(Peer *p)
{
    const Columns a = p->now;
    const float per_cell = 1 / p->cell;
    p->near_count = 0;
    for (int i = 0; i < p->count; i++) {
        const Goal *goal = p->goals + a.goal[i];
        int home = (int)a.y[i] * p->wall_w + (int)a.x[i];
        p->near_wall[2 * p->near_count] = i, p->near_wall[2 * p->near_count + 1] = home;
        p->near_count += p->wall_start[home] != p->wall_start[home + 1];
        if (goal->flow) {
            const float *flow = goal->flow + 2 * ((int)(a.y[i] * per_cell) * p->field_w + (int)(a.x[i] * per_cell));
            p->next_x[i] = flow[0] * a.speed[i], p->next_y[i] = flow[1] * a.speed[i];
            continue;
        }
        float dx = goal->box[0] - a.x[i], dy = goal->box[1] - a.y[i], distance = sqrtf(dx * dx + dy * dy) + 1e-6f;
        float room = 0.15f + 1.5f * a.radius[i] * sqrtf(goal->users - 1.0f); /* the disc that all its users fill */
        int slowed = a.vx[i] * dx + a.vy[i] * dy < 0.25f * distance;
        if (distance < 0.15f || (distance < room && slowed)) a.mass[i] = YIELD;
        float pace = a.mass[i] < 1 ? higher(0, distance - 1.3f * room) : 0.9f * distance;
        pace = lower(a.speed[i], pace) / distance;
        p->next_x[i] = dx * pace, p->next_y[i] = dy * pace;
    }
}

/* Lanes are agents and each candidate is broadcast, so a lane's sums do not depend on the vector width. */
static void steer(Peer *p, const Block *block)
{
    const Columns a = p->now;
    const int i = block->first;
    const Wide x = AT(a.x, i), y = AT(a.y, i), radius = AT(a.radius, i), zero = all(0), one = all(1);
    const Wide wx = AT(p->next_x, i), wy = AT(p->next_y, i), pace = root(wx * wx + wy * wy) + 1e-6f;
    const Wide ex = wx / pace, ey = wy / pace;
    Wide density = zero, sidestep = zero, limit = pace;
    for (int k = 0; k < 3; k++)
        for (int j = block->sight.from[k]; j < block->sight.to[k]; j++) {
            Wide dx = a.x[j] - x, dy = a.y[j] - y, ahead = dx * ex + dy * ey, aside = dy * ex - dx * ey;
            Wide near = only(ahead > 0, most(zero, one - (dx * dx + dy * dy) * (1 / (SIGHT * SIGHT))));
            Wide along = a.vx[j] * ex + a.vy[j] * ey, across = a.vy[j] * ex - a.vx[j] * ey, both = radius + a.radius[j];
            Wide against = most(zero, -(p->next_x[j] * ex + p->next_y[j] * ey));
            density += near;
            sidestep -= near * against * LANE * side_of(aside + LANE_BIAS);
            Wide gap = most(zero, ahead - both), when = gap / most(pace - along, all(0.05f));
            Wide miss = aside + across * least(when, all(HORIZON)) + only(against > 0, all(KEEP_RIGHT));
            Wide urgency = near * most(zero, one - when * (1 / HORIZON));
            sidestep -= urgency * most(zero, both + MARGIN - size(miss)) * side_of(miss);
            Mask blocks = (near > 0) & (size(aside) < both * WIDTH);
            Wide follow = gap * (1 / TIME_GAP) + most(zero, along * 0.5f) + against * ONCOMING;
            limit = pick(blocks, least(limit, follow), limit);
        }
    density *= DENSITY_GAIN * 4 / (3.14159f * SIGHT * SIGHT);
    Wide crowded = pace * least(one, 1.3f / (one + 0.5f * density * root(density))); /* close to Weidmann's curve */
    Wide forward = most(least(limit, crowded), least(pace, all(CREEP)));
    Wide lateral = least(one, most(-one, sidestep * (4 * SIDESTEP))) * least(pace, forward + SPACING) * SLIDE;
    Wide scale = least(one, pace / root(forward * forward + lateral * lateral));
    AT(p->want_x, i) = (ex * forward - ey * lateral) * scale; /* spare lanes are rewritten by the next block */
    AT(p->want_y, i) = (ey * forward + ex * lateral) * scale;
}

/* One Jacobi pass that moves overlapping bodies apart, from the predicted positions in next_x and next_y. */
static void separate(Peer *p, const Block *block, float dt)
{
    const Columns a = p->now;
    const int i = block->first;
    const Wide x = AT(p->next_x, i), y = AT(p->next_y, i), reach = AT(a.radius, i) + SKIN, mass = AT(a.mass, i);
    Wide px = all(0), py = all(0);
    for (int k = 0; k < 3; k++)
        for (int j = block->touch.from[k]; j < block->touch.to[k]; j++) {
            Wide dx = x - p->next_x[j], dy = y - p->next_y[j], squared = dx * dx + dy * dy, both = reach + a.radius[j];
            Mask touching = (squared < both * both) & (squared > 0);
            if (!any(touching)) continue;
            Wide distance = root(squared);
            Wide closing = ((a.vx[j] - AT(a.vx, i)) * dx + (a.vy[j] - AT(a.vy, i)) * dy) * (VISCOSITY * dt);
            Wide depth = most(all(0), (both - distance) * distance + closing);
            Wide push = only(touching, depth * a.mass[j] / (squared * (mass + a.mass[j])));
            px += push * dx, py += push * dy;
        }
    Wide mx = x + px * STIFFNESS - AT(a.x, i), my = y + py * STIFFNESS - AT(a.y, i);
    Wide scale = least(all(1), AT(a.speed, i) * (1.3f * dt) / root(mx * mx + my * my + 1e-12f));
    AT(p->spare.x, i) = AT(a.x, i) + mx * scale;
    AT(p->spare.y, i) = AT(a.y, i) + my * scale;
}

/* A substep is shorter than a radius and walls have the last word, so nobody passes through one. */
static void keep_off_walls(Peer *p)
{
    float *x = p->spare.x, *y = p->spare.y, dx, dy;
    for (int n = 0; n < p->near_count; n++) {
        const int i = p->near_wall[2 * n], home = p->near_wall[2 * n + 1];
        const float radius = p->now.radius[i];
        for (int k = p->wall_start[home]; k < p->wall_start[home + 1]; k++) {
            float squared = wall_offset(p->walls + p->wall_list[k], x[i], y[i], &dx, &dy);
            if (squared >= radius * radius) continue;
            float push = radius / sqrtf(squared) - 1;
            x[i] += dx * push, y[i] += dy * push;
        }
    }
}

void peer_step(Peer *p, float dt)
{
    const int substeps = clamp((int)(dt * 10 * SUBSTEPS + 0.5f), 1, SUBSTEPS);
    const float h = dt / substeps;
    sort(p);
    aim(p);
    for (int b = 0; b < p->block_count; b++) steer(p, p->blocks + b);
    const Columns a = p->now;
    for (int s = 0; s < substeps; s++) {
        for (int i = 0; i < p->count; i += LANES) {
            AT(p->next_x, i) = AT(a.x, i) + h * (AT(a.vx, i) + RESPONSE * (AT(p->want_x, i) - AT(a.vx, i)));
            AT(p->next_y, i) = AT(a.y, i) + h * (AT(a.vy, i) + RESPONSE * (AT(p->want_y, i) - AT(a.vy, i)));
        }
        for (int b = 0; b < p->block_count; b++) separate(p, p->blocks + b, h);
        keep_off_walls(p);
        for (int i = 0; i < p->count; i += LANES) {
            AT(a.vx, i) = (AT(p->spare.x, i) - AT(a.x, i)) * (1 / h), AT(a.x, i) = AT(p->spare.x, i);
            AT(a.vy, i) = (AT(p->spare.y, i) - AT(a.y, i)) * (1 / h), AT(a.y, i) = AT(p->spare.y, i);
        }
    }
}

void peer_remove(Peer *p, int agent) { p->gone[agent] = 1; }

void peer_positions(Peer *p, float *xy)
{
    for (int i = 0; i < p->count; i++) xy[2 * p->now.id[i]] = p->now.x[i], xy[2 * p->now.id[i] + 1] = p->now.y[i];
}

void peer_destroy(Peer *p)
{
    for (Columns *c = &p->now; c <= &p->spare; c++) {
        void *columns[] = {c->x, c->y, c->vx, c->vy, c->radius, c->speed, c->mass, c->goal, c->id};
        for (size_t k = 0; k < sizeof columns / sizeof *columns; k++) free(columns[k]);
    }
    for (int g = 0; g < p->goal_count; g++) free(p->goals[g].flow);
    void *rest[] = {p->want_x,     p->want_y,    p->next_x,    p->next_y, p->clearance, p->key,   p->order,  p->start,
                    p->wall_start, p->wall_list, p->near_wall, p->gone,   p->walls,     p->goals, p->blocks, p};
    for (size_t k = 0; k < sizeof rest / sizeof *rest; k++) free(rest[k]);
}
