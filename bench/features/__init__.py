"""What each feature costs, beside a base in the same run."""
