-- Drives a shared library that implements peers/peer.h.
local ffi = require "ffi"

if not pcall(ffi.typeof, "Peer") then
  ffi.cdef [[
  typedef struct Peer Peer;
  Peer *peer_create(float width, float height, const float *quads, int quad_count, int max_agents, float radius);
  void peer_add(Peer *peer, float x, float y, float radius, float speed, const float goal[4]);
  void peer_remove(Peer *peer, int agent);
  void peer_step(Peer *peer, float dt);
  void peer_positions(Peer *peer, float *xy);
  void peer_destroy(Peer *peer);
  ]]
end

-- They stay loaded. Compiled code knows a library by its address, which another could take once it is collected.
local libraries = {}

return function(path)
  libraries[path] = libraries[path] or ffi.load(path)
  local lib = libraries[path]
  return function(trial, options)
    local quads = ffi.new("float[?]", 8 * #trial.obstacles + 1)
    for q, outline in ipairs(trial.obstacles) do
      for k = 1, 8 do
        quads[8 * (q - 1) + k - 1] = outline[k]
      end
    end
    local widest = 0
    for _, agent in ipairs(trial.agents) do
      widest = math.max(widest, agent.radius)
    end
    local peer = lib.peer_create(trial.width, trial.height, quads, #trial.obstacles, #trial.agents, widest)
    for _, agent in ipairs(trial.agents) do
      lib.peer_add(peer, agent.x, agent.y, agent.radius, agent.speed, ffi.new("float[4]", agent.goal))
    end
    local steps = options.peer_hz / 10
    return {
      advance = function(after_step)
        for _ = 1, steps do
          lib.peer_step(peer, 0.1 / steps)
          after_step(0.1 / steps)
        end
      end,
      positions = function(xy) lib.peer_positions(peer, xy) end,
      remove = function(i) lib.peer_remove(peer, i - 1) end,
      close = function() lib.peer_destroy(peer) end,
    }
  end
end
