import doctest
from pathlib import Path

import unseen

DOCS = Path(__file__).parent.parent / "docs"


def test_the_library_page_runs_as_written():
    failed, attempted = doctest.testfile(str(DOCS / "library.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_every_public_name_can_be_imported():
    assert all(callable(getattr(unseen, name)) for name in unseen.__all__)
