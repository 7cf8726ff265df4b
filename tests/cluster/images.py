"""The images of deploy/Dockerfile, built by buildah.

Nothing is pulled. Each image that the Dockerfile starts from is made here, under the same name.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path

from debian import AUTHORITIES, CACHE, bootstrap, cached, sources
from steps import run, step

ROOT = Path(__file__).resolve().parents[2]
DOCKERFILE = ROOT / "deploy/Dockerfile"
# As the overlays name them, for each of the Dockerfile's targets.
NAMES = {
    "server": "images.example.org/darkforest:0.1.0",
    "runner": "images.example.org/darkforest-runner:0.1.0",
}
NEW_KEY = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes")


def buildah(*arguments):
    """With a store of its own, and mounts that end with it."""
    store = ("--root", CACHE / "bases/store", "--runroot", CACHE / "bases/run")
    return run("unshare", "--mount", "buildah", *store, "--storage-driver=overlay", *arguments)


def image_of(name, files, *, base="scratch", settings=()):
    """`files` maps a path in the image to the file or folder to copy there."""
    container = buildah("from", "--pull-never", base)
    for path, source in files.items():
        buildah("copy", container, source, path)
    if settings:
        buildah("config", *settings, container)
    buildah("commit", "--rm", container, name)


def bases():
    """Makes the images to start from. Returns a folder with `public.pem` and `public.key`.

    Those are an authority that the images trust, in place of a public one.
    """
    lines = sources("bookworm", "bookworm-updates", "bookworm-security")
    # With the same C library, if the mirror still has it, and these variables, the build finds what
    # `./dev package` left in this machine's ccache.
    glibc = run("dpkg-query", "--show", "--showformat=${Version}", "libc-bin")
    variables = {
        "CCACHE_DIR": "/ccache",
        "CCACHE_MAXSIZE": run("ccache", "--get-config", "max_size"),
        "XDG_CACHE_HOME": CACHE.parents[1],
    } | {name: value for name, value in os.environ.items() if re.match("LANG$|LC_", name)}

    def make(folder):
        root = folder / "root"
        needs_tls = any("https:" in line for line in lines)
        (folder / "pin").write_text(
            f"Package: src:glibc\nPin: version {glibc}\nPin-Priority: 990\n"
        )
        pin = f"--setup-hook=upload {folder}/pin /etc/apt/preferences"
        bootstrap(root, "bookworm", lines, ["ca-certificates"] if needs_tls else [], pin)
        run(
            *("openssl", "req", "-x509", "-days", "3650", "-subj", "/CN=public", *NEW_KEY),
            *("-out", folder / "public.pem", "-keyout", folder / "public.key"),
        )
        shutil.copy(folder / "public.pem", f"{root}{AUTHORITIES}/public.crt")
        (root / "root/.condarc").write_text(run("micromamba", "config", "list"))
        path = "--env=PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"
        image_of("debian:12-slim", {"/": root}, settings=[path])
        shutil.rmtree(root)
        settings = [f"--env={name}={value}" for name, value in variables.items()]
        image_of("debian:12", {}, base="debian:12-slim", settings=settings)
        image_of("mambaorg/micromamba:2", {"/bin/micromamba": shutil.which("micromamba")})
        pause = '--entrypoint=["/sleep", "inf"]'
        image_of("images.example.org/pause:1", {"/sleep": "/bin/busybox"}, settings=[pause])
        save("images.example.org/pause:1", folder / "pause.tar")

    return cached("bases", (lines, glibc, variables), make)


def build(target, destination, deb=None):
    """Returns the image's archive, in `destination`. A `deb` replaces the compiling stage."""
    with step(f"Build the {target}'s image"), tempfile.TemporaryDirectory() as folder:
        dockerfile, context = DOCKERFILE, ROOT
        if deb:
            dockerfile, context = Path(folder, "Dockerfile"), folder
            shutil.copy(deb, folder)
            _, _, rest = DOCKERFILE.read_text().partition("./dev package\n")
            dockerfile.write_text(
                f"FROM debian:12 AS build\nWORKDIR /src\nCOPY *.deb dist/\n{rest}"
            )
        ccache = Path(run("ccache", "--get-config", "cache_dir"))
        ccache.mkdir(parents=True, exist_ok=True)
        buildah(
            *("build", "--isolation=chroot", "--pull-never", "--layers", "--force-rm"),
            *(f"--file={dockerfile}", f"--target={target}", f"--tag={NAMES[target]}"),
            *([] if deb else [f"--ignorefile={DOCKERFILE}.dockerignore"]),
            *(f"--volume={ccache}:/ccache", context),
        )
        return save(NAMES[target], destination / f"{target}.tar")


def save(name, archive):
    buildah("push", name, f"docker-archive:{archive}:{name}")
    return archive


def remove_unused_layers():
    buildah("rmi", "--prune")
