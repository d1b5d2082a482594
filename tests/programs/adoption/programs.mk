$(call program,legacy,legacy.c,-ldl)
$(call program,legacy_optimised,legacy.c,-O2 -ldl)
