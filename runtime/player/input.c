#include "player/input.h"

#include "player/screen.h"

#include <stdbool.h>

static void set_text(lua_State *lua, const char *key, const char *value)
{
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_number(lua_State *lua, const char *key, double value)
{
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, key);
}

static void push_event(lua_State *lua, const char *type)
{
    lua_newtable(lua);
    set_text(lua, "type", type);
}

static void push_key(lua_State *lua, const SDL_KeyboardEvent *event)
{
    push_event(lua, event->repeat ? "repeat" : event->state == SDL_PRESSED ? "press" : "release");
    set_text(lua, "key", SDL_GetKeyName(event->keysym.sym));
    set_text(lua, "position", SDL_GetScancodeName(event->keysym.scancode));
}

static void push_pointer(lua_State *lua, const char *type, int x, int y)
{
    push_event(lua, type);
    set_number(lua, "x", x / screen_magnification());
    set_number(lua, "y", y / screen_magnification());
}

static void push_motion(lua_State *lua, const SDL_MouseMotionEvent *event)
{
    push_pointer(lua, event->state ? "drag" : "move", event->x, event->y);
    set_number(lua, "dx", event->xrel / screen_magnification());
    set_number(lua, "dy", event->yrel / screen_magnification());
}

static void push_button(lua_State *lua, const SDL_MouseButtonEvent *event)
{
    push_pointer(lua, event->state == SDL_PRESSED ? "down" : "up", event->x, event->y);
    set_text(lua, "button",
             event->button == SDL_BUTTON_LEFT    ? "left"
             : event->button == SDL_BUTTON_RIGHT ? "right"
                                                 : "other");
}

static void push_wheel(lua_State *lua, const SDL_MouseWheelEvent *event)
{
    int x = 0;
    int y = 0;
    SDL_GetMouseState(&x, &y);
    push_pointer(lua, "wheel", x, y);
    set_number(lua, "steps", event->preciseY);
}

/* Says whether the event is one that the scripts hear of. */
static bool push_translated(lua_State *lua, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT: push_event(lua, "quit"); return true;
    case SDL_MOUSEWHEEL: push_wheel(lua, &event->wheel); return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP: push_key(lua, &event->key); return true;
    case SDL_TEXTINPUT:
        push_event(lua, "text");
        set_text(lua, "text", event->text.text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: push_button(lua, &event->button); return true;
    case SDL_MOUSEMOTION: push_motion(lua, &event->motion); return true;
    default: return false;
    }
}

int input_poll(lua_State *lua)
{
    SDL_Event event;
    while (SDL_PollEvent(&event))
        if (push_translated(lua, &event)) return 1;
    return 0;
}
