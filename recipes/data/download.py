"""Downloads the pinned public sources of sources.tsv and checks each against its checksum."""

import fnmatch
import hashlib
import io
import tarfile
import urllib.parse
import urllib.request
from pathlib import Path

import click

from urdutools.streams.output import open_output

SOURCES = Path(__file__).with_name("sources.tsv")


def fetch(host: str, repository: str, commit: str, location: str) -> bytes:
    """The file at `location`, or the matching members of an archive joined in name order."""
    path, _, members = location.partition("::")
    tail = f"raw/{commit}/{urllib.parse.quote(path)}" if path else f"archive/{commit}.tar.gz"
    with urllib.request.urlopen(f"{host}/{repository}/{tail}", timeout=120) as response:
        content: bytes = response.read()
    if not members:
        return content
    # The checksum is taken after unpacking, as GitHub does not keep an archive's bytes stable.
    found = {}
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            wanted = any(fnmatch.fnmatch(member.name, lead + members) for lead in ("", "*/"))
            if wanted and (stream := archive.extractfile(member)):
                found[member.name] = stream.read()
    return b"".join(found[name] for name in sorted(found))


@click.command()
@click.argument("folder", type=Path)
@click.option("--host", default="https://github.com", help="GitHub, or a mirror of its layout.")
@click.option("--sources", type=Path, default=SOURCES, help="The table of pinned files.")
def main(folder: Path, host: str, sources: Path) -> None:
    """Fill FOLDER with the pinned files that it lacks."""
    for row in sources.read_text().splitlines()[1:]:
        name, repository, commit, location, checksum = row.split("\t")
        target = folder / name
        if target.exists() and hashlib.sha256(target.read_bytes()).hexdigest() == checksum:
            continue
        click.echo(f"fetching {name}", err=True)
        try:
            content = fetch(host, repository, commit, location)
        except (OSError, tarfile.TarError) as error:
            raise click.ClickException(f"{name}: {error}") from None
        if hashlib.sha256(content).hexdigest() != checksum:
            raise click.ClickException(f"{name}: the download does not match its pinned checksum")
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_output(str(target), compress=False) as output:
            output.write(content)


if __name__ == "__main__":
    main()
