"""What people look at: descriptions of files, tables, pictures and the report."""
