# The largest scenes take too long for `make test`. A scene is told from a module by its size, bounds or map.
SCENES = $(call picked,$(sort $(shell grep -rlE --include='*.lua' '\b(size|bounds|map) = ' content)))

.PHONY: test-content

test-content: all ## Run `throng check` on every scene in content/; ONLY=name picks files
	@[ -n "$(SCENES)" ] && failed= && for scene in $(SCENES); do $(PLAYER) check $$scene $(ARGS) || failed=1; done && \
		[ -z "$$failed" ]
