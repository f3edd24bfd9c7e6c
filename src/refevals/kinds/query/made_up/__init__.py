"""Making up rows that tell two queries apart. `search.py` leads through the steps."""
