HEAP_JEMALLOC := $(call wants,/usr/include/jemalloc/jemalloc.h,libjemalloc-dev) \
    -Wl,--no-as-needed -ljemalloc
HEAP_TCMALLOC := $(call wants,/usr/include/gperftools/tcmalloc.h,libgoogle-perftools-dev) \
    -Wl,--no-as-needed -ltcmalloc_minimal

$(call program,blocks,blocks.c)
$(call program,blocks-asan,blocks.c,-fsanitize=address)
$(call program,blocks-lsan,blocks.c,-fsanitize=leak)
$(call program,blocks-own-malloc,blocks.c own_malloc.c)
$(call program,family,family.cpp)
$(call program,family-jemalloc,family.cpp,$(HEAP_JEMALLOC))
$(call program,family-jemalloc-no-plt,family.cpp,-fno-plt $(HEAP_JEMALLOC))
$(call program,family-tcmalloc,family.cpp,$(HEAP_TCMALLOC))
$(call library,libearly.so,early.c)
$(call program,hazards,hazards.c,$(BESIDE) -learly,libearly.so)
$(call program,estimates,estimates.c ../../../heap/estimate.c,-O2 -lm)
$(call program,llvm_loop,../../bench/llvm_loop.c,$(call llvm,14))
$(call program,contexts,contexts.c,$(call llvm,14))
$(call program,stale,stale.c)
$(call program,stale_llvm,stale_llvm.cpp,$(call llvm,14))
$(call program,stale_llvm-jemalloc,stale_llvm.cpp,$(call llvm,14) $(HEAP_JEMALLOC))
$(call program,stale_event,stale_event.c,$(call wants,/usr/include/CL/cl.h,ocl-icd-opencl-dev) \
    $(call wants,/etc/OpenCL/vendors/pocl.icd,pocl-opencl-icd) -lOpenCL)
