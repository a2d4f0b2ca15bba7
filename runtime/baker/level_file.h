#pragma once

#include "level.h"

#include <string>

/* README.md describes the bytes, and bindings/throng/maps/meshes/baked.lua reads them. */
std::string encode_level(const Level &level);
