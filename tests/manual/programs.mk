# The pages build their own programs, so there is nothing to build here.
LINT_FLAGS_examples/halo_exchange.c = $(call wants,$(OPEN_MPI)/include/mpi.h,libopenmpi-dev) \
    -isystem$(OPEN_MPI)/include
