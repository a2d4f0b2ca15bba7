/* The squads' part of a snapshot. */
#ifndef THRONG_SQUADS_SQUAD_SAVE_H
#define THRONG_SQUADS_SQUAD_SAVE_H

#include "behavior/squads/squad.h"
#include "nav/routes/routes_save.h"

/* The catalogue. */
void formations_archive(Archive *archive);
/* The state, after the crowd. What a failure leaves can be freed. */
void squads_archive(Archive *archive, Squads *squads);
/* The cache, and what takes its place. */
void squads_archive_cache(Archive *archive, Squads *squads, const SavedRoutes *routes);
void squads_ask_again(Squads *squads);

#endif
