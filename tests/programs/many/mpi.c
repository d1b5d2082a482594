#include "handlesan.h"
#include "tests/support/cases.h"

#include <mpi.h>

enum { ABORT_STATUS = 9 };

static char buffer, event;
static int rank;

static void start(void) {
    CHECK(MPI_Init(NULL, NULL) == MPI_SUCCESS);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    handlesan_created("solver", "buffer", &buffer); /* @everywhere */
}

static void sum_ranks(void) {
    int sum = 0;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sum %d\n", sum);
}

static void leaks(void) {
    start();
    if (rank != 1)
        handlesan_created("solver", "event", &event);
    sum_ranks();
    if (fixed)
        handlesan_released("solver", "buffer", &buffer);
    if (fixed && rank != 1)
        handlesan_released("solver", "event", &event);
    MPI_Finalize();
}

static void aborts(void) {
    start();
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1 && !fixed)
        MPI_Abort(MPI_COMM_WORLD, ABORT_STATUS);
    MPI_Barrier(MPI_COMM_WORLD);
    handlesan_released("solver", "buffer", &buffer);
    MPI_Finalize();
}

MAIN(CASE(leaks), CASE(aborts))
