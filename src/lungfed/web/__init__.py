"""The web app for reviewing cases, and its storage."""
