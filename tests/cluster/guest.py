"""A QEMU guest with no network device.

SSH runs over a serial port. It carries the test's commands in, and the node's calls to Kubernetes'
API out, so the guest can reach nothing else.
"""

import contextlib
import shutil
from pathlib import Path

from shell import Shell, wait_until
from steps import run, running, step

KERNEL_FLAGS = [
    *("root=/dev/vda", "rw", "rootflags=noinit_itable", "init=/init", "console=ttyS0", "quiet"),
    *("panic=-1", "mitigations=off", "init_on_alloc=0", "nowatchdog", "tsc=reliable"),
    "transparent_hugepage=never",
]


def guests_shell(folder):
    """Root's, in /root, in the guest that was booted from `folder`."""
    # Without ProxyCommand, ssh would look for a machine of that name if the guest had stopped.
    return Shell("ssh", "-F", "none", "-S", folder / "ssh", "-o", "ProxyCommand=false", "guest")


def unpack_images(system, files, archives):
    """Fills the store of the guest's containerd, which under emulation would take many minutes."""
    script = """
        root=$1 files=$2 && shift 2
        mount --bind "$files" "$root/mnt" && mount -t tmpfs none "$root/run"
        mount -t proc none "$root/proc" && mount --rbind /dev "$root/dev"
        chroot "$root" containerd --config=/mnt/node/containerd.toml &
        until [ -S "$root/run/containerd/containerd.sock" ]; do kill -0 $! && sleep 1; done
        for archive; do chroot "$root" ctr -n k8s.io images import --local - <"$archive"; done
        kill $! && wait
    """
    isolated = ("unshare", "--mount", "--net", "--pid", "--kill-child")
    with step("Unpack the images"):
        run(
            "timeout",
            "20m",
            *isolated,
            "bash",
            "-ec",
            script,
            "-",
            system / "root",
            files,
            *archives,
        )


def make_disk(folder, system, archives, more_files):
    """Writes what is new in each run to run.img, which the guest mounts on /mnt."""
    files = folder / "files"
    shutil.copytree(Path(__file__).with_name("node"), files / "node")
    run("ssh-keygen", "-t", "ed25519", "-N", "", "-f", folder / "key")
    for file in (folder / "key", folder / "key.pub", *more_files):
        shutil.copy(file, files)
    unpack_images(system, files, archives)
    run("mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-d", files, folder / "run.img", "20G")
    shutil.rmtree(files)


@contextlib.contextmanager
def booted(folder, system, api_port):
    """`system` is from guest_disk, and is left unchanged."""
    qemu = [
        *("qemu-system-x86_64", "-nodefaults", "-no-reboot", "-nic", "none", "-display", "none"),
        # A second core and newer vector instructions both cost the emulator more than they give.
        *("-accel", "tcg", "-cpu", "Westmere", "-smp", "1", "-m", "10G"),
        # While the guest is busy, its clock counts instructions. So however little CPU the emulator
        # gets, no lease or time limit inside runs out for that reason.
        *("-icount", "shift=0"),
        *("-kernel", system / "vmlinuz", "-initrd", system / "initrd.img"),
        *("-append", " ".join(KERNEL_FLAGS), "-serial", "file:console.log"),
        *("-drive", f"file={system}/root.img,format=raw,if=virtio,snapshot=on"),
        *("-drive", "file=run.img,format=raw,if=virtio,cache=unsafe"),
        *("-device", "virtio-rng", "-device", "virtio-serial"),
        *(
            "-chardev",
            "socket,id=ssh,path=serial,server=on",
            "-device",
            "virtserialport,chardev=ssh",
        ),
    ]
    ssh = [
        *("ssh", "-F", "none", "-i", "key", "-N", "-M", "-S", "ssh"),
        *("-o", "ProxyCommand=socat - UNIX-CONNECT:serial,retry=600"),
        *("-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null"),
        *("-R", f"127.0.0.1:{api_port}:127.0.0.1:{api_port}", "root@guest"),
    ]
    with running(folder, *qemu), running(folder, *ssh) as link:
        with step("Boot the guest"):
            wait_until(lambda: (folder / "ssh").exists() or link.poll() is not None, "the guest")
            assert link.poll() is None, "the guest did not boot"
        yield
