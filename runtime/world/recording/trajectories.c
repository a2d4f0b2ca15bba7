#include "world/recording/trajectories.h"

#include <stdio.h>

enum { MOST_DIGITS = 20, MOST_ROW_BYTES = 5 * (MOST_DIGITS + 3) };

/* PedPy finds the rate and the unit by searching these lines for words, so they hold nothing of the scene's. */
void trajectories_write_header(ChunkWriter *writer, int32_t rate)
{
    char text[64];
    put_bytes(writer, text, (size_t)snprintf(text, sizeof text, "# framerate: %d fps\n# id frame x/m y/m z/m\n", rate));
}

/* printf would follow the host's locale, and take ten times as long. */
static uint8_t *store_decimal(uint8_t *at, int64_t value, int32_t decimals, char separator)
{
    uint8_t digits[MOST_DIGITS];
    int32_t count = 0;
    if (value < 0) *at++ = '-';
    for (int64_t rest = value < 0 ? -value : value; rest > 0 || count <= decimals; rest /= 10)
        digits[count++] = (uint8_t)('0' + rest % 10);
    while (count > 0) {
        if (count == decimals) *at++ = '.';
        *at++ = digits[--count];
    }
    *at++ = (uint8_t)separator;
    return at;
}

void trajectories_write_frame(ChunkWriter *writer, const Units *units, const RecordedFrame *frame, int32_t number)
{
    const int64_t origin_x = (int64_t)floor(units->origin_x / units->meter * MILLIMETRES + 0.5);
    const int64_t origin_y = (int64_t)floor(units->origin_y / units->meter * MILLIMETRES + 0.5);
    for (int32_t i = 0; i < frame->count; i++) {
        const FrameSample *sample = &frame->items[i];
        if (sample->identity.kind == KIND_OF_BODY) continue;
        uint8_t *start = writer_reserve(writer, MOST_ROW_BYTES);
        if (!start) return;
        uint8_t *at = store_decimal(start, (int64_t)sample_id(sample), 0, ' ');
        at = store_decimal(at, number, 0, ' ');
        at = store_decimal(at, origin_x + sample->values[CHANNEL_X], 3, ' ');
        at = store_decimal(at, origin_y + sample->values[CHANNEL_Y], 3, ' ');
        at = store_decimal(at, sample->values[CHANNEL_Z], 3, '\n');
        writer->bytes.count += (int32_t)(at - start);
    }
}
