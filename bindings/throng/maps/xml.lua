-- Turns XML into a tree, through expat.
local ffi = require "ffi"
local limits = require "throng.maps.limits"
local native = require "throng.maps.native"
local refusal = require "throng.maps.refusal"

local xml = {}

-- Under names of our own, since the host may have declared the same functions with other types.
ffi.cdef [[
void *throng_xml_new(const char *encoding) asm("XML_ParserCreate");
void throng_xml_free(void *parser) asm("XML_ParserFree");
void throng_xml_on_elements(void *parser, void *start, void *end) asm("XML_SetElementHandler");
void throng_xml_on_text(void *parser, void *text) asm("XML_SetCharacterDataHandler");
void throng_xml_on_doctype(void *parser, void *doctype) asm("XML_SetStartDoctypeDeclHandler");
int throng_xml_parse(void *parser, const char *text, int size, int is_final) asm("XML_Parse");
int throng_xml_stop(void *parser, unsigned char resumable) asm("XML_StopParser");
int throng_xml_error(void *parser) asm("XML_GetErrorCode");
const char *throng_xml_reason(int error) asm("XML_ErrorString");
unsigned long throng_xml_line(void *parser) asm("XML_GetCurrentLineNumber");
]]

local CALLBACKS = {
  start = ffi.typeof "void (*)(void *, const char *, const char **)",
  finish = ffi.typeof "void (*)(void *, const char *)",
  text = ffi.typeof "void (*)(void *, const char *, int)",
  doctype = ffi.typeof "void (*)(void *, const char *, const char *, const char *, int)",
}

--- Its children are its numbered items.
---@class throng.maps.Element
---@field [integer] throng.maps.Element
---@field tag string
---@field attributes table<string, string>
---@field line integer
---@field texts? string[]

--- Gives the text that stands for an element, of which there may be millions, or nil to keep the element.
---@alias throng.maps.Pruner fun(parent: string, tag: string, attributes: table<string, string>): string?

--- The handlers that grow the tree under `top`.
---@param top table
---@param path string
---@param budget throng.maps.Budget
---@param line fun(): integer
---@param prune throng.maps.Pruner
---@return table<string, function>
local function builders(top, path, budget, line, prune)
  local open, handlers = { top }, {}
  local function refuse(cause) refusal.raise(("%s:%d"):format(path, line()), "%s", cause) end

  local function add_text(element, text)
    budget:spend("values", 0.125, path)
    element.texts = element.texts or {}
    element.texts[#element.texts + 1] = text
  end

  function handlers.start(_, name, list)
    if #open > limits.NESTING then refuse("the XML " .. limits.TOO_DEEP) end
    local parent, tag, attributes, count = open[#open], ffi.string(name), {}, 0
    while list[count] ~= nil do
      attributes[ffi.string(list[count])], count = ffi.string(list[count + 1]), count + 2
    end
    local text = prune(parent.tag, tag, attributes)
    budget:spend("values", text and (1 + count) / 8 or 2 + count / 2, path)
    if text then
      open[#open + 1] = parent
      return add_text(parent, text)
    end
    local element = { tag = tag, attributes = attributes, line = line() }
    parent[#parent + 1], open[#open + 1] = element, element
  end

  function handlers.finish() open[#open] = nil end

  function handlers.text(_, text, size) add_text(open[#open], ffi.string(text, size)) end

  -- Entities can be declared only there, and expat fetches no outside DTD.
  function handlers.doctype(_, _, _, _, has_declarations)
    if has_declarations ~= 0 then refuse("a DOCTYPE that declares entities or anything else is not allowed") end
  end

  return handlers
end

---@param text string
---@param path string
---@param budget throng.maps.Budget
---@param prune throng.maps.Pruner
---@return throng.maps.Element root
function xml.parse(text, path, budget, prune)
  local expat = native.load("expat", path)
  local parser, top, callbacks, failure = expat.throng_xml_new(nil), {}, {}, nil
  if parser == nil then refusal.raise(path, "out of memory") end
  local function line() return tonumber(expat.throng_xml_line(parser)) end

  -- No error may unwind through expat, so a handler's is kept until expat has returned.
  for name, handler in pairs(builders(top, path, budget, line, prune)) do
    callbacks[name] = ffi.cast(CALLBACKS[name], function(...)
      if failure then return end
      local ok, fault = pcall(handler, ...)
      if ok then return end
      failure = fault
      expat.throng_xml_stop(parser, 0)
    end)
  end
  expat.throng_xml_on_elements(parser, callbacks.start, callbacks.finish)
  expat.throng_xml_on_text(parser, callbacks.text)
  expat.throng_xml_on_doctype(parser, callbacks.doctype)
  local parsed = expat.throng_xml_parse(parser, text, #text, 1) == 1
  local code, last_line = expat.throng_xml_error(parser), line()
  expat.throng_xml_free(parser)
  for _, callback in pairs(callbacks) do
    callback:free()
  end

  if failure then error(failure, 0) end
  if parsed then return top[1] end
  local reason = ffi.string(expat.throng_xml_reason(code))
  if top[1] and reason == "no element found" then reason = "it ends before its elements are closed" end
  return refusal.raise(("%s:%d"):format(path, last_line), "the XML is broken: %s", reason)
end

jit.off(xml.parse) -- compiled code must not make a C call that calls back

return xml
