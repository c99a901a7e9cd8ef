package dev.drover.child.isolation;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds threads that an attempt left running. */
public final class LeftoverThreads {
  /** For threads that have been told to end, such as those of a pool that was shut down. */
  private static final long GRACE_MILLIS = 100;

  /** How Drover, Hadoop and the JDK name the daemon threads that serve a whole JVM. */
  private static final List<String> SERVICE_THREADS =
      List.of(
          "drover-",
          "IPC Client (",
          "IPC Parameter Sending Thread",
          "LeaseRenewer:",
          "org.apache.hadoop.hdfs.PeerCache@",
          "org.apache.hadoop.fs.FileSystem$Statistics$StatisticsDataReferenceCleaner",
          "ShortCircuitCache_",
          "client DomainSocketWatcher",
          "StripedRead-",
          "hedgedRead-",
          "ForkJoinPool.commonPool-",
          "CompletableFutureDelayScheduler",
          "process reaper",
          "Keep-Alive-",
          "Cleaner-");

  private final Thread main = Thread.currentThread();

  /** Returns a description of the first such thread, or null. */
  public @Nullable String find() throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GRACE_MILLIS);
    for (Thread thread : threads()) {
      if (thread != main && !isService(thread)) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        // Some service threads name themselves only once they run.
        if (thread.isAlive() && !isService(thread)) {
          return "a task left the thread \"" + thread.getName() + "\" running";
        }
      }
    }
    return ForkJoinPool.commonPool().isQuiescent()
        ? null
        : "a task left work running in the common pool";
  }

  /** Also takes from a service thread the job's class loader, which it inherited. */
  private boolean isService(Thread thread) {
    for (String prefix : SERVICE_THREADS) {
      if (thread.isDaemon() && thread.getName().startsWith(prefix)) {
        if (thread.getContextClassLoader() != null) {
          thread.setContextClassLoader(main.getContextClassLoader());
        }
        return true;
      }
    }
    return false;
  }

  /** All of the main group's, which leaves out the JVM's own. */
  private Thread[] threads() {
    ThreadGroup group = main.getThreadGroup();
    for (int room = 32; ; room *= 2) {
      Thread[] threads = new Thread[room];
      int count = group.enumerate(threads);
      if (count < room) {
        return Arrays.copyOf(threads, count);
      }
    }
  }
}
