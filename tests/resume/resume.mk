RESUME_LUAJIT := luajit

.PHONY: resume

resume: $(LIBRARY) ## Save and restore random behaviours at random ticks; SEED=1 SEEDS=1000
	@mkdir -p $(BUILD)/resume
	@$(RESUME_LUAJIT) tests/resume/run.lua $(or $(SEED),1) $(or $(SEEDS),1000) $(BUILD)/resume
