# Retains and releases of real OpenCL events, with and without inlining and tail calls.
PAIRING_OPENCL = $(call wants,/usr/include/CL/cl.h,ocl-icd-opencl-dev) \
    $(call wants,/etc/OpenCL/vendors/pocl.icd,pocl-opencl-icd) -lOpenCL
$(foreach level,O0 O2, \
    $(call program,retains-$(level),retains.c,-$(level) $(PAIRING_OPENCL)) \
    $(call program,wrappers-$(level),wrappers.cpp,-$(level) $(PAIRING_OPENCL)))
