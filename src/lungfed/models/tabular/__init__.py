"""Models of clinical tables: boosted trees, and the severity paper's networks."""
