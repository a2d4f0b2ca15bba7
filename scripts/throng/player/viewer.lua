-- Draws a session on a screen, be it a window or a picture in memory.
local Building = require "throng.player.building"
local Camera = require "throng.player.graphics.camera"
local FloorView = require "throng.player.floor_view"
local Hud = require "throng.player.ui.hud"
local Inspector = require "throng.player.ui.inspector"
local Level = require "throng.player.graphics.level"
local Overlays = require "throng.player.ui.overlays"
local People = require "throng.player.people"
local color = require "throng.player.graphics.color"
local errors = require "throng.checks.errors"
local floor_list = require "throng.player.ui.floor_list"
local regions = require "throng.player.scenery.regions"
local ways = require "throng.player.scenery.ways"

---@class throng.player.Viewer
---@field screen throng.player.Screen
---@field level throng.player.Level
---@field building throng.player.Building
---@field camera throng.player.Camera
---@field hud throng.player.Hud
---@field inspector throng.player.Inspector
---@field help? throng.player.HelpRow[][] the page of keys, while it is open
---@field shows_incidents? boolean since the user has dropped one, which nothing else would show
---@field private overlays throng.player.Overlays
---@field private session throng.player.Session
---@field private look? throng.player.Look that the scenery and the people show
---@field private world throng.World
---@field private people throng.player.People
---@field private views table<throng.player.Floor, throng.player.FloorView> of those that are drawn, or lately were
---@field private tinted table<string, boolean> whether each sort of region is shown
---@field private things throng.player.Things
---@field private level_version? integer of those
local Viewer = {}
Viewer.__index = Viewer

local BACKDROP = 0x20252e
local VEIL, GROUND_VEIL, TOP_VEIL = 0x0d1119, 0.5, 0.16 -- overlays show best on a level that is dimmed
local LOWER_VEIL = 0.6 -- over the floors below the one on show
local KEPT_VIEWS = 4 -- beside those that are drawn, so that stairs do not have them painted again
local CAR_IN = 0.3 -- metres from a floor, at which a lift shows there
local SMALLEST_PEOPLE = 7 -- pixels a metre; any smaller and they are specks, which would only hide the heat map
local MOST_LABELS = 100 -- more would hide what they name

---@class throng.player.ViewOptions
---@field view? number[] x and y of the middle, and the width, in the scene's units; the whole level by default
---@field floor? string the player's, or else the ground, by default
---@field angled? boolean
---@field overlay? string[] that will be shown

--- The names that `show` takes.
---@type string[]
Viewer.showable = {}
for _, list in ipairs { Overlays.list, regions } do
  for _, overlay in ipairs(list) do
    table.insert(Viewer.showable, overlay.name)
  end
end

---@param screen throng.player.Screen
---@param session throng.player.Session
---@param options throng.player.ViewOptions
---@return throng.player.Viewer
function Viewer.new(screen, session, options)
  local level = Level.new(session.world)
  local building = Building.new(session.world, level)
  local viewer = setmetatable({
    screen = screen,
    session = session,
    level = level,
    building = building,
    camera = Camera.new(building.projection),
    hud = Hud.new(screen),
    views = {},
    tinted = {},
  }, Viewer)
  viewer:follow_world()
  for _, sort in ipairs(regions) do
    viewer.tinted[sort.name] = #session.look.props == 0
  end
  viewer:measure()
  viewer:choose_floor(options)
  local view = options.view
  if view then
    local x, y = level:from_scene(view[1], view[2])
    x, y = building.projection:place(x, y, building.shown:height(x, y))
    viewer.camera:look_at(x, y, viewer.camera.width * level.meter / view[3])
  end
  return viewer
end

--- Uneven ground is cut into floors that mean nothing to the user, so it opens from an angle.
---@private
---@param options throng.player.ViewOptions
function Viewer:choose_floor(options)
  local building, player, name = self.building, self.session:player(), options.floor
  if name and not building:floor(name) then
    local suggestion = errors.suggestion(name, self.world:names("floor"))
    error(("--floor: no floor is named %s%s"):format(errors.describe(name), suggestion), 0)
  end
  building.shown = name and building:floor(name) or player and building:floor_of(player) or building.shown
  if options.angled or not (name or options.overlay) and building.shown.is_shaded then self:set_angled(true) end
end

--- In a plan.
---@param floor throng.player.Floor
function Viewer:show_floor(floor)
  self.building.shown = floor
  self:set_angled(false)
end

---@param change 1|-1 up or down
function Viewer:change_floor(change) self:show_floor(self.building:next_floor(change)) end

---@param angled boolean
function Viewer:set_angled(angled)
  if angled ~= self.building.angled then self.building:set_angled(angled) end
  self:follow_projection()
end

---@private
function Viewer:follow_projection()
  if self.camera.projection == self.building.projection then return end
  self.camera:project(self.building.projection, self.building.shown.z)
  for _, view in pairs(self.views) do
    view:release()
  end
  self.views = {}
end

--- Goes to the agent's floor, and gives its place in the picture.
---@param agent throng.Agent
---@return number x
---@return number y
function Viewer:find(agent)
  self.building.shown = self.building:floor_of(agent)
  local x, y = agent:drawn()
  return self.camera.projection:from_scene(x, y, (agent:altitude()))
end

--- The scene's point under a pixel, and the floor that shows there.
---@param x number
---@param y number
---@return { [1]: number, [2]: number, floor: string }
---@return throng.player.Floor
function Viewer:point_at(x, y) return self.building:point_at(self.camera:to_picture(x, y)) end

--- For a session that is new, or has been restarted. The view and the overlays stay.
function Viewer:follow_world()
  local world, shown = self.session.world, self.overlays and self:shown() or {}
  self.world, self.look = world, nil
  if self.people then
    self.people:release()
    self.inspector:select(nil)
  end
  self.people = People.new(self.screen, world, self.level)
  self.overlays, self.inspector = Overlays.new(world, self.hud), Inspector.new(self.session, self.hud)
  for _, name in ipairs(shown) do
    self:show(name, true)
  end
end

---@private
function Viewer:measure()
  local width, height = self.screen:size()
  self.camera:resize(width, math.max(height - self.hud:bar_height(), 1))
end

---@param name string of an overlay, or "areas" or "goals"
---@return boolean
function Viewer:is_shown(name) return self.tinted[name] or self.overlays:is_shown(name) end

---@return string[]
function Viewer:shown()
  local names = {}
  for _, name in ipairs(Viewer.showable) do
    names[#names + 1] = self:is_shown(name) and name or nil
  end
  return names
end

---@param name string
---@param shown boolean
function Viewer:show(name, shown)
  if self.tinted[name] == nil then return self.overlays:show(name, shown) end
  self.tinted[name], self.level_version = shown, nil
end

--- Has the overlays that look back begin to record, for a run of which only the last frame is drawn.
function Viewer:record() self.overlays:record(self.camera) end

--- For a scene that is new or has been reloaded, and for a level that has changed.
---@private
function Viewer:follow_level()
  local world, look = self.world, self.session.look
  if self.look == look and self.level_version == world:level_version() then return end
  self.building:follow(world, self.level:follow(world))
  self:follow_projection()
  if self.look ~= look then self.people:dress(look.kinds) end
  self.look, self.level_version = look, world:level_version()
  self.things = { obstacles = world:obstacles(), areas = world:areas(), goals = world:goals() }
end

--- The views of these floors. Those of others go once there are too many.
---@private
---@param floors throng.player.Floor[]
---@return throng.player.FloorView[]
function Viewer:views_of(floors)
  local views, wanted, others = {}, {}, {}
  for i, floor in ipairs(floors) do
    self.views[floor] = self.views[floor] or FloorView.new(self.screen, floor, self.building)
    views[i], wanted[floor] = self.views[floor], true
    views[i]:follow(self.look, self.things, self.tinted)
  end
  for floor in pairs(self.views) do
    others[#others + 1] = not wanted[floor] and floor or nil
  end
  local z = self.building.shown.z
  table.sort(others, function(a, b) return math.abs(a.z - z) < math.abs(b.z - z) end)
  for i = KEPT_VIEWS + 1, #others do
    self.views[others[i]]:release()
    self.views[others[i]] = nil
  end
  return views
end

--- Those of the highest floor come first.
---@private
---@param floors throng.player.Floor[]
function Viewer:draw_labels(floors)
  local camera, part, drawn = self.camera, self.camera:visible(), 0
  local origin_x, origin_y = camera:origin()
  for i = #floors, 1, -1 do
    for _, label in ipairs(self.building:is_dimmed(floors[i]) and {} or self.views[floors[i]].labels) do
      if label.x >= part.left and label.x <= part.right and label.y >= part.top and label.y <= part.bottom then
        self.hud:label(label.words, origin_x + label.x * camera.scale, origin_y + label.y * camera.scale, label.color)
        drawn = drawn + 1
        if drawn == MOST_LABELS then return end
      end
    end
  end
end

--- The cars of the lifts that stand at a floor or, from an angle, are on their way between it and the next one up.
---@private
---@param floor throng.player.Floor
---@param states throng.ListedLink[]
function Viewer:draw_cars(floor, states)
  local camera, building = self.camera, self.building
  local origin_x, origin_y = camera:origin()
  for i, state in ipairs(states) do
    local link, z, stop = building.links[i], state.z / self.level.meter, nil
    for _, its_floor in ipairs(state.type == "lift" and link.floors or {}) do
      if its_floor.z < z + CAR_IN then stop = its_floor end
    end
    for _, ring in ipairs(stop == floor and (building.angled or floor.z > z - CAR_IN) and link.rings or {}) do
      local points = {}
      for k = 1, #ring, 2 do
        local x, y = camera.projection:place(ring[k], ring[k + 1], z)
        points[k], points[k + 1] = origin_x + x * camera.scale, origin_y + y * camera.scale
      end
      self.hud:polygon(points, ways.CAR, 0.7)
    end
  end
end

---@private
---@param agent throng.Agent
---@param alpha? number
function Viewer:draw_selection(agent, alpha)
  local x, y = (alpha == 1 and agent.position or agent.drawn)(agent)
  x, y = self.camera:from_scene(x, y, (agent:altitude()))
  local radius = agent:get("radius") * self.camera:unit() * 1.3 + 4 * self.hud:density()
  self.hud:disc(x, y, radius, color.PANEL, 4.5)
  self.hud:disc(x, y, radius, color.WHITE, 2.2)
end

---@private
function Viewer:draw_panels()
  local camera, top = self.camera, self.hud:faults_height(self.world:faults())
  floor_list.draw(self)
  self.overlays:draw_timing(camera.width - self.inspector:width(), camera.height)
  if not self.building.angled then self.overlays:draw_legend(top) end
  self.inspector:draw(top, camera.height)
  if self.help then self.hud:panel(unpack(self.help)) end
end

--- From the lowest, each with its people.
---@private
---@param floors throng.player.Floor[]
---@param deadline number
---@param alpha? number
---@param veiled boolean for the overlays
function Viewer:draw_floors(floors, deadline, alpha, veiled)
  local screen, camera, building = self.screen, self.camera, self.building
  local frame = { alpha = alpha, time = self.session.time or self.world:time() }
  local states = building.links[1] and not self.session.time and self.world:links() or {}
  for i, view in ipairs(self:views_of(floors)) do
    local floor = floors[i]
    if i > 1 and building:is_dimmed(floors[i - 1]) and not building:is_dimmed(floor) then
      screen:fill(0, 0, camera.width, camera.height, BACKDROP, LOWER_VEIL)
    end
    view.below:draw(camera, deadline)
    self:draw_cars(floor, states)
    if floor == building.shown and veiled then
      screen:fill(0, 0, camera.width, camera.height, VEIL, GROUND_VEIL)
      if camera.scale >= SMALLEST_PEOPLE then self.overlays:draw_density(camera) end
    end
    self.people:draw(camera, building, floor, frame, function() view.above:draw(camera, deadline) end)
  end
  if veiled then screen:fill(0, 0, camera.width, camera.height, VEIL, TOP_VEIL) end
  screen:clip()
end

--- Everything but the status line and the faults. Overlays lie on the plan of the floor on show.
---@param deadline number by `host.now`, for painting the level; what is left waits for later frames
---@param alpha? number between the last two ticks; the world's clock by default
function Viewer:draw(deadline, alpha)
  local camera, building, overlays = self.camera, self.building, self.overlays
  self:follow_level()
  self:measure()
  self.hud:sweep()
  self.screen:fill(0, 0, camera.width, camera.height, BACKDROP)
  overlays.floor = building.floors[2] and building.shown.name
  local floors, selected = building:drawn(), self.inspector:agent()
  self:draw_floors(floors, deadline, alpha, overlays:cover_level() and not building.angled)
  if not building.angled then
    if camera.scale < SMALLEST_PEOPLE then overlays:draw_density(camera) end
    overlays:draw(camera, alpha, selected, self.inspector.alone)
    if self.shows_incidents then overlays:draw_incidents(camera) end
  end
  if selected then self:draw_selection(selected, alpha) end
  self:draw_labels(floors)
  self:draw_panels()
end

return Viewer
