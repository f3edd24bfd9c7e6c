"""How slow or paid work is done and kept: jobs, guards, time limits and checkpoints."""
