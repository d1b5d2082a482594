# The benchmarks, which docs/performance.md describes.
#
#   make bench BENCH='loop paths'      only those rows; BENCH_FLAGS=--help lists them
#   make bench BENCH_FLAGS=--quick     less work and fewer turns
BENCH_OUT := $(BUILD)/bench
BENCH_IN := tests/bench/programs
BENCH_PROGRAMS := $(addprefix $(BENCH_OUT)/,events events_idle events_fresh ze_events \
    libze_stand_in.so llvm_loop llvm_leaks submit render nothing)

# As a release is built, whatever CFLAGS says.
BENCH_CFLAGS = -O2 -g -fomit-frame-pointer -D_GNU_SOURCE -I. -Iinclude $(WARNINGS) -pthread
BENCH_SHARED := $(BENCH_OUT)/measure.o $(BENCH_OUT)/paths.o
BENCH_SYCL := 2025.3.2
BENCH_LINK = $(CC) $(BENCH_CFLAGS) -o $@ $(filter %.c %.o,$^) $(BENCH_LIBS)
bench_plain = $(filter-out wants:% compiler:%,$(1))

$(BENCH_SHARED): $(BENCH_OUT)/%.o: $(BENCH_IN)/%.c $(wildcard $(BENCH_IN)/*.h)
	@mkdir -p $(@D)
	$(CC) $(BENCH_CFLAGS) -fPIC -fno-semantic-interposition -c -o $@ $<

$(BENCH_OUT)/%: $(BENCH_IN)/%.c $(BENCH_SHARED)
	$(BENCH_LINK)

$(BENCH_OUT)/events: BENCH_LIBS = -lOpenCL
$(BENCH_OUT)/render: BENCH_LIBS = -lOSMesa
$(BENCH_OUT)/llvm_%: BENCH_LIBS = $(call bench_plain,$(call llvm,14))
# DPC++ 2024 brings a loader whose validation layer has the leak checker.
$(BENCH_OUT)/ze_events: BENCH_LIBS = $(call bench_plain,$(call sycl_libs,2024.2.1)) \
    -l:libze_loader.so.1

$(BENCH_OUT)/llvm_loop: tests/bench/llvm_loop.c include/handlesan.h
	@mkdir -p $(@D)
	$(BENCH_LINK)

$(BENCH_OUT)/submit: $(BENCH_IN)/submit.cpp $(BENCH_SHARED)
	$(call sycl_root,$(BENCH_SYCL))/bin/icpx $(BENCH_CFLAGS) -o $@ $^ \
	    $(call bench_plain,$(call sycl,$(BENCH_SYCL)))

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

LINT_FLAGS_$(BENCH_IN)/submit.cpp = $(call sycl_headers,2024.2.1)

.PHONY: bench-programs
bench-programs: $(BENCH_PROGRAMS)

.PHONY: bench-heap
bench-heap: ## measure --heap on an LLVM loop, beside heaptrack and Valgrind
	$(call install_packages,llvm-14-dev heaptrack valgrind python3)
	@$(MAKE) --no-print-directory -s $(PARALLEL) all $(BENCH_OUT)/llvm_loop
	python3 tests/bench/heap.py $(BUILD)/handlesan $(BENCH_OUT)/llvm_loop $(BENCH_FLAGS)
