#include "crowd/store/crowd.h"

bool named_column_reserve(NamedColumn *column, Memory *memory, int32_t slots)
{
    return ARRAY_RESERVE(memory, column->values, slots) && ARRAY_RESERVE(memory, column->overridden, slots);
}

void named_columns_free(NamedColumnList *columns, Memory *memory)
{
    for (int32_t i = 0; i < columns->count; i++) {
        ARRAY_FREE(memory, columns->items[i].values);
        ARRAY_FREE(memory, columns->items[i].overridden);
    }
    ARRAY_FREE(memory, *columns);
}

void crowd_free(Crowd *crowd)
{
    floors_destroy(crowd->floors);
    Memory *memory = crowd->memory;
    profiles_free(&crowd->profiles);
    ARRAY_FREE(memory, crowd->pushes.forces);
    knocks_free(&crowd->knocks, memory);
    named_columns_free(&crowd->named_columns, memory);
    grid_free(&crowd->grid, memory);
    background_free(&crowd->background, memory);
    memory_free(memory, crowd->flyers.skyline);
    ARRAY_FREE(memory, crowd->tiers.heroes);
    ARRAY_FREE(memory, crowd->tiers.pins);
    ARRAY_FREE(memory, crowd->tiers.keys);
    ARRAY_FREE(memory, crowd->targets_to_deal);
    ARRAY_FREE(memory, crowd->claim_links);
    ARRAY_FREE(memory, crowd->gate_waits);

    store_free(&crowd->store, memory);
    memory_free(memory, crowd->agents);
    memory_free(memory, crowd->entries);
    memory_free(memory, crowd->generations);
    memory_free(memory, crowd->free_slots);
    ARRAY_FREE(memory, crowd->bodies);

    ARRAY_FREE(memory, crowd->with_results);
    ARRAY_FREE(memory, crowd->row_result_counts);
    ARRAY_FREE(memory, crowd->events.list);
    ARRAY_FREE(memory, crowd->events.notices.queue);
}

/* Rows list their results by index, and the gathered list may then hold everybody. */
static bool reserve_results(Crowd *crowd, int32_t population)
{
    return ARRAY_EXTEND(crowd->memory, crowd->with_results, max_int(population, crowd->store.capacity));
}

bool crowd_cover(Crowd *crowd, Box bounds)
{
    const int32_t rows = grid_rows_for(bounds);
    return ARRAY_RESERVE(crowd->memory, crowd->row_result_counts, rows) &&
           reserve_results(crowd, crowd->population + LANES * (rows + 1)) &&
           grid_cover(&crowd->grid, &crowd->store, crowd->memory, bounds, crowd_column_count(crowd));
}

bool crowd_reserve_columns(Crowd *crowd, int32_t more)
{
    return grid_reserve(&crowd->grid, &crowd->store, crowd->memory, crowd_column_count(crowd) + more, more) &&
           reserve_results(crowd, 0);
}

bool crowd_reserve_slots(Crowd *crowd, int32_t needed)
{
    if (needed <= crowd->slot_capacity) return true;
    int32_t grown[4] = {crowd->slot_capacity, crowd->slot_capacity, crowd->slot_capacity, crowd->slot_capacity};
    if (!memory_extend(crowd->memory, &crowd->agents, &grown[0], needed, sizeof(Agent)) ||
        !memory_extend(crowd->memory, &crowd->entries, &grown[1], needed, sizeof(int32_t)) ||
        !memory_extend(crowd->memory, &crowd->generations, &grown[2], needed, sizeof(uint32_t)) ||
        !memory_extend(crowd->memory, &crowd->free_slots, &grown[3], needed, sizeof(int32_t)))
        return false;
    for (int32_t i = 0; i < crowd->named_columns.count; i++)
        if (!named_column_reserve(&crowd->named_columns.items[i], crowd->memory, grown[0])) return false;
    memset(crowd->generations + crowd->slot_capacity, 0, (size_t)(grown[0] - crowd->slot_capacity) * sizeof(uint32_t));
    crowd->slot_capacity = grown[0];
    return true;
}

bool crowd_reserve_records(Crowd *crowd, int32_t more)
{
    const int32_t slots = crowd->slot_count + max_int(0, more - crowd->free_count);
    return slots <= 1 << SLOT_BITS && crowd_reserve_slots(crowd, slots) &&
           reserve_results(crowd, crowd->population + more);
}

bool crowd_init(Crowd *crowd, Memory *memory, const Things *things, uint64_t seed)
{
    crowd->memory = memory;
    crowd->things = things;
    crowd->seed = seed;
    if (!profiles_init(&crowd->profiles, memory) || !crowd_reserve_records(crowd, 1) ||
        !crowd_reserve_columns(crowd, 1))
        return false;
    memset(crowd->agents, 0, (size_t)crowd->slot_capacity * sizeof(Agent));
    crowd->entries[crowd->slot_count++] = NO_ENTRY;
    return true;
}

ThrongAgentId crowd_later_id(const Crowd *crowd, int32_t before)
{
    const int32_t reused = crowd->free_count - 1 - before;
    return crowd_id(crowd, reused >= 0 ? crowd->free_slots[reused] : crowd->slot_count - 1 - reused);
}

int32_t crowd_open_slot(Crowd *crowd)
{
    const int32_t slot = crowd->free_count ? crowd->free_slots[--crowd->free_count] : crowd->slot_count++;
    crowd->population++;
    crowd->entries[slot] = NO_ENTRY;
    return slot;
}

void crowd_close_slot(Crowd *crowd, int32_t slot)
{
    crowd->entries[slot] = NO_ENTRY;
    crowd->population--;
    for (int32_t i = 0; i < crowd->named_columns.count; i++)
        crowd->named_columns.items[i].overridden.items[slot] = false;
    if (slot < crowd->gate_waits.count) crowd->gate_waits.items[slot] = (GateWait){0};
    /* A slot that has run out of generations is retired, so that no id ever comes back. */
    if (++crowd->generations[slot] < 1U << (uint32_t)GENERATION_BITS) crowd->free_slots[crowd->free_count++] = slot;
}

void crowd_gather_row_results(Crowd *crowd)
{
    uint64_t *ids = crowd->with_results.items;
    int32_t count = 0;
    for (int32_t row = 0; row < crowd->grid.row_count; row++) {
        for (int32_t i = 0; i < crowd->row_result_counts.items[row]; i++)
            ids[count++] = ids[crowd->grid.rows.items[row].first + i];
        crowd->row_result_counts.items[row] = 0;
    }
    crowd->with_results.count = count;
}
