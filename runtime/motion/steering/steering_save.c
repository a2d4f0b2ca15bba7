#include "motion/steering/steering_save.h"

#include "nav/fields/fields_save.h"

static const Saved FLOW[] = {SAVED(HeldFlow, owner), SAVED(HeldFlow, field)};

void steering_state_archive(Archive *archive, SteeringState *state, const Crowd *crowd, Fields *fields)
{
    archive_open(archive, "steering");
    ARCHIVE_VALUE(archive, "uses", state->uses, 0, (1U << THRONG_BEHAVIOR_COUNT) - 1);
    ARCHIVE_ARRAY(archive, "flows", state->flows, FLOW);
    if (archive->loading)
        archive_require(archive, state->flows.count <= crowd->profiles.by_id.count, "it has more flows than profiles");
    for (int32_t id = 0; archive_loaded(archive) && id < state->flows.count; id++) {
        const HeldFlow *flow = &state->flows.items[id];
        archive_require(archive, !flow->owner || fields_retain_saved(fields, flow->field), "field %d does not exist",
                        flow->field);
    }
    archive_close(archive);
}
