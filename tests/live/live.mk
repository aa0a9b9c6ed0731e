# These download llama.cpp, Ollama and a small model once, and take minutes: see docs/real-servers.md.

.PHONY: test-live record-demo

test-live:
	+@$(call set_up,test live,all)
	$(PYTEST) tests/live

record-demo:
	+@$(call set_up,live,all)
	LIVE_SLOTS=16 $(PYTHON) tests/live/servers.py llamacpp \
		$(BUILD)/shapecheck run suites/demo/demo.yaml --out reports/demo-recording --overwrite
	mkdir -p fixtures/demo
	cp reports/demo-recording/run.json reports/demo-recording/samples.jsonl fixtures/demo
