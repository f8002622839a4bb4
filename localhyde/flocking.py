"""A shared or exclusive lock on an open file or folder. Not for Windows."""


def try_lock(descriptor: int, *, alone: bool) -> bool:
    """False if another's lock is in the way. Closing the descriptor lets go."""
    import fcntl

    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
