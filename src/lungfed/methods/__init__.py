"""Training methods: each is site steps plus a short coordinator loop."""
