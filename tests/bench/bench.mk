# Measures speed and memory against baselines taken in the same run: see docs/performance.md.

.PHONY: bench

bench:
	+@$(call set_up,bench,all)
	$(PYTHON) tests/bench/bench.py $(BUILD)/shapecheck $(BENCH)
