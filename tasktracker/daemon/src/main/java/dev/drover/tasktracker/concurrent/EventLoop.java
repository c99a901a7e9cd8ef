package dev.drover.tasktracker.concurrent;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that owns a worker's jobs, attempts, children and heartbeat. It never blocks:
 * whatever touches a disk, a socket or a process runs in the background and comes back as an event.
 */
public final class EventLoop implements Executor, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);
  private static final long SPARE_THREAD_SECONDS = 10;

  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, Threads.named("tasktracker"), new ThreadPoolExecutor.DiscardPolicy());
  private final ExecutorService background =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          SPARE_THREAD_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Threads.named("tasktracker-background"),
          new ThreadPoolExecutor.DiscardPolicy());

  public EventLoop() {
    thread.setRemoveOnCancelPolicy(true);
  }

  @Override
  public void execute(Runnable event) {
    thread.execute(logged(event));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The event logs its own failure.
  public void after(Duration delay, Runnable event) {
    thread.schedule(logged(event), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Rounds missed while the process was paused are not made up. */
  @SuppressWarnings("FutureReturnValueIgnored") // The event logs its own failure.
  public void every(Duration period, Runnable event) {
    thread.scheduleWithFixedDelay(
        logged(event), period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
  }

  public void inBackground(Runnable work) {
    background.execute(work);
  }

  /** Does blocking work, then hands its result to the loop. */
  public <T> void inBackground(Supplier<T> work, Consumer<T> then) {
    background.execute(
        () -> {
          T result = work.get();
          execute(() -> then.accept(result));
        });
  }

  /** Starts blocking work that cancelling the result interrupts. */
  public Future<?> interruptibly(Runnable work) {
    return background.submit(logged(work));
  }

  /** Repeats blocking work, starting each round a pause after the last one ended. */
  public <T> void repeatInBackground(Duration pause, Supplier<T> work, Consumer<T> then) {
    after(
        pause,
        () ->
            background.execute(
                () -> {
                  try {
                    T result = work.get();
                    execute(() -> then.accept(result));
                  } finally {
                    repeatInBackground(pause, work, then);
                  }
                }));
  }

  @Override
  public void close() {
    thread.shutdownNow();
    background.shutdownNow();
  }

  private static Runnable logged(Runnable event) {
    return () -> {
      try {
        event.run();
      } catch (RuntimeException | Error e) {
        LOG.error("The TaskTracker could not handle an event", e);
      }
    };
  }
}
