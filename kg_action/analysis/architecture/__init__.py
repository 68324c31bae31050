"""Say which modules, packages and types depend on which. The hook uses this, so it needs no store and no links."""
