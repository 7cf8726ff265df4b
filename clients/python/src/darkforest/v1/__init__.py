"""The API's messages and stubs, written by clients/python/generate."""
