-- What the inspector says of an agent, from public calls alone.
local source = require "throng.player.ui.source"
local throng = require "throng"

local details = {}

---@alias throng.player.Detail { label: string, words: string, alarming?: boolean }

local GUIDANCE = {
  straight = "straight",
  field = "by a flow field",
  route = "by a route",
  path = "along its path",
  squad = "in formation",
}
local INNERMOST_NODES = 3

local function length(vector) return math.sqrt(vector[1] ^ 2 + vector[2] ^ 2) end

---@param place any
---@return string
local function place_words(place)
  if type(place) == "table" and type(place[1]) == "number" then
    local floor = place.floor and place.floor ~= "ground" and " on " .. place.floor or ""
    return ("%.1f, %.1f%s"):format(place[1], place[2], floor)
  end
  return tostring(place)
end

---@param agent throng.Agent
---@param order throng.Order
---@return string
local function order_words(agent, order)
  local goal, stage, ahead = agent:using()
  if stage == "queuing" then return ("queue for %s, %d ahead"):format(goal, ahead) end
  if goal then return "use " .. goal end
  if order.type == "squad" then return ("keep with squad %d"):format(agent:squad().id) end
  if order.type == "go" then return "go to " .. place_words(order.place) end
  if order.type == "follow" then return "follow " .. (type(order.place) == "string" and order.place or "a path") end
  return order.type == "leave" and "leave by the nearest exit" or "none"
end

---@param agent throng.Agent
---@param order throng.Order
---@return string
local function status_words(agent, order)
  local mood = agent:mood()
  local words = { agent:status() } ---@type string[]
  words[#words + 1] = GUIDANCE[order.guidance]
  if order.lingers > 0 then words[#words + 1] = ("for %.0f s more"):format(order.lingers) end
  if mood ~= "calm" then words[#words + 1] = "(" .. mood .. ")" end
  return table.concat(words, " ")
end

---@param agent throng.Agent
---@param order throng.Order
---@param script? throng.ScriptInfo
---@return string
local function control_words(agent, order, script)
  if script and script.state == "running" then return "its behaviour" end
  if order.routine then return "its routine" end
  local group = agent:group()
  if group[2] and group[1] ~= agent then return "its group's leader" end
  if order.type ~= "none" then return order.type == "squad" and "its squad" or "an order" end
  return next(agent:get("steering")) and "its steering" or "nothing"
end

---@param script throng.ScriptInfo
---@return string
local function doing_words(script)
  local words = {}
  for i = math.max(#(script.nodes or {}) - INNERMOST_NODES + 1, 1), #(script.nodes or {}) do
    words[#words + 1] = script.nodes[i].name
  end
  local last = script.nodes and script.nodes[#script.nodes]
  local argument = last and last.argument or script.event
  local text = last and table.concat(words, " › ") or script.waits or ""
  if type(argument) == "string" then text = text .. " " .. argument end
  return script.timeout and ("%s, %.1f s"):format(text, script.timeout) or text
end

--- Always as many for one agent, so that what stands under them holds still.
---@param agent throng.Agent
---@param order throng.Order
---@param world throng.World
---@return throng.player.Detail[]
function details.of(agent, order, world)
  local script, status, pinned, pin = agent:script(), agent:status(), agent:pinned()
  local tier = agent:tier() .. (pinned and ", pinned" or "") .. (pin and " as " .. pin or "")
  local speed = ("%.2f of %.2f"):format(length { agent:velocity() }, agent:get("speed"))
  local list = {
    { label = "tier", words = tier },
    { label = "order", words = order_words(agent, order) },
    { label = "status", words = status_words(agent, order), alarming = status == "blocked" or status == "unreachable" },
    { label = "led by", words = control_words(agent, order, script) },
    { label = "speed", words = speed },
  }
  if world:names("floor")[2] then
    list[#list + 1] = { label = "on", words = ("%s, at a height of %.1f"):format(agent:floor(), (agent:altitude())) }
  end
  if not script then return list end
  local place = script.file and ("%s:%d"):format(script.file:match("[^/\\]*$"), script.line) or ""
  local failed = script.state == "failed" or script.state == "missing"
  list[#list + 1] = { label = "script", words = ("%s, %s"):format(script.name, script.state), alarming = failed }
  list[#list + 1] = { label = "line", words = place }
  list[#list + 1] = { label = script.nodes and "node" or "in", words = doing_words(script) }
  return list
end

local force_colors = {}
for _, entry in ipairs(throng.overlays.legend("forces")) do
  force_colors[entry.label] = entry.color
end

--- Each with its size, and that as a share of the most that the agent can do.
---@param agent throng.Agent
---@param order throng.Order
---@return { label: string, color: integer, size: number, share: number }[]
function details.forces(agent, order)
  local list, forces, steering = {}, agent:forces(), agent:get("steering")
  local function add(label, vector, most)
    local size = vector and length(vector) or 0
    list[#list + 1] = { label = label, color = force_colors[label], size = size, share = size / math.max(most, 1e-9) }
  end
  add("preferred velocity", order.wish, agent:get("speed"))
  add("avoiding others", order.dodge, agent:get("speed"))
  steering.order, steering.push = next(steering) and true, forces.push
  for _, name in ipairs(source.keys(steering)) do
    if force_colors[name] then add(name, forces[name], agent:get("max_force")) end
  end
  return list
end

return details
