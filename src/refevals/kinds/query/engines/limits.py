"""What one query may use, and the processes in which those limits hold."""

from refevals.running.workers import Workers

LONGEST_QUERY = 100_000
LEAST_SECONDS, MOST_SECONDS = 3, 30
MADE_UP_SECONDS = 5
MOST_ROWS = 1_000_000
MOST_RESULT_BYTES = 100 * 10**6
MOST_ENGINE_BYTES = 400 * 10**6
MOST_MADE_UP_ROWS = 20_000

TOO_MUCH_MEMORY = "needs more memory than the limit allows"

workers = Workers("SQL", most_bytes=10**9)
