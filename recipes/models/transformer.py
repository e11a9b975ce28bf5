"""Fine-tunes XLM-RoBERTa: python -m recipes.models.transformer CORPORA WORK_FOLDER

It only labels raw text for the bundled models to learn from. Nothing of it is bundled or run by users.
One encoder serves several heads, one for each corpus, since the corpora differ in their labels or their conventions.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from recipes.data.closed import without_closed_names
from recipes.data.conventions import UPOS_LABELS
from recipes.data.corrections import relabelled
from recipes.data.entities import entities
from recipes.data.everyday import everyday
from recipes.data.tagged import news, propbank_extra
from recipes.data.uner import uner
from urdutools.arrays.types import Array
from urdutools.corpus.corpus import Corpus
from urdutools.script.keys import plain_spellings

NAME = "FacebookAI/xlm-roberta-base"
REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
FILE = "transformer.pt"
_EPOCHS = 3
_BATCH_PIECES = 800
_LABELLING_PIECES = 2000
_MOST_PIECES = 512  # The encoder has no more positions.
_RATE = 8e-5
_HEAD_RATE = 1e-3
_WARM_UP_STEPS = 80
_DROPOUT = 0.1
_LENGTH_JITTER = 0.1  # Sentences of about one length share a batch, but not the same ones in each epoch.
# These parts stay as they are, which saves a fifth of the time.
_FROZEN = ("embeddings", "layer.0.", "layer.1.", "layer.2.")


class _Sentence(NamedTuple):
    pieces: list[int]
    firsts: list[int]  # The place of each word's first piece.
    head: str
    labels: list[int]


def _in_pieces(corpus: Corpus) -> Iterator[tuple[list[int], list[int]]]:
    """Each sentence's pieces, and where its words start. They are spelt as in the ordinary text that it has read."""
    tokenizer = AutoTokenizer.from_pretrained(NAME, revision=REVISION)
    forms = [form.replace("_", " ") for form in plain_spellings(corpus.forms, "urdu")]
    distinct = sorted(set(forms))
    pieces_of = dict(zip(distinct, tokenizer(distinct, add_special_tokens=False).input_ids, strict=True))
    for words in corpus.tokens().by_sentence(forms):
        pieces = [tokenizer.bos_token_id]
        firsts = []
        for word in words:
            firsts.append(min(len(pieces), _MOST_PIECES - 1))
            pieces += pieces_of[word] or [tokenizer.unk_token_id]
        yield [*pieces[: _MOST_PIECES - 1], tokenizer.eos_token_id], firsts


def _batches(lengths: Array, size: int) -> list[Array]:
    """The sentences' numbers, by length, in groups of about `size` pieces."""
    order = np.argsort(lengths)
    groups = np.cumsum(lengths[order]) // size
    return np.split(order, np.flatnonzero(np.diff(groups)) + 1)


class Transformer(torch.nn.Module):  # type: ignore[misc, unused-ignore]  # CI has no PyTorch.
    def __init__(self, labels: Mapping[str, list[str]]) -> None:
        """`labels` are those of each head, by its name."""
        super().__init__()
        self.labels = dict(labels)
        self.encoder = AutoModel.from_pretrained(
            NAME, revision=REVISION, add_pooling_layer=False, attention_probs_dropout_prob=0, hidden_dropout_prob=0
        )
        width = self.encoder.config.hidden_size
        self.heads = torch.nn.ModuleDict({name: torch.nn.Linear(width, len(each)) for name, each in labels.items()})

    @classmethod
    def load(cls, work: Path) -> "Transformer":
        saved = torch.load(work / FILE)
        model = cls(saved["labels"])
        model.load_state_dict(saved["weights"])
        return model.to(torch.bfloat16).eval()

    def save(self, work: Path) -> None:
        torch.save({"labels": self.labels, "weights": self.state_dict()}, work / FILE)

    def word_states(self, sentences: Sequence[tuple[list[int], list[int]]]) -> Any:
        """(words, width): the encoder's output at each word's first piece."""
        padding = self.encoder.config.pad_token_id
        rows = [torch.tensor(pieces) for pieces, _ in sentences]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding)
        states = self.encoder(input_ids=padded, attention_mask=padded != padding).last_hidden_state
        return torch.cat([states[row, firsts] for row, (_, firsts) in enumerate(sentences)])

    def probabilities(self, text: Corpus) -> dict[str, Array]:
        """Each head's, as (tokens, labels)."""
        sentences = list(_in_pieces(text))
        result = {name: np.zeros((len(text), len(labels)), np.float16) for name, labels in self.labels.items()}
        lengths = np.array([len(pieces) for pieces, _ in sentences])
        with torch.inference_mode():
            for batch in tqdm(_batches(lengths, _LABELLING_PIECES), "labelling", mininterval=10):
                states = self.word_states([sentences[number] for number in batch])
                tokens = np.concatenate([np.arange(*text.bounds[number : number + 2]) for number in batch])
                for name, head in self.heads.items():
                    result[name][tokens] = head(states).float().softmax(1).numpy()
        return result

    def loss(self, batch: Sequence[_Sentence]) -> Any:
        states = self.word_states([(each.pieces, each.firsts) for each in batch])
        states = torch.nn.functional.dropout(states, _DROPOUT)
        heads = np.repeat([each.head for each in batch], [len(each.labels) for each in batch])
        labels = torch.tensor([label for each in batch for label in each.labels])
        total = 0
        for name, head in self.heads.items():
            own = torch.from_numpy(heads == name)
            total += torch.nn.functional.cross_entropy(head(states[own]).float(), labels[own], reduction="sum")
        return total / len(labels)


def _examples(head: str, corpus: Corpus, labels: list[str]) -> Iterator[_Sentence]:
    for (pieces, firsts), rows in zip(_in_pieces(corpus), corpus.sentences(), strict=True):
        yield _Sentence(pieces, firsts, head, [labels.index(label) for _, label in rows])


def fine_tune(corpora: Mapping[str, Corpus], labels: Mapping[str, list[str]]) -> Transformer:
    """With a head for each corpus."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    model = Transformer(labels).train()
    for name, weights in model.encoder.named_parameters():
        weights.requires_grad = not any(part in name for part in _FROZEN)
    examples = [each for head, corpus in corpora.items() for each in _examples(head, corpus, labels[head])]
    lengths = np.array([len(each.pieces) for each in examples])
    batches = []
    for _ in range(_EPOCHS):
        jitter = rng.uniform(1 - _LENGTH_JITTER, 1 + _LENGTH_JITTER, len(lengths))
        epoch = _batches(lengths * jitter, _BATCH_PIECES)
        batches += [epoch[number] for number in rng.permutation(len(epoch))]
    groups = [
        {"params": [weights for weights in model.encoder.parameters() if weights.requires_grad], "lr": _RATE},
        {"params": list(model.heads.parameters()), "lr": _HEAD_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
    )
    for batch in tqdm(batches, "fine-tuning", mininterval=10):
        with torch.autocast("cpu", torch.bfloat16):
            loss = model.loss([examples[number] for number in batch])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return model


def main(corpora: Path, work: Path) -> None:
    by_head = {
        "treebank": without_closed_names(news(corpora, "upos") + propbank_extra(corpora)),
        "everyday": without_closed_names(relabelled(everyday(corpora, "train"), "upos")),
        "entities": uner(corpora, "train") + entities(corpora, "train"),
    }
    labels = {"treebank": UPOS_LABELS, "everyday": UPOS_LABELS, "entities": sorted(set(by_head["entities"].labels))}
    fine_tune(by_head, labels).save(work)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
