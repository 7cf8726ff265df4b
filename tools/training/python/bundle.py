"""Gives the extension its own copy of each library that it loads. Usage: bundle.py MODULE

Python's `protobuf` may load the same C++ library as the engine. In one copy of it, the engine's
messages and the Python package's would clash, so ours gets another name and shares no symbol.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

# Every Linux has these, and a process must have only one of each.
SYSTEM = re.compile(r"lib(c|dl|m|pthread|rt|gcc_s|stdc\+\+)\.so")
FOLDER = "darkforest_engine.libs"


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def unshare_symbols(library):
    """Makes its "unique" symbols weak, since the loader shares those among all libraries."""
    entry_bytes, info_byte, weak_object = 24, 4, 0x21
    table = re.search(r"DYNSYM +\w+ (\w+)", run("readelf", "--wide", "--sections", library))
    symbols = run("readelf", "--wide", "--dyn-syms", library)
    image = bytearray(library.read_bytes())
    for number in re.findall(r"^ *(\d+):.* OBJECT +UNIQUE ", symbols, re.MULTILINE):
        image[int(table[1], 16) + int(number) * entry_bytes + info_byte] = weak_object
    library.write_bytes(image)


def copy_licences(libraries, folder):
    """Only Debian and its kin say which package a file is from."""
    if not shutil.which("dpkg-query"):
        return
    query = ["dpkg-query", "--search", *(f"*/{library}" for library in libraries)]
    for line in subprocess.run(query, capture_output=True, text=True).stdout.splitlines():
        package = line.partition(":")[0]
        if (licence := Path("/usr/share/doc", package, "copyright")).is_file():
            shutil.copyfile(licence, folder / f"{package}.copyright")


def bundle(module):
    folder = module.parent / FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    loaded = re.findall(r"(\S+) => (/\S+)", run("ldd", module))
    libraries = {name: path for name, path in loaded if not SYSTEM.match(name)}
    copy_licences(libraries, folder)
    for name, path in libraries.items():
        copy = folder / name.replace("libprotobuf", "libdarkforest_protobuf")
        shutil.copyfile(path, copy)
        if copy.name != name:
            unshare_symbols(copy)
            run("patchelf", "--set-soname", copy.name, copy)
            run("patchelf", "--replace-needed", name, copy.name, module)
    # Unlike a RUNPATH, an RPATH also serves the libraries that these load.
    run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{FOLDER}", module)


if __name__ == "__main__":
    bundle(Path(sys.argv[1]))
