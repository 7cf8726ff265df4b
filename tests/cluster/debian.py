"""Debian roots, from the mirror that this machine uses, kept between runs."""

import hashlib
import os
import shutil
from pathlib import Path

from steps import run, step

CACHE = Path(os.environ["DARKFOREST_CLUSTER_CACHE"])
AUTHORITIES = "/usr/local/share/ca-certificates"


def cached(name, recipe, make):
    """The folder that `make` filled. It is made again when the text of `recipe` changes."""
    folder = CACHE / name
    stamp = folder / "recipe"
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with step(f"Make the {name}, for later runs too"):
            make(folder)
        stamp.write_text(digest)
    return folder


def sources(*codenames):
    """This machine's lines of sources.list for Debian's own suites of these names."""
    line = "deb $(REPO_URI) $(RELEASE) main"
    lines = set()
    for codename in codenames:
        found = run(
            "apt-get", "indextargets", "--format", line, "Origin: Debian", f"Codename: {codename}"
        )
        lines.update(found.splitlines())
    assert lines, "apt has no lists of Debian 12's packages; run `apt-get update`"
    return sorted(lines)


def bootstrap(root, suite, lines, packages, *options):
    """Makes a minimal system in the folder `root`, whose apt reaches the mirror as ours does."""
    kinds = ("http", "https", "Check-Date", "Check-Valid-Until")
    settings = run("apt-config", "dump", "--no-empty", *(f"Acquire::{kind}" for kind in kinds))
    run(
        *("unshare", "--mount", "mmdebstrap", "--variant=apt"),
        *(f"--aptopt={setting}" for setting in settings.splitlines()),
        *(f"--include={package}" for package in packages),
        "--dpkgopt=force-unsafe-io",
        f'--setup-hook=mkdir -p "$1{AUTHORITIES}"',
        f"--setup-hook=sync-in {AUTHORITIES} {AUTHORITIES}",
        *(*options, suite, root, *lines),
    )
