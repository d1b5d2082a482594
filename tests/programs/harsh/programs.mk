# Correct programs in harsh conditions. Those on the stand-in runtime need the product of core/.
$(call library,libtoy.so,../core/toy.c,-fexceptions)
$(foreach name,killed crowd signals forks hungry, \
    $(call program,$(name),$(name).c,-O1 $(BESIDE) -ltoy -ldl,libtoy.so))

# Bound at once, since the loader's lazy binding takes kilobytes of stack.
$(call program,stacks,stacks.c,$(call llvm,14) -Wl$(comma)-z$(comma)now)
$(call program,hungry_llvm,hungry.c,-DON_LLVM $(call llvm,14))
$(call program,coroutines,coroutines.c,$(call llvm,14) -lOpenCL \
    $(call wants,/usr/include/CL/cl.h,ocl-icd-opencl-dev) \
    $(call wants,/etc/OpenCL/vendors/pocl.icd,pocl-opencl-icd))
$(call program,confine,confine.c,)
$(call library,squash.so,squash.c,)
