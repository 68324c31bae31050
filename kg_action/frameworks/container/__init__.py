"""What a container such as Spring's creates and runs: beans, advice, jobs, and methods that annotations name."""
