OPEN_MPI := /usr/lib/$(shell $(CC) -print-multiarch)/openmpi

$(call program,job,job.c)
$(call program,mpi,mpi.c,$(call wants,$(OPEN_MPI)/include/mpi.h,libopenmpi-dev) \
    -isystem$(OPEN_MPI)/include -L$(OPEN_MPI)/lib -lmpi)
