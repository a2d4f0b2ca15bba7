# The tables of the reference pages.

.PHONY: reference

reference: ## Fill the reference pages from the annotations and throng.h
	@luajit bindings/generate_reference.lua
