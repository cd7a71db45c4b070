"""The suites, a package so that they can share helpers."""
