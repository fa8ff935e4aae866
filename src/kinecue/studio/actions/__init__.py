"""What the page can ask for. Each action takes the request's fields, and returns what is sent back as JSON."""
