#include "player/people.h"

#include "player/appearance.h"
#include "player/screen.h"
#include "throng.h"

#include <math.h>

enum { BATCH_QUADS = 16384 };
enum { SCREEN_ARGUMENT = 1, ATLAS_ARGUMENT, APPEARANCES_ARGUMENT, ADDRESS_ARGUMENT, COUNT_ARGUMENT, VIEW_ARGUMENT };
enum { OWN_ARGUMENT = VIEW_ARGUMENT + 1 }; /* people's glances and then the time, or the units in a metre for birds */

static const float TURN = 6.2831853F;
static const float FULL_STRIDE_SPEED = 5.6F; /* body radii a second: 1.4 m/s for an adult */
static const float LONGEST_STRIDE = 1.35F;   /* of a runner, against a walker's */
static const float SMALLEST_RADIUS = 1.0F;   /* pixels; nobody vanishes when zoomed out */
static const float CLOSE_UP_RADIUS = 10.0F;  /* pixels; anyone this large gets full detail, wherever the focus is */
static const float DETAIL_RADII[DETAIL_LEVELS - 1] = {3.5F, 2.2F, 1.4F}; /* pixels that each level needs */
static const float SIGN_PERIOD = 5;                                      /* seconds, for a sign that comes and goes */
static const float GROWTH_PER_METRE = 0.025F; /* share by which a bird looks larger for each metre of altitude */
static const float MOST_GROWTH = 1.6F;
static const float DIHEDRAL = 0.25F;              /* radians: wings beat about a line this far above level */
static const SDL_FPoint SUNLIGHT = {0.2F, 0.26F}; /* how far a shadow falls for each metre of altitude */

typedef struct QuadBatch {
    SDL_Vertex vertices[BATCH_QUADS * 4];
    int indices[BATCH_QUADS * 6];
    int quads;
} QuadBatch;

typedef struct Painter {
    lua_State *lua;
    QuadBatch *batch;
    SDL_Renderer *renderer;
    SDL_Texture *atlas;
    float atlas_width;          /* in the screen's pixels, were it drawn at one texel a sample */
    double x, y;                /* the pixel of the instances' origin */
    double scale;               /* pixels a unit */
    double shear, squash, rise; /* units right and down for each to the south, and up for each of height */
    double ground;              /* the height that birds' shadows fall on */
    double time;                /* the scene's, in seconds */
    int32_t kind;               /* that `appearance` belongs to */
    const Appearance *appearance;
} Painter;

/* One person on the screen, in pixels. */
typedef struct ScreenPose {
    SDL_FPoint at, facing;
    float radius;
    float stride; /* positive while the left foot leads; 1 at the height of a walker's stride */
    SDL_FPoint gaze;
    float beat;      /* 1 with the wings up, and -1 with them down; likewise of a posture */
    SDL_FPoint roll; /* the cosine and sine of the bank */
    SDL_Color tint;
    const AppearanceDetail *detail;
    const JointPose *joints; /* NULL for someone who simply stands or walks */
} ScreenPose;

static void flush(const Painter *painter)
{
    QuadBatch *batch = painter->batch;
    if (batch->quads == 0) return;
    SDL_RenderGeometry(painter->renderer, painter->atlas, batch->vertices, batch->quads * 4, batch->indices,
                       batch->quads * 6);
    batch->quads = 0;
}

/* SDL has no mipmaps, so the atlas holds each sprite at several sizes. */
static SDL_FRect fitting_cell(const Painter *painter, const AppearancePart *part, float pixels)
{
    int size = SPRITE_SIZES - 1;
    while (size > 0 && part->cells[size].w * painter->atlas_width < pixels) size--;
    return part->cells[size];
}

/* How much of a wing's span shows from above. */
static float foreshortening(const ScreenPose *pose, const AppearancePart *part)
{
    float lift = DIHEDRAL + part->flap * pose->beat;
    float flat = 1 - lift * lift / 2 * (1 - lift * lift / 12); /* its cosine */
    return fmaxf(flat * pose->roll.x + part->side * lift * pose->roll.y, 0.1F);
}

/* The wing that a bank has lowered lies in the other's shade. */
static SDL_Color color_of(const ScreenPose *pose, const AppearancePart *part)
{
    SDL_Color color = part->tinted ? pose->tint : part->color;
    if (part->side * pose->roll.y <= 0) return color;
    float light = 1 - 0.35F * part->side * pose->roll.y;
    return (SDL_Color){(Uint8)((float)color.r * light), (Uint8)((float)color.g * light),
                       (Uint8)((float)color.b * light), color.a};
}

static SDL_FPoint turned(SDL_FPoint point, SDL_FPoint by)
{
    return (SDL_FPoint){point.x * by.x - point.y * by.y, point.x * by.y + point.y * by.x};
}

static void add_part(const Painter *painter, const ScreenPose *pose, const AppearancePart *part, float stretch)
{
    SDL_FPoint facing = part->joint == JOINT_HEAD ? pose->gaze : pose->facing;
    SDL_Color color = color_of(pose, part);
    float span = part->flap > 0 ? foreshortening(pose, part) : 1;
    float twist = part->twist * pose->stride; /* small enough to stand for its own sine */
    float along = 1 - twist * twist / 2;
    float ahead_x = (facing.x * along - facing.y * twist) * pose->radius;
    float ahead_y = (facing.y * along + facing.x * twist) * pose->radius;
    float forward = part->forward + part->swing * pose->stride;
    float length = part->reach * stretch;
    SDL_FRect cell = fitting_cell(painter, part, 2 * part->reach * pose->radius);

    if (painter->batch->quads == BATCH_QUADS) flush(painter);
    SDL_Vertex *vertices = &painter->batch->vertices[(ptrdiff_t)painter->batch->quads++ * 4];
    static const SDL_FPoint corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        float x = forward + (2 * corners[i].x - 1) * length;
        float y = (part->right + (2 * corners[i].y - 1) * part->reach) * span;
        vertices[i] = (SDL_Vertex){
            .position = {pose->at.x + x * ahead_x - y * ahead_y, pose->at.y + x * ahead_y + y * ahead_x},
            .color = color,
            .tex_coord = {cell.x + corners[i].x * cell.w, cell.y + corners[i].y * cell.h},
        };
    }
}

/* Draws the part as if it were all of a person who stands at its joint. */
static void add_posed_part(const Painter *painter, ScreenPose pose, AppearancePart part)
{
    const JointPose *joint = &pose.joints[part.joint];
    SDL_FPoint offset = {joint->forward + joint->swing * pose.stride + joint->sway * pose.beat, joint->right};
    offset = turned(offset, pose.facing);
    pose.at = (SDL_FPoint){pose.at.x + offset.x * pose.radius, pose.at.y + offset.y * pose.radius};
    pose.facing = turned(pose.facing, joint->turn);
    if (part.joint >= JOINT_FIRST_LIMB) part.forward = part.right = part.swing = 0;
    add_part(painter, &pose, &part, joint->stretch);
}

static inline void add_outfit(const Painter *painter, const ScreenPose *pose, const Outfit *outfit)
{
    if (pose->joints)
        for (int i = 0; i < outfit->part_count; i++) add_posed_part(painter, *pose, outfit->parts[i]);
    else
        for (int i = 0; i < outfit->part_count; i++) add_part(painter, pose, &outfit->parts[i], 1);
}

static void add_choice(const Painter *painter, const ScreenPose *pose, const OutfitChoice *choice, uint8_t pick)
{
    if (choice->count > 0) add_outfit(painter, pose, &choice->outfits[pick % choice->count]);
}

static const Appearance *appearance_of(Painter *painter, int32_t kind)
{
    if (painter->appearance && painter->kind == kind) return painter->appearance;
    lua_pushinteger(painter->lua, kind);
    lua_gettable(painter->lua, APPEARANCES_ARGUMENT);
    painter->appearance = appearance_check(painter->lua, -1);
    painter->kind = kind;
    lua_pop(painter->lua, 1);
    return painter->appearance;
}

static bool simply_stands_or_walks(const ThrongInstance *person) { return person->activity <= THRONG_ACTIVITY_WALK; }

/* A posture needs the limbs, however far from the focus it is. */
static int level_of_detail(const ThrongInstance *person, float radius)
{
    int level =
        radius >= CLOSE_UP_RADIUS || !simply_stands_or_walks(person) ? 0 : SDL_min(person->level, DETAIL_LEVELS - 1);
    while (level < DETAIL_LEVELS - 1 && radius < DETAIL_RADII[level]) level++;
    return level;
}

static inline SDL_FPoint pixel_of(const Painter *painter, const ThrongInstance *person, double z)
{
    return (SDL_FPoint){(float)(painter->x + (person->x + painter->shear * person->y) * painter->scale),
                        (float)(painter->y + (painter->squash * person->y - painter->rise * z) * painter->scale)};
}

/* On the screen. */
static inline SDL_FPoint direction_of(const Painter *painter, float heading)
{
    SDL_FPoint way = {cosf(heading), sinf(heading)};
    if (painter->rise == 0) return way;
    way = (SDL_FPoint){way.x + (float)painter->shear * way.y, (float)painter->squash * way.y};
    float length = hypotf(way.x, way.y);
    return (SDL_FPoint){way.x / length, way.y / length};
}

static bool flies(const ThrongInstance *person) { return person->flags & THRONG_INSTANCE_FLYING; }

/* Standing still, and facing +x. */
static inline ScreenPose place(Painter *painter, const ThrongInstance *person, float size)
{
    const Appearance *appearance = appearance_of(painter, person->kind);
    float radius = fmaxf((float)(person->radius * painter->scale) * size, SMALLEST_RADIUS);
    uint32_t pick = person->tint + person->variant;
    return (ScreenPose){
        .at = pixel_of(painter, person, person->z),
        .facing = {1, 0},
        .gaze = {1, 0},
        .roll = {1, 0},
        .radius = radius,
        .tint = appearance->color_count > 0 && !(person->flags & THRONG_INSTANCE_TINTED)
                    ? appearance->colors[pick % (uint32_t)appearance->color_count]
                    : api_color(person->tint),
        .detail = &appearance->details[level_of_detail(person, radius)],
    };
}

static void add_shadow(Painter *painter, const ThrongInstance *person)
{
    ScreenPose pose = place(painter, person, 1);
    add_outfit(painter, &pose, &pose.detail->shadow);
}

static bool is_dot(const Painter *painter, const ScreenPose *pose)
{
    return pose->detail == &painter->appearance->details[DETAIL_LEVELS - 1];
}

/* NULL if they have none. */
static const Posture *posture_of(Painter *painter, const ThrongInstance *person)
{
    if (simply_stands_or_walks(person) || person->activity >= THRONG_ACTIVITY_COUNT) return NULL;
    const Posture *posture = &appearance_of(painter, person->kind)->postures[person->activity];
    return posture->joint_count == JOINT_COUNT ? posture : NULL;
}

/* From 0 to 1, so many times a second. Those who do the same do not do it in step. */
static float cycle(const Painter *painter, const ThrongInstance *person, float rate)
{
    double cycles = painter->time * rate + person->accessory / 16.0;
    return (float)(cycles - floor(cycles));
}

static void add_ground_sign(Painter *painter, const ThrongInstance *person, const Posture *posture)
{
    ScreenPose pose = place(painter, person, 1);
    pose.facing = direction_of(painter, person->heading);
    if (!is_dot(painter, &pose)) add_outfit(painter, &pose, &posture->under);
}

static void add_sign(Painter *painter, const ThrongInstance *person, const Posture *posture)
{
    ScreenPose pose = place(painter, person, 1);
    if (!is_dot(painter, &pose) && cycle(painter, person, 1 / SIGN_PERIOD) <= posture->sign_share)
        add_outfit(painter, &pose, &posture->sign);
}

static void add_person(Painter *painter, const ThrongInstance *person, float glance)
{
    ScreenPose pose = place(painter, person, 1);
    /* Dots stay upright, which a renderer without a GPU draws three times as fast. */
    if (!is_dot(painter, &pose)) {
        const Posture *posture = posture_of(painter, person);
        float pace = fminf(person->speed / (person->radius * FULL_STRIDE_SPEED), LONGEST_STRIDE);
        float heading = person->heading;
        if (posture) {
            pose.joints = posture->joints;
            pose.beat = sinf(cycle(painter, person, posture->beat) * TURN);
            heading += posture->rock * pose.beat;
        }
        pose.facing = direction_of(painter, heading);
        pose.gaze = glance == 0 ? pose.facing : direction_of(painter, heading + glance);
        pose.stride = pace * sinf(person->phase * TURN);
    }
    add_choice(painter, &pose, &pose.detail->bodies, person->variant);
    add_choice(painter, &pose, &pose.detail->accessories, person->accessory);
}

static ScreenPose place_bird(Painter *painter, const ThrongInstance *bird, float size)
{
    ScreenPose pose = place(painter, bird, size);
    pose.facing = direction_of(painter, bird->heading);
    pose.roll = (SDL_FPoint){cosf(bird->bank), sinf(bird->bank)};
    pose.beat = sinf(bird->phase * TURN);
    return pose;
}

static float altitude_of(const Painter *painter, const ThrongInstance *bird)
{
    return fmaxf(bird->z - (float)painter->ground, 0);
}

static void add_bird_shadow(Painter *painter, const ThrongInstance *bird)
{
    ScreenPose pose = place_bird(painter, bird, 1);
    pose.at = pixel_of(painter, bird, painter->ground);
    pose.at.x += SUNLIGHT.x * (float)(altitude_of(painter, bird) * painter->scale);
    pose.at.y += SUNLIGHT.y * (float)(altitude_of(painter, bird) * painter->scale);
    add_outfit(painter, &pose, &pose.detail->shadow);
}

static void add_bird(Painter *painter, const ThrongInstance *bird, float meter)
{
    ScreenPose pose =
        place_bird(painter, bird, fminf(1 + GROWTH_PER_METRE * altitude_of(painter, bird) / meter, MOST_GROWTH));
    add_choice(painter, &pose, &pose.detail->bodies, bird->variant);
}

/* The one batch lives in the registry, so that a frame allocates nothing. */
static QuadBatch *shared_batch(lua_State *lua)
{
    static const char key[] = "throng.Batch";
    lua_getfield(lua, LUA_REGISTRYINDEX, key);
    QuadBatch *batch = lua_touserdata(lua, -1);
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

static double view_number(lua_State *lua, const char *key)
{
    lua_getfield(lua, VIEW_ARGUMENT, key);
    double number = luaL_checknumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}

static Painter check_painter(lua_State *lua)
{
    const Screen *screen = screen_check(lua, SCREEN_ARGUMENT);
    luaL_checktype(lua, APPEARANCES_ARGUMENT, LUA_TTABLE);
    Painter painter = {
        .lua = lua,
        .batch = shared_batch(lua),
        .renderer = screen->renderer,
        .atlas = screen_check_texture(lua, ATLAS_ARGUMENT),
        .x = view_number(lua, "x"),
        .y = view_number(lua, "y"),
        .scale = view_number(lua, "scale"),
        .shear = view_number(lua, "shear"),
        .squash = view_number(lua, "squash"),
        .rise = view_number(lua, "rise"),
        .ground = view_number(lua, "ground"),
    };
    int texels_across = 0;
    SDL_QueryTexture(painter.atlas, NULL, NULL, &texels_across, NULL);
    painter.atlas_width = (float)texels_across / (float)screen->oversampling;
    return painter;
}

int people_draw(lua_State *lua)
{
    Painter painter = check_painter(lua);
    const ThrongInstance *people = api_check_address(lua, ADDRESS_ARGUMENT);
    const float *glances = api_check_address(lua, OWN_ARGUMENT);
    int count = luaL_checkint(lua, COUNT_ARGUMENT);
    painter.time = luaL_checknumber(lua, OWN_ARGUMENT + 1);
    bool has_signs = false;
    for (int i = 0; i < count; i++) {
        if (flies(&people[i])) continue;
        add_shadow(&painter, &people[i]);
        const Posture *posture = posture_of(&painter, &people[i]);
        if (posture) add_ground_sign(&painter, &people[i], posture);
        has_signs |= posture && posture->sign.part_count > 0;
    }
    for (int i = 0; i < count; i++)
        if (!flies(&people[i])) add_person(&painter, &people[i], glances ? glances[i] : 0);
    for (int i = 0; has_signs && i < count; i++) {
        const Posture *posture = flies(&people[i]) ? NULL : posture_of(&painter, &people[i]);
        if (posture) add_sign(&painter, &people[i], posture);
    }
    flush(&painter);
    return 0;
}

int birds_draw(lua_State *lua)
{
    Painter painter = check_painter(lua);
    const ThrongInstance *birds = api_check_address(lua, ADDRESS_ARGUMENT);
    float meter = (float)luaL_checknumber(lua, OWN_ARGUMENT);
    int count = luaL_checkint(lua, COUNT_ARGUMENT);
    float highest = 0;
    for (int i = 0; i < count; i++)
        if (flies(&birds[i])) add_bird_shadow(&painter, &birds[i]);
    for (int i = 0; i < count; i++) {
        if (!flies(&birds[i])) continue;
        add_bird(&painter, &birds[i], meter);
        highest = fmaxf(highest, altitude_of(&painter, &birds[i]));
    }
    flush(&painter);
    lua_pushnumber(lua, highest * SUNLIGHT.y);
    return 1;
}
