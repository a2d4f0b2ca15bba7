#include "player/appearance.h"

#include <math.h>

static const char APPEARANCE_TYPE[] = "throng.Appearance";

/* Fills `target` from the value on top of the stack. */
typedef void ValueReader(lua_State *lua, void *target);

static float number_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    float value = (float)lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return value;
}

/* Reads the list on top of the stack into an array, and returns its length. */
static int read_list(lua_State *lua, ValueReader *read, void *items, size_t item_size, int capacity)
{
    luaL_checktype(lua, -1, LUA_TTABLE);
    int count = (int)lua_objlen(lua, -1);
    if (count > capacity) luaL_error(lua, "an appearance's list has %d items, and room for %d", count, capacity);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, i + 1);
        read(lua, (char *)items + (size_t)i * item_size);
        lua_pop(lua, 1);
    }
    return count;
}

static void read_field(lua_State *lua, const char *key, ValueReader *read, void *target)
{
    lua_getfield(lua, -1, key);
    read(lua, target);
    lua_pop(lua, 1);
}

static void read_color(lua_State *lua, void *target)
{
    *(SDL_Color *)target = api_color((uint32_t)lua_tointeger(lua, -1));
}

static void read_cell(lua_State *lua, void *target)
{
    *(SDL_FRect *)target =
        (SDL_FRect){number_field(lua, "x"), number_field(lua, "y"), number_field(lua, "w"), number_field(lua, "h")};
}

static void read_part(lua_State *lua, void *target)
{
    AppearancePart *part = target;
    part->forward = number_field(lua, "forward");
    part->right = number_field(lua, "right");
    part->reach = number_field(lua, "reach");
    part->swing = number_field(lua, "swing");
    part->twist = number_field(lua, "twist");
    part->flap = number_field(lua, "flap");
    part->side = number_field(lua, "side");
    part->joint = (Joint)SDL_clamp(number_field(lua, "joint"), 0, JOINT_COUNT - 1);
    lua_getfield(lua, -1, "color");
    part->tinted = lua_isnil(lua, -1);
    read_color(lua, &part->color);
    lua_getfield(lua, -2, "cells");
    read_list(lua, read_cell, part->cells, sizeof(SDL_FRect), SPRITE_SIZES);
    lua_pop(lua, 2);
}

static void read_outfit(lua_State *lua, void *target)
{
    Outfit *outfit = target;
    outfit->part_count = read_list(lua, read_part, outfit->parts, sizeof(AppearancePart), MAX_PARTS);
}

static void read_choice(lua_State *lua, void *target)
{
    OutfitChoice *choice = target;
    choice->count = read_list(lua, read_outfit, choice->outfits, sizeof(Outfit), MAX_OUTFITS);
}

static void read_detail(lua_State *lua, void *target)
{
    AppearanceDetail *detail = target;
    read_field(lua, "shadow", read_outfit, &detail->shadow);
    read_field(lua, "bodies", read_choice, &detail->bodies);
    read_field(lua, "accessories", read_choice, &detail->accessories);
}

static void read_joint(lua_State *lua, void *target)
{
    float turn = number_field(lua, "turn");
    *(JointPose *)target = (JointPose){.forward = number_field(lua, "forward"),
                                       .right = number_field(lua, "right"),
                                       .turn = {cosf(turn), sinf(turn)},
                                       .stretch = number_field(lua, "stretch"),
                                       .swing = number_field(lua, "swing"),
                                       .sway = number_field(lua, "sway")};
}

static void read_joints(lua_State *lua, void *target)
{
    Posture *posture = target;
    posture->joint_count = read_list(lua, read_joint, posture->joints, sizeof(JointPose), JOINT_COUNT);
}

static void read_posture(lua_State *lua, void *target)
{
    Posture *posture = target;
    read_field(lua, "joints", read_joints, posture);
    read_field(lua, "under", read_outfit, &posture->under);
    read_field(lua, "sign", read_outfit, &posture->sign);
    posture->beat = number_field(lua, "beat");
    posture->rock = number_field(lua, "rock");
    posture->sign_share = number_field(lua, "sign_share");
}

int appearance_create(lua_State *lua)
{
    lua_settop(lua, 3);
    Appearance *appearance = api_push_object(lua, APPEARANCE_TYPE, sizeof *appearance);
    lua_insert(lua, 1);
    read_list(lua, read_posture, &appearance->postures[THRONG_ACTIVITY_STAND], sizeof(Posture),
              THRONG_ACTIVITY_COUNT - THRONG_ACTIVITY_STAND);
    lua_pop(lua, 1);
    appearance->color_count = read_list(lua, read_color, appearance->colors, sizeof(SDL_Color), MAX_COLORS);
    lua_pop(lua, 1);
    read_list(lua, read_detail, appearance->details, sizeof(AppearanceDetail), DETAIL_LEVELS);
    lua_pop(lua, 1);
    return 1;
}

const Appearance *appearance_check(lua_State *lua, int index) { return luaL_checkudata(lua, index, APPEARANCE_TYPE); }

void appearance_define(lua_State *lua) { api_define_type(lua, APPEARANCE_TYPE, NULL, NULL); }
