package dev.drover.tasktracker;

import dev.drover.protocol.UserException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Tells the thread that started a worker that it is time to close it, and why. */
final class Shutdown {
  private final CountDownLatch due = new CountDownLatch(1);
  private volatile @Nullable String refusal;

  void orderly() {
    due.countDown();
  }

  void refused(String why) {
    refusal = why;
    due.countDown();
  }

  void await() throws InterruptedException {
    due.await();
    if (refusal != null) {
      throw new UserException("The JobTracker refuses this worker: " + refusal);
    }
  }
}
