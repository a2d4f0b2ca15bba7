# libmeshbaker, which makes levels from meshes. It is C++, on Recast, tinygltf and tinyobjloader.

BAKER_PACKAGES := tinygltf tinyobjloader_double
BAKER_SOURCE_PACKAGES := recastnavigation tinygltf tinyobjloader nlohmann-json3
RECAST_INCLUDE ?= /usr/include/recastnavigation

# It is built where those are found, or are about to be installed. WITH_BAKER= leaves it out, and WITH_BAKER=source
# builds them into it from Debian's source packages, as for the players that are released.
WITH_BAKER ?= $(and $(filter linux,$(SYSTEM)),$(or $(filter setup,$(MAKECMDGOALS)),$(shell \
	[ -f '$(RECAST_INCLUDE)/Recast.h' ] && $(PKG_CONFIG) --exists $(BAKER_PACKAGES) 2>/dev/null && echo yes)))
BAKER_FILE := $(BUILD)/libmeshbaker.$(SHARED)
BAKER := $(if $(WITH_BAKER),$(BAKER_FILE))
BAKER_OBJECTS := $(call objects,$(wildcard runtime/baker/*.cpp))

ifeq ($(WITH_BAKER),source)
BAKER_INCLUDES := $(addprefix -isystem $(TOOLS)/src/,recastnavigation/Recast/Include tinygltf tinyobjloader nlohmann-json3/include) \
	-DTINYGLTF_NO_FS -DTINYGLTF_NO_STB_IMAGE -DTINYGLTF_NO_STB_IMAGE_WRITE -DNDEBUG
BAKER_LIBS := -s -static-libgcc $(if $(filter windows,$(SYSTEM)),-static,-static-libstdc++ -Xlinker --exclude-libs=ALL)
BAKER_OBJECTS += $(BUILD)/obj/baker_libraries.o
$(BAKER_OBJECTS): | baker-sources
else
BAKER_INCLUDES = -isystem $(RECAST_INCLUDE) $(call package_flags,$(BAKER_PACKAGES))
BAKER_LIBS = -lRecast $(call package_libs,$(BAKER_PACKAGES))
endif
BAKER_FLAGS = -std=c++17 -DTINYOBJLOADER_USE_DOUBLE $(BAKER_INCLUDES) $(filter-out -Iruntime%,$(COMMON)) $(CFLAGS)

.PHONY: baker baker-sources
baker: $(BAKER_FILE) ## Build libmeshbaker alone, which reads meshes
all: $(BAKER)

baker-sources:
	@scripts/sources.sh $(TOOLS) $(BAKER_SOURCE_PACKAGES)

# Takes the folder that it fills.
add_baker_licences = for package in $(BAKER_SOURCE_PACKAGES); do \
	cp $(TOOLS)/src/$$package/debian/copyright $(1)/licenses/$$package.txt || exit 1; done

$(BUILD)/obj/runtime/baker/%.o: runtime/baker/%.cpp $(BUILD)/flags
	$(call step,compile) $(CXX) $(BAKER_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/baker_libraries.o: $(BUILD)/flags
	$(call step,compile) printf '#include <%s>\n' fstream tiny_gltf.h tiny_obj_loader.h \
		$(patsubst %,../Source/Recast%.cpp,Alloc Filter Rasterization) ../Source/Recast.cpp | \
		$(CXX) $(BAKER_FLAGS) -O1 -w -DTINYGLTF_IMPLEMENTATION -DTINYOBJLOADER_IMPLEMENTATION -x c++ -c - -o $@

$(BAKER_FILE): $(BAKER_OBJECTS)
	$(call step,link) $(CXX) -shared $(LINK_FLAGS) $^ $(BAKER_LIBS) -o $@

tidy/runtime/baker/%: PEER_FLAGS = $(BAKER_FLAGS)
