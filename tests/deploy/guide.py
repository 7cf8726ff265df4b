"""The settings that the operator's guide gives."""

import re

from harness import ROOT


def guides_block(language):
    guide = (ROOT / "docs/operator.md").read_text()
    (block,) = re.findall(rf"^```{language}\n(.*?)^```", guide, re.M | re.S)
    return block
