"""Running Android and Compose apps."""
