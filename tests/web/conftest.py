import sys

import pytest

from svmviz.web.site.site_page import SitePage
from tests.web.driver import PageDriver

SITE = "https://example.org/svm/"


@pytest.fixture
def open_page(monkeypatch):
    """Opens the site's page, as in a browser: with no threads."""
    pages, errors = [], []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: errors.append(error))

    def start(fragment="", work=None, published=None):
        pages.append(PageDriver(SitePage(published), site=SITE, fragment=fragment, work=work))
        return pages[-1]

    yield start
    for driver in pages:
        driver.page.close()
    if errors:
        raise errors[0]
