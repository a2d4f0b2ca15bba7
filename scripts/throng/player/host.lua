---@meta throng.player.host
-- Annotations only: the module itself is C, in runtime/player. Colours are 0xRRGGBB, and places are pixels.
local host = {}

---@class throng.player.Image
---@field size fun(self: throng.player.Image): integer, integer
---@field draw fun(self: throng.player.Image, other: throng.player.Image, x: number, y: number)
--- Keeps its outline, and takes its colours from a repeating pattern that it overlaps at x, y.
---@field fill_with fun(self: throng.player.Image, pattern: throng.player.Image, x: number, y: number)
---@field release fun(self: throng.player.Image) frees it now, since the collector cannot see how large it is

---@class throng.player.Texture
---@field release fun(self: throng.player.Texture)

---@class throng.player.Screen
---@field size fun(self: throng.player.Screen): integer, integer, number width, height, and pixels a point
---@field refresh_rate fun(self: throng.player.Screen): integer
---@field fill fun(self: throng.player.Screen, x: number, y: number, w: number, h: number, rgb: integer, alpha?: number)
---@field clip fun(self: throng.player.Screen, x?: number, y?: number, w?: number, h?: number)
---@field texture fun(self: throng.player.Screen, image: throng.player.Image, opaque?: boolean): throng.player.Texture
---@field draw fun(self: throng.player.Screen, it: throng.player.Texture, x: number, y: number, w: number, h: number)
--- Takes the address and count of some ThrongMarks, the point at the screen's corner, and pixels a unit. Skips text.
---@field marks fun(self: throng.player.Screen, address: number, count: integer, x: number, y: number, scale: number)
---@field copy fun(self: throng.player.Screen, text: string): boolean?, string? onto the clipboard
---@field present fun(self: throng.player.Screen)
---@field png fun(self: throng.player.Screen): string what was drawn since the last `present`
---@field release fun(self: throng.player.Screen)

--- The mouse is measured in points, not pixels.
---@class throng.player.Event
---@field type "quit"|"press"|"release"|"repeat"|"text"|"down"|"up"|"move"|"drag"|"wheel" press and release are of keys
---@field button "left"|"right"|"other" that went down or up
---@field key string what is printed on the key
---@field text string that was typed, in UTF-8
---@field position string what a US keyboard has in its place
---@field x number
---@field y number
---@field dx number
---@field dy number
---@field steps number of the wheel, away from the user

---@return number seconds
function host.now() end

--- From now on Ctrl-C, SIGTERM and the closing of the terminal only make `interrupted` true.
function host.catch_interrupts() end

---@return boolean
function host.interrupted() end

---@return boolean
function host.errors_go_to_terminal() end

--- A failure shows when a file is made there, with its cause.
---@type fun(path: string)
host.make_folder = nil

--- Makes an empty file, unless anything has that name, even a dangling link.
---@type fun(path: string): true?, string?
host.create_file = nil

---@type fun(path: string): string
host.absolute_path = nil

---@type fun(seconds: number)
host.sleep = nil

---@type fun(text: string): throng.player.Image
host.svg = nil

--- One line, in the built-in font if no other is named; or nil and the reason.
---@type fun(text: string, font_path: string?, pixels: integer, rgb: integer): throng.player.Image?, string?
host.text = nil

--- A window no larger than the desktop; or nil, and why there can be none.
---@type fun(title: string, width: integer, height: integer): throng.player.Screen?, string?
host.window = nil

---@type fun(width: integer, height: integer): throng.player.Screen
host.offscreen = nil

---@return throng.player.Event?
function host.poll() end

--- `details` and `postures` follow runtime/player/appearance.h. With no colours, people wear their own tint.
---@type fun(details: table[], colors: integer[], postures: table[]): userdata
host.appearance = nil

--- Takes the screen, the atlas, appearances by kind number, the address and count of the instances, their placing, the
--- address of a turn of the head for each instance or 0, and the time. The placing has the pixel `x`, `y` of their
--- origin, `scale` in pixels a unit, a projection's `shear`, `squash` and `rise`, and the height of the `ground`.
---@type fun(screen: throng.player.Screen, atlas: throng.player.Texture, appearances: table, ...: any)
host.draw_people = nil

--- Takes the same, with the units in a metre for the last two. Returns how far the longest shadow falls, in those.
---@type fun(screen: throng.player.Screen, atlas: throng.player.Texture, appearances: table, ...: any): number
host.draw_birds = nil

return host
