/* Measures agents and spawners, in the scene's unit, for tools that judge a crowd. */
#ifndef THRONG_QUERY_SURVEY_H
#define THRONG_QUERY_SURVEY_H

#include "behavior/population/spawner.h"

ThrongReading survey_agent(const Activities *activities, int32_t slot);
ThrongSpawnerInfo survey_spawner(const Population *population, const Spawner *spawner);

#endif
