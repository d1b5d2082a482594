/* Which function the advice tells the program to call, going by the shim's catalog. */
#ifndef HANDLESAN_RELEASERS_H
#define HANDLESAN_RELEASERS_H

#include <jansson.h>

/* A new list of names: the functions that do nothing but release a handle of this type, or the one
 * that frees what the function `maker` allocates, or those that stop a `runtime`. */
json_t *releasers_of(const char *api, const char *type, const char *maker);

#endif
