"""What the tests share: the binary, a fake provider, and the replies that can be planted in it."""
