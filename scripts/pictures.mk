# The pictures in the manual.

.PHONY: pictures

# Takes a picture's name and the arguments of `throng run`. A palette makes the file a third of the size.
picture = $(PLAYER) run --headless --screenshot $(BUILD)/$(1).png $(2) >/dev/null && \
	pngquant --force --strip --nofs --speed 1 --output docs/$(1).png 160 $(BUILD)/$(1).png

# Takes a recipe's name, and the arguments after its scene, which is the first example on its page.
recipe = mkdir -p $(BUILD)/recipes && awk '/^```$$/ && on { exit } on; /^```lua/ { on = 1 }' docs/recipes/$(1).md \
	>$(BUILD)/recipes/$(1).lua && $(call picture,recipes/$(1),$(BUILD)/recipes/$(1).lua --size 800x500 $(2))

# Four seconds of the market, at ten frames a second. A run repeats, so each frame is the end of a run of its own.
film = mkdir -p $(BUILD)/film && for tenth in $$(seq 400 439); do $(PLAYER) run --headless content/harbor.lua --size 1000x690 \
	--seconds $${tenth}e-1 --screenshot $(BUILD)/film/$$tenth.png >/dev/null || exit 1; done && \
	img2webp -lossy -q 70 -d 100 $(BUILD)/film/*.png -o docs/market.webp

pictures: all ## Draw the manual's pictures again
	@scripts/setup.sh pngquant webp
	$(film)
	$(call picture,station,content/station.lua --seconds 95 --size 1200x760 --angled)
	$(call picture,overlays,content/harbor.lua --seconds 75 --size 900x480 --view 20$(,)17$(,)30 \
		--overlay forces$(,)queues$(,)trails)
	$(call recipe,horde,--seconds 15)
	$(call recipe,selection,--seconds 12)
	$(call recipe,town,--seconds 60)
	$(call recipe,queue,--seconds 42)
	$(call recipe,evacuation,--seconds 22)
	$(call recipe,stealth,--seconds 8)
	$(call recipe,building,--seconds 50 --angled)
	$(call recipe,rollback,--seconds 7)
	$(call recipe,love,--seconds 20)

, := ,
