"""What decides a function's results: its code, and the values and files that the code uses."""
