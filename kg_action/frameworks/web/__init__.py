"""HTTP routes, and the clients and tests that request them."""
