"""Reports: their rows, intervals, files and views."""
