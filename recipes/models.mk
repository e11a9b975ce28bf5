# Rebuilds what is stale of the learnt files in urdutools/data. `make -j2 models` uses two cores.
# Each step leaves a stamp in BUILT, since the times of files that git has checked out tell nothing.
BUILT = build/models
STEPS = heh-words common-words languages lexicon classes segment upos upos-large cle tweets ner morph

RAW_TEXT = $(addprefix $(CORPORA)/raw/,makhzan.txt headlines.txt news.txt tweets.txt \
	voice.txt verse.txt stories.txt wikipedia.txt il-ner.txt) recipes/data/raw.py
UDTB = $(CORPORA)/udtb-upos/train.tsv
MMPOST = $(CORPORA)/mmpost/train.tsv
PROPBANK = $(CORPORA)/propbank/propbank.tar.xz recipes/data/propbank.py
GRAMMAR = $(filter-out %/lexicon.tsv,$(wildcard urdutools/data/grammar/*))
TRAINING = $(wildcard urdutools/training/*.py urdutools/training/*/*.py urdutools/data/features/*)
TAGGED = $(addprefix recipes/data/,corrections.py closed.py tagged.py) urdutools/data/grammar/words.tsv \
	$(UDTB) $(PROPBANK) $(CORPORA)/everyday/train.tsv
TAGGING = recipes/data/conventions.py recipes/data/cle.py recipes/models/tagging.py
ENTITIES = recipes/data/uner.py $(CORPORA)/uner/uner.txt $(CORPORA)/entities/train.tsv

BUNDLING = recipes/models/bundle.py

.PHONY: floors $(STEPS)

models: $(STEPS)

$(STEPS): %: $(BUILT)/%.done

floors: $(VENV)/.dev
	$(PYTHON) -m recipes.models.floors $(CORPORA)

# A step runs the module of its name.
define step
$(PYTHON) -m recipes.models.$(subst -,_,$(basename $(@F))) $(CORPORA) $1
touch $@
endef

$(BUILT)/heh-words.done: recipes/models/heh_words.py urdutools/script/heh.py $(RAW_TEXT) | $(VENV)/.dev $(BUILT)
	$(call step)

$(BUILT)/common-words.done: recipes/models/common_words.py $(RAW_TEXT) | $(VENV)/.dev $(BUILT)
	$(call step)

$(BUILT)/languages.done: recipes/models/languages.py recipes/data/languages.py recipes/data/languages.txt \
		urdutools/languages/scores.py $(RAW_TEXT) $(wildcard $(CORPORA)/raw/languages/*) | $(VENV)/.dev $(BUILT)
	$(call step)

# All that follows reads the classes, and so is stale when TRAINING, the raw text or a train split changes.
$(BUILT)/classes.done: recipes/models/classes.py $(BUILT)/heh-words.done $(BUILT)/languages.done \
		$(TRAINING) $(UDTB) $(MMPOST) recipes/data/uses.py recipes/data/labels/uses.tsv
	$(call step,$(BUILT))

$(BUILT)/segment.done: recipes/models/segment.py $(BUILT)/classes.done $(BUILT)/lexicon.done $(BUNDLING) \
		recipes/data/segmentation.py $(CORPORA)/zia/data_diacritized.txt $(wildcard $(CORPORA)/lexicon/*)
	$(call step)

$(BUILT)/transformer.done: recipes/models/transformer.py $(TAGGED) $(ENTITIES) | $(VENV)/.teacher $(BUILT)
	$(call step,$(BUILT))

$(BUILT)/opinions.done: recipes/models/opinions.py recipes/data/opinions.py $(BUILT)/transformer.done $(BUILT)/segment.done
	$(call step,$(BUILT))

$(BUILT)/teacher.done: recipes/models/teacher.py $(BUILT)/classes.done $(BUILT)/lexicon.done $(BUILT)/opinions.done \
		$(TAGGING)
	$(call step,$(BUILT))

$(BUILT)/silver.done: recipes/models/silver.py $(BUILT)/teacher.done
	$(call step,$(BUILT))

$(BUILT)/upos.done $(BUILT)/cle.done: $(BUILT)/%.done: recipes/models/%.py $(BUILT)/silver.done
	$(call step,$(BUILT))

$(BUILT)/upos-large.done: recipes/models/upos_large.py $(BUILT)/upos.done
	$(call step,$(BUILT))

$(BUILT)/tweets.done: recipes/models/tweets.py $(BUILT)/upos.done $(BUILT)/cle.done \
		recipes/data/untpos.py recipes/data/mapped.py
	$(call step,$(BUILT))

$(BUILT)/ner.done: recipes/models/ner.py $(BUILT)/classes.done $(BUILT)/opinions.done $(BUNDLING)
	$(call step,$(BUILT))

$(BUILT)/lexicon.done: $(wildcard recipes/models/lexicon/*.py) recipes/data/usage.py recipes/data/labels/genders.tsv \
		$(BUILT)/heh-words.done $(PROPBANK) $(GRAMMAR)
	$(call step)

$(BUILT)/morph.done: recipes/models/morph.py recipes/data/morphology.py $(BUILT)/lexicon.done $(BUNDLING) $(TRAINING)
	$(call step)

$(BUILT):
	mkdir -p $@

$(CORPORA)/raw/%.txt:
	$(error $@ is missing; run: make corpora)

$(VENV)/.teacher: recipes/models/requirements.txt | $(VENV)/.dev
	$(BIN)/pip install -q -r $<
	touch $@
