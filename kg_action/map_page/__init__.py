"""Write the map as one page that needs no network."""
