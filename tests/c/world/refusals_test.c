/* Bad definitions as a C host can make them, and what it is told. */
#include "support/town.h"

START_TEST(a_scenes_formations_must_make_sense)
{
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, NULL);
    DEF(Formation, formation, line);
    line.pattern = THRONG_PATTERN_LINE;
    ThrongFormationDef formations[] = {line, line};
    town.scene.formations = formations;
    town.scene.formation_count = LENGTH(formations);
    formations[0].name = "rank";
    REFUSED(INVALID, "formations[2].name", throng_world_apply(world, &town.scene));
    formations[1].name = "rank";
    REFUSED(INVALID, "formations.rank: is given twice", throng_world_apply(world, &town.scene));
    formations[1].name = "file";
    formations[1].pattern = (ThrongPattern)99;
    REFUSED(INVALID, "formations.file.pattern", throng_world_apply(world, &town.scene));

    static const ThrongSlot too_many[THRONG_MAX_SQUAD + 1];
    formations[1].pattern = THRONG_PATTERN_SLOTS;
    formations[1].slots = too_many;
    formations[1].slot_count = LENGTH(too_many);
    REFUSED(LIMIT, "formations.file.slots", throng_world_apply(world, &town.scene));
    formations[1].slot_count = 1;
    OK(throng_world_apply(world, &town.scene));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_place_must_suit_its_use)
{
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, NULL);
    const ThrongAgentId id = spawn_at(world, "guard", 3, 3);
    ThrongPlace path = AT_SHAPE(RECT(1, 1, 2, 2));
    path.type = THRONG_PLACE_PATH;
    REFUSED(INVALID, "a path must be a name or one line", throng_agent_go(world, id, &path, 0));

    town.spawner.enter = AT_AGENT(id);
    REFUSED(INVALID, "enter: cannot be an agent", throng_world_set_spawner(world, &town.spawner));
    town.spawner.at = AT_AGENT(id);
    REFUSED(INVALID, "at: cannot be an agent", throng_world_set_spawner(world, &town.spawner));

    town.goals[TOWN_WELL].queue = path.shapes;
    REFUSED(INVALID, "queue: must be a line", throng_world_apply(world, &town.scene));
    town.goals[TOWN_WELL].queue = NULL;

    town.behaviors[0].behavior = THRONG_BEHAVIOR_FOLLOW_PATH;
    REFUSED(INVALID, "points: give two or more", throng_world_apply(world, &town.scene));
    town.behaviors[0].behavior = THRONG_BEHAVIOR_MATCH_VELOCITY;
    town.behaviors[0].target = AT_POINT(3, 3);
    REFUSED(INVALID, "target: must be an agent", throng_world_apply(world, &town.scene));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_level_cannot_move_far_from_where_it_began)
{
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, NULL);
    town.scene.x = THRONG_MAX_LEVEL_METERS;
    REFUSED(LIMIT, "first scene's centre", throng_world_apply(world, &town.scene));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_recordings_notes_have_a_limit)
{
    ThrongWorld *world = town_world();
    static char notes[THRONG_MAX_NOTES_BYTES + 2];
    memset(notes, 'a', THRONG_MAX_NOTES_BYTES + 1);
    DEF(Recorder, recorder, def);
    def.notes = notes;
    ThrongRecorderId id;
    REFUSED(LIMIT, "notes", throng_world_record(world, &def, &id));

    notes[THRONG_MAX_NOTES_BYTES] = '\0';
    OK(throng_world_record(world, &def, &id));
    ThrongRecorderInfo finished = {.size = sizeof finished};
    OK(throng_recorder_finish(world, id, &finished));
    DEF(Recording, recording, source);
    source.bytes = finished.bytes;
    source.byte_count = (size_t)finished.byte_count;
    ThrongRecording *recording;
    ck_assert_int_eq(throng_recording_open(&source, &recording, NULL, 0), THRONG_OK);
    ThrongRecordingInfo info = {.size = sizeof info};
    ck_assert_int_eq(throng_recording_info(recording, &info), THRONG_OK);
    ck_assert_uint_eq(strlen(info.notes), THRONG_MAX_NOTES_BYTES);
    throng_recording_close(recording);
    throng_world_destroy(world);
}
END_TEST

START_TEST(columns_and_combat_need_their_parts)
{
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, NULL);
    const ThrongAgentId id = spawn_at(world, "guard", 3, 3);
    ThrongColumn columns[] = {{"health", {1, 1}}, {"health", {1, 1}}};
    town.scene.columns = columns;
    town.scene.column_count = LENGTH(columns);
    REFUSED(INVALID, "columns.health: is given twice", throng_world_apply(world, &town.scene));
    columns[1].name = NULL;
    REFUSED(INVALID, "columns[2]", throng_world_apply(world, &town.scene));
    columns[1].name = "speed";
    REFUSED(INVALID, "columns.speed", throng_world_apply(world, &town.scene));
    town.scene.column_count = 1;
    OK(throng_world_apply(world, &town.scene));

    const ThrongColumnAmount amounts[] = {{"health", 1}, {"mana", 1}, {NULL, 1}};
    REFUSED(UNKNOWN_NAME, "'mana'", throng_agent_add(world, id, amounts, 2));
    REFUSED(INVALID, "column: must not be NULL", throng_world_add(world, NULL, amounts + 2, 1, NULL));
    REFUSED(UNKNOWN_NAME, "'mana'", throng_agent_unset(world, id, NAMES("speed", "mana")));
    REFUSED(INVALID, "vy", throng_agent_impulse(world, id, 1, NAN));
    DEF(Blast, blast, blast);
    REFUSED(INVALID, "at: must be a point or an agent", throng_world_blast(world, &blast, NULL));
    DEF(Cast, cast, cast);
    cast.from = AT_AGENT(id);
    cast.to = AT_NAME("well");
    REFUSED(INVALID, "to: must be a point or an agent",
            throng_world_cast(world, &cast, &(ThrongCastHit){.size = sizeof(ThrongCastHit)}));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_floor_that_is_said_is_never_ignored)
{
    DEF(Scene, scene, scene);
    scene.w = scene.h = 20;
    ThrongWorld *world = world_of(&scene, NULL);
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_POINT(5, 5);
    spawn.at.name = "gallery";
    ThrongAgentId id = 0;
    OK(throng_agent_spawn(world, &spawn, &id)); /* a program that knows no floors may have left it there */

    DEF(Floor, floor, gallery);
    gallery.name = "gallery";
    gallery.z = 4;
    scene.floors = &gallery;
    scene.floor_count = 1;
    OK(throng_world_apply(world, &scene));
    REFUSED(INVALID, "at.type: must be THRONG_PLACE_FLOOR_POINT", throng_agent_spawn(world, &spawn, &id));
    ThrongPlace high = AT_SHAPE(RECT(1, 1, 2, 2));
    high.z = 4;
    REFUSED(INVALID, "THRONG_PLACE_FLOOR_SHAPES for a place with a z", throng_agent_go(world, id, &high, 0));

    DEF(Obstacle, obstacle, stall);
    stall.name = "stall";
    stall.shapes = RECT(10, 10, 4, 4);
    stall.shape_count = 1;
    stall.floor.z = 4;
    OK(throng_world_set_obstacle(world, &stall));
    bool walkable = false;
    OK(throng_world_walkable_at(world, &AT_POINT(12, 12), NULL, &walkable));
    ck_assert(walkable);
    const ThrongPlace above = {THRONG_PLACE_FLOOR_POINT, .name = "gallery", .x = 12, .y = 12};
    OK(throng_world_walkable_at(world, &above, NULL, &walkable));
    ck_assert(!walkable);
    throng_world_destroy(world);
}
END_TEST

SUITE("refusals", a_floor_that_is_said_is_never_ignored, columns_and_combat_need_their_parts,
      a_scenes_formations_must_make_sense, a_place_must_suit_its_use, a_level_cannot_move_far_from_where_it_began,
      a_recordings_notes_have_a_limit)
