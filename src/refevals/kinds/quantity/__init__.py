"""Numbers, measures, times and dates. `scan` finds them, and `answer` picks a reply's own."""
