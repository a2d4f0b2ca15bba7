#include "level_file.h"

#include <cstdint>

namespace
{

constexpr int VERSION = 1;

struct Writer {
    std::string bytes = "THRONGLV";

    void put(int64_t number)
    {
        uint64_t rest = number < 0 ? 2 * uint64_t(-number) - 1 : 2 * uint64_t(number);
        for (; rest >= 128; rest /= 128) bytes.push_back(char(128 + rest % 128));
        bytes.push_back(char(rest));
    }

    static int64_t millimetres(double metres) { return std::llround(metres * 1000); }
    void put_length(double metres) { put(millimetres(metres)); }

    void put_point(Vec2 point)
    {
        put_length(point.x);
        put_length(point.y);
    }

    void put_heights(const Heights &heights)
    {
        put(heights.columns);
        if (heights.columns == 0) return;
        put(heights.rows);
        put_point(heights.corner);
        put(std::llround(heights.cell * 1e6));
        int64_t before = 0;
        for (size_t first = 0, end = 0; first < heights.values.size(); first = end) {
            int64_t value = millimetres(heights.values[first]);
            while (end < heights.values.size() && millimetres(heights.values[end]) == value) end++;
            put(end - first);
            put(value - before);
            before = value;
        }
    }

    void put_adler32()
    {
        int64_t low = 1, high = 0;
        for (unsigned char byte : bytes) {
            low = (low + byte) % 65521;
            high = (high + low) % 65521;
        }
        put(high * 65536 + low);
    }
};

} // namespace

std::string encode_level(const Level &level)
{
    Writer writer;
    writer.put(VERSION);
    writer.put(level.floors.size());
    for (const Floor &floor : level.floors) {
        writer.put_length(floor.z);
        writer.put(floor.outlines.size());
        for (const Outline &outline : floor.outlines) {
            writer.put(outline.size());
            for (Vec2 point : outline) writer.put_point(point);
        }
        writer.put_heights(floor.heights);
    }
    writer.put(level.seams.size());
    for (const LevelSeam &seam : level.seams) {
        writer.put_point(seam.from);
        writer.put_point(seam.to);
        writer.put(seam.left);
        writer.put(seam.right);
        writer.put_length(seam.depth);
    }
    writer.put_adler32();
    return std::move(writer.bytes);
}
