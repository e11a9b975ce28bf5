from urdutools.formats import jsonl
from urdutools.streams.blocks import Block, Layout


def test_metadata_is_all_but_the_id_the_text_and_empty_values():
    line = b'{"id": 7, "text": "a", "topic": "sport", "year": 2020, "tags": ["x"], "url": null}\n'
    documents = jsonl.read_documents(Block(line, Layout("jsonl")))
    assert documents.metadata == [{"topic": "sport", "year": "2020", "tags": '["x"]'}]
