# The largest scenes take too long for `make test`. A scene is told from a module by its size, bounds or map.
SCENES = $(call picked,$(sort $(shell grep -rlE --include='*.lua' '\b(size|bounds|map) = ' content)))

# The siege's bridges are meant to jam, so it is checked with a horde that they can take.
check_args = $(if $(findstring /siege/,$(1)),--load 0.02 --seconds 60)

.PHONY: test-content

test-content: all ## Run `throng check` on every scene in content/; ONLY=name picks files
	@[ -n "$(SCENES)" ] && failed= && \
		$(foreach scene,$(SCENES),{ $(PLAYER) check $(scene) $(call check_args,$(scene)) $(ARGS) || failed=1; } &&) \
		[ -z "$$failed" ]
