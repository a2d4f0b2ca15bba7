/* Wavefront OBJ, through tinyobjloader. Only vertices and faces count. */
#include "readers.h"

#include <sstream>
#include <string_view>
#include <tiny_obj_loader.h>

namespace
{

struct Reading {
    std::vector<int> lines; /* of the file, for each statement that is passed on */
    size_t statement = 0;
    int line = 0;
    Mesh *mesh = nullptr;
    std::vector<int> corners;                  /* of all faces, counted from 0 */
    std::vector<std::pair<size_t, int>> faces; /* where each one's corners end, and its line */
};

constexpr std::string_view BLANKS = " \t", DIGITS = "0123456789";

bool take(std::string_view &text, std::string_view letters, size_t most)
{
    size_t count = std::min({text.find_first_not_of(letters), text.size(), most});
    text.remove_prefix(count);
    return count > 0;
}

bool is_number(std::string_view word)
{
    take(word, "+-", 1);
    bool has_digits = take(word, DIGITS, 400);
    if (take(word, ".", 1)) has_digits |= take(word, DIGITS, 400);
    if (take(word, "eE", 1)) {
        take(word, "+-", 1);
        has_digits &= take(word, DIGITS, 3);
    }
    return has_digits && word.empty();
}

bool is_corner(std::string_view word)
{
    take(word, "+-", 1);
    return take(word, DIGITS, 9) && (word.empty() || word[0] == '/') &&
           word.find_first_not_of("0123456789/+-") == word.npos && std::count(word.begin(), word.end(), '/') <= 2;
}

std::string_view next_word(std::string_view &text)
{
    take(text, BLANKS, text.size());
    std::string_view word = text.substr(0, text.find_first_of(BLANKS));
    text.remove_prefix(word.size());
    return word;
}

/* Returns whether it is a vertex or a face. The library would read a mistyped number as 0. */
bool check_statement(std::string_view text)
{
    std::string_view keyword = next_word(text);
    bool is_vertex = keyword == "v";
    if (keyword == "surf") refuse("it has a free-form surface; export it as polygons");
    if (!is_vertex && keyword != "f") {
        if (keyword.size() > 1 && (keyword[0] == 'v' || keyword[0] == 'f') && !isalpha(keyword[1] & 127)) {
            refuse("expected a space after '%c'", keyword[0]);
        }
        return false;
    }
    int count = 0;
    for (std::string_view word; !(word = next_word(text)).empty(); count++) {
        if (is_vertex ? count >= 3 || is_number(word) : is_corner(word)) continue;
        refuse("expected %s, not '%.*s'", is_vertex ? "a number such as -1.5" : "the number of a vertex",
               int(std::min<size_t>(word.size(), 40)), word.data());
    }
    if (is_vertex && count < 3) refuse("a vertex needs 3 numbers, but this has %d", count);
    return count > 0;
}

/* The vertices and faces, one on each line. The library knows neither comments after them, nor continued lines. */
std::string plain_statements(std::string_view text, Reading &reading)
{
    std::string plain, statement;
    while (!text.empty()) {
        size_t end =
            std::find_if(text.begin(), text.end(), [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
        std::string_view line = text.substr(0, end);
        text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
        reading.line++;
        line = line.substr(0, line.find('#'));
        statement += line.substr(0, line.find_last_not_of(BLANKS) + 1);
        if (!statement.empty() && statement.back() == '\\' && !text.empty()) {
            statement.back() = ' ';
            continue;
        }
        if (check_statement(statement)) {
            plain.append(statement).push_back('\n');
            reading.lines.push_back(reading.line);
        }
        statement.clear();
    }
    return plain;
}

Reading &next_statement(void *context)
{
    Reading &reading = *static_cast<Reading *>(context);
    reading.line = reading.lines.at(reading.statement++);
    return reading;
}

void take_vertex(void *context, tinyobj::real_t x, tinyobj::real_t y, tinyobj::real_t z, tinyobj::real_t)
{
    next_statement(context).mesh->add_point({x, y, z});
}

void take_face(void *context, tinyobj::index_t *corners, int count)
{
    Reading &reading = next_statement(context);
    int known = reading.mesh->points.size();
    if (reading.corners.size() + count > MOST_POINTS) {
        refuse("the mesh is too large: the limit is %zu corners of faces", MOST_POINTS);
    }
    for (int i = 0; i < count; i++) {
        int number = corners[i].vertex_index;
        if (number == 0 || number < -known) refuse("there is no vertex %d", number);
        reading.corners.push_back(number > 0 ? number - 1 : known + number);
    }
    reading.faces.emplace_back(reading.corners.size(), reading.line);
}

/* Afterwards, since a face may come before its vertices. */
void add_faces(Reading &reading, Budget &budget)
{
    size_t begin = 0, known = reading.mesh->points.size();
    for (auto [end, line] : reading.faces) {
        reading.line = line;
        std::vector<int> corners(reading.corners.begin() + begin, reading.corners.begin() + end);
        for (size_t corner : corners) {
            if (corner >= known) refuse("there is no vertex %zu, since the file has %zu", corner + 1, known);
        }
        if (corners.size() < 3) refuse("a face needs 3 vertices, but this has %zu", corners.size());
        reading.mesh->add_polygon(std::move(corners), budget);
        begin = end;
    }
}

} // namespace

void read_obj(ThrongBakerBytes file, Mesh &mesh, Budget &budget)
{
    Reading reading;
    reading.mesh = &mesh;
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = take_vertex;
    callbacks.index_cb = take_face;
    try {
        std::istringstream stream(plain_statements({file.bytes, file.size}, reading));
        tinyobj::LoadObjWithCallback(stream, callbacks, &reading);
        add_faces(reading, budget);
    } catch (Refusal &refusal) {
        refusal.line = reading.line;
        throw;
    }
}
