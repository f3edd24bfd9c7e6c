"""From reports to decisions: comparing two, and calibrating one against labels."""
