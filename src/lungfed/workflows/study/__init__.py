"""A study across hospitals: its file, its coordinator and its sites."""
