"""The secure sum over sites, which is the only computation that a coordinator can request."""
