/* The squads' part of a snapshot. */
#ifndef THRONG_STEERING_SQUAD_SAVE_H
#define THRONG_STEERING_SQUAD_SAVE_H

#include "crowd/crowd_save.h"
#include "steering/squad.h"

/* The catalogue. */
void formations_archive(Archive *archive);
/* After the crowd. What a failure leaves can be freed. */
void squads_archive(Archive *archive, Squads *squads, const SavedRoutes *routes);

#endif
