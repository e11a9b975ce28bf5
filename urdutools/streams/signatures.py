"""Names the kinds of file that are not text, by their first bytes."""

import re

from urdutools.errors import InputError

_COMPRESSED = "is compressed with {}; pipe it through {}, or give a file whose name ends in {}"
_CAUSES = {
    rb"\x1f\x8b": _COMPRESSED.format("gzip", "zcat", ".gz"),
    rb"BZh\d1AY": _COMPRESSED.format("bzip2", "bzcat", ".bz2"),
    rb"\xfd7zXZ": _COMPRESSED.format("xz", "xzcat", ".xz"),
    rb"\x28\xb5\x2f\xfd": _COMPRESSED.format("zstd", "zstdcat", ".zst"),
    rb"PK\x03\x04.*xl/(?:work|_rels|theme|styles)": "is an Excel workbook; urdu-convert reads it, with --from xlsx",
    rb"PK\x03\x04.*(?:word/document|opendocument)": "is an office document; save it as plain text or .xlsx",
    rb"PK\x03\x04": "is a zip archive; unpack it, or pipe it through unzip -p",
    rb".{257}ustar[\0 ]": "is a tar archive; unpack it, or pipe it through tar -xO",
    rb"PAR1[\0-\x1f]": "is a Parquet file; give it to a filter by a name that ends in .parquet",
    rb"\xd0\xcf\x11\xe0": "is an old Excel workbook or Word document; save it as .xlsx or plain text",
    rb"%PDF-\d": "is a PDF; extract its text first",
}


def refuse_binary(head: bytes, source: str) -> None:
    for signature, cause in _CAUSES.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(cause, source)
