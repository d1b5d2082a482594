/* Uses no runtime. Says whether the loader ignores LD_PRELOAD for it. */
#include <stdio.h>
#include <sys/auxv.h>

int main(void) {
    puts(getauxval(AT_SECURE) ? "privileged" : "ordinary");
    return 0;
}
