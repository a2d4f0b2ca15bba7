/* Pictures in main memory, as SDL_PIXELFORMAT_RGBA32. SDL2_image and SDL2_ttf do the anti-aliased drawing. */
#ifndef THRONG_PLAYER_IMAGE_H
#define THRONG_PLAYER_IMAGE_H

#include "player/lua_api.h"

void image_define(lua_State *lua);
int image_from_svg(lua_State *lua);
int image_from_text(lua_State *lua);
SDL_Surface *image_check(lua_State *lua, int index);

static inline Uint8 *image_row(const SDL_Surface *surface, int y)
{
    return (Uint8 *)surface->pixels + (ptrdiff_t)y * surface->pitch;
}

#endif
