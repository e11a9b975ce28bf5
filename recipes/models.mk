# Rebuilds everything in urdutools/data that is learnt. `make -j2 models` uses two cores.
.PHONY: heh-words classes upos cle

models: upos cle

heh-words: $(VENV)/.dev
	$(PYTHON) -m recipes.heh_words $(CORPORA)

classes: heh-words
	$(PYTHON) -m recipes.classes $(CORPORA)

upos cle: classes
	$(PYTHON) -m recipes.taggers $(CORPORA) $@
