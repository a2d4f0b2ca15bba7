# Slow, since each way of installing builds the library again; ccache lets them share one compile.

.PHONY: test-packages
test-packages: all linters ## Install by make and by LuaRocks, and run what is installed
	@for tool in luarocks ccache cmake git zip unzip; do command -v $$tool >/dev/null || scripts/setup.sh $$tool || exit 1; done
	@tests/run.sh $(call picked,$(wildcard tests/packages/*_spec.lua))
