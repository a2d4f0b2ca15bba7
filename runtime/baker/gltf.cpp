/* glTF 2 and GLB, through tinygltf, which checks no index and no offset. Only the scene's triangles count. */
#include "readers.h"

#include <cstring>
#include <tiny_gltf.h>

namespace
{

/* Maps a point to x * axes[0] + y * axes[1] + z * axes[2] + origin. */
struct Transform {
    Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, origin = {0, 0, 0};

    Vec3 turn(Vec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
    Vec3 apply(Vec3 point) const { return turn(point) + origin; }
    bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }

    Transform after(const Transform &inner) const
    {
        return {{turn(inner.axes[0]), turn(inner.axes[1]), turn(inner.axes[2])}, apply(inner.origin)};
    }
};

/* Each part may be null. */
Transform transform_of(const double *translation, const double *rotation, const double *scale)
{
    Transform result;
    for (int i = 0; i < 3; i++) {
        Vec3 &axis = result.axes[i];
        if (scale) axis = axis * scale[i];
        if (!rotation) continue;
        Vec3 part = {rotation[0], rotation[1], rotation[2]};
        double norm = dot(part, part) + rotation[3] * rotation[3];
        if (norm > 0) axis = axis + cross(part, cross(part, axis) + axis * rotation[3]) * (2 / norm);
    }
    if (translation) result.origin = {translation[0], translation[1], translation[2]};
    return result;
}

const double *numbers_of(const std::vector<double> &list, size_t count, const char *key, int node)
{
    if (list.empty()) return nullptr;
    if (list.size() != count) refuse("the %s of node %d should have %zu numbers", key, node, count);
    return list.data();
}

Transform transform_of(const tinygltf::Node &node, int index)
{
    if (const double *m = numbers_of(node.matrix, 16, "matrix", index)) {
        return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
    }
    return transform_of(numbers_of(node.translation, 3, "translation", index),
                        numbers_of(node.rotation, 4, "rotation", index), numbers_of(node.scale, 3, "scale", index));
}

template <typename Item> const Item &item_of(const std::vector<Item> &list, int index, const char *sort)
{
    if (index < 0 || size_t(index) >= list.size()) refuse("there is no %s %d", sort, index);
    return list[index];
}

template <typename Stored> double load(const unsigned char *bytes, bool normalized)
{
    Stored value;
    memcpy(&value, bytes, sizeof value);
    return normalized ? std::max(-1.0, double(value) / std::numeric_limits<Stored>::max()) : double(value);
}

struct Component {
    size_t size;
    double (*load)(const unsigned char *, bool);
};

Component component_of(int type)
{
    switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return {1, load<int8_t>};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return {1, load<uint8_t>};
    case TINYGLTF_COMPONENT_TYPE_SHORT: return {2, load<int16_t>};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return {2, load<uint16_t>};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return {4, load<uint32_t>};
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return {4, load<float>};
    default: refuse("%d is no componentType", type);
    }
}

class SceneReader
{
  public:
    SceneReader(const tinygltf::Model &model, Mesh &mesh, Budget &budget) : model(model), mesh(mesh), budget(budget) {}

    void add_scene()
    {
        std::vector<std::pair<int, Transform>> waiting;
        for (int root : roots()) waiting.emplace_back(root, Transform());
        std::vector<bool> is_met(model.nodes.size());
        while (!waiting.empty()) {
            auto [index, outer] = waiting.back();
            waiting.pop_back();
            const tinygltf::Node &node = item_of(model.nodes, index, "node");
            if (is_met[index]) refuse("node %d has two parents, or lies within itself", index);
            is_met[index] = true;
            Transform transform = outer.after(transform_of(node, index));
            if (node.mesh != -1) add_instances(node, transform);
            for (int child : node.children) waiting.emplace_back(child, transform);
        }
    }

  private:
    const tinygltf::Model &model;
    Mesh &mesh;
    Budget &budget;

    std::vector<int> roots() const
    {
        if (!model.scenes.empty()) return item_of(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
        std::vector<int> all(model.nodes.size());
        std::iota(all.begin(), all.end(), 0);
        for (const tinygltf::Node &node : model.nodes) {
            for (int child : node.children) {
                item_of(model.nodes, child, "node");
                all[child] = -1;
            }
        }
        all.erase(std::remove(all.begin(), all.end(), -1), all.end());
        return all;
    }

    std::vector<double> read_view(int index, size_t offset, size_t count, size_t width, int type, bool normalized) const
    {
        const tinygltf::BufferView &view = item_of(model.bufferViews, index, "bufferView");
        const std::vector<unsigned char> &bytes = item_of(model.buffers, view.buffer, "buffer").data;
        Component component = component_of(type);
        size_t size = width * component.size, stride = view.byteStride ? view.byteStride : size;
        if (view.byteOffset > bytes.size() || view.byteLength > bytes.size() - view.byteOffset) {
            refuse("bufferView %d runs past the end of its buffer", index);
        }
        if (count > 0 && double(offset) + double(count - 1) * stride + size > view.byteLength) {
            refuse("an accessor runs past the end of bufferView %d", index);
        }
        std::vector<double> values(count * width);
        for (size_t i = 0; i < values.size(); i++) {
            size_t at = view.byteOffset + offset + i / width * stride + i % width * component.size;
            values[i] = component.load(&bytes[at], normalized && type != TINYGLTF_COMPONENT_TYPE_FLOAT);
        }
        return values;
    }

    std::vector<double> read_accessor(int index, size_t width)
    {
        const tinygltf::Accessor &accessor = item_of(model.accessors, index, "accessor");
        if (tinygltf::GetNumComponentsInType(accessor.type) != int(width)) {
            refuse("accessor %d should have %zu numbers in each item", index, width);
        }
        if (accessor.count > MOST_POINTS)
            refuse("accessor %d is too large: the limit is %zu items", index, MOST_POINTS);
        budget.spend(4.0 * accessor.count * width);
        auto read = [&](int view, size_t offset, size_t count) {
            return read_view(view, offset, count, width, accessor.componentType, accessor.normalized);
        };
        std::vector<double> values = accessor.bufferView == -1
                                         ? std::vector<double>(accessor.count * width)
                                         : read(accessor.bufferView, accessor.byteOffset, accessor.count);
        const auto &sparse = accessor.sparse;
        if (!sparse.isSparse) return values;
        if (size_t(sparse.count) > accessor.count) refuse("accessor %d has too many sparse items", index);
        std::vector<double> places = read_view(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count, 1,
                                               sparse.indices.componentType, false);
        std::vector<double> changes = read(sparse.values.bufferView, sparse.values.byteOffset, sparse.count);
        for (size_t i = 0; i < places.size(); i++) {
            if (!(places[i] >= 0 && places[i] < accessor.count)) refuse("accessor %d has no item %g", index, places[i]);
            std::copy_n(&changes[i * width], width, &values[size_t(places[i]) * width]);
        }
        return values;
    }

    void add_instances(const tinygltf::Node &node, const Transform &transform)
    {
        const tinygltf::Mesh &shape = item_of(model.meshes, node.mesh, "mesh");
        auto found = node.extensions.find("EXT_mesh_gpu_instancing");
        if (found == node.extensions.end() || !found->second.Has("attributes")) return add_mesh(shape, transform);
        const tinygltf::Value &attributes = found->second.Get("attributes");
        const char *const names[3] = {"TRANSLATION", "ROTATION", "SCALE"};
        const size_t widths[3] = {3, 4, 3};
        std::vector<double> parts[3];
        size_t count = 0;
        for (int k = 0; k < 3; k++) {
            if (!attributes.Has(names[k])) continue;
            const tinygltf::Value &accessor = attributes.Get(names[k]);
            parts[k] = read_accessor(accessor.IsInt() ? accessor.Get<int>() : -1, widths[k]);
            count = std::max(count, parts[k].size() / widths[k]);
        }
        for (size_t i = 0; i < count; i++) {
            auto part = [&](int k) { return i * widths[k] < parts[k].size() ? &parts[k][i * widths[k]] : nullptr; };
            add_mesh(shape, transform.after(transform_of(part(0), part(1), part(2))));
        }
    }

    void add_mesh(const tinygltf::Mesh &shape, const Transform &transform)
    {
        budget.spend(50.0 * shape.primitives.size());
        for (const tinygltf::Primitive &primitive : shape.primitives) {
            auto position = primitive.attributes.find("POSITION");
            if (position == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;
            if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) refuse("%d is no mode of a primitive", primitive.mode);
            std::vector<double> points = read_accessor(position->second, 3), indices(points.size() / 3);
            int first = mesh.points.size();
            size_t count = indices.size();
            for (size_t i = 0; i < count; i++) {
                mesh.add_point(transform.apply({points[3 * i], points[3 * i + 1], points[3 * i + 2]}));
            }
            if (primitive.indices == -1) std::iota(indices.begin(), indices.end(), 0);
            else indices = read_accessor(primitive.indices, 1);
            for (double index : indices) {
                if (!(index >= 0 && index < count)) refuse("accessor %d has no vertex %g", position->second, index);
            }
            add_triangles(indices, first, primitive.mode, transform.mirrors());
        }
    }

    void add_triangles(const std::vector<double> &indices, int first, int mode, bool is_mirrored)
    {
        for (size_t last = 2; last < indices.size(); last += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
            int a = indices[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : last - 2], b = indices[last - 1],
                c = indices[last];
            if (is_mirrored != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && last % 2 == 1)) std::swap(b, c);
            mesh.add_triangle(first + a, first + b, first + c);
        }
    }
};

/* tinygltf asks for the buffers' files in their order, and then for images, which are said to be missing. */
struct Files {
    const ThrongBakerBytes *next, *end;
};

/* Versions after 2.8 ask for a file's size first. */
template <typename Callbacks>
auto offer_sizes(Callbacks &callbacks, int) -> decltype(void(callbacks.GetFileSizeInBytes))
{
    callbacks.GetFileSizeInBytes = [](size_t *size, std::string *, const std::string &, void *files) {
        *size = static_cast<Files *>(files)->next->size;
        return true;
    };
}

template <typename Callbacks> void offer_sizes(Callbacks &, long) {}

tinygltf::FsCallbacks callbacks_for(Files &files)
{
    tinygltf::FsCallbacks callbacks = {};
    callbacks.user_data = &files;
    callbacks.FileExists = [](const std::string &, void *context) {
        return static_cast<Files *>(context)->next != static_cast<Files *>(context)->end;
    };
    callbacks.ExpandFilePath = [](const std::string &path, void *) { return path; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char> *out, std::string *, const std::string &, void *context) {
        const ThrongBakerBytes *file = static_cast<Files *>(context)->next++;
        out->assign(file->bytes, file->bytes + file->size);
        return true;
    };
    callbacks.WriteWholeFile = [](auto...) { return false; };
    offer_sizes(callbacks, 0);
    return callbacks;
}

} // namespace

void read_gltf(const ThrongBakerJob &job, Mesh &mesh, Budget &budget)
{
    Files files = {job.buffers, job.buffers + job.buffer_count};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(callbacks_for(files));
    loader.SetImageLoader([](auto...) { return true; }, nullptr);
    tinygltf::Model model;
    std::string error, warning;
    const auto *bytes = reinterpret_cast<const unsigned char *>(job.file.bytes);
    bool is_read = job.file.size >= 4 && memcmp(bytes, "glTF", 4) == 0
                       ? loader.LoadBinaryFromMemory(&model, &error, &warning, bytes, job.file.size)
                       : loader.LoadASCIIFromString(&model, &error, &warning, job.file.bytes, job.file.size, "");
    if (!is_read) refuse("the glTF is broken: %.200s", error.substr(0, error.find('\n')).c_str());
    SceneReader(model, mesh, budget).add_scene();
}
