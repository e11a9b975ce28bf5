import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
PAGES = sorted(path.name for path in ROOT.glob("man/*.1"))
COMMANDS = [page.removeprefix("urdu-").removesuffix(".1") for page in PAGES if page.startswith("urdu-")]

setup(
    name="urdutools",
    version=re.findall(r'__version__ = "(.*)"', (ROOT / "urdutools/__init__.py").read_text("utf-8"))[0],
    description="Fast Unix-style commands to normalize, tokenize, segment and tag Urdu text",
    long_description=(ROOT / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT (code); the bundled models are for non-commercial use",
    python_requires=">=3.11",
    packages=find_packages(include=["urdutools*"]),
    package_data={"urdutools": ["py.typed", "data/*.*", "data/*/*.*"]},
    data_files=[("share/man/man1", [f"man/{page}" for page in PAGES])],
    install_requires=[
        "click>=8.2",
        "numpy>=2.0.2",
        "python-crfsuite>=0.9.11",
        "regex>=2024.4",
        "tqdm>=4.66",
        "webencodings>=0.5.1",
        "xopen>=2.1",
    ],
    extras_require={
        "excel": ["openpyxl>=3.1"],
        "parquet": ["pyarrow>=18"],
        "svm": ["scikit-learn>=1.4"],
        "plot": ["matplotlib>=3.8"],
        "spacy": ["spacy>=3.8"],
        "spark": ["urdutools[parquet]", "pyspark[sql]>=4.0"],
        "dev": [
            "urdutools[excel,parquet,svm,plot]",
            "cwb-vrt",
            "hypothesis",
            "import-linter",
            "mypy",
            "pytest",
            "pytest-xdist",
            "ruff",
            "setuptools>=70.1",
            "trafilatura",
            "types-regex",
            "types-tqdm",
            "udtools",
            "wikiextractor>=3.1",
        ],
    },
    entry_points={
        "console_scripts": [
            "urdutools = urdutools.cli.main:command",
            *(f"urdu-{name} = urdutools.cli.{name}:command" for name in COMMANDS),
        ],
        "spacy_factories": ["urdutools = urdutools.spacy:make_component"],
    },
)
