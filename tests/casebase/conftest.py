import pytest

from casebase.formats.intake import list_files, take_in


@pytest.fixture(scope="session")
def matches(mock_recordings):
    return take_in(list_files([mock_recordings]), None).matches
