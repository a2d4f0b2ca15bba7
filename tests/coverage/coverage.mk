# Which lines of runtime/ the tests reach. Counters are atomic: gcov derives most counts from others, so one that a
# worker lost would show a line as run that never was.
COVERED := $(BUILD)/coverage
COUNTING := -O2 --coverage -fprofile-update=atomic

.PHONY: coverage

coverage: $(LIBRARY) ## Run every test, list the least covered files, and fail under 90% of runtime/'s lines
	@command -v gcovr >/dev/null || scripts/setup.sh gcovr
	@mkdir -p $(COVERED) && rm -f $(COVERED)/times.txt && find $(COVERED) -name '*.gcda' -delete
	@THRONG_PLAIN_LIBRARY=$(abspath $(LIBRARY)) TIMES=$(COVERED)/times.txt $(MAKE) test BUILD=$(COVERED) WHOLE_PROGRAM= \
		CFLAGS='$(COUNTING)' LDFLAGS='--coverage -Xlinker --exclude-libs=libgcov.a'
	@tests/coverage/report.sh $(COVERED)
