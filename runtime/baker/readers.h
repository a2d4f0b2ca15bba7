#pragma once

#include "baker.h"
#include "mesh.h"

void read_obj(ThrongBakerBytes file, Mesh &mesh, Budget &budget);
/* The binding has checked what tinygltf does not: a GLB's chunks, the JSON's depth, and the buffers' sizes. */
void read_gltf(const ThrongBakerJob &job, Mesh &mesh, Budget &budget);
