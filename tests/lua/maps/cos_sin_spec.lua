local cos_sin = require "throng.maps.cos_sin"

describe("the sine and cosine of maps", function()
  it("agree with the C library's", function()
    for degrees = -720, 720, 0.73 do
      local cos, sin = cos_sin(degrees)
      assert.near(math.cos(math.rad(degrees)), cos, 1e-14)
      assert.near(math.sin(math.rad(degrees)), sin, 1e-14)
    end
  end)

  it("are exact at right angles", function()
    for degrees, expected in pairs { [0] = "1 0", [90] = "0 1", [180] = "-1 0", [-90] = "0 -1", [720] = "1 0" } do
      assert.equal(expected, ("%.17g %.17g"):format(cos_sin(degrees)))
    end
  end)
end)
