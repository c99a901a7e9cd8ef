package dev.drover.child.lifecycle;

import dev.drover.child.task.MapOutputDirectory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** What passes between the threads of one attempt and the thread that listens to the daemon. */
final class Signals {
  private final MapOutputDirectory mapOutputs = new MapOutputDirectory();
  private final CountDownLatch grant = new CountDownLatch(1);
  private final Semaphore news = new Semaphore(0);
  private volatile boolean aborted;

  MapOutputDirectory mapOutputs() {
    return mapOutputs;
  }

  void grantCommit() {
    grant.countDown();
  }

  boolean awaitGrant(long millis) throws InterruptedException {
    return grant.await(millis, TimeUnit.MILLISECONDS);
  }

  void abort() {
    aborted = true;
    announce();
  }

  boolean isAborted() {
    return aborted;
  }

  /** Wakes the supervisor, which then reports. */
  void announce() {
    news.release();
  }

  void awaitNews(long millis) throws InterruptedException {
    if (news.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
      news.drainPermits();
    }
  }
}
