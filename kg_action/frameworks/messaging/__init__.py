"""Events and messages, from their senders to their listeners."""
