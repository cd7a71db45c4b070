# Trains the models again. README.md says what each target needs and how long it takes.
PYTHON ?= work/venv/bin/python
# Debian's own Python, which has the toolkits' bindings.
TOOLKIT_PYTHON ?= /usr/bin/python3
FONTS_AND_WORDS := fonts-dejavu-core fonts-liberation fonts-crosextra-carlito fonts-wqy-microhei fonts-freefont-ttf \
	wamerican wfrench wngerman wspanish tango-icon-theme
export OMP_NUM_THREADS := 1
export HANDEYE_THREADS := 1

.PHONY: pages real galleries stock sight grounding binary evaluate evaluate-real evaluate-desktop

work/sources: package.json
	$(shell [ "$$(id -u)" = 0 ] || echo sudo) apt-get install -y -qq --no-install-recommends $(FONTS_AND_WORDS)
	npm install --ignore-scripts --legacy-peer-deps --no-audit --no-fund
	mkdir -p work && touch $@

work/toolkits: desktop/fetch.sh | work/sources
	desktop/fetch.sh
	touch $@

work/real-fetched: real/fetch.sh | work/sources
	real/fetch.sh
	touch $@

work/venv/bin/python:
	python3 -m venv work/venv
	work/venv/bin/pip install --quiet numpy pillow playwright

pages: work/sources | $(PYTHON)
	$(PYTHON) -m pages.render train 2800
	$(PYTHON) -m pages.render ground 300

real: work/real-fetched | $(PYTHON)
	$(PYTHON) -m real.crawl real
	$(PYTHON) -m real.crawl real-held-out

galleries: work/toolkits
	$(TOOLKIT_PYTHON) -m desktop.render desktop 720

work/scenery-fetched: scenery/fetch.sh | work/toolkits
	scenery/fetch.sh
	touch $@

stock: work/scenery-fetched
	$(TOOLKIT_PYTHON) -m scenery.stock

sight:
	$(PYTHON) -m detector.train
	$(PYTHON) -m detector.train --resume ../detector.onnx --out ../detector-desktop.onnx --minutes 55
	$(PYTHON) -m detector.train --resume ../detector-desktop.onnx --out ../detector-screen.onnx --distil --rate 0.0016 --minutes 65
	$(PYTHON) -m reader.train
	$(PYTHON) -m icons.train
	$(PYTHON) -m quantise ../detector.onnx ../detector-desktop.onnx ../detector-screen.onnx ../reader.onnx

binary:
	cargo build --release

grounding: binary
	$(PYTHON) -m grounder.harvest
	$(PYTHON) -m grounder.train
	$(PYTHON) -m verifier.train
	$(PYTHON) -m verifier.report

evaluate: work/sources binary | $(PYTHON)
	$(PYTHON) -m pages.render held-out 60
	$(PYTHON) -m evaluate held-out

evaluate-real: work/real-fetched binary | $(PYTHON)
	[ -d work/real-held-out ] || $(PYTHON) -m real.crawl real-held-out
	$(PYTHON) -m evaluate real-held-out

evaluate-desktop: work/toolkits binary | $(PYTHON)
	$(TOOLKIT_PYTHON) -m desktop.render desktop-held-out 48
	mkdir -p work/as-on-a-desktop && cp ../detector-desktop-int8.onnx work/as-on-a-desktop/detector-int8.onnx
	$(PYTHON) -m evaluate desktop-held-out --models work/as-on-a-desktop
