"""Facts as plain sentences, a module per subject. Pages and commands say the same things."""
