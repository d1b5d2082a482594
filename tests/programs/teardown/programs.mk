# One annotated runtime, and each way in which its shutdown can come before its last use.
TEARDOWN_HOST = $(BESIDE) -Xlinker --no-as-needed -lhost -ldl
$(call library,libhost.so,host.cpp)
$(call library,libplugin.so,plugin.cpp)
$(call library,libplugin_optimised.so,plugin.cpp,-O2)
$(call program,orders,orders.cpp,$(TEARDOWN_HOST),libhost.so libplugin.so)
$(call program,orders_linked,orders.cpp,$(BESIDE) -Xlinker --no-as-needed -lplugin \
    $(TEARDOWN_HOST),libhost.so libplugin.so)
$(call program,stuck,stuck.cpp,$(call llvm,14))
