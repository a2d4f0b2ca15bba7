#include "player/image.h"

#include "player/font.h"

#include <SDL_image.h>
#include <SDL_ttf.h>

static const char IMAGE_TYPE[] = "throng.Image";

SDL_Surface *image_check(lua_State *lua, int index)
{
    SDL_Surface **image = luaL_checkudata(lua, index, IMAGE_TYPE);
    luaL_argcheck(lua, *image, index, "the image was released");
    return *image;
}

/* Takes over `surface`, which is NULL if the attempt failed. */
static int push_image(lua_State *lua, SDL_Surface *surface, const char *attempt)
{
    if (surface && surface->format->format != SDL_PIXELFORMAT_RGBA32) {
        SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
        SDL_FreeSurface(surface);
        surface = converted;
    }
    if (!surface) return api_raise(lua, attempt);
    SDL_Surface **image = api_push_object(lua, IMAGE_TYPE, sizeof(SDL_Surface *));
    *image = surface;
    return 1;
}

int image_from_svg(lua_State *lua)
{
    size_t length = 0;
    const char *text = luaL_checklstring(lua, 1, &length);
    return push_image(lua, IMG_LoadTyped_RW(SDL_RWFromConstMem(text, (int)length), 1, "SVG"), "draw a picture");
}

int image_from_text(lua_State *lua)
{
    const char *text = luaL_checkstring(lua, 1);
    const char *font_path = luaL_optstring(lua, 2, NULL);
    int pixels = luaL_checkint(lua, 3);
    SDL_Color color = api_color((uint32_t)luaL_checkinteger(lua, 4));
    if (!TTF_WasInit() && TTF_Init() != 0) return api_refuse(lua);
    TTF_Font *font = font_path ? TTF_OpenFont(font_path, pixels)
                               : TTF_OpenFontRW(SDL_RWFromConstMem(FONT_BYTES, FONT_SIZE), 1, pixels);
    if (!font) return api_refuse(lua);
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    SDL_Surface *surface = TTF_RenderUTF8_Blended(font, text, color);
    TTF_CloseFont(font);
    return surface ? push_image(lua, surface, "draw text") : api_refuse(lua);
}

static int image_size(lua_State *lua)
{
    const SDL_Surface *surface = image_check(lua, 1);
    lua_pushinteger(lua, surface->w);
    lua_pushinteger(lua, surface->h);
    return 2;
}

static int image_draw(lua_State *lua)
{
    SDL_Rect corner = {luaL_checkint(lua, 3), luaL_checkint(lua, 4), 0, 0};
    if (SDL_BlitSurface(image_check(lua, 2), NULL, image_check(lua, 1), &corner) != 0)
        return api_raise(lua, "combine pictures");
    return 0;
}

static int wrap(int value, int period) { return (value % period + period) % period; }

/* SDL2_image's SVG has no patterns, so they are poured into the finished outline. */
static int image_fill_with(lua_State *lua)
{
    const SDL_Surface *outline = image_check(lua, 1);
    const SDL_Surface *pattern = image_check(lua, 2);
    int left = wrap(luaL_checkint(lua, 3), pattern->w);
    int top = wrap(luaL_checkint(lua, 4), pattern->h);
    for (int y = 0; y < outline->h; y++) {
        SDL_Color *target = (SDL_Color *)image_row(outline, y);
        const SDL_Color *source = (const SDL_Color *)image_row(pattern, (top + y) % pattern->h);
        for (int x = 0, column = left; x < outline->w; x++) {
            target[x] = (SDL_Color){source[column].r, source[column].g, source[column].b, target[x].a};
            if (++column == pattern->w) column = 0;
        }
    }
    return 0;
}

static int image_release(lua_State *lua)
{
    SDL_Surface **image = luaL_checkudata(lua, 1, IMAGE_TYPE);
    SDL_FreeSurface(*image);
    *image = NULL;
    return 0;
}

void image_define(lua_State *lua)
{
    static const luaL_Reg methods[] = {
        {"size", image_size},
        {"draw", image_draw},
        {"fill_with", image_fill_with},
        {NULL, NULL},
    };
    api_define_type(lua, IMAGE_TYPE, methods, image_release);
}
