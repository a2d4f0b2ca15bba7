#include "crowd/defs/names.h"

#include "base/core/random.h"

#include <string.h>

void names_free(Names *names)
{
    table_free(&names->names, names->memory);
    table_free(&names->lists, names->memory);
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
    name = memory_take(names->memory, 1, sizeof(Name) + bytes);
    if (!name) return NULL;
    name->hash = key_for(names, text);
    name->id = (int32_t)names->names.count;
    memcpy(name->text, text, bytes);
    if (table_add(&names->names, names->memory, name->hash, name)) return name;
    memory_free(names->memory, name);
    return NULL;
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

const NameList *names_add_list(Names *names, const char *const *texts)
{
    uint64_t hash = 1;
    int32_t count = 0;
    for (; texts[count]; count++) hash = hash_text(hash, texts[count]);
    NameList *list;
    for (; (list = table_find(&names->lists, hash)); hash = hash_mix(hash, 1))
        if (list_has_texts(list, texts, count)) return list;

    const size_t per_name = 2 * sizeof(void *) + sizeof(uint64_t);
    list = memory_take(names->memory, 1, sizeof(NameList) + ((size_t)count + 1) * per_name);
    if (!list) return NULL;
    *list = (NameList){.hash = hash, .count = count};
    if (fill_list(names, list, texts) && table_add(&names->lists, names->memory, hash, list)) return list;
    memory_free(names->memory, list);
    return NULL;
}

bool name_list_has(const NameList *list, const Name *name)
{
    for (int32_t i = 0; list && i < list->count; i++)
        if (list->names[i] == name) return true;
    return false;
}
