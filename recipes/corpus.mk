# An example corpus build, from a folder of raw files to tagged shards:
#     make -j4 -f recipes/corpus.mk RAW=raw OUT=tagged
# Each shard appears whole or not at all, so after an interruption make redoes only what is missing.
RAW ?= raw
OUT ?= tagged
FLAGS ?=

SOURCES := $(shell find "$(RAW)" -type f \( -name '*.txt' -o -name '*.txt.gz' \) | sort)
ifeq ($(SOURCES),)
$(error $(RAW) holds no .txt or .txt.gz file)
endif
# Make cannot handle these characters in a name, and the shell would act on some.
ifneq ($(shell find "$(RAW)" -type f -name '*.txt*' | LC_ALL=C grep -c '[][ !"\#$$%&'\''()*:;<=>?\\`|]'),0)
$(error a file name in $(RAW) holds a space or a shell character; rename it)
endif

all: $(SOURCES:$(RAW)/%=$(OUT)/%.conllu.gz)

# The file's name starts its sentence ids, which keeps them unique over the corpus.
$(OUT)/%.conllu.gz: $(RAW)/%
	@mkdir -p '$(@D)'
	urdu-tag -q -j 1 --from text --id-prefix='$(subst /,:,$*):' $(FLAGS) '$<' -o '$@'

.PHONY: all
