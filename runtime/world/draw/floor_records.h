/* Instance records on a level with floors: they are written a surface at a time, and then get their floor and height.
 */
#ifndef THRONG_DRAW_FLOOR_RECORDS_H
#define THRONG_DRAW_FLOOR_RECORDS_H

#include "world/draw/instance_records.h"

/* As `write` does, for a view in real coordinates. It calls that for each surface that comes into the view. */
void write_floor_instances(InstanceRequest *request, WriteInstances *write);

/* In a view of that floor or link; NULL is a view of all. */
bool surface_is_shown(const Floors *floors, int32_t surface, const Name *floor);

/* Where a point of the plane is drawn, between two ticks. */
Location drawn_location(const Floors *floors, Vec2 point, float alpha);

/* In place of that activity, for someone there. */
ThrongActivity activity_on_surface(const Floors *floors, int32_t surface, ThrongActivity activity);

#endif
