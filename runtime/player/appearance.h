/* How one kind of person is put together from the atlas's sprites, at each level of detail. */
#ifndef THRONG_PLAYER_APPEARANCE_H
#define THRONG_PLAYER_APPEARANCE_H

#include "player/lua_api.h"
#include "throng.h"

#include <stdbool.h>

enum { DETAIL_LEVELS = 4, MAX_PARTS = 12, MAX_OUTFITS = 64, MAX_COLORS = 64, SPRITE_SIZES = 5 };

/* What a part moves with. After the first two come the left and the right arm, hand, leg and foot. */
typedef enum Joint { JOINT_TRUNK, JOINT_HEAD, JOINT_FIRST_LIMB, JOINT_COUNT = JOINT_FIRST_LIMB + 8 } Joint;

/* One square sprite. Lengths are in body radii; `forward` runs along the heading and `right` across it. */
typedef struct AppearancePart {
    SDL_FRect cells[SPRITE_SIZES]; /* in texture coordinates, each half as large as the one before */
    float forward, right;
    float reach; /* from its middle to its edges */
    float swing; /* how far forward it is at the height of a full stride */
    float twist; /* how far it has turned about the body by then, in radians */
    float flap;  /* how far it swings up and down about the heading, in radians */
    float side;  /* 1 for a right wing and -1 for a left one, which banking tilts opposite ways */
    SDL_Color color;
    Joint joint;
    bool tinted; /* takes the person's own colour instead */
} AppearancePart;

typedef struct Outfit {
    int part_count;
    AppearancePart parts[MAX_PARTS];
} Outfit;

typedef struct OutfitChoice {
    int count;
    Outfit outfits[MAX_OUTFITS];
} OutfitChoice;

typedef struct AppearanceDetail {
    Outfit shadow;            /* lies on the ground, and does not turn with the person */
    OutfitChoice bodies;      /* picked by the instance's variant */
    OutfitChoice accessories; /* picked by its accessory */
} AppearanceDetail;

/* A limb is put there. The trunk and the head are moved by that much. */
typedef struct JointPose {
    float forward, right;
    SDL_FPoint turn; /* the cosine and sine of its angle to the heading */
    float stretch;   /* along that */
    float swing;     /* of a limb, in place of its part's */
    float sway;      /* how far forward it is at the height of a beat */
} JointPose;

/* How the body is held in one activity. */
typedef struct Posture {
    int joint_count; /* 0 leaves every part as it is */
    JointPose joints[JOINT_COUNT];
    float beat;       /* a second */
    float rock;       /* radians that the whole body has turned at the height of one */
    Outfit under;     /* lies on the ground, and turns with the person */
    Outfit sign;      /* lies over everybody, and stays upright */
    float sign_share; /* of the time that it shows */
} Posture;

typedef struct Appearance {
    Posture postures[THRONG_ACTIVITY_COUNT];
    AppearanceDetail details[DETAIL_LEVELS];
    int color_count; /* 0 keeps the instance's tint, and so does a tint that was set */
    SDL_Color colors[MAX_COLORS];
} Appearance;

void appearance_define(lua_State *lua);
int appearance_create(lua_State *lua);
const Appearance *appearance_check(lua_State *lua, int index);

#endif
