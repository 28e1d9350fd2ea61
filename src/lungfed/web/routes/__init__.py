"""The Flask blueprints: HTML pages and the JSON API."""
