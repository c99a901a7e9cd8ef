package dev.drover.tasktracker.pool;

import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.concurrent.Threads;
import dev.drover.tasktracker.storage.Disk;
import dev.drover.tasktracker.storage.Scratch;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Starts children as real processes, and sees that none outlives the daemon. */
public final class ChildForker implements Child.Factory, AutoCloseable {
  private static final long CLOSE_WAIT_SECONDS = 5;

  private final ChildCommand command;
  private final ProcessCensus census;
  private final Scratch scratch;
  private final EventLoop loop;
  private final ThreadFactory threads = Threads.named("child");
  private final Map<Child, Thread> living = new ConcurrentHashMap<>();
  private boolean closed;

  public ChildForker(ChildCommand command, ProcessCensus census, Scratch scratch, EventLoop loop) {
    this.command = command;
    this.census = census;
    this.scratch = scratch;
    this.loop = loop;
  }

  @Override
  public synchronized Child start(JvmProfile profile, Child.Listener listener) {
    ChildProcess child =
        new ChildProcess(scratch.newPath(Disk.Area.CHILDREN), census, loop, listener);
    if (!closed) {
      Thread thread =
          threads.newThread(
              () -> {
                try {
                  child.live(command, profile);
                } finally {
                  living.remove(child);
                }
              });
      living.put(child, thread);
      thread.start();
    }
    return child;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    living.keySet().forEach(Child::kill);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(CLOSE_WAIT_SECONDS);
    try {
      for (Thread thread : living.values()) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
