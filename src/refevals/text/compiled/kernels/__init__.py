"""The loops that numba compiles. Importing a module here compiles its kernel, or loads it.

Kernels work on a `Block` (see ../blocks.py), and give a line of results for each of its texts.
In their innermost loops, two habits save most of the time:

- Indexes are unsigned, because numba checks a signed one for counting from the end.
- A choice that depends on the text is made by arithmetic, because the processor cannot predict
  it. A loop writes an item always, for instance, and then moves on by 0 or 1.
"""
