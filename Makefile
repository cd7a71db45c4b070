LINTERS := target/linters
PYTHON_CODE := --config ruff.toml . ../../scripts ../../bench ../../tests/trainers ../../tests/clients
CLIENTS := target/clients
# The commit whose library every later one must stay compatible with.
BASELINE := 090a8c9

.PHONY: bench demo fuzz gpu test test-full test-release test-trainers lint setup setup-xcap

# Builds handeye, runs a task on the demo site and says where its report is.
demo: setup
	cargo build --release --locked
	target/release/handeye demo

test: setup setup-xcap lint $(CLIENTS)/ready
	cd models/train && python3 -B -m unittest -q tagger.test_words
	cargo test --locked
	cargo build --locked --bins --examples
	$(CLIENTS)/bin/python -B -m pytest -q -p no:cacheprovider tests/clients
ifeq ($(shell uname),Linux)
	cargo test --locked --features wayland --test binary xcap::
endif

# Also type-checks the code for macOS and Windows, runs the loop against llama.cpp and a task of 300 steps, and measures sight on generated pages in fonts and styles kept out of training.
test-full: test test-trainers test-release fuzz
	scripts/cross-check.sh
	scripts/llama/setup.sh
	cargo test --locked --test llama -- --test-threads 1
	cargo build --release --locked
	python3 bench/long_task.py --kill 1
	$(MAKE) -C models/train evaluate

# Hands exports to datasets, TRL and Harbor, and collects on a Ray cluster into SeaweedFS.
test-trainers: setup
	cargo build --release --locked
	tests/trainers/setup.sh
	target/trainers/bin/python -B -m pytest -q -p no:cacheprovider tests/trainers

test-release: setup
	scripts/release/check.sh $(BASELINE)
	tests/install.sh

fuzz: setup
	scripts/fuzz.sh

# Speed and memory beside the peers', on an idle machine. See docs/speed.md.
bench: setup
	cargo build --release --locked
	bench/speed.sh

# Needs an NVIDIA GPU. Compares its outputs with the CPU's, checks that no node fell back, and measures it.
gpu: setup
	HANDEYE_NEEDS_GPU=1 cargo test --locked --lib on_the_gpu
	cargo build --release --locked
	bench/speed.sh --part gpu

lint: setup $(LINTERS)/ready
	cargo fmt --check
	cargo clippy --locked --all-targets --test llama -- -D warnings
	cd models/train && ../../$(LINTERS)/bin/ruff check $(PYTHON_CODE) && ../../$(LINTERS)/bin/ruff format --check $(PYTHON_CODE)
	cd models/train && ../../$(LINTERS)/bin/mypy

setup:
	@scripts/setup.sh

setup-xcap: setup
	@scripts/setup.sh xcap

$(LINTERS)/ready: models/train/requirements-lint.txt
$(CLIENTS)/ready: tests/clients/requirements.txt
$(LINTERS)/ready $(CLIENTS)/ready: | setup
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet -r $^
	touch $@
