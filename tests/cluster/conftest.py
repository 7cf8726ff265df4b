"""One node for all the scenarios. `./dev test-cluster` installs what it takes."""

import contextlib
import tempfile
from pathlib import Path

import pytest

import images
from cluster import Cluster
from control_plane import control_plane
from guest import booted, make_disk
from guest_disk import guest_disk


def pytest_addoption(parser):
    parser.addoption("--deb", type=Path, help="put this package in the images, and compile nothing")


@contextlib.contextmanager
def running_cluster(folder, targets, deb):
    system, bases = guest_disk(), images.bases()
    archives = [images.build(target, folder, deb) for target in targets]
    images.remove_unused_layers()
    cluster = Cluster(folder)
    with contextlib.ExitStack() as stack:
        try:
            api_port = stack.enter_context(control_plane(folder))
            files = [folder / "kubeconfig", bases / "public.pem", bases / "public.key"]
            make_disk(folder, system, [bases / "pause.tar", *archives], files)
            stack.enter_context(booted(folder, system, api_port))
            cluster.prepare()
        except AssertionError:
            print(f"\n{cluster.report()}")
            raise
        yield cluster


@pytest.fixture(scope="session")
def node(request):
    needs_runner = any(item.get_closest_marker("runner") for item in request.session.items)
    targets = ["server", "runner"] if needs_runner else ["server"]
    with (
        tempfile.TemporaryDirectory() as folder,
        running_cluster(Path(folder), targets, request.config.getoption("deb")) as cluster,
    ):
        yield cluster


@pytest.fixture
def cluster(node, request):
    """The node with nothing deployed. If the test fails, it prints the pods' logs and events."""
    failures = request.session.testsfailed
    yield node
    if request.session.testsfailed > failures:
        print(f"\n{node.report()}")
    if request.node is not request.session.items[-1]:
        node.clear()
