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

--- The handlers that grow the tree under `top`.
---@param top table
---@param path string
---@param budget throng.maps.Budget
---@param line fun(): integer
---@return table<string, function>
local function builders(top, path, budget, line)
  local open, handlers = { top }, {}
  local function refuse(cause) refusal.raise(("%s:%d"):format(path, line()), "%s", cause) end

  function handlers.start(_, tag, list)
    if #open > limits.NESTING then refuse("the XML " .. limits.TOO_DEEP) end
    local element, count = { tag = ffi.string(tag), attributes = {}, line = line() }, 0
    while list[2 * count] ~= nil do
      element.attributes[ffi.string(list[2 * count])], count = ffi.string(list[2 * count + 1]), count + 1
    end
    budget:spend("values", 1 + count, path)
    table.insert(open[#open], element)
    open[#open + 1] = element
  end

  function handlers.finish() open[#open] = nil end

  function handlers.text(_, text, size)
    local element = open[#open]
    budget:spend("values", 0.25, path) -- a line comes in two or three pieces
    element.texts = element.texts or {}
    table.insert(element.texts, ffi.string(text, size))
  end

  -- Entities can be declared only there, and expat fetches no outside DTD.
  function handlers.doctype(_, _, _, _, has_declarations)
    if has_declarations ~= 0 then refuse("a DOCTYPE that declares entities or anything else is not allowed") end
  end

  return handlers
end

---@param text string
---@param path string
---@param budget throng.maps.Budget
---@return throng.maps.Element root
function xml.parse(text, path, budget)
  local expat = native.load("expat", path)
  local parser, top, callbacks, failure = expat.throng_xml_new(nil), {}, {}, nil
  if parser == nil then refusal.raise(path, "out of memory") end
  local function line() return tonumber(expat.throng_xml_line(parser)) end

  -- No error may unwind through expat, so a handler's is kept until expat has returned.
  for name, handler in pairs(builders(top, path, budget, line)) do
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
