package dev.drover.tasktracker.pool;

/**
 * Borrows a child from the pool, and hears from it until giving it back. {@link #exited} comes
 * without {@link #assigned} if no child could be started.
 */
public interface ChildUser extends Child.Listener {
  void assigned(Child child);
}
