# libmapreaders: the parts of expat, zlib and zstd that Tiled maps need, in one library that a game can carry.

SOURCES := $(TOOLS)/src
MAP_READERS := $(BUILD)/libmapreaders.$(SHARED)

EXPAT_SOURCES := $(patsubst %,$(SOURCES)/expat/expat/lib/%.c,xmlparse xmlrole xmltok)
ZLIB_SOURCES := $(patsubst %,$(SOURCES)/zlib/%.c,adler32 crc32 inffast inflate inftrees zutil)
ZSTD_SOURCES := $(patsubst %,$(SOURCES)/libzstd/lib/%.c,\
	$(addprefix common/,entropy_common error_private fse_decompress xxhash zstd_common) \
	$(addprefix decompress/,huf_decompress zstd_ddict zstd_decompress zstd_decompress_block))

EXPAT_CONFIG := 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' 'XML_DTD 1' 'XML_GE 1' 'XML_NS 1' 'XML_STATIC 1' \
	$(if $(filter windows,$(SYSTEM)),,'XML_DEV_URANDOM 1')
# zlib would take macOS for the classic Mac OS, and define fdopen away.
ZLIB_CONFIG := -Dfdopen=fdopen
ZSTD_CONFIG := -DZSTD_DISABLE_ASM -DZSTD_TRACE=0 -DDYNAMIC_BMI2=0
# A host such as LÖVE has other versions of the same functions loaded, which must not take the place of these.
READERS_LINK_FLAGS_linux := -Xlinker -Bsymbolic
READERS_LINK_FLAGS_macos := -Wl,-install_name,@rpath/libmapreaders.dylib

.PHONY: map-readers
map-readers: $(MAP_READERS)

$(MAP_READERS): scripts/map_readers.mk $(BUILD)/flags
	@scripts/sources.sh $(TOOLS) expat zlib libzstd
	@mkdir -p $(BUILD)/expat && printf '#define %s\n' $(EXPAT_CONFIG) >$(BUILD)/expat/expat_config.h
	$(call step,compile) $(CC) -O2 -DNDEBUG -w -s -shared -fPIC $(READERS_LINK_FLAGS_$(SYSTEM)) \
		-I$(BUILD)/expat $(ZLIB_CONFIG) $(ZSTD_CONFIG) $(EXPAT_SOURCES) $(ZLIB_SOURCES) $(ZSTD_SOURCES) -o $@
