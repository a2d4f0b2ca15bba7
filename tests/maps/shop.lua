-- stylua: ignore
return {
  version = "1.5",
  luaversion = "5.1",
  tiledversion = "1.8.2",
  orientation = "orthogonal",
  renderorder = "right-down",
  width = 12,
  height = 6,
  tilewidth = 16,
  tileheight = 16,
  nextlayerid = 1,
  nextobjectid = 1,
  properties = {
    ["music"] = "waltz"
  },
  tilesets = {
    {
      name = "shop",
      firstgid = 1,
      tilewidth = 16,
      tileheight = 16,
      spacing = 0,
      margin = 0,
      columns = 4,
      image = "shop.png",
      imagewidth = 64,
      imageheight = 16,
      objectalignment = "unspecified",
      tileoffset = {
        x = 0,
        y = 0
      },
      grid = {
        orientation = "orthogonal",
        width = 16,
        height = 16
      },
      properties = {},
      wangsets = {},
      tilecount = 3,
      tiles = {
        {
          id = 1,
          type = "obstacle"
        },
        {
          id = 2,
          objectGroup = {
            type = "objectgroup",
            draworder = "index",
            name = "",
            visible = true,
            opacity = 1,
            offsetx = 0,
            offsety = 0,
            parallaxx = 1,
            parallaxy = 1,
            properties = {},
            objects = {
              {
                id = 1,
                name = "",
                type = "",
                shape = "rectangle",
                x = 0,
                y = 12,
                width = 16,
                height = 4,
                rotation = 0,
                visible = true,
                properties = {}
              }
            }
          }
        },
        {
          id = 3,
          type = "goal",
          properties = {
            ["sells"] = "tea"
          }
        }
      }
    }
  },
  layers = {
    {
      type = "tilelayer",
      x = 0,
      y = 0,
      width = 12,
      height = 6,
      id = 1,
      name = "Floor",
      visible = true,
      opacity = 1,
      offsetx = 0,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      encoding = "lua",
      data = {
        1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 2, 1, 3, 3, 3, 1,
        1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1
      }
    },
    {
      type = "objectgroup",
      draworder = "topdown",
      id = 2,
      name = "Things",
      visible = true,
      opacity = 1,
      offsetx = 0,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      objects = {
        {
          id = 1,
          name = "baker",
          type = "goal",
          shape = "rectangle",
          x = 160,
          y = 8,
          width = 16,
          height = 16,
          rotation = 0,
          visible = true,
          properties = {
            ["capacity"] = 1,
            ["duration"] = "3, 6",
            ["motto"] = "Fresh & warm,\ncafé too",
            ["price"] = 2.5,
            ["queue"] = { id = 2 },
            ["vegan"] = true
          }
        },
        {
          id = 2,
          name = "",
          type = "",
          shape = "polyline",
          x = 168,
          y = 32,
          width = 0,
          height = 0,
          rotation = 0,
          visible = true,
          polyline = {
            { x = 0, y = 0 },
            { x = 0, y = 16 },
            { x = -32, y = 16 }
          },
          properties = {}
        },
        {
          id = 3,
          name = "gate",
          type = "door",
          shape = "rectangle",
          x = 96,
          y = 32,
          width = 16,
          height = 32,
          rotation = 0,
          visible = true,
          properties = {
            ["key"] = "brass",
            ["open"] = true
          }
        },
        {
          id = 4,
          name = "mud",
          type = "area",
          shape = "ellipse",
          x = 32,
          y = 0,
          width = 32,
          height = 32,
          rotation = 0,
          visible = true,
          properties = {
            ["cost"] = 3
          }
        },
        {
          id = 5,
          name = "street",
          type = "spawner",
          shape = "rectangle",
          x = 0,
          y = 32,
          width = 48,
          height = 48,
          rotation = 0,
          visible = true,
          properties = {
            ["count"] = 4,
            ["goal"] = { id = 1 }
          }
        },
        {
          id = 6,
          name = "round",
          type = "path",
          shape = "polygon",
          x = 16,
          y = 16,
          width = 0,
          height = 0,
          rotation = 0,
          visible = true,
          polygon = {
            { x = 0, y = 0 },
            { x = 64, y = 0 },
            { x = 64, y = 64 }
          },
          properties = {}
        },
        {
          id = 7,
          name = "urn",
          type = "",
          shape = "rectangle",
          x = 64,
          y = 96,
          width = 16,
          height = 16,
          rotation = 0,
          gid = 4,
          visible = true,
          properties = {}
        },
        {
          id = 8,
          name = "start",
          type = "player",
          shape = "point",
          x = 24,
          y = 88,
          width = 0,
          height = 0,
          rotation = 0,
          visible = true,
          properties = {}
        }
      }
    }
  }
}
