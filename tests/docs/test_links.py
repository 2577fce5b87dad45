from urllib.parse import urlsplit

import pytest

from tests.docs.pages import PAGES, anchors, links
from tests.repo import ROOT


def resolves(page, link):
    url = urlsplit(link)
    target = (ROOT / page).parent / url.path if url.path else ROOT / page
    return bool(url.scheme) or (target.exists() and (not url.fragment or url.fragment in anchors(target)))


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}
