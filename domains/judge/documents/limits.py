"""How much is read. A file past a limit is reported as unreadable, never silently cut."""

MB = 1_000_000

FILE_BYTES = 500 * MB
TEXT_BYTES = 50 * MB  # a text, CSV or HTML file, and the text taken from any other
UNPACKED_BYTES = 1000 * MB  # an Office file or an archive, with all that is nested in it
XML_BYTES = 200 * MB  # one part of an Office file
PAGES = 10_000
FILES = 5_000  # in a folder or an archive
NESTING = 4  # attachments and archives inside each other
PIXELS = 80_000_000
OCR_PICTURES = 1_000  # pictures and scanned pages of one file
SECONDS = 20  # of CPU time to read a file, and as many again for each MB of it
LONGEST_SECONDS = 600
TOOL_SECONDS = 180  # of CPU time, for one call of Tesseract or LibreOffice
MEMORY_BYTES = 4000 * MB  # of a process that reads one file
