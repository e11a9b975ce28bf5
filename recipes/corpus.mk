# An example corpus build, from a folder of raw files to tagged shards:
#     make -j4 -f recipes/corpus.mk RAW=raw OUT=tagged
# Each shard appears whole or not at all, so after an interruption make redoes only what is missing.
RAW ?= raw
OUT ?= tagged
# The format of the shards, the text's column or key in the files that have one, and other flags of urdu-tag.
TO ?= conllu
FIELD ?=
FLAGS ?=

# So that raw/ and ./raw are the same as raw. Make drops a leading ./ from the names of targets.
tidy = $(or $(patsubst ./%,%,$(shell printf '%s' '$(1)' | sed 's|\(.\)/*$$|\1|')),.)
raw := $(call tidy,$(RAW))
out := $(call tidy,$(OUT))

compressed = $(foreach ending,$(1),%.$(ending) $(addprefix %.$(ending).,gz bz2 xz zst))
RECORDS := $(call compressed,jsonl csv tsv) %.xlsx %.xlsm %.parquet
CONLLU := $(call compressed,conllu)
KNOWN := $(call compressed,txt) $(RECORDS) $(CONLLU)

# Hidden files are left out, and so are the shards, should they lie among the raw files.
FIND := mkdir -p '$(out)' && cd '$(raw)' && find -L . \( -name '.?*' -o -samefile '$(abspath $(out))' \) -prune -o -type f -print
# Make cannot handle these characters in a name, and the shell would act on some.
UNSAFE := $(shell $(FIND) | grep -F $(subst %,-e ,$(KNOWN)) | LC_ALL=C grep -c '[][ !"\#$$%&'\''()*:;<=>?\\`|]')
FILES := $(sort $(patsubst ./%,%,$(shell $(FIND) | tr ' ' '?')))
SOURCES := $(filter $(KNOWN),$(FILES))
OTHERS := $(filter-out $(KNOWN),$(FILES))

ifneq ($(filter-out 0,$(UNSAFE)),)
$(error a file name in $(RAW) holds a space or a shell character; rename it)
endif
ifeq ($(SOURCES),)
$(error $(RAW) holds no .txt, .jsonl, .csv, .tsv, .xlsx, .parquet or .conllu file, or is OUT itself)
endif
ifneq ($(OTHERS),)
$(warning passing over $(words $(OTHERS)) files of other endings, such as $(firstword $(OTHERS)))
endif

ENDING := $(if $(filter parquet xlsx html,$(TO)),$(TO),$(TO).gz)
# The file's name starts its sentence ids, which keeps them unique over the corpus. CoNLL-U has its own.
id_flag = $(if $(filter-out jsonl columns slash,$(TO)),$(if $(filter $(CONLLU),$*)$(filter --to%,$(FLAGS)),,--id-prefix='$(subst /,:,$*):'))
field_flag = $(if $(FIELD),$(if $(filter $(RECORDS),$*),--field='$(FIELD)'))

all: $(SOURCES:%=$(out)/%.$(ENDING))

$(out)/%.$(ENDING): $(raw)/%
	@mkdir -p '$(@D)'
	urdu-tag -q -j 1 --to $(TO) $(id_flag) $(field_flag) $(FLAGS) '$<' -o '$@'

.PHONY: all
