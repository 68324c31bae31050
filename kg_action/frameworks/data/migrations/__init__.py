"""What a change to a migration or a schema file does to the database."""
