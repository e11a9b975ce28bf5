# Rebuilds everything in urdutools/data that is learnt. `make -j2 models` uses two cores.
.PHONY: heh-words classes segment upos cle tweets ner morph

models: upos cle tweets ner morph

heh-words: $(VENV)/.dev
	$(PYTHON) -m recipes.heh_words $(CORPORA)

classes: heh-words
	$(PYTHON) -m recipes.classes $(CORPORA)

segment: classes
	$(PYTHON) -m recipes.segmenter $(CORPORA)

# upos builds upos-large too.
upos cle: segment
	$(PYTHON) -m recipes.taggers $(CORPORA) $@

tweets: upos cle
	$(PYTHON) -m recipes.tweets $(CORPORA)

ner: classes
	$(PYTHON) -m recipes.entities $(CORPORA)

morph: classes
	$(PYTHON) -m recipes.morphology $(CORPORA)
