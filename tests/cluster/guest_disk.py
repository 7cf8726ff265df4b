"""The guest's kernel and root disk."""

import shutil

from debian import bootstrap, cached, sources
from steps import run

# The first Debian whose containerd gives a pod a user namespace, as the runner's pod needs.
SUITE = "forky"
PACKAGES = [
    *("linux-image-cloud-amd64", "initramfs-tools", "kmod", "openssh-server", "procps", "mount"),
    *("containerd", "runc", "containernetworking-plugins", "conntrack", "iproute2", "iptables"),
    *("ca-certificates", "curl", "openssl", "postgresql"),
]
CONDA_PROGRAMS = ["coredns", "kube-proxy", "kubelet"]
# The first process finds the rest on the run's own disk, so a change there keeps this one valid.
INIT = "#!/bin/sh\nmount -o noinit_itable /dev/vdb /mnt && exec /mnt/node/init\n"


def guest_disk():
    """A folder with `vmlinuz`, `initrd.img`, `root.img` and, in `root`, the same files."""
    programs = [shutil.which(name) for name in CONDA_PROGRAMS]

    def make(folder):
        root = folder / "root"
        bootstrap(root, SUITE, [sources("bookworm")[0].replace("bookworm", SUITE)], PACKAGES)
        for program in programs:
            shutil.copy(program, root / "usr/local/bin")
        (root / "init").write_text(INIT)
        (root / "init").chmod(0o755)
        for name in ("vmlinuz", "initrd.img"):
            shutil.copy(root / name, folder)
        run(
            "mke2fs",
            "-q",
            "-t",
            "ext4",
            "-O",
            "^has_journal",
            "-d",
            root,
            folder / "root.img",
            "20G",
        )

    return cached("guest", (SUITE, PACKAGES, INIT, run("cksum", *programs)), make)
