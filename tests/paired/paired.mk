# Kernels that take two blocks at once must give the same bits, and few machines have the AVX-512 to show it. Here a
# model of theirs takes the scalar back end's place, and the specs that compare back ends run again.
PAIRED := $(BUILD)/paired
PAIRED_SOURCES := $(shell grep -l '^.define WIDE_PAIRED' $(WIDE_SOURCES))
PAIRED_OBJECTS := $(PAIRED_SOURCES:%.c=$(PAIRED)/%.o)

$(PAIRED)/%.o: %.c $(BUILD)/flags
	$(call step,compile) $(CC) -Itests/paired $(C_FLAGS) -O1 -Wno-psabi -DWIDE_AVX512 -MMD -MP -c $< -o $@

$(PAIRED)/libthrong.so: $(PAIRED_OBJECTS) $(filter-out $(PAIRED_SOURCES:%.c=$(BUILD)/obj/%.scalar.o),$(LIB_OBJECTS))
	$(call step,link) $(CC) -shared -fno-lto -Wl,-z,nodelete -Wl,-z,defs $(LINK_FLAGS) $^ $(LIB_LIBS) -o $@

-include $(wildcard $(PAIRED_OBJECTS:.o=.d))

.PHONY: test-paired
test-paired: $(PAIRED)/libthrong.so ## Compare back ends with a model of the AVX-512 kernels, on any processor
	@LUA_CPATH='$(abspath $(PAIRED))/?.so;$(LUA_CPATH)' tests/run.sh $(patsubst %,tests/lua/motion/%_spec.lua,avoidance determinism pileup)
