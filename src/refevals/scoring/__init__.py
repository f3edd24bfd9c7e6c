"""What a metric is: base classes, options, signatures, formulas and columns of results."""
