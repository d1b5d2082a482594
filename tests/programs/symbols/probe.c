#include "tests/programs/symbols/probe.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdio.h>

enum { DEPTH = 64 };

void probe(int value) {
    (void)value;
    void *returns[DEPTH];
    int count = backtrace(returns, DEPTH);
    for (int i = 1; i < count; i++) {
        Dl_info info;
        struct link_map *map;
        if (dladdr1(returns[i], &info, (void **)&map, RTLD_DL_LINKMAP))
            printf("%lx %s\n", (unsigned long)returns[i] - 1 - map->l_addr, info.dli_fname);
    }
}

void opaque(int value) {
    (void)value;
}
