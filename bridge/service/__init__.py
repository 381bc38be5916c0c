"""The service that shims talk to."""
