"""What a domain is written with."""
