# The benchmarks, which docs/performance.md describes.
#
#   make bench BENCH='loop paths'              only those rows; BENCH_FLAGS=--help lists them
#   make bench BENCH_FLAGS=--quick             less work and fewer turns
#   make bench BENCH_PRODUCT=../before/build   measure the handlesan of another build
BENCH_OUT := $(BUILD)/bench
BENCH_IN := tests/bench/programs

# As a release is built, whatever CFLAGS says.
BENCH_CFLAGS = -O2 -g -fomit-frame-pointer -D_GNU_SOURCE -I. -Iinclude $(WARNINGS) -pthread
BENCH_SHARED := $(BENCH_OUT)/measure.o $(BENCH_OUT)/paths.o
BENCH_SYCL := 2025.3.2
# heaptrack's dlopen loses a RUNPATH, and would mix the system's libraries with a toolchain's.
BENCH_RPATH := -Wl,--disable-new-dtags
BENCH_LINK = $(CC) $(BENCH_CFLAGS) -o $@ $(filter %.c %.o,$^) $(BENCH_LIBS)
bench_plain = $(filter-out wants:% compiler:%,$(1))

$(BENCH_SHARED): $(BENCH_OUT)/%.o: $(BENCH_IN)/%.c $(wildcard $(BENCH_IN)/*.h) mk/bench.mk
	@mkdir -p $(@D)
	$(CC) $(BENCH_CFLAGS) -fPIC -fno-semantic-interposition -c -o $@ $<

$(BENCH_OUT)/%: $(BENCH_IN)/%.c $(BENCH_SHARED)
	$(BENCH_LINK)

$(BENCH_OUT)/events: BENCH_LIBS = -lOpenCL
$(BENCH_OUT)/vulkan_pairs: BENCH_LIBS = -lvulkan
$(BENCH_OUT)/render: BENCH_LIBS = -lOSMesa
$(BENCH_OUT)/llvm_%: BENCH_LIBS = $(call bench_plain,$(call llvm,14))
# DPC++ 2024 brings a loader whose validation layer has the leak checker.
$(BENCH_OUT)/ze_pairs: BENCH_LIBS = $(call bench_plain,$(call sycl_libs,2024.2.1)) \
    -l:libze_loader.so.1 $(BENCH_RPATH)

$(BENCH_OUT)/llvm_loop: tests/bench/llvm_loop.c include/handlesan.h
	@mkdir -p $(@D)
	$(BENCH_LINK)

$(BENCH_OUT)/llvm_loop_copying: tests/bench/llvm_loop.c $(BENCH_IN)/pending_copy.c \
    $(BENCH_OUT)/idle/libOpenCL.so
	$(BENCH_LINK) -L$(@D)/idle -Wl,-rpath,$(abspath $(@D)/idle) -lOpenCL

$(BENCH_OUT)/submit $(BENCH_OUT)/submit_gpu: $(BENCH_IN)/submit.cpp $(BENCH_SHARED)
	$(call sycl_root,$(BENCH_SYCL))/bin/icpx $(BENCH_CFLAGS) -o $@ $^ \
	    $(call bench_plain,$(call sycl,$(BENCH_SYCL))) $(BENCH_RPATH) $(BENCH_DEVICE)

# The compiler in Intel's GPU driver is older than DPC++, and crashes on an optimised kernel.
$(BENCH_OUT)/submit_gpu: BENCH_DEVICE = -DON_GPU -Xarch_device -O0
$(BENCH_OUT)/submit_gpu: | $(BENCH_OUT)/intel
$(BENCH_OUT)/intel:
	@mkdir -p $@
	ln -sfn '$(INTEL_DRIVER)/usr/lib/x86_64-linux-gnu' $@/driver
	ln -sfn '$(call sycl_root,2024.2.1)/lib' $@/loader

$(BENCH_OUT)/libze_stand_in.so: $(wildcard tests/programs/ze/driver*)
	@mkdir -p $(@D)
	$(BENCH_LINK) -shared -fPIC -Wl,-Bsymbolic

$(BENCH_OUT)/idle/libOpenCL.so $(BENCH_OUT)/fresh/libOpenCL.so: $(BENCH_IN)/idle_opencl.c
	@mkdir -p $(@D)
	$(CC) $(BENCH_CFLAGS) -shared -fPIC -ftls-model=initial-exec -o $@ $< \
	    $(if $(filter %/fresh,$(@D)),-DNEVER_REUSED)

$(BENCH_OUT)/events_idle $(BENCH_OUT)/events_fresh: $(BENCH_OUT)/events_%: $(BENCH_IN)/events.c \
    $(BENCH_SHARED) $(BENCH_OUT)/%/libOpenCL.so
	$(BENCH_LINK) -L$(@D)/$* -Wl,-rpath,$(abspath $(@D)/$*) -lOpenCL

BENCH_ON_IDLE := $(addprefix $(BENCH_OUT)/,lookups reloads reloads_plugin.so calling_kernel.so)
$(BENCH_ON_IDLE): $(BENCH_OUT)/idle/libOpenCL.so
$(BENCH_ON_IDLE): BENCH_LIBS = -L$(@D)/idle -Wl,-rpath,$(abspath $(@D)/idle) -lOpenCL

$(BENCH_OUT)/libraries: BENCH_LIBS = -ldl
$(BENCH_OUT)/kernel.so $(BENCH_OUT)/calling_kernel.so: $(BENCH_IN)/kernel.c
	@mkdir -p $(@D)
	$(BENCH_LINK) -shared -fPIC $(if $(filter calling_%,$(@F)),-DCALLS_RUNTIME)

$(BENCH_OUT)/reloads: $(BENCH_IN)/reloads_plugin.c
$(BENCH_OUT)/reloads_plugin.so: $(BENCH_IN)/reloads_plugin.c $(BENCH_SHARED)
	$(BENCH_LINK) -shared -fPIC

# $(call bench_idle,API,LIBRARY,PROGRAM): API_pairs.c as PROGRAM, on idle_API.c as libLIBRARY.so
define bench_idle
$(BENCH_OUT)/idle/lib$(2).so: $(wildcard $(BENCH_IN)/idle_$(1).[ch])
	@mkdir -p $$(@D)
	$$(BENCH_LINK) -shared -fPIC -Wl,-Bsymbolic

$(BENCH_OUT)/$(3): $(BENCH_IN)/$(1)_pairs.c $(BENCH_SHARED) $(BENCH_OUT)/idle/lib$(2).so
	$$(BENCH_LINK) -L$$(@D)/idle -Wl,-rpath,$$(abspath $$(@D)/idle) -l$(2)
endef
$(eval $(call bench_idle,cuda,cuda,cuda_pairs))
$(eval $(call bench_idle,hip,amdhip64,hip_pairs))
$(eval $(call bench_idle,ze,ze_loader,ze_pairs_idle))
$(eval $(call bench_idle,vulkan,vulkan,vulkan_pairs_idle))

$(BENCH_OUT)/idle/libcudart.so $(BENCH_OUT)/idle/libcublas.so: $(BENCH_OUT)/idle/lib%.so: \
    $(BENCH_IN)/idle_%.c $(BENCH_OUT)/idle/libcuda.so
	$(BENCH_LINK) -shared -fPIC -L$(@D) -lcuda

# $(call bench_launches,API,LIBRARIES): the loops of tests/bench/launches/, on those idle drivers
define bench_launches
$(BENCH_OUT)/launches_$(1): $(addprefix tests/bench/launches/,launches.c runtime.h $(1).c) \
    $(BENCH_SHARED) $(2:%=$(BENCH_OUT)/idle/lib%.so)
	$$(BENCH_LINK) -L$$(@D)/idle -Wl,-rpath,$$(abspath $$(@D)/idle) $(2:%=-l%)
endef
$(eval $(call bench_launches,cuda,cublas cudart cuda))
$(eval $(call bench_launches,hip,amdhip64))
$(eval $(call bench_launches,opencl,OpenCL))
$(eval $(call bench_launches,ze,ze_loader))
$(eval $(call bench_launches,vulkan,vulkan))

LINT_FLAGS_$(BENCH_IN)/submit.cpp = $(call sycl_headers,2024.2.1)

# What each row runs, so that a choice of rows needs only its own programs.
BENCH_NEEDS := loop:events paths:events ze:ze_pairs ze:libze_stand_in.so threads:events \
    threads:events_idle live:events flat:events flat:events_fresh llvm:llvm_loop sycl:submit \
    sycl:submit_gpu $(addprefix shim:,llvm_loop submit submit_gpu) \
    llvmpipe:render heap:llvm_loop heap:llvm_loop_copying \
    idle:spawn idle:nothing short:nothing short:llvm_loop \
    short:events short:submit report:llvm_leaks instructions:events_idle instructions:cuda_pairs \
    instructions:events_fresh \
    instructions:hip_pairs instructions:ze_pairs_idle instructions:vulkan_pairs_idle \
    $(addprefix launches:launches_,cuda hip opencl ze vulkan) \
    stacks:many_stacks suppressions:many_stacks retains:many_stacks misuses:many_stacks \
    page:many_stacks reach:big_heap lookups:lookups reloads:reloads reloads:reloads_plugin.so \
    $(addprefix dlopen:,libraries kernel.so calling_kernel.so) \
    $(addprefix dlsym:,libraries calling_kernel.so) vulkan:vulkan_pairs
BENCH_PROGRAMS = $(sort $(foreach need,$(filter $(if $(BENCH),$(BENCH:=:%),%),$(BENCH_NEEDS)), \
    $(BENCH_OUT)/$(lastword $(subst :, ,$(need)))))

.PHONY: bench bench-heap bench-programs
bench-programs: $(BENCH_PROGRAMS)

bench: ## measure the cost, beside other checkers (BENCH='loop paths', BENCH_FLAGS=--quick)
	$(call install_packages,$(shell cat tests/bench/packages))
	$(if $(filter %/submit %/ze_pairs,$(BENCH_PROGRAMS)),@$(MAKE) -s sycl-toolchains)
	$(if $(filter %/submit_gpu,$(BENCH_PROGRAMS)),@$(MAKE) -s intel-driver)
	$(if $(filter page,$(or $(BENCH),page)),@$(MAKE) -s browsers)
	@$(MAKE) --no-print-directory -s $(PARALLEL) $(if $(BENCH_PRODUCT),,all) bench-programs
	@GECKODRIVER='$(GECKODRIVER)' python3 tests/bench/bench.py --build $(BUILD) \
	    --lsan $(shell gcc -print-file-name=liblsan.so) \
	    $(BENCH_PRODUCT:%=--product %) $(BENCH_FLAGS) $(BENCH)

bench-heap: ## measure --heap and --watch-free on an LLVM loop, beside heaptrack and Valgrind
	@$(MAKE) --no-print-directory bench BENCH=heap
