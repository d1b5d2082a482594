TESTS := clean leaks twice

.PHONY: check $(TESTS)
check: $(TESTS)
$(TESTS):
	@$(JOB) $@ $(TWIN)
