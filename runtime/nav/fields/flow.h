/* Reading a solved field exactly, where a cell's heading is not enough. */
#ifndef THRONG_FIELDS_FLOW_H
#define THRONG_FIELDS_FLOW_H

#include "nav/eikonal/solution.h"

/* The nearest reached node that the body can walk straight to, or -1. */
int32_t solution_nearest_node(const FieldSolution *solution, const Level *level, Vec2 point, float radius);
/* `drift` is how far the trail has strayed from the headings along it, so that it can step the other way next. */
int32_t solution_next_node(const FieldSolution *solution, int32_t node, Vec2 *drift);

Flow solution_flow(const FieldSolution *solution, const FieldSpec *spec, const Level *level, Vec2 point, float radius,
                   Vec2 *out_direction);

/* As fields_cost_left. */
float solution_cost_left(const FieldSolution *solution, const Level *level, Vec2 point, float radius);

/* As fields_gate_ahead. */
int32_t solution_gate_ahead(const FieldSolution *solution, const FieldSpec *spec, const Level *level, Vec2 point,
                            float radius, float reach);
/* As fields_crossing_ahead. */
bool solution_crossing_ahead(const FieldSolution *solution, const Level *level, Vec2 point, float radius, float reach,
                             Vec2 out_ends[2]);

#endif
