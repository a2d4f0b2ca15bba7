/* Reads every chunk of a recording, checks each, and builds its index. */
#include "world/recording/recorded_floors.h"
#include "world/recording/recorded_shapes.h"

#include <string.h>

typedef struct Parser {
    ThrongRecording *recording;
    ChunkReader reader; /* of the current chunk */
    RecordedFrame frames[2];
    int32_t chunks; /* before this one */
    int32_t level_tick;
} Parser;

/* False when memory runs out. A fault is left in the input. */
typedef bool ChunkParser(Parser *parser);

static bool read_head(Parser *parser)
{
    ThrongRecording *recording = parser->recording;
    ChunkReader *reader = &parser->reader;
    Units *units = &recording->units;
    recording->rate = take_up_to(reader, THRONG_TICKS_PER_SECOND, "the rate is over 30 frames a second");
    units->meter = take_f64(reader);
    units->origin_x = take_f64(reader);
    units->origin_y = take_f64(reader);
    recording->notes = take_text(reader);
    if (parser->chunks > 0) reader_refuse(reader, "there are two");
    if (recording->rate == 0) reader_refuse(reader, "the rate is 0");
    if (units->meter < 1e-9 || units->meter > 1e9) reader_refuse(reader, "the size of a metre is out of range");
    if (fmax(fabs(units->origin_x), fabs(units->origin_y)) > 1e11 * units->meter)
        reader_refuse(reader, "the origin is out of range");
    if (strlen(recording->notes) > THRONG_MAX_NOTES_BYTES) reader_refuse(reader, "the notes are over 4 MB");
    return true;
}

static bool read_kind(Parser *parser)
{
    ThrongRecording *recording = parser->recording;
    const char *name = take_text(&parser->reader);
    if (!*name) reader_refuse(&parser->reader, "a kind has no name");
    if (recording->kinds.count == MOST_RECORDED_KINDS) reader_refuse(&parser->reader, "there are over 65536 kinds");
    return ARRAY_PUSH(&recording->memory, recording->kinds, name);
}

static int32_t take_level_tick(Parser *parser)
{
    const int32_t tick = take_up_to(&parser->reader, MOST_RECORDED_TICKS, "it is over a year long");
    if (tick < parser->level_tick) reader_refuse(&parser->reader, "time runs backward");
    return parser->level_tick = tick;
}

static bool read_thing(Parser *parser)
{
    ThrongRecording *recording = parser->recording;
    ChunkReader *reader = &parser->reader;
    RecordedThing thing = {.speed = 1, .until_tick = INT32_MAX, .first_shape = recording->shapes.count};
    thing.from_tick = take_level_tick(parser);
    thing.type = (ThrongThing)take_up_to(reader, THRONG_THING_GOAL, "it is no obstacle, area or goal");
    thing.name = take_text(reader);
    thing.open = take_up_to(reader, 1, "a door is neither open nor shut");
    thing.cost = take_f64(reader);
    if (!take_shapes(recording, reader, &thing.shape_count)) return false;
    if (!*thing.name) thing.name = NULL;
    if (!thing.name && (thing.type != THRONG_THING_OBSTACLE || thing.open)) reader_refuse(reader, "it needs a name");
    if (thing.shape_count == 0) reader_refuse(reader, "it has no shape");
    const bool goes_on = recording->version > 1 && reader_left(reader) > 0;
    thing.floor = goes_on ? take_text(reader) : "";
    if (!*thing.floor) thing.floor = "ground";
    double *effects[] = {&thing.speed, &thing.direction[0], &thing.direction[1], &thing.carry[0], &thing.carry[1]};
    for (int32_t i = 0; goes_on && thing.type == THRONG_THING_AREA && i < COUNT_OF(effects); i++)
        *effects[i] = take_f64(reader);
    return ARRAY_PUSH(&recording->memory, recording->things, thing);
}

static bool read_gone(Parser *parser)
{
    ThrongRecording *recording = parser->recording;
    const int32_t tick = take_level_tick(parser);
    const int32_t index = take_up_to(&parser->reader, recording->things.count - 1, "there is no such thing");
    if (parser->reader.fault) return true;
    RecordedThing *thing = &recording->things.items[index];
    if (thing->until_tick != INT32_MAX) reader_refuse(&parser->reader, "the thing has gone already");
    thing->until_tick = tick;
    return true;
}

static bool read_floors(Parser *parser)
{
    return take_floors(parser->recording, &parser->reader, take_level_tick(parser));
}
static bool read_links(Parser *parser)
{
    return take_links(parser->recording, &parser->reader, take_level_tick(parser));
}

static void measure(ThrongRecording *recording, const RecordedFrame *frame)
{
    recording->most_people = max_int(recording->most_people, frame->count);
    Box extent = recording->extent;
    for (int32_t i = 0; i < frame->count; i++) {
        const FrameSample *sample = &frame->items[i];
        const Vec2 position = vec((float)sample->values[CHANNEL_X], (float)sample->values[CHANNEL_Y]);
        extent = box_union(extent, box_around(vec_scale(position, 1.0F / MILLIMETRES),
                                              (float)sample->identity.radius * (1.0F / MILLIMETRES)));
    }
    recording->extent = extent;
}

static bool read_frame(Parser *parser, bool is_key)
{
    ThrongRecording *recording = parser->recording;
    ChunkReader *reader = &parser->reader;
    const int32_t index = recording->frames.count;
    const FrameEntry last = index > 0 ? recording->frames.items[index - 1] : (FrameEntry){.tick = -1};
    FrameEntry entry = {.key = is_key ? index : last.key};
    entry.tick = take_up_to(reader, MOST_RECORDED_TICKS, "it is over a year long");
    entry.start = (int32_t)(reader->at - recording->bytes);
    entry.size = (int32_t)reader_left(reader);
    if (index == 0 && (!is_key || entry.tick != 0)) reader_refuse(reader, "the first must be a key frame at tick 0");
    if (entry.tick <= last.tick) reader_refuse(reader, "time runs backward");
    if (index - entry.key >= MOST_FRAMES_PER_KEY) reader_refuse(reader, "256 frames have passed without a key frame");

    RecordedFrame *frame = &parser->frames[index % 2];
    const RecordedFrame *before = is_key ? &(RecordedFrame){0} : &parser->frames[(index + 1) % 2];
    if (!frame_read(reader, &recording->memory, recording->version, FIRST_NAMED_KIND + recording->kinds.count, before,
                    frame))
        return false;
    measure(recording, frame);
    return ARRAY_PUSH(&recording->memory, recording->frames, entry);
}

static bool read_key_frame(Parser *parser) { return read_frame(parser, true); }
static bool read_next_frame(Parser *parser) { return read_frame(parser, false); }

static bool read_end(Parser *parser)
{
    ThrongRecording *recording = parser->recording;
    ChunkReader *reader = &parser->reader;
    if (take_u32(reader) != (uint32_t)recording->frames.count || recording->frames.count == 0)
        reader_refuse(reader, "frames are missing");
    take_rect(reader, &recording->x, &recording->y, &recording->w, &recording->h);
    const Units *units = &recording->units;
    const double reach_x = fabs(recording->x - units->origin_x) + recording->w;
    const double reach_y = fabs(recording->y - units->origin_y) + recording->h;
    if (fmax(reach_x, reach_y) > 4.0 * THRONG_MAX_LEVEL_METERS * units->meter)
        reader_refuse(reader, "the level is too large");
    return true;
}

static const struct {
    char tag[TAG_BYTES + 1];
    const char *title;
    ChunkParser *read;
} CHUNKS[] = {
    {"HEAD", "the header", read_head},   {"MOVE", "a frame", read_next_frame}, {"KEYF", "a key frame", read_key_frame},
    {"KIND", "a kind", read_kind},       {"THNG", "the level", read_thing},    {"GONE", "the level", read_gone},
    {"FLRS", "the floors", read_floors}, {"LNKS", "the links", read_links},    {"DONE", "the end", read_end},
};

static ThrongStatus read_chunk(Parser *parser, const uint8_t *tag, Error *error)
{
    if (parser->chunks == 0 && memcmp(tag, "HEAD", TAG_BYTES) != 0)
        return FAIL(error, THRONG_ERROR_INVALID, "it is corrupt: the header is missing");
    for (int32_t i = 0; i < COUNT_OF(CHUNKS); i++) {
        if (memcmp(tag, CHUNKS[i].tag, TAG_BYTES) != 0) continue;
        if (!CHUNKS[i].read(parser)) return FAIL_MEMORY(error);
        if (reader_left(&parser->reader) > 0) reader_refuse(&parser->reader, "bytes are left over");
        if (!parser->reader.fault) return THRONG_OK;
        return FAIL(error, THRONG_ERROR_INVALID, "%s is corrupt: %s", CHUNKS[i].title, parser->reader.fault);
    }
    if (tag[0] >= 'a' && tag[0] <= 'z') return THRONG_OK;
    return FAIL(error, THRONG_ERROR_INVALID, "this chunk is unknown; a newer throng may have written it");
}

ThrongStatus recording_parse(ThrongRecording *recording, size_t byte_count, Error *error)
{
    Parser parser = {.recording = recording};
    ChunkReader file = {.at = recording->bytes + SIGNATURE_BYTES, .end = recording->bytes + byte_count};
    recording->version = (int32_t)take_u32(&file);
    ThrongStatus status = THRONG_OK;
    for (; status == THRONG_OK && reader_left(&file) > 0; parser.chunks++) {
        const uint8_t *tag = file.at;
        file.at += TAG_BYTES;
        const uint32_t size = take_u32(&file);
        parser.reader = (ChunkReader){.at = file.at, .end = file.at + size};
        file.at += size + 4;
        status = read_chunk(&parser, tag, error);
        if (status != THRONG_OK) error_prefix(error, "byte %td: ", tag - recording->bytes);
    }
    ARRAY_FREE(&recording->memory, parser.frames[0]);
    ARRAY_FREE(&recording->memory, parser.frames[1]);
    if (status == THRONG_OK) find_shape_points(recording);
    return status;
}
