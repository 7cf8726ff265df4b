"""Every link between the project's pages leads to a file, and to a heading if it names one."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["*.md", "docs/*.md", "clients/*/README.md", "services/*/README.md", "tests/README.md"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_no_link_is_broken():
    links = [
        (page, link)
        for pattern in PAGES
        for page in ROOT.glob(pattern)
        for link in re.findall(r"\]\(([^):\s]+)\)", page.read_text())
    ]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []
