# Cross-validates the five learners, with the papers' features and with ours.
# For a corpus of your own: make experiments CORPUS_FILES=my/corpus.tsv
RESULTS = build/experiments
CORPUS_FILES = $(RESULTS)/mmpost.tsv $(RESULTS)/sajjad.tsv
FOLDS = 10
RUNS = ours khan2019 ali2024

FLAGS_ours = --learner crf --learner svm --learner lstm --learner lstm-crf --learner hmm
FLAGS_khan2019 = $(FLAGS_ours) --features khan2019 --forward --c1 0.1 --c2 0.1 \
	--order 2 --smoothing laplace --lexicalize 0 --guesser none
FLAGS_ali2024 = --learner crf --features ali2024 --c1 0.1 --c2 0.1
SCORES = $(foreach corpus,$(CORPUS_FILES),$(foreach run,$(RUNS),$(RESULTS)/$(notdir $(corpus)).$(run).json))

.PHONY: experiments thesis simulation

experiments: $(SCORES)
	$(PYTHON) -m recipes.experiments.khan2019 $(SCORES)
	$(PYTHON) -m recipes.experiments.ali2024 $(CORPORA)

$(RESULTS)/mmpost.tsv: | $(VENV)/.dev $(RESULTS)
	$(BIN)/urdu-convert --columns "Word,POS Tag" $(CORPORA)/mmpost/mmpost.xlsx -o $@

$(RESULTS)/sajjad.tsv: | $(VENV)/.dev $(RESULTS)
	$(BIN)/urdu-convert $(CORPORA)/sajjad/test.txt -o $@

define crossval
$(RESULTS)/$(notdir $1).$2.json: $1 | $(VENV)/.dev $(RESULTS)
	$(BIN)/urdu-crossval --folds $(FOLDS) $(if $(JOBS),-j $(JOBS)) $(FLAGS_$2) --json $$< -o $$@
endef
$(foreach corpus,$(CORPUS_FILES),$(foreach run,$(RUNS),$(eval $(call crossval,$(corpus),$(run)))))

$(RESULTS):
	mkdir -p $@

thesis: $(VENV)/.dev
	$(PYTHON) -m recipes.experiments.albared2011 $(CORPORA)

simulation: $(VENV)/.dev
	$(PYTHON) -m recipes.experiments.baig2020 $(CORPORA)
