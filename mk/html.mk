# The page's style and script are assembled into the command.
$(BUILD)/obj/cli/report/html.o: $(wildcard cli/report/html/*)
