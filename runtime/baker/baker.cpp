/* A bake from end to end: triangles, the ground that can be walked, pieces that do not overlap, floors, and bytes. */
#include "baker.h"

#include "floors.h"
#include "islands.h"
#include "level_file.h"
#include "readers.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

static Ground read_ground(const ThrongBakerJob &job, Budget &budget)
{
    Mesh mesh(job.unit, job.z_up);
    if (job.is_obj) read_obj(job.file, mesh, budget);
    else read_gltf(job, mesh, budget);
    if (mesh.triangles.empty()) refuse("it has no faces");
    Ground ground = find_ground(mesh, job);
    drop_islands(ground, mesh, budget);
    return ground;
}

static std::string bake(const ThrongBakerJob &job)
{
    Budget budget;
    Ground ground = read_ground(job, budget);
    Pieces pieces = cut_into_pieces(ground, budget);
    if (pieces.cells.empty()) {
        refuse("it has no ground to walk on, with %s up, a slope of %g degrees and %g m of headroom; "
               "see the map's 'up' and 'tile'",
               job.z_up ? "Z" : "Y", job.slope, job.height);
    }
    return encode_level(make_level(ground, pieces, budget));
}

void throng_baker_bake(const ThrongBakerJob *job, ThrongBakerResult *result)
{
    *result = {};
    try {
        std::string level = bake(*job);
        result->level = static_cast<char *>(malloc(level.size()));
        if (!result->level) throw std::bad_alloc();
        result->size = level.copy(result->level, level.size());
    } catch (const Refusal &refusal) {
        result->line = refusal.line;
        snprintf(result->message, sizeof result->message, "%s", refusal.what());
    } catch (const std::bad_alloc &) {
        snprintf(result->message, sizeof result->message, "there is not enough memory to bake it");
    } catch (const std::exception &error) {
        snprintf(result->message, sizeof result->message, "it cannot be read: %s", error.what());
    }
}

void throng_baker_free(ThrongBakerResult *result)
{
    free(result->level);
    result->level = nullptr;
}
