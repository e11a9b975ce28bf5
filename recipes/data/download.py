"""Downloads the pinned public sources of sources.tsv and checks each against its checksum."""

import fnmatch
import hashlib
import io
import lzma
import tarfile
import urllib.parse
import urllib.request
from contextlib import suppress
from pathlib import Path

import click

from urdutools.streams.output import open_output

SOURCES = Path(__file__).with_name("sources.tsv")


def _members(content: bytes, pattern: str) -> dict[str, bytes]:
    """The files of an archive that match, in name order."""
    found = {}
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            wanted = any(fnmatch.fnmatch(member.name, lead + pattern) for lead in ("", "*/"))
            if wanted and (stream := archive.extractfile(member)):
                found[member.name] = stream.read()
    return dict(sorted(found.items()))


def _packed(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def fetch(host: str, repository: str, commit: str, location: str, pack: bool) -> bytes:
    """The file at `location`, or the matching members of an archive, which are joined or else packed anew."""
    path, _, pattern = location.partition("::")
    tail = f"raw/{commit}/{urllib.parse.quote(path)}" if path else f"archive/{commit}.tar.gz"
    with urllib.request.urlopen(f"{host}/{repository}/{tail}", timeout=120) as response:
        content: bytes = response.read()
    if not pattern:
        return content
    members = _members(content, pattern)
    return _packed(members) if pack else b"".join(members.values())


def checksum_of(content: bytes, location: str, packed: bool) -> str:
    """An archive's is that of its members joined, as neither GitHub nor xz keeps an archive's bytes stable."""
    if packed:
        content = b"".join(_members(content, location.partition("::")[2]).values())
    return hashlib.sha256(content).hexdigest()


@click.command()
@click.argument("folder", type=Path)
@click.option("--host", default="https://github.com", help="GitHub, or a mirror of its layout.")
@click.option("--sources", type=Path, default=SOURCES, help="The table of pinned files.")
def main(folder: Path, host: str, sources: Path) -> None:
    """Fill FOLDER with the pinned files that it lacks."""
    for row in sources.read_text().splitlines()[1:]:
        name, repository, commit, location, checksum = row.split("\t")
        target = folder / name
        pack = name.endswith(".tar.xz") and "::" in location
        with suppress(FileNotFoundError, EOFError, lzma.LZMAError, tarfile.TarError):
            if checksum_of(target.read_bytes(), location, pack) == checksum:
                continue
        click.echo(f"fetching {name}", err=True)
        try:
            content = fetch(host, repository, commit, location, pack)
        except (OSError, tarfile.TarError) as error:
            raise click.ClickException(f"{name}: {error}") from None
        if checksum_of(content, location, pack) != checksum:
            raise click.ClickException(f"{name}: the download does not match its pinned checksum")
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_output(str(target), compress=False) as output:
            output.write(content)


if __name__ == "__main__":
    main()
