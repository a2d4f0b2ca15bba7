-- The shaders that turn a ThrongInstance into a sprite. Records are uploaded just as the library writes them.
local activities = require("throng.ffi.enums").activity.names
local lib = require "throng.ffi.library"

local shaders = {}

--- ThrongInstance, as the format of a mesh. LÖVE hands bytes to a shader as fractions of 255.
shaders.FORMAT = {
  { "AgentId", "float", 2 },
  { "AgentPlace", "float", 3 },
  { "AgentTurn", "float", 2 },
  { "AgentGait", "float", 3 },
  { "AgentTint", "byte", 4 },
  { "AgentKind", "byte", 4 },
  { "AgentLook", "byte", 4 },
  { "AgentState", "byte", 4 },
}

shaders.ATTRIBUTES = { "AgentPlace", "AgentTurn", "AgentGait", "AgentTint", "AgentKind", "AgentLook", "AgentState" }

local constants = {}
for number, name in ipairs(activities) do
  constants[number] = ("const float %s = %d.0;\n"):format(name:upper(), number)
end
for _, flag in ipairs { "TINTED", "FLYING" } do
  constants[#constants + 1] = ("const float %s = %d.0;\n"):format(flag, lib["THRONG_INSTANCE_" .. flag])
end

local AGENT = table.concat(constants)
  .. [[
#ifdef VERTEX
attribute vec3 AgentPlace; // x, y, z
attribute vec2 AgentTurn;  // heading, bank
attribute vec3 AgentGait;  // speed, radius, phase
attribute vec4 AgentTint;
attribute vec4 AgentKind;
attribute vec4 AgentLook;  // variant, accessory
attribute vec4 AgentState; // activity, animation, flags, floor

uniform Image styles; // a column for bodies, then one for each kind
uniform float style_count;
uniform float meter;
uniform float clock; // seconds of the scene

float whole(float fraction) { return floor(fraction * 255.0 + 0.5); }

// Whether the record has that one of the flags.
bool flagged(float flag) { return mod(floor((whole(AgentState.z) + 0.5) / flag), 2.0) > 0.5; }

// So that those who do the same do not do it in step.
float own_clock() { return clock + 16.0 * AgentLook.y; }

// Row 0 is a colour, and whether it replaces the tint. Row 1 is the scale, the first character, and how many.
vec4 style(float row) {
  float column = AgentKind.w > 0.5 ? 0.0 : 1.0 + whole(AgentKind.x) + 256.0 * whole(AgentKind.y);
  return Texel(styles, vec2((column + 0.5) / style_count, (row + 0.5) / 2.0));
}

// A tint that the game has set comes first, and then the style's colour.
vec3 colored(vec3 usual) {
  vec4 color = style(0.0);
  return flagged(TINTED) ? AgentTint.zyx : mix(usual, color.rgb, color.a);
}

vec2 turned(vec2 v, float angle) {
  return vec2(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle));
}
#endif
]]

--- People and birds from above, drawn by distance functions so that they are sharp at any zoom. Lengths are in radii,
--- with x forward.
shaders.FIGURES = AGENT
  .. [[
varying vec4 spot;    // this point, and the same from the shadow's middle
varying vec4 clothes; // and the swing of the limbs, -1 to 1
varying vec4 skin;    // and the accessory
varying vec4 hair;    // and, for a bird, its span
varying vec4 hands;   // the left and the right
varying vec4 feet;
varying vec4 bearing; // how far the body leans ahead; the activity whose sign it shows; this point from the sign

#ifdef VERTEX
// Sets the limbs, and returns how far they and the sign may reach: behind, ahead, and to either side.
vec3 pose(float swing) {
  float activity = whole(AgentState.x), time = own_clock(), wave = sin(7.0 * time);
  hands = vec4(0.15 + 0.65 * swing, -0.9, 0.15 - 0.65 * swing, 0.9);
  feet = vec4(0.2 - swing, -0.3, 0.2 + swing, 0.3);
  bearing.xy = vec2(0.0);
  if (activity <= WALK || activity == CLIMB) return vec3(1.55);
  if (activity == RUN || activity == FLEE) {
    hands = vec4(0.65 + 0.7 * swing, -0.8 + 0.2 * swing, 0.65 - 0.7 * swing, 0.8 + 0.2 * swing);
    if (activity == FLEE) hands = vec4(1.35 + 0.3 * swing, -1.2, 1.35 - 0.3 * swing, 1.2);
    feet = vec4(-0.3 - 1.35 * swing, -0.3, -0.3 + 1.35 * swing, 0.3);
    bearing.xy = vec2(0.4, activity);
    return activity == RUN ? vec3(2.9, 1.85, 1.5) : vec3(3.0);
  } else if (activity == STAGGER) {
    hands = vec4(0.1 + 0.6 * sin(17.0 * time), -1.75, 0.1 + 0.6 * sin(14.0 * time), 1.75);
    feet = vec4(0.95 + 0.3 * wave, -0.7, 0.95 - 0.3 * wave, 0.7);
    bearing.xy = vec2(-0.35, STAGGER);
    return vec3(2.6);
  } else if (activity == TALK && fract(time / 5.0) < 0.45) {
    hands.zw = vec2(0.95 + 0.2 * wave, 0.75 + 0.2 * sin(4.0 * time));
    bearing.y = TALK;
    return vec3(3.0);
  } else if (activity == SIT) {
    hands = vec4(0.5, -0.6, 0.5, 0.6);
    feet = vec4(1.35, -0.38, 1.35, 0.38);
    bearing.x = -0.25;
  } else if (activity == WATCH) {
    hands = vec4(0.5, -0.3, fract(time / 7.0) < 0.3 ? 1.5 : 0.5, 0.4);
  } else if (activity == QUEUE) {
    hands = vec4(0.6, -0.18, 0.6, 0.18);
  } else if (activity == USE) {
    hands = vec4(0.95 + 0.15 * wave, -0.45, 0.95 - 0.15 * wave, 0.45);
  }
  return vec3(1.65, 2.0, 1.65);
}

// The same for a bird, whose wrists count as hands and whose wing tips as feet.
vec3 spread_wings(float span, float beat) {
  hands = vec4(0.45, -0.5 * span, 0.45, 0.5 * span);
  feet = vec4(0.2 * beat - 0.25, -span, 0.2 * beat - 0.25, span);
  bearing.xy = vec2(0.0);
  return vec3(1.55, 1.7, 2.8);
}

vec4 position(mat4 transform, vec4 corner) {
  bool flies = flagged(FLYING);
  float variant = whole(AgentLook.x), beat = sin(6.2831853 * AgentGait.z);
  float tone = mod(variant, 6.0) / 5.0, shade = mod(floor(variant / 6.0), 8.0);
  clothes.rgb = colored(flies ? vec3(0.93, 0.94, 0.96) : AgentTint.zyx);
  clothes.a = flies ? beat : beat * min(AgentGait.x / meter, 1.0);
  skin = vec4(mix(vec3(0.96, 0.80, 0.68), vec3(0.42, 0.27, 0.18), tone), AgentLook.y);
  hair.rgb = shade < 3.0 ? vec3(0.13, 0.11, 0.11) : shade < 5.0 ? vec3(0.36, 0.23, 0.14)
    : shade < 6.0 ? vec3(0.82, 0.66, 0.36) : shade < 7.0 ? vec3(0.60, 0.28, 0.14) : vec3(0.74, 0.74, 0.75);
  hair.a = flies ? max(cos(AgentTurn.y), 0.3) * (1.9 + 0.5 * beat) : 0.0;
  vec3 reach = flies ? spread_wings(hair.a, beat) : pose(clothes.a);
  spot.xy = corner.xy * vec2(corner.x < 0.0 ? reach.x : reach.y, reach.z);
  bearing.zw = turned(spot.xy, AgentTurn.x) - vec2(0.7, -1.75);
  spot.zw = spot.xy - turned(vec2(0.22, 0.3), -AgentTurn.x);
  return transform * vec4(AgentPlace.xy + turned(spot.xy, AgentTurn.x) * AgentGait.y * style(1.0).x, 0.0, 1.0);
}
#endif

#ifdef PIXEL
float oval(vec2 p, vec2 radii) { return (length(p / radii) - 1.0) * min(radii.x, radii.y); }

float limb(vec2 p, vec2 from, vec2 to, float radius) {
  vec2 along = to - from;
  return length(p - from - along * clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0)) - radius;
}

// Lays a shape with a darker rim over a premultiplied colour.
vec4 over(vec4 below, vec3 color, float away, float pixel) {
  float rim = clamp(1.0 + away / 0.12, 0.0, 1.0) * (0.35 * clamp(1.2 - 2.0 * pixel, 0.0, 1.0));
  return mix(below, vec4(color * (1.0 - rim), 1.0), clamp(0.5 - away * (1.0 / pixel), 0.0, 1.0));
}

bool shows(float activity) { return abs(bearing.y - activity) < 0.5; }

// A renderer without a GPU runs both sides of every branch, so the signs share their work and keep to straight edges.

// Streaks behind a runner, or a flash round someone who is hit: two stars of four points, one of them turned.
vec4 ground_sign(vec4 sum, vec2 p, float pixel) {
  float most = max(abs(p.x), abs(p.y)), least = min(abs(p.x), abs(p.y));
  float flash = 0.4 * min(most + 2.2 * least, 2.26 * most - 0.85 * least) - 0.95;
  float away = shows(STAGGER) ? flash : max(abs(p.x + 2.0) - 0.8, abs(abs(p.y) - 0.7) - 0.1);
  return mix(sum, vec4(1.0, 0.96, 0.75, 1.0), shows(TALK) ? 0.0 : 0.7 * clamp(0.5 - away / pixel, 0.0, 1.0));
}

// A speech bubble, or an exclamation mark. Both stay upright.
vec4 head_sign(vec4 sum, vec2 p, float pixel) {
  bool talks = shows(TALK);
  float plate = length(vec2(talks ? 0.7 * p.x : p.x, p.y)) - 0.66;
  float tail = max(max(-0.45 - p.x, 0.7 * (p.x + p.y) - 0.4), -p.y);
  vec2 dots = vec2(min(abs(p.x), abs(abs(p.x) - 0.4)), p.y);
  vec2 stroke = vec2(p.x, min(max(abs(p.y + 0.16) - 0.2, 0.0), abs(p.y - 0.38)));
  float ink = clamp(0.5 - (length(talks ? dots : stroke) - 0.12) / pixel, 0.0, 1.0);
  vec3 color = talks ? vec3(1.0 - 0.7 * ink) : mix(vec3(0.9, 0.2, 0.15), vec3(1.0), ink);
  return talks || shows(FLEE) ? over(sum, color, talks ? min(plate, tail) : plate, pixel) : sum;
}

// The leg and the arm on this point's side, or the outer and the inner half of that wing.
vec4 limbs(vec4 sum, vec2 p, bool flies, float pixel) {
  float side = p.y < 0.0 ? -1.0 : 1.0;
  vec2 hand = p.y < 0.0 ? hands.xy : hands.zw, foot = p.y < 0.0 ? feet.xy : feet.zw;
  vec2 hip = flies ? hand : vec2(0.0, 0.33 * side), shoulder = flies ? vec2(0.1, 0.0) : vec2(bearing.x, 0.75 * side);
  sum = over(sum, flies ? clothes.rgb * 0.6 : vec3(0.20, 0.21, 0.26), limb(p, hip, foot, 0.22), pixel);
  if (!flies) sum = over(sum, skin.rgb, length(p - mix(shoulder, hand, 1.2) - vec2(0.07, 0.0)) - 0.18, pixel);
  return over(sum, clothes.rgb * 0.88, limb(p, shoulder, hand, flies ? 0.33 : 0.22), pixel);
}

// Over their limbs.
vec4 person(vec4 sum, vec2 p, float pixel) {
  vec2 twisted = vec2(p.x - bearing.x + 0.16 * clothes.a * p.y, p.y);
  if (skin.a < 0.2) sum = over(sum, vec3(0.52, 0.38, 0.24), oval(twisted + vec2(0.55, 0.0), vec2(0.38, 0.5)), pixel);
  sum = over(sum, clothes.rgb, oval(twisted, vec2(0.56, 0.95)), pixel);
  p.x -= 1.6 * bearing.x;
  sum = over(sum, skin.rgb, length(p - vec2(0.2, 0.0)) - 0.42, pixel);
  if (skin.a <= 0.88) return over(sum, hair.rgb, oval(p, vec2(0.42, 0.45)), pixel);
  float crown = length(p - vec2(0.05, 0.0)) - 0.33;
  return over(over(sum, vec3(0.90, 0.80, 0.56), crown - 0.25, pixel), vec3(0.84, 0.72, 0.47), crown, pixel);
}

// Over its wings.
vec4 bird(vec4 sum, vec2 p, float pixel) {
  sum = over(sum, vec3(0.95, 0.68, 0.2), limb(p, vec2(1.0, 0.0), vec2(1.35, 0.0), 0.1), pixel);
  return over(sum, clothes.rgb, oval(p, vec2(1.15, 0.36)), pixel);
}

vec4 effect(vec4 color, Image unused, vec2 uv, vec2 on_screen) {
  float pixel = length(fwidth(spot.xy)) * 0.7;
  bool flies = hair.a > 0.0;
  vec4 sum = vec4(0.0, 0.0, 0.0, flies ? 0.0 : 0.28 * (1.0 - smoothstep(0.65, 1.2, length(spot.zw))));
  if (bearing.y > 0.5) sum = ground_sign(sum, spot.xy, pixel);
  sum = limbs(sum, spot.xy, flies, pixel);
  sum = flies ? bird(sum, spot.xy, pixel) : person(sum, spot.xy, pixel);
  if (bearing.y > 0.5) sum = head_sign(sum, bearing.zw, pixel);
  if (sum.a < 0.004) discard;
  return gammaCorrectColor(vec4(sum.rgb / sum.a, sum.a)) * color;
}
#endif
]]

--- A game's own sprites: frames across, and down them each character's rows.
shaders.ATLAS = AGENT
  .. [[
varying vec2 cell_spot;
varying vec3 tint;

#ifdef VERTEX
uniform vec2 cells;  // across and down
uniform vec2 size;   // of a cell, in the scene's units
uniform vec2 origin; // in a cell, 0 to 1
uniform vec2 facings[8];
uniform int facing_count; // 0 for sprites that are turned
uniform float tinted;
uniform float ground; // the height of the floor
uniform float character_rows;
uniform Image animations; // as animations.lua lays it out

vec3 animation_at(float x, float y) { return Texel(animations, vec2(x + 0.5, y + 0.5) / vec2(256.0, 2.0)).xyz; }

// Its row, frames and frames a second.
vec3 animation(bool moves) {
  vec3 own = animation_at(whole(AgentState.y), 1.0), shown = animation_at(whole(AgentState.x), 0.0);
  return own.y > 0.0 ? own : shown.y > 0.0 ? shown : animation_at(moves ? WALK : STAND, 0.0);
}

vec4 position(mat4 transform, vec4 corner) {
  vec4 figure = style(1.0);
  vec2 within = corner.xy * 0.5 + 0.5, offset = (within - origin) * size * figure.x;
  vec2 ahead = turned(vec2(1.0, 0.0), AgentTurn.x);
  float row = 0.0, best = -2.0;
  for (int i = 0; i < 8; i++) {
    if (i < facing_count && dot(ahead, facings[i]) > best) {
      best = dot(ahead, facings[i]);
      row = float(i);
    }
  }
  float character = figure.y + floor(mod(whole(AgentLook.x) + 0.5, figure.z));
  bool moves = AgentGait.x > 0.1 * meter || flagged(FLYING);
  vec3 played = animation(moves);
  float share = played.z > 0.0 ? fract(own_clock() * played.z / played.y) : moves ? AgentGait.z : 0.0;
  row += character * character_rows + played.x * max(float(facing_count), 1.0);
  cell_spot = (vec2(min(floor(share * played.y), played.y - 1.0), row) + within) / cells;
  tint = colored(mix(vec3(1.0), AgentTint.zyx, tinted));
  float altitude = flagged(FLYING) ? AgentPlace.z - ground : 0.0;
  offset = facing_count == 0 ? turned(offset, AgentTurn.x) : offset - vec2(0.0, altitude);
  return transform * vec4(AgentPlace.xy + offset, 0.0, 1.0);
}
#endif

#ifdef PIXEL
vec4 effect(vec4 color, Image atlas, vec2 uv, vec2 on_screen) {
  return Texel(atlas, cell_spot) * gammaCorrectColor(vec4(tint, 1.0)) * color;
}
#endif
]]

return shaders
