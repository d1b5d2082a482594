$(call program,c,annotated.c,-ldl)
$(call program,cxx,annotated.c,compiler:$(CXX) -ldl)
$(call library,plugin.so,plugin.c)

USER_EXAMPLES := ../../../examples
$(call program,internal_reference,$(USER_EXAMPLES)/internal_reference.c)
$(call program,host,$(addprefix $(USER_EXAMPLES)/plugin_host/,host.c runtime.c),-rdynamic -ldl)
$(call library,host_plugin.so,$(USER_EXAMPLES)/plugin_host/plugin.c)
LINT_FLAGS_examples/internal_reference.c := -Iinclude
LINT_FLAGS_examples/plugin_host/runtime.c := -Iinclude
