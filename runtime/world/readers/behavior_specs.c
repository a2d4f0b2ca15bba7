#include "world/readers/behavior_specs.h"

#include <math.h>

const BehaviorSpec BEHAVIOR_SPECS[THRONG_BEHAVIOR_COUNT] = {
    [THRONG_BEHAVIOR_AVOID_OBSTACLES] = {"avoid_obstacles", 0xFFE030, 1, .distance = 0.3F, .lookahead = 1.2F},
    [THRONG_BEHAVIOR_CONTAIN] = {"contain", 0xC8C878, 2, .radius = 5, .lookahead = 1.5F},
    [THRONG_BEHAVIOR_PUSH] = {"push", 0xF07090, .rank = 3},
    [THRONG_BEHAVIOR_SEPARATION] = {"separation", 0xFF4545, 4, true, .radius = 0.8F},
    [THRONG_BEHAVIOR_EVADE] = {"evade", 0xFFA8D8, 5, .radius = INFINITY, .lookahead = 2},
    [THRONG_BEHAVIOR_FLEE] = {"flee", 0xFF5FD0, 6, .radius = INFINITY},
    [THRONG_BEHAVIOR_HIDE] = {"hide", 0x8C78F0, 7, true, .radius = 15, .distance = 0.5F, .lookahead = 2},
    [THRONG_BEHAVIOR_ORDER] = {"order", 0xB0B8C4, .rank = 8},
    [THRONG_BEHAVIOR_INTERPOSE] = {"interpose", 0xFFB8A0, .rank = 9},
    [THRONG_BEHAVIOR_PURSUE] = {"pursue", 0x1FB8A0, 10, .radius = INFINITY, .lookahead = 10},
    [THRONG_BEHAVIOR_OFFSET_PURSUIT] = {"offset_pursuit", 0xD860FF, 11, .radius = INFINITY},
    [THRONG_BEHAVIOR_FOLLOW_LEADER] = {"follow_leader", 0xA8B4FF, 12, .radius = INFINITY, .distance = 1.5F,
                                       .lookahead = 2},
    [THRONG_BEHAVIOR_ARRIVE] = {"arrive", 0x9FE8FF, 13, .radius = 2},
    [THRONG_BEHAVIOR_SEEK] = {"seek", 0x3FE0E0, 14, .radius = INFINITY},
    [THRONG_BEHAVIOR_FOLLOW_PATH] = {"follow_path", 0xB8F060, 15, .lookahead = 0.8F},
    [THRONG_BEHAVIOR_FOLLOW_FLOW] = {"follow_flow", 0x90F0C8, .rank = 16},
    [THRONG_BEHAVIOR_FOLLOW_WALL] = {"follow_wall", 0xE0B880, 17, true, .radius = 5, .distance = 0.5F,
                                     .lookahead = 0.4F},
    [THRONG_BEHAVIOR_MATCH_VELOCITY] = {"match_velocity", 0x78B8D0, 18, .radius = INFINITY},
    [THRONG_BEHAVIOR_ALIGNMENT] = {"alignment", 0x3FE06A, 19, true, .radius = 2},
    [THRONG_BEHAVIOR_COHESION] = {"cohesion", 0x4590FF, 20, true, .radius = 2.5F},
    [THRONG_BEHAVIOR_WANDER] = {"wander", 0xB88CFF, 21, .radius = 0.6F, .distance = 2},
    [THRONG_BEHAVIOR_FACE] = {"face", 0xE8D8F8, 22, .radius = INFINITY},
};
