/* Each MPI rank stages a row on its device for each of its neighbours. The clean-up releases only
 * one of them, so the ranks with two neighbours leak. With the argument "fixed", it releases both.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { ROW = 1024, STEPS = 5 };

static cl_mem exchange_halo(cl_context context, int neighbour) {
    float row[ROW] = {0};
    MPI_Sendrecv_replace(row, ROW, MPI_FLOAT, neighbour, 0, neighbour, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof row, row, NULL);
}

int main(int argc, char **argv) {
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    if (!context) {
        fputs("no OpenCL device\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }

    for (int step = 0; step < STEPS; step++) {
        cl_mem halos[2];
        int count = 0;
        for (int neighbour = rank - 1; neighbour <= rank + 1; neighbour += 2)
            if (neighbour >= 0 && neighbour < ranks)
                halos[count++] = exchange_halo(context, neighbour);
        if (count > 0)
            clReleaseMemObject(halos[0]);
        if (count > 1 && fixed)
            clReleaseMemObject(halos[1]);
    }

    clReleaseContext(context);
    MPI_Finalize();
    return 0;
}
