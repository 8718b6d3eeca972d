# Figures for docs/performance.md. Run it on a machine that is otherwise idle.

BENCHMARKS ?= recorder command keys page bugs

.PHONY: bench

bench: all
	@set -e; for name in $(BENCHMARKS); do $(PYTHON) -B bench/$$name.py; done
