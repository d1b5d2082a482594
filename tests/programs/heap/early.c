/* A library that allocates as early, as late and as awkwardly as it can. */
#include <pthread.h>
#include <stdlib.h>

void early_churn(void);
void early_churn(void) {
    char *blocks[16];
    for (size_t i = 0; i < 16; i++)
        blocks[i] = malloc(64 << (i % 8));
    for (size_t i = 0; i < 16; i++)
        free(blocks[i]);
}

__attribute__((constructor)) static void start(void) {
    early_churn();
    pthread_atfork(early_churn, early_churn, early_churn);
}

__attribute__((destructor)) static void finish(void) {
    early_churn();
}
