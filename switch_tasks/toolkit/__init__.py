"""General helpers, for the library and for domains: files, tables, text and output."""
