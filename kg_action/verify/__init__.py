"""Score call edges against what javac binds, or against the edges that `synth` seeded."""
