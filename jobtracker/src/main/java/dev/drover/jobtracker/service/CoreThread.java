package dev.drover.jobtracker.service;

import dev.drover.jobtracker.core.Core;
import dev.drover.jobtracker.core.Journal;
import dev.drover.protocol.UserException;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/** The one thread that touches the core. It takes events in batches and settles after each. */
public final class CoreThread implements AutoCloseable {
  private static final long TICK_MILLIS = 50;
  private static final int BATCH = 256;

  private record Event(long arrivalMillis, Consumer<Core> action) {}

  private final Core core;
  private final Journal journal;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final Thread thread = new Thread(this::run, "core");
  private volatile boolean stopped;

  public CoreThread(Core core, Journal journal) {
    this.core = core;
    this.journal = journal;
  }

  public void start(Consumer<Throwable> onFailure) {
    thread.setUncaughtExceptionHandler((failed, failure) -> onFailure.accept(failure));
    thread.start();
  }

  void tell(Consumer<Core> event) {
    events.add(new Event(System.currentTimeMillis(), event));
  }

  /** Waits until all that the answer reflects is durable, and so can be read in the history. */
  <T> T ask(Function<Core, T> question) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    tell(
        owned -> {
          try {
            T value = question.apply(owned);
            journal.whenDurable(() -> answer.complete(value));
          } catch (UserException refusal) {
            journal.whenDurable(() -> answer.completeExceptionally(refusal));
          }
        });
    return await(answer);
  }

  void order(Consumer<Core> command) {
    ask(
        owned -> {
          command.accept(owned);
          return true;
        });
  }

  @Override
  public void close() {
    stopped = true;
    tell(wakeUp -> {});
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private <T> T await(CompletableFuture<T> answer) {
    while (!stopped) {
      try {
        return answer.get(1, TimeUnit.SECONDS);
      } catch (ExecutionException e) {
        throw new UserException(
            String.valueOf(e.getCause() == null ? e : e.getCause().getMessage()), e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      } catch (TimeoutException e) {
        // Only to see whether the core has stopped.
      }
    }
    throw Status.UNAVAILABLE
        .withDescription("The JobTracker is shutting down.")
        .asRuntimeException();
  }

  private void run() {
    List<Event> batch = new ArrayList<>();
    try {
      while (!stopped) {
        Event first = events.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
        if (first != null) {
          batch.add(first);
          events.drainTo(batch, BATCH);
        }
        // Time runs no faster than the queue, so a backlog makes no worker look late.
        Event next = events.peek();
        core.tick(next == null ? System.currentTimeMillis() : next.arrivalMillis);
        batch.forEach(event -> event.action.accept(core));
        batch.clear();
        core.settle();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException("The core's thread was interrupted", e);
    }
  }
}
