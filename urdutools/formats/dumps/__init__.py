"""Tables and folders of documents. Each document becomes a JSON record, so all later code sees only JSONL."""

# The tables that hold a document in each row, by file ending. `.tsv` is one only if the text's column is named.
TABLE_ENDINGS = {".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet"}
DUMPS = tuple(dict.fromkeys(TABLE_ENDINGS.values()))
BINARY_DUMPS = ("xlsx", "parquet")
FOLDER = "folder"
