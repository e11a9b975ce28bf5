"""Runs `python -m urdutools`."""

from urdutools.cli.main import command

command(prog_name="urdutools")
