-- Carries a running tree's state over to an edited tree, so that it does not repeat the steps that it has finished.
local fingerprints = require "throng.scripting.fingerprints"

require("jit").off(true, true) -- it runs once for each edit

local tree_edits = {}

--- What tells a tree's nodes apart. A snapshot holds all but the fingerprint.
---@class throng.Outline
---@field [integer] throng.Outline
---@field kind string as in `bt.walk`
---@field code string a digest of the code in it and below it
---@field content string one of its constants too
---@field fingerprint? throng.Fingerprint

---@param fingerprint throng.Fingerprint of a node
---@param keep_fingerprints? boolean
---@return throng.Outline
function tree_edits.outline(fingerprint, keep_fingerprints)
  local outline = {
    kind = fingerprint.value:kind(),
    code = fingerprints.digest(fingerprint),
    content = fingerprints.digest(fingerprint, true),
    fingerprint = keep_fingerprints and fingerprint or nil,
  }
  for i, child in ipairs(fingerprint.parts or {}) do
    outline[i] = tree_edits.outline(child, keep_fingerprints)
  end
  return outline
end

---@param old throng.Outline
---@param new throng.Outline
---@return boolean
local function is_same(old, new)
  if old.kind ~= new.kind or #old ~= #new then return false end
  if old.fingerprint then return fingerprints.same(old.fingerprint, new.fingerprint) end
  return old.content == new.content
end

--- The child of a new node that an old one has been put inside, at any depth.
---@param old throng.Outline
---@param new throng.Outline
---@return integer?
local function wrapping(old, new)
  for i, child in ipairs(new) do
    if is_same(old, child) or wrapping(old, child) then return i end
  end
end

--- Higher for a likelier match, and 0 for none.
---@param old throng.Outline
---@param new throng.Outline
---@return number
local function likeness(old, new)
  if is_same(old, new) then return 4 end
  if wrapping(old, new) then return 3 end
  return old.kind ~= new.kind and 0 or old.code == new.code and 2 or 1
end

--- How an old node's children lie in a new one.
---@class throng.Alignment
---@field [integer] integer the new place of each that has one

--- The pairs, in order, whose likeness adds up to the most.
---@param old throng.Outline
---@param new throng.Outline
---@return throng.Alignment
local function align(old, new)
  local best, scores = {}, {}
  for i = #old + 1, 1, -1 do
    best[i], scores[i] = {}, {}
    for j = #new + 1, 1, -1 do
      scores[i][j] = old[i] and new[j] and likeness(old[i], new[j])
      best[i][j] = scores[i][j] and math.max(scores[i][j] + best[i + 1][j + 1], best[i + 1][j], best[i][j + 1]) or 0
    end
  end
  local places, i, j = {}, 1, 1
  while old[i] and new[j] do
    if scores[i][j] > 0 and best[i][j] == scores[i][j] + best[i + 1][j + 1] then
      places[i], i, j = j, i + 1, j + 1
    elseif best[i][j] == best[i + 1][j] then
      i = i + 1
    else
      j = j + 1
    end
  end
  return places
end

--- A pair of nodes, with what has been worked out about them; a whole crowd may share the tree.
---@class throng.Edit
---@field old throng.Outline
---@field new throng.Outline
---@field same boolean
---@field inside? integer see `wrapping`
---@field places? throng.Alignment
---@field [integer] throng.Edit for the old children that have a place, or at 0 for the wrapped node

---@param old throng.Outline
---@param new throng.Outline
---@return throng.Edit
function tree_edits.compare(old, new)
  local edit = { old = old, new = new, same = is_same(old, new) }
  edit.inside = not edit.same and wrapping(old, new) or nil
  if edit.inside then
    edit[0] = tree_edits.compare(old, new[edit.inside])
  elseif not edit.same and old.kind == new.kind then
    edit.places = align(old, new)
    for i = 1, #old do
      edit[i] = edit.places[i] and tree_edits.compare(old[i], new[edit.places[i]])
    end
  end
  return edit
end

--- Whether the new node only has more or fewer nodes in it than the old.
---@param edit throng.Edit
---@return boolean
local function keeps_its_steps(edit)
  if edit.same or edit.inside then return true end
  local lost, gained, changed = #edit.old, #edit.new, false
  for i = 1, #edit.old do
    if edit[i] then
      lost, gained, changed = lost - 1, gained - 1, changed or not edit[i].same
      if not keeps_its_steps(edit[i]) then return false end
    end
  end
  return edit.places ~= nil and (lost == 0 or gained == 0) and (changed or lost + gained > 0)
end

local IN_TURN = { sequence = true, selector = true, loop = true }
local GUARDED = { timeout = true, interrupt = true }

--- The number of the child that a state's `child` belongs to.
---@param kind string
---@param state table
---@return integer
local function running_child(kind, state) return state.at or GUARDED[kind] and state.broken and 2 or 1 end

---@param node throng.Outline
---@param state table|false|nil
---@return boolean
local function has_finished_a_step(node, state)
  if not (node and state) then return false end
  local at = running_child(node.kind, state)
  if state.finished or state.broken or (state.rounds or 0) > 0 or (IN_TURN[node.kind] and at > 1) then return true end
  for i = 1, #node do
    if (state.over and state.over[i]) or has_finished_a_step(node[i], state[i] or i == at and state.child) then
      return true
    end
  end
  return false
end

--- Whether a reload should start the tree from the top: there is nothing to repeat, or a step was rewritten.
---@param edit throng.Edit
---@param state table
---@return boolean
function tree_edits.starts_again(edit, state)
  return not has_finished_a_step(edit.old, state) or not keeps_its_steps(edit)
end

---@param edit throng.Edit
---@return boolean
local function has_same_nodes(edit)
  for i = 1, edit.places and #edit.old or 0 do
    if not (edit[i] and has_same_nodes(edit[i])) then return false end
  end
  return edit.same or (edit.places ~= nil and #edit.old == #edit.new)
end

local carry

---@param edit throng.Edit
---@param state table
---@param script throng.Script
---@return table
local function carry_side_by_side(edit, state, script)
  local carried = { over = {} }
  for i = 1, #edit.old do
    local place = edit.places[i]
    if place then
      carried[place], carried.over[place] = carry(edit[i], state[i], script), state.over and state.over[i]
    else
      script:abort(state[i])
    end
  end
  return carried
end

--- The state of the new node, or false for it to start afresh.
---@param edit throng.Edit
---@param state table|false|nil
---@param script throng.Script
---@return table|false
function carry(edit, state, script)
  if edit.same or not state then return state or false end
  local kind, places = edit.new.kind, edit.places
  if edit.inside then
    local inner = carry(edit[0], state, script)
    if kind == "parallel" then return { [edit.inside] = inner, over = {} } end
    if GUARDED[kind] then return { child = inner, broken = edit.inside == 2 } end
    return { child = inner, at = edit.inside }
  end
  if not places then return script:abort(state) or false end
  if kind == "parallel" then return carry_side_by_side(edit, state, script) end
  local at = running_child(kind, state)
  if places[at] then
    state.child, state.at = carry(edit[at], state.child, script), state.at and places[at]
  elseif IN_TURN[kind] and state.at then
    repeat
      at = at - 1
    until at <= 0 or places[at]
    state.child, state.at = script:abort(state.child) or false, (places[at] or 0) + 1
  elseif #edit.old > 0 then
    return script:abort(state) or false
  end
  return state
end

--- Gives a script the state that it has in the new tree. One that had ended goes on with the steps after its last.
---@param edit throng.Edit
---@param script throng.Script
---@return boolean moved whether it may now have a step to begin
function tree_edits.carry_over(edit, script)
  local state, same_nodes = script.state, has_same_nodes(edit)
  if state and state.finished then
    script.state = { at = (edit.inside or edit.places[state.at]) + 1 }
  elseif same_nodes or has_finished_a_step(edit.old, state) then
    script.state = carry(edit, state, script) or nil
  else
    script.state = script:abort(state)
  end
  return not same_nodes
end

--- Whether a tree that had succeeded now has steps after its last.
---@param edit throng.Edit
---@param state? table
---@return boolean
function tree_edits.extends(edit, state)
  local last = edit.inside or edit.places and state and edit.places[state.at]
  return state ~= nil
    and state.finished == "success"
    and edit.new.kind == "sequence"
    and (last or #edit.new) < #edit.new
end

return tree_edits
