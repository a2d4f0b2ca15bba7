# The pictures in the manual.

.PHONY: pictures

# Takes a picture's name and the arguments of `throng run`. A palette makes the file a third of the size.
picture = $(PLAYER) run --headless --screenshot $(BUILD)/$(1).png $(2) >/dev/null && \
	pngquant --force --strip --nofs --speed 1 --output docs/$(1).png 160 $(BUILD)/$(1).png

pictures: all ## Draw the manual's pictures again
	@scripts/setup.sh pngquant
	$(call picture,market,content/harbor.lua --seconds 75 --size 1200x830)
	$(call picture,station,content/station.lua --seconds 95 --size 1200x760 --angled)
	$(call picture,overlays,content/harbor.lua --seconds 75 --size 900x480 --view 20$(,)17$(,)30 \
		--overlay forces$(,)queues$(,)trails)

, := ,
