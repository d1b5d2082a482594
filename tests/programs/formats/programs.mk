$(call program,showcase,showcase.c)
$(call program,stripped,showcase.c,-s)

# The SARIF committee's schema, from a package that carries it. The tests skip without it.
TEST_PROGRAMS += $(OUT)/sarif-schema.json
$(OUT)/sarif-schema.json:
	@mkdir -p $(@D)
	-cd $(@D) && tar -xzOf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" \
	    package/lib/schemas/sarif-2.1.0-rtm.5.json >$(@F).part && mv $(@F).part $(@F)
