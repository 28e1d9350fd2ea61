"""Factories of methods and transports, for tests that bypass the workflows."""

from types import SimpleNamespace

from lungfed.federation.in_process import InProcessTransport
from lungfed.methods.base import SiteContext, create_method
from lungfed.methods.config import configure_method
from lungfed.methods.tabular_method import TableInputs

raise_sites_missing = InProcessTransport({}).wait_for_sites


def make_transport(exchange_messages, wait_for_sites=raise_sites_missing):
    return SimpleNamespace(exchange_messages=exchange_messages, wait_for_sites=wait_for_sites)


def make_table_method(name, labels, schema, settings, budget=None, ranges=()):
    config = configure_method(name, "table", settings, budget)
    return create_method(config, labels, 0, TableInputs(schema=schema, ranges=ranges))


def prepare_table_sites(method, datasets, checkpoint_directory):
    """Return the prepared `datasets`. They hold no resources, so they outlive the context."""
    with method.prepare_sites(datasets, SiteContext(checkpoint_directory)) as prepared:
        return prepared
