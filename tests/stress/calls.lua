-- Every public call, as a template for grammar.lua. The names that the templates use are those of twin.lua.
--   weight  how often it comes up, against 1
--   aside   it must not change the run, and its results may differ between twins
--   host    not for scripts
--   script  only for a behaviour, so it is refused here; the scene's trees and coroutines make it in earnest
local calls = {}

local function add(traits, list)
  for _, template in ipairs(list) do
    local weight, text = template:match "^(%d+) (.*)"
    local receiver, method = (text or template):match "^%$?(%l+)[:.]([%l_]+)%("
    local call = { name = ((receiver == "body" or receiver == "anyone") and "agent" or receiver) .. ":" .. method }
    call.template, call.weight = text or template, tonumber(weight) or 1
    calls[#calls + 1] = setmetatable(call, { __index = traits })
  end
end

add({}, {
  "6 world:spawn($spawn)",
  "2 world:body({ at = $point, [radius = $radius,] [data = $data] })",
  "3 world:focus($x, $y[, $small])",
  "world:focus(false[, $small])",
  "2 world:set($filter, $changes)",
  "world:push($filter, $force, $force)",
  "world:push($filter, function(x, y) return math.sin(y), $force end)",
  "2 world:open($door)",
  "2 world:shut($door)",
  "3 world:obstacle($door, $change_obstacle)",
  "2 world:area($area, $change_area)",
  "2 world:goal($goal, $change_goal)",
  "2 world:spawner($spawner, $change_spawner)",
  "world:district($district, $change_district)",
  "2 world:kind($kind[, { $traits }])",
  "world:load($district)",
  "world:unload($district)",
  "world:freeze([$tier])",
  "3 world:thaw([$tier])",
  "world:spectacle($point[, { radius = $length, [duration = $seconds,] [ring = $short] }])",
  "world:scare($point[, { radius = $length, [duration = $seconds] }])",
  "world:calm()",
  "2 world:group($agents)",
  "3 world:squad({ members = $agents, [formation = $formation,] [leader = $anyone,] "
    .. "[facing = $facing,] [data = $data] })",
  "world:emit($event[, $agent])",
  "world:random([$small])",
  "world:integer($small)",

  "world:count([$filter])",
  "world:find([$filter])",
  "world:nearest($point[, $filter])",
  "world:agent($small)",
  "world:squad($small)",
  "world:squads()",
  "world:pinned($pin)",
  "world:queue($goal)",
  "world:blending($anyone)",
  "world:density($point)",
  "world:walkable($point[, $kind])",
  "world:raycast($point, $point)",
  "world:path($point, $point[, { [radius = $radius,] [kind = $kind] }])",
  "world:is_open($door)",
  "world:is_loaded($district)",
  "world:shape($goal)",
  "world:data_of($area)",
  "world:spawner_info($spawner)",
  "world:survey({ $small, $small })",
  "world:names($sort)",
  "world:tick()",
  "world:time()",
  "world:hash()",
  "world:bounds()",
  "world:meter()",
  "world:map()",

  "8 $agent:go($place[, { within = $short }])",
  "2 $agent:follow($path)",
  "$agent:leave([$goal_names])",
  "2 $agent:stop()",
  "2 $agent:resume()",
  "2 $agent:face($place)",
  "3 $agent:teleport($point)",
  "2 $anyone:remove()",
  "5 $agent:set($changes)",
  "3 $agent:steer($steering)",
  "2 $agent:push($force, $force)",
  "$agent:push(0, 0)",
  "2 $agent:pin([$pin])",
  "$agent:release()",
  "2 $body:move($point)",
  "2 $body:slide($force, $force)",
  "$anyone:get($key)",
  "$anyone:position()",
  "$anyone:velocity()",
  "$anyone:heading()",
  "$anyone:altitude()",
  "$anyone:kind()",
  "$anyone:tier()",
  "$anyone:goal()",
  "$anyone:status()",
  "$anyone:alive()",
  "$anyone:pinned()",
  "$anyone:squad()",
  "$anyone:group()",
  "$anyone:mood()",
  "$anyone:using()",
  "$anyone:order()",
  "$anyone:forces()",

  "4 $squad:go($place[, { [facing = $facing,] [within = $short] }])",
  "$squad:stop()",
  "$squad:add($agents)",
  "$squad:remove($agent)",
  "$squad:leader([$anyone])",
  "2 $squad:formation([$formation])",
  "$squad:disband()",
  "$squad:members()",
  "$squad:slot($agent)",
  "$squad:shape()",
  "$squad:position()",
  "$squad:heading()",
  "$squad:status()",
  "$squad:alive()",
})

add({ script = true }, {
  "$agent:walk($place)",
  "$agent:use($goal)",
  "$agent:wait($seconds)",
  "$agent:await($event)",
  "$squad:walk($place)",
})

add({ host = true }, {
  "world:step($small)",
  "world:update($frame)",
  "world:reload()",
  "2 world:apply($scene)",
  "2 world:restore($saved)",
})

add({ host = true, aside = true }, {
  "2 world:save()",
  "world:on($unseen_event, function() end[, $kind])",
  "world:stats()",
  "world:faults()",
  "world:scene()",
  "world:level_version()",
  "world:obstacles()",
  "world:areas()",
  "world:goals()",
  "world:kind_name($small)",
  "world:instances([{ $view }])",
  "world:visible([{ $view }])",
  "2 world:overlays($overlays[, { [agent = $anyone,] [kind = $kind,] [pixel = $radius,] $view }])",
  "world:marks($overlays)",
  "$anyone:drawn()",
  "$agent:script()",

  "2 world:record([{ [rate = $rate,] [notes = $pin,] [max_bytes = 20000] }])",
  "$recorder:info()",
  "$recorder:finish()",
  "$recorder:discard()",
  "2 world:play($recording[, $playing])",
  "$playback:set($playing)",
  "$playback:seek($seconds)",
  "$playback:pause()",
  "$playback:resume()",
  "$playback:time()",
  "$playback:finished()",
  "$playback:stop()",
  "throng.recording($film)",
  "$recording:scene([$seconds])",
  "$recording:close()",

  "throng.world({ size = { $length, $length }, obstacles = { $wall } }, { threads = $small })",
  "world:close()",
  "throng.rect($x, $y, $length, $length)",
  "throng.circle($x, $y, $length)",
  "throng.polygon({ $x, $y, $x, $y, $x, $y })",
  "throng.line({ $x, $y, $x, $y, width = $short })",
  "throng.map($map)",
})

return calls
