/* Saves and loads traits, and the kinds and profiles that have them. read_traits checks them as they load. */
#ifndef THRONG_SCENE_TRAITS_SAVE_H
#define THRONG_SCENE_TRAITS_SAVE_H

#include "base/archive/archive.h"
#include "world/readers/reader.h"

/* Catalogues. Both are saved as they were given, and read as a scene's are. */
void routines_archive(Archive *archive, const Reader *reader);
void steerings_archive(Archive *archive, const Reader *reader);

/* Kinds too. Loading holds each profile once, for its catalogue. */
void profiles_archive(Archive *archive, const Reader *reader);

#endif
