.PHONY: promise

promise: all ## Add what is new in the public interface to tests/promise; it never removes or changes a line
	@luajit tests/promise/add.lua
