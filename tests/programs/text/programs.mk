$(call program,mistakes,mistakes.cpp,$(call llvm,14))
$(call program,stripped,mistakes.cpp,-s $(call llvm,14))
$(call library,lua_module.so,lua_module.c,$(call llvm,14))
$(call program,sizes,sizes.c,$(call wants,/usr/include/CL/cl.h,ocl-icd-opencl-dev) -lOpenCL)
