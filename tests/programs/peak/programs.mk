PEAK_OPENCL := $(call wants,/usr/include/CL/cl.h,ocl-icd-opencl-dev) \
    $(call wants,/etc/OpenCL/vendors/pocl.icd,pocl-opencl-icd) -lOpenCL -pthread
$(call program,random,random.c,$(PEAK_OPENCL))
$(call program,shapes,shapes.c,$(PEAK_OPENCL))
