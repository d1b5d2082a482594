# The CUDA and HIP scenarios on real hardware. scripts/test-gpu.sh describes its variables.
.PHONY: test-gpu
test-gpu: ## run the CUDA and HIP scenarios on this machine's GPU (GPU=nvidia, CUDA_HOME=, ROCM_PATH=)
	@MAKE='$(MAKE) --no-print-directory $(PARALLEL)' scripts/test-gpu.sh '$(BUILD)' $(CUDA_VERSIONS)
