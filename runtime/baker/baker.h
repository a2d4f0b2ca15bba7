/* The interface of libmeshbaker, which bindings/throng/maps/meshes/baker.lua declares again. It is private to the two.
 */
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef _WIN32
#define BAKER_API __declspec(dllexport)
#else
#define BAKER_API __attribute__((visibility("default")))
#endif

extern "C" {

struct ThrongBakerBytes {
    const char *bytes;
    size_t size;
};

struct ThrongBakerJob {
    ThrongBakerBytes file;
    const ThrongBakerBytes *buffers; /* those that a glTF keeps in other files, in its order */
    int32_t buffer_count;
    bool is_obj, z_up;
    double unit, height, step; /* metres */
    double cell;               /* likewise; 0 picks one */
    double slope;              /* degrees */
};

struct ThrongBakerResult {
    char *level; /* as README.md describes it, or NULL if the mesh is refused */
    size_t size;
    int32_t line; /* that is at fault, or 0 */
    char message[400];
};

BAKER_API void throng_baker_bake(const ThrongBakerJob *job, ThrongBakerResult *result);
BAKER_API void throng_baker_free(ThrongBakerResult *result);
}
