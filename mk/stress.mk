# The harsh suites at length: ten times the kills, and limits in small steps.
.PHONY: stress
stress: ## run the long forms of the tests of kills, signals, forks and limits
	@TEST_STRESS=1 $(MAKE) --no-print-directory test SUITE=harsh
