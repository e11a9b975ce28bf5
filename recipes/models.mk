# Rebuilds everything in urdutools/data that is learnt. `make -j2 models` uses two cores.
.PHONY: heh-words classes segment upos cle tweets ner morph

models: upos cle tweets ner morph

heh-words: $(VENV)/.dev
	$(PYTHON) -m recipes.models.heh_words $(CORPORA)

classes: heh-words
	$(PYTHON) -m recipes.models.classes $(CORPORA)

segment: classes
	$(PYTHON) -m recipes.models.segment $(CORPORA)

# upos builds upos-large too.
upos cle: segment $(VENV)/.teacher
	$(PYTHON) -m recipes.models.silver $(CORPORA) $@ build/models
	$(PYTHON) -m recipes.models.taggers $(CORPORA) $@ build/models

tweets: upos cle
	$(PYTHON) -m recipes.models.tweets $(CORPORA)

ner: classes
	$(PYTHON) -m recipes.models.ner $(CORPORA)

morph: classes
	$(PYTHON) -m recipes.models.morph $(CORPORA)

$(VENV)/.teacher: $(VENV)/.dev
	$(BIN)/pip install -q torch==2.13.0 transformers
	touch $@
