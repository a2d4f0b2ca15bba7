#include "player/screen.h"

#include "player/image.h"

#include <SDL_image.h>
#include <stdbool.h>

static const char SCREEN_TYPE[] = "throng.Screen";
static const char TEXTURE_TYPE[] = "throng.Texture";

static const double LEAST_MAGNIFICATION = 0.5;
static const double MOST_MAGNIFICATION = 4;

enum {
    /* The software renderer neither filters nor places triangles between pixels, so it draws larger. */
    BEST_OVERSAMPLING = 3,
    MAX_SAMPLES = 40 * 1000 * 1000,
    USUAL_REFRESH_RATE = 60,
    SMALLEST_WINDOW = 160
};

Screen *screen_check(lua_State *lua, int index)
{
    Screen *screen = luaL_checkudata(lua, index, SCREEN_TYPE);
    luaL_argcheck(lua, screen->renderer, index, "the screen was released");
    return screen;
}

SDL_Texture *screen_check_texture(lua_State *lua, int index)
{
    SDL_Texture **texture = luaL_checkudata(lua, index, TEXTURE_TYPE);
    luaL_argcheck(lua, *texture, index, "the texture was released");
    return *texture;
}

/* SDL falls back on drivers that show nothing, and those are no display. */
static bool start_display(void)
{
#ifdef __linux__
    if (!SDL_getenv("DISPLAY") && !SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("SDL_VIDEODRIVER")) {
        SDL_SetError("neither DISPLAY nor WAYLAND_DISPLAY is set");
        return false;
    }
#endif
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");       /* so that Ctrl-C also ends a script that hangs */
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); /* the click that comes over from the editor counts */
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    static const char *const blind_drivers[] = {"offscreen", "dummy", "evdev"};
    for (size_t i = 0; i < SDL_arraysize(blind_drivers); i++) {
        if (SDL_strcmp(SDL_GetCurrentVideoDriver(), blind_drivers[i]) != 0) continue;
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        SDL_SetError("SDL has only its %s driver", blind_drivers[i]);
        return false;
    }
    return true;
}

int screen_open_window(lua_State *lua)
{
    const char *title = luaL_checkstring(lua, 1);
    int width = luaL_checkint(lua, 2);
    int height = luaL_checkint(lua, 3);
    if (!start_display()) return api_refuse(lua);
    SDL_Rect desktop;
    if (SDL_GetDisplayUsableBounds(0, &desktop) == 0) {
        width = SDL_min(width, desktop.w);
        height = SDL_min(height, desktop.h);
    }
    Screen *screen = api_push_object(lua, SCREEN_TYPE, sizeof *screen);
    screen->oversampling = 1;
    screen->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!screen->window) return api_refuse(lua);
    SDL_SetWindowMinimumSize(screen->window, SMALLEST_WINDOW, SMALLEST_WINDOW);
    screen->renderer = SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!screen->renderer) screen->renderer = SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_SOFTWARE);
    return screen->renderer ? 1 : api_refuse(lua);
}

int screen_open_offscreen(lua_State *lua)
{
    int width = luaL_checkint(lua, 1);
    int height = luaL_checkint(lua, 2);
    int factor = BEST_OVERSAMPLING;
    while (factor > 1 && (double)width * height * factor * factor > MAX_SAMPLES) factor--;
    Screen *screen = api_push_object(lua, SCREEN_TYPE, sizeof *screen);
    screen->oversampling = factor;
    screen->samples = SDL_CreateRGBSurfaceWithFormat(0, width * factor, height * factor, 32, SDL_PIXELFORMAT_RGB888);
    if (screen->samples) screen->renderer = SDL_CreateSoftwareRenderer(screen->samples);
    if (!screen->renderer) return api_raise(lua, "make room for the picture");
    SDL_RenderSetScale(screen->renderer, (float)factor, (float)factor);
    return 1;
}

SDL_Point screen_pixels(const Screen *screen)
{
    SDL_Point size = {0, 0};
    SDL_GetRendererOutputSize(screen->renderer, &size.x, &size.y);
    return (SDL_Point){size.x / screen->oversampling, size.y / screen->oversampling};
}

double screen_magnification(void)
{
    const char *setting = SDL_getenv("THRONG_SCALE");
    double factor = setting ? SDL_strtod(setting, NULL) : 1;
    return factor >= LEAST_MAGNIFICATION && factor <= MOST_MAGNIFICATION ? factor : 1;
}

double screen_density(const Screen *screen)
{
    int pixels_across = screen_pixels(screen).x;
    int points_across = pixels_across;
    if (screen->window) SDL_GetWindowSize(screen->window, &points_across, NULL);
    return screen_magnification() * pixels_across / SDL_max(points_across, 1);
}

static int screen_size(lua_State *lua)
{
    const Screen *screen = screen_check(lua, 1);
    SDL_Point size = screen_pixels(screen);
    lua_pushinteger(lua, size.x);
    lua_pushinteger(lua, size.y);
    lua_pushnumber(lua, screen_density(screen));
    return 3;
}

static int screen_refresh_rate(lua_State *lua)
{
    const Screen *screen = screen_check(lua, 1);
    SDL_DisplayMode mode = {0};
    if (screen->window) SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(screen->window), &mode);
    lua_pushinteger(lua, mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_RATE);
    return 1;
}

static SDL_Rect check_rect(lua_State *lua, int first)
{
    return (SDL_Rect){luaL_checkint(lua, first), luaL_checkint(lua, first + 1), luaL_checkint(lua, first + 2),
                      luaL_checkint(lua, first + 3)};
}

static int screen_fill(lua_State *lua)
{
    SDL_Renderer *renderer = screen_check(lua, 1)->renderer;
    SDL_Rect rect = check_rect(lua, 2);
    SDL_Color color = api_color((uint32_t)luaL_checkinteger(lua, 6));
    color.a = (Uint8)(luaL_optnumber(lua, 7, 1) * SDL_ALPHA_OPAQUE);
    SDL_SetRenderDrawBlendMode(renderer, color.a == SDL_ALPHA_OPAQUE ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(renderer, &rect);
    return 0;
}

static int screen_clip(lua_State *lua)
{
    SDL_Renderer *renderer = screen_check(lua, 1)->renderer;
    if (lua_isnoneornil(lua, 2)) {
        SDL_RenderSetClipRect(renderer, NULL);
    } else {
        SDL_Rect rect = check_rect(lua, 2);
        SDL_RenderSetClipRect(renderer, &rect);
    }
    return 0;
}

static int screen_texture(lua_State *lua)
{
    const Screen *screen = screen_check(lua, 1);
    SDL_Surface *image = image_check(lua, 2);
    bool opaque = lua_toboolean(lua, 3);
    SDL_Texture **texture = api_push_object(lua, TEXTURE_TYPE, sizeof(SDL_Texture *));
    *texture = SDL_CreateTextureFromSurface(screen->renderer, image);
    if (!*texture) return api_raise(lua, "make a texture");
    SDL_SetTextureScaleMode(*texture, screen->window ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    SDL_SetTextureBlendMode(*texture, opaque ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    /* It holds on to its screen, to know whether the renderer is still there. */
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, 1);
    lua_setfenv(lua, -2);
    return 1;
}

static int screen_draw(lua_State *lua)
{
    SDL_Rect rect = check_rect(lua, 3);
    SDL_RenderCopy(screen_check(lua, 1)->renderer, screen_check_texture(lua, 2), NULL, &rect);
    return 0;
}

static int screen_copy(lua_State *lua)
{
    screen_check(lua, 1);
    if (SDL_SetClipboardText(luaL_checkstring(lua, 2)) != 0) return api_refuse(lua);
    lua_pushboolean(lua, true);
    return 1;
}

static int screen_present(lua_State *lua)
{
    SDL_RenderPresent(screen_check(lua, 1)->renderer);
    return 0;
}

static void average_samples(const Screen *screen, const SDL_Surface *picture)
{
    int side = screen->oversampling;
    for (int y = 0; y < picture->h; y++) {
        Uint8 *target = image_row(picture, y);
        for (int x = 0; x < picture->w; x++) {
            int sums[3] = {0, 0, 0};
            for (int row = 0; row < side; row++) {
                const Uint32 *samples = (const Uint32 *)image_row(screen->samples, y * side + row);
                for (int column = 0; column < side; column++) {
                    SDL_Color sample = api_color(samples[x * side + column]);
                    sums[0] += sample.r;
                    sums[1] += sample.g;
                    sums[2] += sample.b;
                }
            }
            for (int channel = 0; channel < 3; channel++) *target++ = (Uint8)(sums[channel] / (side * side));
        }
    }
}

static bool read_frame(const Screen *screen, const SDL_Surface *picture)
{
    if (screen->window)
        return SDL_RenderReadPixels(screen->renderer, NULL, picture->format->format, picture->pixels, picture->pitch) ==
               0;
    if (SDL_RenderFlush(screen->renderer) != 0) return false;
    average_samples(screen, picture);
    return true;
}

/* The file is left for Lua to write, because IMG_SavePNG does not notice a full disk. */
static int screen_png(lua_State *lua)
{
    const Screen *screen = screen_check(lua, 1);
    SDL_Point size = screen_pixels(screen);
    int capacity = size.x * size.y * 4 + 65536; /* noise, and the headers */
    char *bytes = lua_newuserdata(lua, (size_t)capacity);
    SDL_RWops *stream = SDL_RWFromMem(bytes, capacity);
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 24, SDL_PIXELFORMAT_RGB24);
    bool encoded = stream && picture && read_frame(screen, picture) && IMG_SavePNG_RW(picture, stream, 0) == 0;
    Sint64 length = encoded ? SDL_RWtell(stream) : 0;
    SDL_FreeSurface(picture);
    if (stream) SDL_RWclose(stream);
    if (!encoded) return api_raise(lua, "encode the picture");
    lua_pushlstring(lua, bytes, (size_t)length);
    return 1;
}

static int screen_release(lua_State *lua)
{
    Screen *screen = luaL_checkudata(lua, 1, SCREEN_TYPE);
    if (screen->renderer) SDL_DestroyRenderer(screen->renderer);
    if (screen->window) SDL_DestroyWindow(screen->window);
    SDL_FreeSurface(screen->samples);
    *screen = (Screen){0};
    return 0;
}

static int texture_release(lua_State *lua)
{
    SDL_Texture **texture = luaL_checkudata(lua, 1, TEXTURE_TYPE);
    if (!*texture) return 0;
    lua_getfenv(lua, 1);
    lua_rawgeti(lua, -1, 1);
    const Screen *screen = lua_touserdata(lua, -1);
    if (screen->renderer) SDL_DestroyTexture(*texture); /* otherwise it went with the renderer */
    *texture = NULL;
    return 0;
}

void screen_define(lua_State *lua)
{
    static const luaL_Reg methods[] = {
        {"size", screen_size}, {"refresh_rate", screen_refresh_rate}, {"fill", screen_fill},
        {"clip", screen_clip}, {"texture", screen_texture},           {"draw", screen_draw},
        {"copy", screen_copy}, {"present", screen_present},           {"png", screen_png},
        {NULL, NULL},
    };
    api_define_type(lua, SCREEN_TYPE, methods, screen_release);
    api_define_type(lua, TEXTURE_TYPE, NULL, texture_release);
}

void screen_add_method(lua_State *lua, const char *name, lua_CFunction method)
{
    luaL_getmetatable(lua, SCREEN_TYPE);
    lua_getfield(lua, -1, "__index");
    lua_pushcfunction(lua, method);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 2);
}
