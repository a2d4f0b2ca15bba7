#include "player/people.h"

#include "player/screen.h"
#include "player/wardrobe.h"
#include "throng.h"

#include <math.h>

enum { BATCH_QUADS = 16384 };
enum { SCREEN_ARGUMENT = 1, ATLAS_ARGUMENT, WARDROBES_ARGUMENT, ADDRESS_ARGUMENT, COUNT_ARGUMENT, VIEW_ARGUMENT };

static const float TURN = 6.2831853F;
static const float FULL_STRIDE_SPEED = 5.6F; /* body radii a second: 1.4 m/s for an adult */
static const float LONGEST_STRIDE = 1.35F;   /* of a runner, against a walker's */
static const float SMALLEST_RADIUS = 1.0F;   /* pixels; nobody vanishes when zoomed out */
static const float CLOSE_UP_RADIUS = 10.0F;  /* pixels; anyone this large gets full detail, wherever the focus is */
static const float DETAIL_RADII[DETAIL_LEVELS - 1] = {3.5F, 2.2F, 1.4F}; /* pixels that each level needs */

typedef struct Batch {
    SDL_Vertex vertices[BATCH_QUADS * 4];
    int indices[BATCH_QUADS * 6];
    int quads;
} Batch;

typedef struct Painter {
    lua_State *lua;
    Batch *batch;
    SDL_Renderer *renderer;
    SDL_Texture *atlas;
    float atlas_width; /* in the screen's pixels, were it drawn at one texel a sample */
    double left, top;  /* the scene's point at the screen's corner */
    double scale;      /* pixels a unit */
    int32_t kind;      /* whose wardrobe is at hand */
    const Wardrobe *wardrobe;
} Painter;

/* One person on the screen, in pixels. */
typedef struct Pose {
    SDL_FPoint at, facing;
    float radius;
    float stride; /* positive while the left foot leads; 1 at the height of a walker's stride */
    SDL_Color tint;
    const Detail *detail;
} Pose;

static void flush(const Painter *painter)
{
    Batch *batch = painter->batch;
    if (batch->quads == 0) return;
    SDL_RenderGeometry(painter->renderer, painter->atlas, batch->vertices, batch->quads * 4, batch->indices,
                       batch->quads * 6);
    batch->quads = 0;
}

/* SDL has no mipmaps, so the atlas holds each sprite at several sizes. */
static SDL_FRect fitting_cell(const Painter *painter, const Part *part, float pixels)
{
    int size = SPRITE_SIZES - 1;
    while (size > 0 && part->cells[size].w * painter->atlas_width < pixels) size--;
    return part->cells[size];
}

static void add_part(const Painter *painter, const Pose *pose, const Part *part)
{
    float twist = part->twist * pose->stride; /* small enough to stand for its own sine */
    float along = 1 - twist * twist / 2;
    float ahead_x = (pose->facing.x * along - pose->facing.y * twist) * pose->radius;
    float ahead_y = (pose->facing.y * along + pose->facing.x * twist) * pose->radius;
    float forward = part->forward + part->swing * pose->stride;
    SDL_FRect cell = fitting_cell(painter, part, 2 * part->reach * pose->radius);

    if (painter->batch->quads == BATCH_QUADS) flush(painter);
    SDL_Vertex *vertices = &painter->batch->vertices[(ptrdiff_t)painter->batch->quads++ * 4];
    static const SDL_FPoint corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 4; i++) {
        float x = forward + (2 * corners[i].x - 1) * part->reach;
        float y = part->right + (2 * corners[i].y - 1) * part->reach;
        vertices[i] = (SDL_Vertex){
            .position = {pose->at.x + x * ahead_x - y * ahead_y, pose->at.y + x * ahead_y + y * ahead_x},
            .color = part->tinted ? pose->tint : part->color,
            .tex_coord = {cell.x + corners[i].x * cell.w, cell.y + corners[i].y * cell.h},
        };
    }
}

static void add_outfit(const Painter *painter, const Pose *pose, const Outfit *outfit)
{
    for (int i = 0; i < outfit->part_count; i++) add_part(painter, pose, &outfit->parts[i]);
}

static void add_choice(const Painter *painter, const Pose *pose, const OutfitChoice *choice, uint8_t pick)
{
    if (choice->count > 0) add_outfit(painter, pose, &choice->outfits[pick % choice->count]);
}

static const Wardrobe *wardrobe_of(Painter *painter, int32_t kind)
{
    if (painter->wardrobe && painter->kind == kind) return painter->wardrobe;
    lua_pushinteger(painter->lua, kind);
    lua_gettable(painter->lua, WARDROBES_ARGUMENT);
    painter->wardrobe = wardrobe_check(painter->lua, -1);
    painter->kind = kind;
    lua_pop(painter->lua, 1);
    return painter->wardrobe;
}

static int level_of_detail(const ThrongInstance *person, float radius)
{
    int level = radius >= CLOSE_UP_RADIUS ? 0 : SDL_min(person->level, DETAIL_LEVELS - 1);
    while (level < DETAIL_LEVELS - 1 && radius < DETAIL_RADII[level]) level++;
    return level;
}

/* Standing still, and facing +x. */
static Pose place(Painter *painter, const ThrongInstance *person)
{
    const Wardrobe *wardrobe = wardrobe_of(painter, person->kind);
    float radius = fmaxf((float)(person->radius * painter->scale), SMALLEST_RADIUS);
    uint32_t pick = person->tint + person->variant;
    return (Pose){
        .at = {(float)((person->x - painter->left) * painter->scale),
               (float)((person->y - painter->top) * painter->scale)},
        .facing = {1, 0},
        .radius = radius,
        .tint = wardrobe->color_count > 0 ? wardrobe->colors[pick % (uint32_t)wardrobe->color_count]
                                          : host_color(person->tint),
        .detail = &wardrobe->details[level_of_detail(person, radius)],
    };
}

static void add_shadow(Painter *painter, const ThrongInstance *person)
{
    Pose pose = place(painter, person);
    add_outfit(painter, &pose, &pose.detail->shadow);
}

static void add_person(Painter *painter, const ThrongInstance *person)
{
    Pose pose = place(painter, person);
    /* Dots stay upright, which a renderer without a GPU draws three times as fast. */
    if (pose.detail != &painter->wardrobe->details[DETAIL_LEVELS - 1]) {
        float pace = fminf(person->speed / (person->radius * FULL_STRIDE_SPEED), LONGEST_STRIDE);
        pose.facing = (SDL_FPoint){cosf(person->heading), sinf(person->heading)};
        pose.stride = pace * sinf(person->phase * TURN);
    }
    add_choice(painter, &pose, &pose.detail->bodies, person->variant);
    add_choice(painter, &pose, &pose.detail->accessories, person->accessory);
}

/* The one batch lives in the registry, so that a frame allocates nothing. */
static Batch *shared_batch(lua_State *lua)
{
    static const char key[] = "throng.Batch";
    lua_getfield(lua, LUA_REGISTRYINDEX, key);
    Batch *batch = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    if (!batch) {
        static const int two_triangles[6] = {0, 1, 2, 0, 2, 3};
        batch = lua_newuserdata(lua, sizeof *batch);
        for (int i = 0; i < BATCH_QUADS * 6; i++) batch->indices[i] = i / 6 * 4 + two_triangles[i % 6];
        lua_setfield(lua, LUA_REGISTRYINDEX, key);
    }
    batch->quads = 0;
    return batch;
}

int people_draw(lua_State *lua)
{
    const Screen *screen = screen_check(lua, SCREEN_ARGUMENT);
    luaL_checktype(lua, WARDROBES_ARGUMENT, LUA_TTABLE);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Lua's C interface has no way to take an FFI pointer */
    const ThrongInstance *people = (const ThrongInstance *)(uintptr_t)luaL_checknumber(lua, ADDRESS_ARGUMENT);
    int count = luaL_checkint(lua, COUNT_ARGUMENT);
    Painter painter = {
        .lua = lua,
        .batch = shared_batch(lua),
        .renderer = screen->renderer,
        .atlas = screen_check_texture(lua, ATLAS_ARGUMENT),
        .left = luaL_checknumber(lua, VIEW_ARGUMENT),
        .top = luaL_checknumber(lua, VIEW_ARGUMENT + 1),
        .scale = luaL_checknumber(lua, VIEW_ARGUMENT + 2),
    };
    int texels_across = 0;
    SDL_QueryTexture(painter.atlas, NULL, NULL, &texels_across, NULL);
    painter.atlas_width = (float)texels_across / (float)screen->oversampling;

    for (int i = 0; i < count; i++) add_shadow(&painter, &people[i]);
    for (int i = 0; i < count; i++) add_person(&painter, &people[i]);
    flush(&painter);
    return 0;
}
