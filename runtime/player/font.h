/* The TrueType file that is built into the player. The Makefile turns its FONT into these. */
#ifndef THRONG_PLAYER_FONT_H
#define THRONG_PLAYER_FONT_H

extern const unsigned char FONT_BYTES[];
extern const int FONT_SIZE;

#endif
