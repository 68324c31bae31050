"""Add the members that Lombok would generate, so that calls to them bind as they do after compilation."""
