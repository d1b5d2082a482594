# Code that stands between a program and its runtime.
TOOLS_CL := $(call wants,/usr/include/CL/cl.h,ocl-icd-opencl-dev) \
    $(call wants,/etc/OpenCL/vendors/pocl.icd,pocl-opencl-icd) -ldl
TOOLS_LOADER := -Xlinker --no-as-needed -lOpenCL

# --- Tracers
$(call program,events,events.c,$(TOOLS_CL) -lOpenCL)
$(call library,libtracer.so,tracer.c tracer_store.c,-O2 $(TOOLS_CL) -lOpenCL)
$(call library,libstore.so,tracer_store.c,$(TOOLS_CL) -lOpenCL)
$(call library,libsplit_tracer.so,tracer.c,$(TOOLS_CL) $(BESIDE) -lstore,libstore.so)
$(call program,events_linked,events.c,$(TOOLS_CL) $(BESIDE) -lsplit_tracer $(TOOLS_LOADER), \
    libsplit_tracer.so)
$(call program,events_with_marks,events.c,-DWITH_MARKS $(TOOLS_CL) $(BESIDE) -ltracer \
    $(TOOLS_LOADER),libtracer.so)
$(call library,installed/libOpenCL.so.1,tracer.c tracer_store.c forwarders.c,$(TOOLS_CL) \
    -DREAL_LOADER=\"$(realpath $(shell $(CC) -print-file-name=libOpenCL.so.1))\" \
    -Xlinker -soname=libOpenCL.so.1 -Xlinker -Bsymbolic)
$(call program,events_on_installed,events.c,$(TOOLS_CL) $(OUT)/installed/libOpenCL.so.1 \
    -Xlinker -rpath=$(abspath $(OUT))/installed,installed/libOpenCL.so.1)
$(call library,liblayer.so,layer.c,$(TOOLS_CL) -lOpenCL)
$(call library,libllvm_tracer.so,llvm_tracer.c,$(call llvm_headers,14) -ldl)
$(call library,libpatcher.so,patcher.c,$(call llvm_headers,14) -ldl)
$(call library,libtakes_sigchld.so,takes_sigchld.c,-ldl)
$(call program,llvm_user,llvm_user.c,$(call llvm,14) -z norelro)

# --- A library with forwarders of its own
$(call library,libengine.so,engine.c forwarders.c,$(TOOLS_CL))
$(call library,libengine_direct.so,engine.c forwarders.c,-O2 $(TOOLS_CL) -Xlinker -Bsymbolic)
$(call library,libengine_global.so,engine.c forwarders.c,$(TOOLS_CL) -z lazy \
    '-DLOADER_FLAGS=RTLD_LAZY|RTLD_GLOBAL')
$(call library,libengine_plain.so,engine.c,$(TOOLS_CL) -lOpenCL)
$(call library,libengine_override.so,engine.c override.c,$(TOOLS_CL) -lOpenCL)
$(call library,libengine_table.so,engine.c early_table.c,$(TOOLS_CL) -lOpenCL \
    -Xlinker --wrap=clReleaseEvent)
$(call program,engine_overrides,engine_user.c,$(TOOLS_CL) $(BESIDE) -lengine_override \
    $(TOOLS_LOADER),libengine_override.so)
$(call program,engine_first,engine_user.c,$(TOOLS_CL) $(BESIDE) -lengine $(TOOLS_LOADER),libengine.so)
$(call program,loader_first,engine_user.c,$(TOOLS_CL) $(TOOLS_LOADER) $(BESIDE) -lengine,libengine.so)
$(call program,engine_alone,engine_user.c,$(TOOLS_CL) $(BESIDE) -lengine_direct,libengine_direct.so)
$(call program,engine_host,engine_host.c,$(TOOLS_CL) $(BESIDE))

# --- Wrappers of dlsym
TOOLS_LLVM := $(call llvm_headers,14) -ldl
$(call library,liblookups.so,lookup_wrapper.c,$(TOOLS_LLVM))
$(call library,libchained_lookups.so,lookup_wrapper.c,-O2 -DCHAINS $(TOOLS_LLVM))
$(call program,lookup_user,lookup_user.c,$(TOOLS_LLVM))
$(call program,own_lookups,lookup_user.c lookup_wrapper.c,$(TOOLS_LLVM))

# --- Other runtimes. Level Zero and HSA run on the stand-ins of their folders.
TOOLS_ZE := $(call wants,/usr/include/level_zero/ze_api.h,libze-dev) -lze_loader
$(call library,libze_tracer.so,ze_tracer.c,$(TOOLS_ZE))
$(call program,ze_user,ze_user.c,$(TOOLS_ZE))
TOOLS_HSA := $(call wants,/usr/include/hsa/hsa.h,libhsa-runtime-dev) -ldl
$(call library,libhsa_tracer.so,hsa_tracer.c,$(TOOLS_HSA))
$(call program,hsa_user,hsa_user.c,$(TOOLS_HSA) -lhsa-runtime64)
$(call library,liblate_forwarders.so,late_forwarders.c,$(TOOLS_HSA) $(TOOLS_LLVM))
$(call program,late_forwarders_user,late_forwarders_user.c,$(TOOLS_HSA) $(TOOLS_LLVM) $(BESIDE) \
    -llate_forwarders,liblate_forwarders.so)
