"""Fine-tunes XLM-RoBERTa as a tagger. It only helps to label raw text; nothing of it is bundled or run by users."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from recipes.models.tagging import gold_corpus
from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.script.keys import plain_spellings

NAME = "FacebookAI/xlm-roberta-base"
REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
_EPOCHS = 3
_BATCH = 16
_RATE = 8e-5
_WARM_UP = 50
_FROZEN = ("embeddings", "layer.0.", "layer.1.", "layer.2.")


def _sentences(corpus: Corpus) -> list[list[str]]:
    """The words as ordinary text spells them, which is what the model has read."""
    forms = [form.replace("_", " ") if len(form) > 1 else form for form in plain_spellings(corpus.forms, "urdu")]
    return corpus.tokens().by_sentence(forms)


def _scores(model: Any, tokenizer: Any, sentences: Sequence[list[str]]) -> Any:
    """The label scores at each word's first piece: (words, labels)."""
    pieces = tokenizer(sentences, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
    rows, columns = [], []
    for row, sentence in enumerate(sentences):
        firsts = {word: place for place, word in reversed(list(enumerate(pieces.word_ids(row))))}
        rows += [row] * len(sentence)
        columns += [firsts.get(word, 0) for word in range(len(sentence))]
    return model(**pieces).logits[rows, columns].float()


def fine_tune(gold: Corpus, folder: Path) -> None:
    torch.manual_seed(0)
    rng, labels, tokenizer = (
        random.Random(0),
        sorted(set(gold.labels)),
        AutoTokenizer.from_pretrained(NAME, revision=REVISION),
    )
    model = AutoModelForTokenClassification.from_pretrained(
        NAME, revision=REVISION, num_labels=len(labels), attention_probs_dropout_prob=0.0
    )
    for name, weights in model.named_parameters():
        weights.requires_grad = not any(part in name for part in _FROZEN)
    tags = ([labels.index(tag) for _, tag in sentence] for sentence in gold.sentences())
    examples = list(zip(_sentences(gold), tags, strict=True))
    steps = -(-len(examples) // _BATCH) * _EPOCHS
    optimiser = torch.optim.AdamW(
        [weights for weights in model.parameters() if weights.requires_grad], _RATE, fused=True
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / _WARM_UP, (steps - n) / max(steps - _WARM_UP, 1))
    )
    model.train()
    for _ in range(_EPOCHS):
        ordered = sorted(examples, key=lambda example: len(example[0]) * rng.uniform(0.9, 1.1))
        batches = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
        rng.shuffle(batches)
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16):
                scores = _scores(model, tokenizer, [words for words, _ in batch])
            torch.nn.functional.cross_entropy(
                scores, torch.tensor([tag for _, tags in batch for tag in tags])
            ).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            rates.step()
            optimiser.zero_grad()
    model.save_pretrained(folder)


def log_probabilities(folder: Path, corpus: Corpus) -> Array:
    """(tokens, labels), with the labels of the fine-tuning in sorted order."""
    model = AutoModelForTokenClassification.from_pretrained(folder, dtype=torch.bfloat16).eval()
    tokenizer, sentences = AutoTokenizer.from_pretrained(NAME, revision=REVISION), _sentences(corpus)
    sizes = list(map(len, tokenizer(sentences, is_split_into_words=True).input_ids))
    result = np.zeros((len(corpus), model.config.num_labels), np.float32)
    with torch.inference_mode():
        for batch in np.array_split(np.argsort(sizes), sum(sizes) // 1000 + 1):
            rows = np.concatenate([np.arange(*corpus.bounds[number : number + 2]) for number in batch])
            result[rows] = _scores(model, tokenizer, [sentences[number] for number in batch]).log_softmax(1).numpy()
    return result


if __name__ == "__main__":
    fine_tune(gold_corpus(Path(sys.argv[1]), "upos"), Path(sys.argv[2], "transformer"))
