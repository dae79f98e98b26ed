"""What Word, Excel and PowerPoint files share.

Their XML is read directly: the usual libraries drop tracked insertions, content controls, text
boxes and charts, and refuse Strict files. Names are matched without their namespace for that.
"""
