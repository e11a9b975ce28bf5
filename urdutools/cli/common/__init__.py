"""What the commands share: flags, failures, progress and workers."""
