-- Judges a result of rimea.lua. A `known_miss` gives the least that each measured value may be. Such a test fails when
-- a value falls below that, and also when the test starts to pass, so that the `known_miss` cannot outlive the fault.

--- Returns true, or false and what is wrong.
return function(test, passes, words, measured)
  if not test.known_miss then return passes, words end
  if passes then return false, "it passes now, so remove its known_miss: " .. words end
  for name, least in pairs(test.known_miss) do
    local holds = measured[name] >= least -- which NaN does not
    if not holds then
      return false, ("%s is %g, below its bound of %g: %s"):format(name, measured[name], least, words)
    end
  end
  return true
end
