"""What a reply says: its marked answer, its mentions and what it commits to."""
