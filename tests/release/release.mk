# What `make release` writes, as its users meet it.

.PHONY: test-release windows-luajit

windows-luajit: | $(FIRST)
	@scripts/setup.sh wine64
	@scripts/mingw.sh $(TOOLS) luajit

test-release: dist release windows-luajit arm-luajit ## Make the release, and run it on this machine, under qemu and under wine
	@scripts/setup.sh cmake unzip
	@tests/run.sh $(call picked,$(wildcard tests/release/*_spec.lua))

bench: $(if $(filter %/release.lua,$(BENCHMARKS)),release-folder windows-luajit)
