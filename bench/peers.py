"""The peers, each run as a user would run it: python -m bench.peers PEER ACTION FILE..."""

import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

Features = Callable[[list[str]], list[list[str]]]


def sentences(path: str) -> Iterator[list[list[str]]]:
    with open(path, encoding="utf-8") as lines:
        for filled, rows in groupby(lines, "\n".__ne__):
            if filled:
                yield [row.rstrip("\n").split("\t") for row in rows]


def write(words: list[str], tags: list[str]) -> None:
    sys.stdout.write("".join([f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)]) + "\n")


def five_features(words: list[str]) -> list[list[str]]:
    padded = ["<s>", *words, "</s>", "</s>"]
    return [
        [f"w={word}", f"p={padded[i]}", f"n={padded[i + 2]}", f"nn={padded[i + 3]}", f"len={len(word)}"]
        for i, word in enumerate(words)
    ]


def nineteen_features(words: list[str]) -> list[list[str]]:
    padded = ["<s>", "<s>", *words, "</s>", "</s>"]
    return [
        [
            *("bias", f"len={len(word)}", f"digits={word.isdigit()}", f"letters={word.isalpha()}"),
            *(f"w{offset}={padded[i + offset]}" for offset in range(5)),
            *(f"pair{offset}={padded[i + offset]}|{padded[i + offset + 1]}" for offset in (1, 2)),
            *(affix for size in range(1, 5) for affix in (f"p{size}={word[:size]}", f"s{size}={word[-size:]}")),
        ]
        for i, word in enumerate(words)
    ]


def reference_train(model: str, corpus: str, features: Features = five_features) -> None:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
    trainer.set("feature.possible_transitions", True)
    for rows in sentences(corpus):
        trainer.append(features([row[0] for row in rows]), [row[-1] for row in rows])
    trainer.train(model)


def reference_tag(model: str, text: str, features: Features = five_features) -> None:
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for rows in sentences(text):
        words = [row[0] for row in rows]
        write(words, tagger.tag(features(words)))


plain_train, plain_tag = (partial(action, features=nineteen_features) for action in (reference_train, reference_tag))


def nltk_train(model: str, corpus: str) -> None:
    from nltk.tag.tnt import TnT

    tagger = TnT()
    tagger.train([[(row[0], row[-1]) for row in rows] for rows in sentences(corpus)])
    with open(model, "wb") as stream:
        pickle.dump(tagger, stream)


def nltk_tag(model: str, text: str) -> None:
    with open(model, "rb") as stream:
        tagger = pickle.load(stream)
    for rows in sentences(text):
        words = [row[0] for row in rows]
        write(words, [tag for _, tag in tagger.tag(words)])


def udpipe_sentence(rows: list[list[str]]) -> Any:
    from ufal.udpipe import Sentence

    sentence = Sentence()
    for row in rows:
        word = sentence.addWord(row[0])
        word.upostag = row[-1]
    return sentence


def udpipe_train(model: str, corpus: str) -> None:
    from ufal import udpipe

    data = udpipe.Sentences()
    for rows in sentences(corpus):
        data.append(udpipe_sentence(rows))
    options = "use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"
    trained = udpipe.Trainer.train("morphodita_parsito", data, udpipe.Sentences(), "none", options, "none")
    with open(model, "wb") as stream:
        stream.write(trained)


def udpipe_tag(model: str, text: str) -> None:
    from ufal.udpipe import Model

    tagger = Model.load(model)
    for rows in sentences(text):
        sentence = udpipe_sentence([[row[0], ""] for row in rows])
        tagger.tag(sentence, Model.DEFAULT)
        write([row[0] for row in rows], [word.upostag for word in sentence.words][1:])


def udpipe_tokenize(text: str) -> None:
    from ufal import udpipe

    tokenizer = udpipe.InputFormat.newGenericTokenizerInputFormat()
    writer, sentence = udpipe.OutputFormat.newConlluOutputFormat(), udpipe.Sentence()
    with open(text, encoding="utf-8") as lines:
        for line in lines:
            tokenizer.setText(line)
            while tokenizer.nextSentence(sentence):
                sys.stdout.write(writer.writeSentence(sentence))


def sklearn_eval(gold: str, predicted: str) -> None:
    from sklearn.metrics import classification_report, confusion_matrix

    tags = [[row[-1] for rows in sentences(path) for row in rows] for path in (gold, predicted)]
    print(classification_report(*tags, zero_division=0), confusion_matrix(*tags))


def urduhack_normalize(text: str) -> None:
    import importlib.util

    # The package's own __init__ imports TensorFlow, which normalizing does not need.
    spec = importlib.util.find_spec("urduhack")
    assert spec, "urduhack is not installed"
    sys.modules["urduhack"] = importlib.util.module_from_spec(spec)
    normalize = importlib.import_module("urduhack.normalization").normalize
    with open(text, encoding="utf-8") as lines:
        sys.stdout.writelines(map(normalize, lines))


if __name__ == "__main__":
    globals()[f"{sys.argv[1]}_{sys.argv[2]}"](*sys.argv[3:])
