# What `--heap` costs. BENCH_FLAGS='--rounds 300 --turns 3' is quicker.
HEAP_LOOP := $(BUILD)/bench/llvm_loop

$(HEAP_LOOP): tests/bench/llvm_loop.c include/handlesan.h
	@mkdir -p $(@D)
	$(CC) -O2 -g $(WARNINGS) -Iinclude -isystem /usr/lib/llvm-14/include -o $@ $< \
	    -L/usr/lib/llvm-14/lib -lLLVM-14

.PHONY: bench-heap
bench-heap: ## measure --heap on an LLVM loop, beside heaptrack and Valgrind
	$(call install_packages,llvm-14-dev heaptrack valgrind python3)
	@$(MAKE) --no-print-directory -s $(PARALLEL) all $(HEAP_LOOP)
	python3 tests/bench/heap.py $(BUILD)/handlesan $(HEAP_LOOP) $(BENCH_FLAGS)
