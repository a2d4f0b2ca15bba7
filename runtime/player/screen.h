/* Where frames are drawn: a window, or memory when there is no display. Both take the same calls, in pixels. */
#ifndef THRONG_PLAYER_SCREEN_H
#define THRONG_PLAYER_SCREEN_H

#include "player/lua_api.h"

typedef struct Screen {
    SDL_Renderer *renderer;
    SDL_Window *window;   /* NULL when offscreen */
    SDL_Surface *samples; /* NULL for a window */
    int oversampling;     /* samples along each side of a pixel */
} Screen;

void screen_define(lua_State *lua);
void screen_add_method(lua_State *lua, const char *name, lua_CFunction method);
int screen_open_window(lua_State *lua);
int screen_open_offscreen(lua_State *lua);
Screen *screen_check(lua_State *lua, int index);
SDL_Texture *screen_check_texture(lua_State *lua, int index);
SDL_Point screen_pixels(const Screen *screen);
/* Pixels in a point, the unit of lettering, of the widths of lines and of the mouse. */
double screen_density(const Screen *screen);
/* The part of that which the user asks for, where the desktop does not tell, as under X11. */
double screen_magnification(void);

#endif
