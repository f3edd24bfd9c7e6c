"""The readings that keep a value's structure: fields, items, labels and ranked ids."""
