# Rebuilds everything in urdutools/data that is learnt. `make -j2 models` uses two cores.
.PHONY: heh-words classes upos cle segment ner

models: upos cle segment ner

heh-words: $(VENV)/.dev
	$(PYTHON) -m recipes.heh_words $(CORPORA)

classes: heh-words
	$(PYTHON) -m recipes.classes $(CORPORA)

upos cle: classes
	$(PYTHON) -m recipes.taggers $(CORPORA) $@

segment: classes
	$(PYTHON) -m recipes.segmenter $(CORPORA)

ner: classes
	$(PYTHON) -m recipes.entities $(CORPORA)
