"""The rules of what may include what, which one include root cannot enforce by itself."""

import re
from dataclasses import dataclass

# For each part of the tree, the parts that it may include. The first that fits applies.
LAYERS = {
    "common/base": ["common/base"],
    "common/game": ["common/base", "common/game"],
    "common": ["common"],
    "services/match": ["common", "services/match"],
    "services/registry": ["common", "services/registry"],
    "clients": ["common", "clients"],
    "tools": ["common", "services", "clients", "tools"],
}
# What brings gRPC, a thread, a clock or I/O.
IMPURE = re.compile(
    r"grpc|^(thread|mutex|future|chrono|ctime|random|fstream|filesystem|iostream)$"
    r"|^(unistd\.h|sys/|absl/time/clock\.h|absl/random/|absl/synchronization/)"
)


@dataclass
class Folder:
    pure: bool
    links: list


def read_folders(root):
    """Each folder that is a CMake target, with the folders that it links."""
    declared = {}
    for top in ("common", "services", "clients", "tools"):
        for file in root.glob(f"{top}/**/CMakeLists.txt"):
            targets = re.findall(r"darkforest_(?:library|program)\(([^)]*)\)", file.read_text())
            if targets:
                declared[str(file.parent.relative_to(root))] = " ".join(targets).split()
    folder_of = {words[0]: folder for folder, words in declared.items()}
    return {
        folder: Folder("PURE" in words, [folder_of[word] for word in words if word in folder_of])
        for folder, words in declared.items()
    }


def linked_by(folder, folders):
    reached = [folder]
    for each in reached:
        reached += [link for link in folders[each].links if link not in reached]
    return reached


def is_within(path, parts):
    return any(f"{path}/".startswith(f"{part}/") for part in parts)


def fault_of(header, folder, folders, root):
    """Why a file in `folder` may not include `header`, if it may not."""
    if (root / header).is_file():
        home = header.rpartition("/")[0]
        layer = next(part for part in LAYERS if is_within(folder, [part]))
        if not is_within(home, LAYERS[layer]):
            return f"{layer} may not include it"
        if home not in linked_by(folder, folders):
            return "its folder is not linked"
        if folders[folder].pure and not folders[home].pure:
            return "its folder is not pure"
    elif folders[folder].pure and IMPURE.search(header):
        return "the folder is pure"
    elif header.startswith("darkforest/") and folder == "common/base":
        return "common/base knows neither game"
    elif header.endswith("_service.pb.h") and is_within(folder, ["common/rpc"]):
        return "common/rpc knows no RPC"
    return None


def faults(root):
    folders = read_folders(root)
    return [
        f"{file.relative_to(root)} includes {header}, but {fault}"
        for folder in folders
        for file in sorted([*(root / folder).glob("*.h"), *(root / folder).glob("*.cc")])
        for header in re.findall(r'^#include ["<](.*?)[">]', file.read_text(), re.MULTILINE)
        if (fault := fault_of(header, folder, folders, root))
    ]
