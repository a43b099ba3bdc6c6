"""What is said about the network. Every claim is computed from the figures beside it."""
