"""At the top, so that pytest knows the option of `scripts/test` for the examples too."""


def pytest_addoption(parser):
    parser.addoption(
        "--require-all", action="store_true", help="fail, not skip, when a test's needs are missing"
    )
