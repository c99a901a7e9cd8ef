package dev.drover.tasktracker.concurrent;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** The daemon's threads: named, logging what escapes them, and never holding the JVM open. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String name) {
    AtomicLong count = new AtomicLong();
    return work -> {
      Thread thread = new Thread(work, name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      thread.setUncaughtExceptionHandler(
          (failed, e) -> LoggerFactory.getLogger(Threads.class).error("{} failed", name, e));
      return thread;
    };
  }
}
