#include "crowd/defs/names.h"

#include "base/core/random.h"

#include <string.h>

void names_free(Names *names)
{
    table_free(&names->names, names->memory);
    table_free(&names->lists, names->memory);
    ARRAY_FREE(names->memory, names->free_ids);
}

/* The text's hash or, should another text have that, the first free one that follows from it. */
static uint64_t key_for(const Names *names, const char *text)
{
    uint64_t hash = hash_text(0, text);
    for (const Name *name; (name = table_find(&names->names, hash)) && strcmp(name->text, text) != 0;)
        hash = hash_mix(hash, 1);
    return hash;
}

Name *names_find(const Names *names, const char *text) { return table_find(&names->names, key_for(names, text)); }

Name *names_add(Names *names, const char *text)
{
    Name *name = names_find(names, text);
    if (name) return name;
    const size_t bytes = strlen(text) + 1;
    if (!ARRAY_RESERVE(names->memory, names->free_ids, names->names.count + 1)) return NULL;
    name = memory_take(names->memory, 1, sizeof(Name) + bytes);
    if (!name) return NULL;
    name->hash = hash_text(0, text);
    for (Name *other; (other = table_find(&names->names, name->hash)); name->hash = hash_mix(name->hash, 1))
        other->collided = true;
    memcpy(name->text, text, bytes);
    if (!table_add(&names->names, names->memory, name->hash, name)) {
        memory_free(names->memory, name);
        return NULL;
    }
    const bool reuses = names->free_ids.count > 0;
    name->id = reuses ? names->free_ids.items[--names->free_ids.count] : (int32_t)names->names.count - 1;
    names->added++;
    return name;
}

static bool fill_list(Names *names, NameList *list, const char *const *texts)
{
    list->names = (Name **)(list + 1);
    list->texts = (const char **)(list->names + list->count);
    list->keys = (uint64_t *)(list->texts + list->count + 1);
    for (int32_t i = 0; i < list->count; i++) {
        Name *name = names_add(names, texts[i]);
        if (!name) return false;
        list->names[i] = name;
        list->texts[i] = name->text;
        int32_t at = i;
        for (; at > 0 && list->keys[at - 1] > name_key(name); at--) list->keys[at] = list->keys[at - 1];
        list->keys[at] = name_key(name);
    }
    return true;
}

static bool list_has_texts(const NameList *list, const char *const *texts, int32_t count)
{
    for (int32_t i = 0; i < count && count == list->count; i++)
        if (strcmp(list->texts[i], texts[i]) != 0) return false;
    return count == list->count;
}

/* Without such a list it gives the hash and the count that one would have. */
static NameList *find_list(const Names *names, const char *const *texts, uint64_t *out_hash, int32_t *out_count)
{
    uint64_t hash = 1;
    int32_t count = 0;
    for (; texts[count]; count++) hash = hash_text(hash, texts[count]);
    NameList *list;
    for (; (list = table_find(&names->lists, hash)) && !list_has_texts(list, texts, count); hash = hash_mix(hash, 1))
        list->collided = true;
    *out_hash = hash;
    *out_count = count;
    return list;
}

const NameList *names_add_list(Names *names, const char *const *texts)
{
    uint64_t hash;
    int32_t count;
    NameList *list = find_list(names, texts, &hash, &count);
    if (list) return list;

    const size_t per_name = 2 * sizeof(void *) + sizeof(uint64_t);
    list = memory_take(names->memory, 1, sizeof(NameList) + ((size_t)count + 1) * per_name);
    if (!list) return NULL;
    *list = (NameList){.hash = hash, .count = count};
    names->added++;
    if (fill_list(names, list, texts) && table_add(&names->lists, names->memory, hash, list)) return list;
    memory_free(names->memory, list);
    return NULL;
}

void name_mark(const Name *name)
{
    if (name) ((Name *)name)->marked = true;
}

void name_list_mark(const NameList *list)
{
    if (!list || list->marked) return;
    ((NameList *)list)->marked = true;
    for (int32_t i = 0; i < list->count; i++) name_mark(list->names[i]);
}

void names_mark_text(const Names *names, const char *text)
{
    if (text) name_mark(names_find(names, text));
}

void names_mark_texts(const Names *names, const char *const *texts)
{
    uint64_t hash;
    int32_t count;
    if (texts) name_list_mark(find_list(names, texts, &hash, &count));
}

/* Removing an entry moves others, so each sweep looks at a place until it is empty or holds one that stays. The marks
 * are cleared afterwards, since one that has been looked at may come round again. */
static void sweep_lists(Names *names)
{
    Table *table = &names->lists;
    for (uint32_t i = 0; i < table->capacity; i++)
        for (NameList *list; (list = table->entries[i].item) && !list->marked;) {
            if (list->collided) {
                name_list_mark(list);
                continue;
            }
            table_remove(table, list->hash);
            memory_free(names->memory, list);
        }
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].item) ((NameList *)table->entries[i].item)->marked = false;
}

void names_sweep(Names *names)
{
    sweep_lists(names);
    Table *table = &names->names;
    for (uint32_t i = 0; i < table->capacity; i++)
        for (Name *name; (name = table->entries[i].item) && !name->marked && !name->collided;) {
            names->free_ids.items[names->free_ids.count++] = name->id;
            table_remove(table, name->hash);
            memory_free(names->memory, name);
        }
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].item) ((Name *)table->entries[i].item)->marked = false;
}

bool name_list_has(const NameList *list, const Name *name)
{
    for (int32_t i = 0; list && i < list->count; i++)
        if (list->names[i] == name) return true;
    return false;
}
