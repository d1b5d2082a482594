include tests/programs/gpu/shared.mk

HIP_DEFINES := -D__HIP_PLATFORM_AMD__ -DGPU_HIP
HIP_FLAGS := $(call wants,/usr/include/hip/hip_runtime_api.h,libamdhip64-dev) \
    $(call wants,/usr/include/hsa/hsa.h,libhsa-runtime-dev) $(HIP_DEFINES)

# --- The stand-in, over HSA's. It is optimised, so that its callbacks end in tail calls.

hip_stand_in = $(call library,stand_in/libamdhip64.so.$(1), \
    stand_in.c stand_in_memory.c stand_in_objects.c,$(HIP_FLAGS) -O2 -lhsa-runtime64 -ldl \
    -Xlinker -soname=libamdhip64.so.$(1) -Xlinker -Bsymbolic \
    -Xlinker -rpath=$(abspath $(OUT)/../hsa/stand_in) \
    -Xlinker --version-script=$(HERE)/stand_in.map)
$(call hip_stand_in,5)
# A release that does not exist.
$(call hip_stand_in,99)

# These call functions that the distribution's library lacks.
HIP_STAND_IN := stand_in/libamdhip64.so.5
HIP_LINKED := $(HIP_FLAGS) $(OUT)/$(HIP_STAND_IN) -lhsa-runtime64
$(foreach name,lifetimes by_name,$(call program,$(name),$(name).c,$(HIP_LINKED),$(HIP_STAND_IN)))
$(call library,librocblas.so,vendor.c,$(HIP_LINKED),$(HIP_STAND_IN))
$(call program,layers,layers.c,$(BESIDE) -lrocblas $(HIP_LINKED),librocblas.so)
$(call program,loaded,loaded.cpp,$(HIP_FLAGS) -ldl)

# --- The real library, with no device

$(call program,no_device,no_device.c,$(HIP_FLAGS) -lamdhip64)
$(call program,no_device_by_dlopen,no_device.c,$(HIP_FLAGS) -DBY_DLOPEN -ldl)

# --- The shared scenarios. They are linked to the real library, which for test-gpu may be ROCm's,
# and a test puts the stand-ins on LD_LIBRARY_PATH. The stamp rebuilds them when it is another.

HIP_KIT := $(if $(filter hardware,$(TEST_GPU)),$(or $(ROCM_PATH),$(wildcard /opt/rocm)))
HIP_RUNTIME := $(if $(HIP_KIT),$(HIP_DEFINES) -isystem$(HIP_KIT)/include -L$(HIP_KIT)/lib \
    -Xlinker -rpath=$(HIP_KIT)/lib,$(HIP_FLAGS)) -lamdhip64
HIP_STAMP := kit$(subst /,-,$(HIP_KIT)).stamp
$(OUT)/$(HIP_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/kit*.stamp && touch $@
$(call gpu_programs,,$(HIP_RUNTIME),$(HIP_STAMP))
$(call gpu_program,,probe.c,$(HIP_RUNTIME),$(HIP_STAMP))
