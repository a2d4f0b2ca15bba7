/* Def structs cross the interface at whatever size the host was built with. */
#ifndef THRONG_SCENE_DEFS_H
#define THRONG_SCENE_DEFS_H

#include "base/core/error.h"

/* Copies item `index` of an array of defs over `defaults`, as far as both know the struct. */
ThrongStatus def_read(void *defaults, size_t size, const void *items, int32_t index, Error *error);

/* Declares `name` and reads into it; `init` is the struct's init function. */
#define READ_DEF(Type, name, init, items, index, error)                                                                \
    Type name; /* NOLINT(bugprone-macro-parentheses) */                                                                \
    init(&(name), sizeof(name));                                                                                       \
    TRY(def_read(&(name), sizeof(name), items, index, error))

/* Fills a struct of the host's, whose `size` is set, as far as both know it. */
ThrongStatus def_write(void *out, const void *filled, size_t size, Error *error);

#endif
