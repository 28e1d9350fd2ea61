"""Reading tables, and clinical tables in particular."""
