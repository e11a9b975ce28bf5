"""The lines of docs/dumps.md that take the text out of markup, run as they are written."""

import bz2
import re
import shutil
import subprocess

import pytest

from tests.helpers import ENV, NEWS, ROOT, installed_path

PARAGRAPHS = NEWS.split("\n")[:2]
WIKI = f"""<mediawiki>
<siteinfo>
<base>https://ur.wikipedia.org/wiki/Main</base>
<namespaces>
<namespace key="10" case="first-letter">Template</namespace>
</namespaces>
</siteinfo>
<page>
<title>Lahore</title>
<ns>0</ns>
<id>1</id>
<revision>
<id>2</id>
<text xml:space="preserve">'''[[Markup|لاہور]]''' {{{{Markup}}}} {PARAGRAPHS[0]}</text>
</revision>
</page>
</mediawiki>
"""
PAGE = f"""<!DOCTYPE html><html><head><meta charset="utf-8"><script>Markup()</script></head>
<body><article class="Markup"><p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p></article></body></html>"""


@pytest.mark.parametrize("tool", ["wikiextractor", "trafilatura"])
def test_the_documented_line_tags_the_text_alone(tool, tmp_path):
    if not shutil.which(tool, path=installed_path()):
        pytest.skip(f"needs {tool}")
    (tmp_path / "urwiki-latest-pages-articles.xml.bz2").write_bytes(bz2.compress(WIKI.encode()))
    (tmp_path / "page.html").write_text(PAGE, "utf-8")
    (line,) = re.findall(rf"(?m)^{tool} .*", (ROOT / "docs/dumps.md").read_text("utf-8"))
    subprocess.run(
        ["bash", "-eo", "pipefail", "-c", line], cwd=tmp_path, env=ENV | {"PATH": installed_path()}, check=True
    )
    tagged = (tmp_path / line.split()[-1]).read_text("utf-8")
    assert "بارش" in tagged
    assert "Markup" not in tagged
