# `make lint` runs every check, and each is a target too. FILES="a.c b.lua" narrows them to those files.

CLANG ?= clang-14
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14
RUFF = $$(.ci/conda-tool ruff=0.16.9)/ruff
ACTIONLINT = $$(.ci/conda-tool actionlint=1.7.12)/actionlint
LUA_LANGUAGE_SERVER = $$(.ci/conda-tool lua-language-server=3.17.1)/lua-language-server
CACHE = $(or $(SHAPECHECK_CACHE),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shapecheck)
NODE_TOOLS = $(CACHE)/javascript-$(firstword $(shell cksum .ci/javascript/package.json))

FILES ?= $(wildcard $(shell git ls-files --cached --others --exclude-standard))
SHELL_SCRIPTS = .ci/conda-tool .ci/layers .ci/packages .ci/run .ci/workflows %.sh
LINTS = $(addprefix lint-,format layers lua lua-types python shell javascript workflows warnings tidy)

# $(call on_files,PATTERNS,COMMAND) runs the command on the matching files, if there are any.
on_files = $(if $(filter $1,$(FILES)),@echo "$@: $(words $(filter $1,$(FILES))) files"; $2 $(filter $1,$(FILES)))
# The same, a file at a time on every core. The command has {} for the file.
on_each_file = @echo $@; for file in $(filter $1,$(FILES)); do echo $$file; done | xargs -P $(JOBS) -I {} $2

.PHONY: lint $(LINTS) format

lint:
	@.ci/packages build lint
	@$(MAKE) $(LINTS)

format:
	$(call on_files,%.c %.h,$(CLANG_FORMAT) -i)
	$(call on_files,%.py,$(RUFF) check --quiet --select I --fix)
	$(call on_files,%.py,$(RUFF) format --quiet)

lint-format:
	$(call on_files,%.c %.h,$(CLANG_FORMAT) --dry-run --Werror)

lint-layers:
	@echo $@; .ci/layers

# Some of gcc's warnings come only from its optimiser.
lint-warnings:
	$(call on_each_file,%.c,gcc $(LANGUAGE) $(WARNINGS) -Werror -O2 -S -o /dev/null {})
	$(call on_files,%.c,$(CLANG) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only)

lint-tidy:
	$(call on_each_file,%.c,$(CLANG_TIDY) --quiet {} -- $(LANGUAGE) -fno-caret-diagnostics)

lint-lua:
	$(call on_files,%.lua,luacheck --quiet)

lint-lua-types:
	$(if $(filter lua/%,$(FILES)),@echo $@; $(LUA_LANGUAGE_SERVER) --check lua --checklevel Warning \
		--configpath "$(CURDIR)/.luarc.json" --logpath "$(CACHE)/lua-log" --metapath "$(CACHE)/lua-meta")

lint-python:
	$(call on_files,%.py,$(RUFF) check --quiet)
	$(call on_files,%.py,$(RUFF) format --quiet --check)

lint-shell:
	$(call on_files,$(SHELL_SCRIPTS),shellcheck)

lint-workflows:
	$(if $(filter %.md %.yml,$(FILES)),@echo $@; .ci/workflows $(ACTIONLINT))

lint-javascript:
	@mkdir -p "$(NODE_TOOLS)" && cp .ci/javascript/* "$(NODE_TOOLS)"
	@cd "$(NODE_TOOLS)" && { test -x node_modules/.bin/tsc || npm install --no-audit --no-fund --loglevel error; }
	$(call on_files,%.js,"$(NODE_TOOLS)/node_modules/.bin/eslint" --config "$(NODE_TOOLS)/eslint.config.mjs")
	$(call on_files,src/%.js,"$(NODE_TOOLS)/node_modules/.bin/tsc" --allowJs --checkJs --noEmit --strict \
		--target es2022 --module es2022)
